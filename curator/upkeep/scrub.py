"""`scrub`: redact secrets in place, and remove what was copied from private files."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import msgspec

from curator.agents.loading import is_instruction_file
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.guards import other_files
from curator.memory.incident import render_incident
from curator.memory.leaks import cleaned_json, is_own_json, leaks_in
from curator.memory.load import load_workspace
from curator.memory.ownership import is_ours
from curator.memory.plan import memory_text, plan_files, plan_summary
from curator.memory.private import patterns_of_only, without_entries
from curator.memory.state import PendingState
from curator.model import Change, Plan
from curator.results import Report
from curator.screening import Finding, find_personal, find_secrets, redact
from curator.store import archive, cold, layout
from curator.store.files import decode
from curator.store.ledger import new_page, read_ledger
from curator.store.logs import new_log, parse_log
from curator.store.records import Archived, Record, Scrubbed, is_decision
from curator.text.digest import digest
from curator.text.markup import normal_form
from curator.text.regions import with_region
from curator.upkeep.change import changing

_QUOTED = 30  # characters of a statement by which a log's shortened line is known
_NO_EVIDENCE = "The evidence came from a file that is not in git, and was removed.\n"
_COPY = "text from a file that is not in git"
_Finder = Callable[[str], list[Finding]]


@dataclass
class _Cleaner:
    """Redacts the texts of one file, and notes the kinds of what it took out."""

    find: _Finder
    kinds: set[str]

    def __call__(self, text: str) -> str:
        while found := self.find(text):  # taking one value out can uncover its neighbour
            self.kinds.update(finding.kind for finding in found)
            text = redact(text, found)
        return text


@retried
def scrub(context: Context, personal: bool, dry_run: bool) -> Report:
    def find(text: str) -> list[Finding]:
        return find_secrets(text) + (find_personal(text) if personal else [])

    with changing(context, "scrub", dry_run=dry_run, allow_secrets=True) as job:
        return job.apply(_plan(job.pending, find))


def _plan(pending: PendingState, find: _Finder) -> Plan:
    # A secret is taken out of a private file too, but no record may name that file.
    sources = load_workspace(pending.context, with_private=True).contents
    files = {**other_files(pending), **sources, **pending.files.contents}
    files[layout.MEMORY] = pending.files.memory_file or b""
    agent_files = {file.path for file in pending.region_files}
    agent_files.update(filter(is_instruction_file, files))
    changes, notes = [], []
    uncopied, records = _without_copies(pending)
    for path, before in files.items():
        content = uncopied.get(path, before)
        kinds = {_COPY} if before and content != before else set()
        # Curator's own records and the agents' files are searched for secrets alone.
        is_record = is_own_json(path) or path in agent_files or path.endswith(".used")
        if is_record and not kinds and not leaks_in(path, before):
            continue
        clean = _Cleaner(find_secrets if is_record else find, kinds)
        after = _cleaned(path, content, clean)
        if not kinds:
            continue
        if path in pending.files.private:
            changes.append(Change(path, before, after, may_grow=True, commit=False))
            continue
        if path == layout.MEMORY and path not in uncopied and _leaks_from_own_bullets(pending):
            # Written anew, or the redaction would be taken for a person's rewording.
            text, rendered = memory_text(pending)
            after = clean(text).encode()
            records += rendered
        changes += _replacing(pending, path, before, after)
        records += [Scrubbed(path, tuple(sorted(kinds))), *_refiled(pending, path, clean)]
        notes.append(f"redacted in {path}: {', '.join(sorted(kinds))}")
    _warn_of_history(pending, changes, records, set(uncopied))
    return plan_files(pending, changes, notes, records)


def _replacing(pending: PendingState, path: str, before: bytes, after: bytes) -> list[Change]:
    if path.startswith(f"{layout.LEDGER}/"):  # named by its content
        name = digest(after.replace(b"\r\n", b"\n"))
        renamed = f"{path.rpartition('-')[0]}-{name}.jsonl"
        return [Change(path, before, None), Change(renamed, None, after)]
    git = pending.context.workspace.git
    ours = layout.is_generated(path) or layout.is_own_source(path)
    # Another tool's file may hold work that its owner has not committed.
    theirs_to_commit = not ours and git.content(path) != before
    commit = layout.is_generated(path) or not (theirs_to_commit or git.ignored([path]))
    may_grow = path in pending.files.parsed or path.endswith(".used")
    return [Change(path, before, after, may_grow=may_grow, commit=commit)]


def _warn_of_history(
    pending: PendingState, changes: list[Change], records: list[Record], uncopied: set[str]
) -> None:
    git = pending.context.workspace.git
    committed = {c.path for c in changes if c.before and git.content(c.path) == c.before}
    if committed & uncopied:
        pending.warn(
            "Git history still holds the text that came from files outside git. If it must not "
            "be seen, rewrite the history, for example with git filter-repo."
        )
    if any(r.file in committed and r.kinds != (_COPY,) for r in records if isinstance(r, Scrubbed)):
        pending.warn("The old values are still in git history. Revoke them.")


def _leaks_from_own_bullets(pending: PendingState) -> bool:
    """As when an earlier version wrote a secret that it did not recognise."""
    leaks = leaks_in(layout.MEMORY, pending.files.memory_file or b"")
    return bool(leaks and pending.owners and not pending.memory_edits)


def _cleaned(path: str, content: bytes, clean: Callable[[str], str]) -> bytes:
    if is_own_json(path):
        return cleaned_json(content.decode(errors="replace"), clean).encode()
    if cold.holds_items(path):
        return cold.compose([archive.changed(r, clean) for r in cold.parse(path, content)])
    if archive.holds_items(path):
        return archive.rewritten(path, content, clean)
    return clean(decode(path, content)).encode()


def _refiled(pending: PendingState, path: str, clean: Callable[[str], str]) -> list[Archived]:
    """`check` compares archived words with the ledger, which must hear of the new ones."""
    records = []
    for file, item in pending.files.records:
        if file != path:
            continue
        filed = pending.ledger.archived.get(item.id, {}).get((file, archive.fingerprint(item.text)))
        text = clean(item.text) if filed else item.text
        if filed and text != item.text:
            record = filed[0]
            records.append(
                msgspec.structs.replace(
                    record, words=archive.fingerprint(text), was=record.words, at=(), left=None
                )
            )
    return records


def _without_copies(pending: PendingState) -> tuple[dict[str, bytes], list[Record]]:
    """The new content of each file that holds a copy, and the records that must go with it."""
    workspace, copied = pending.context.workspace, pending.files.copied
    stored = read_ledger(workspace)  # the pending state's pages have some of them blanked already
    blanked = {page.path: page for page in without_entries(stored, copied)} if copied else {}
    files = {
        old.path: new_page(old.clock, old.day, blanked[old.path].records).after or b""
        for old in stored
        if blanked.get(old.path, old) != old
    }
    if not files:
        return dict(incidents_without_copies(pending)), []
    emptied = patterns_of_only(pending.ledger, copied)
    edits = [
        record
        for record in pending.memory_edits
        if is_decision(record) and record.pattern not in emptied
    ]
    after = PendingState(
        pending.context, replace(pending.files, pages=without_entries(pending.files.pages, copied))
    )
    after.record(steps.reconcile(after))
    after.record(edits)
    text, rendered = memory_text(after, pending)
    summary = plan_summary(after, text)
    files[layout.MEMORY] = text.encode()
    ours = [summary.file] if is_ours(workspace, layout.SUMMARY, ()) else []
    files |= {change.path: change.after or b"" for change in [*ours, *summary.regions]}
    files |= incidents_without_copies(after)
    files |= _logs(pending, emptied)
    return files, [*edits, *rendered]


def incidents_without_copies(pending: PendingState) -> Iterator[tuple[str, bytes]]:
    """Those that cite a copied entry or a private instruction file, from what `pending` knows."""
    workspace = pending.context.workspace
    cites = _naming(*pending.files.copied, *(f"`{p}`" for p in pending.files.private_agent_files))
    conflicts = {layout.incident(conflict.id): conflict for conflict in pending.memory.conflicts}
    for path in workspace.find_generated([f"{layout.INCIDENTS}/*.md"]):
        text = decode(path, workspace.read(path))
        if cites(text):
            conflict = conflicts.get(path)
            content = render_incident(conflict, pending.memory) if conflict else _NO_EVIDENCE
            if (new := with_region(path, text, content)) != text:
                yield path, new.encode()


def _logs(pending: PendingState, patterns: set[str]) -> Iterator[tuple[str, bytes]]:
    """Each without the items of its lists that name or quote a copy."""
    workspace, copied = pending.context.workspace, pending.files.copied
    names = _naming(*copied, *patterns, *{seen.source for seen in copied.values()})
    worded = (pending.ledger.about(pattern).statement for pattern in patterns)
    said = {*(seen.statement for seen in copied.values()), *filter(None, worded)}
    starts = {normal_form(statement)[:_QUOTED] for statement in said} - {""}

    def is_copy(item: object) -> bool:
        parts = item.values() if isinstance(item, dict) else [item]
        text = " ".join(map(str, parts))
        words = normal_form(text)
        return names(text) or any(start in words for start in starts)

    for path in workspace.find_generated([f"{layout.LOGS}/*/*"]):
        log = parse_log(workspace.read(path) or b"")
        if isinstance(log, dict) and {"timestamp", "run"} <= log.keys():
            lists = {key: value for key, value in log.items() if isinstance(value, list)}
            kept = {key: [i for i in items if not is_copy(i)] for key, items in lists.items()}
            if kept != lists:
                yield path, new_log(log | kept).after or b""


def _naming(*names: str) -> Callable[[str], bool]:
    """Whether a text has one of these ids or paths, and not as a part of a longer path."""
    pattern = re.compile(rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, names))})(?![\w/])")
    return lambda text: bool(names and pattern.search(text))
