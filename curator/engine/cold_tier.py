"""Move records within the archive: to the cold tier, and out of their files."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

import msgspec

from curator.engine.draft import Draft
from curator.model import Change
from curator.store import archive, cold
from curator.store.archive import Record
from curator.store.facts import Archived
from curator.store.files import decode

Stored = tuple[str, Record]


def warm_records(draft: Draft) -> list[Stored]:
    return [
        (path, record)
        for path, record in draft.files.records
        if not cold.holds_records(path) and path not in draft.files.secrets
        if not record.is_rest
    ]


def due_for_cold(draft: Draft) -> list[Stored]:
    ageing = draft.ageing()
    return [stored for stored in warm_records(draft) if ageing.is_due_for_cold(stored[1])]


def free_name(draft: Draft, path: str, content: bytes) -> str:
    """The path, or one like it if another file is there."""
    folder, _, name = path.rpartition("/")
    stem, _, suffix = name.partition(".")
    number = 1
    while draft.context.workspace.is_taken(path) and draft.files.contents.get(path) != content:
        number += 1
        path = f"{folder}/{stem}-{number}.{suffix}"
    return path


def freeze(
    draft: Draft, stored: Sequence[Stored], arriving: Sequence[Record] = ()
) -> tuple[list[Change], dict[tuple[str, str], str], list[Archived]]:
    """Cold files for archived and for arriving records, where each went, and the facts."""
    months: dict[str, dict[tuple[str, str], Record]] = defaultdict(dict)
    for record in (*(record for _, record in stored), *arriving):
        plain = msgspec.structs.replace(record, unterminated=False)
        months[f"{record.day:%Y-%m}"][record.id, record.text] = plain
    workspace = draft.context.workspace
    changes = list(taken_out(draft, stored))
    files: dict[tuple[str, str], str] = {}
    for _, records in sorted(months.items()):
        content = cold.compose(list(records.values()))
        path = cold.name_for(next(iter(records.values())).day, content, workspace.is_taken)
        path = free_name(draft, path, content)
        changes.append(Change(path, draft.files.contents.get(path), content))
        files |= dict.fromkeys(records, path)
    facts = [
        Archived(r.id, files[r.id, r.text], archive.fingerprint(r.text), r.source, left=path)
        for path, r in stored
    ]
    return changes, files, facts


def taken_out(draft: Draft, stored: Collection[Stored]) -> Iterator[Change]:
    """The archive's files without these records. A cold file is never rewritten."""
    leaving: dict[str, set[Record]] = defaultdict(set)
    for path, record in stored:
        if not cold.holds_records(path):
            leaving[path].add(record)
    for path, records in sorted(leaving.items()):
        before = draft.files.contents[path]
        text = decode(path, before) if archive.holds_records(path) else ""
        for filed in reversed(list(archive.parse(path, before))) if text else ():
            if filed.record in records:
                text = text[: filed.start] + text[filed.end :]
        yield Change(path, before, None if archive.is_empty(text) else text.encode())
