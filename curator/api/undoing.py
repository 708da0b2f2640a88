"""Revert curator's last change as a new commit, keeping all that people and agents added."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec

from curator.api.applying import perform
from curator.api.archiving import cut
from curator.api.context import Context
from curator.api.draft import Draft
from curator.api.planning import bare_plan, memory_text
from curator.api.results import Report
from curator.api.returning import Inboxes, reinserted
from curator.curation.ageing import log_id
from curator.errors import RefusedError
from curator.model import Change, Plan
from curator.render.agents import TARGETS
from curator.render.memory import OPENING
from curator.render.outline import STAMP
from curator.render.region import find_region, without_region
from curator.store import archive, layout
from curator.store.facts import Archived, Fact, Rendered, Restored, is_from_review
from curator.store.ledger import Page
from curator.store.transaction import TRAILER
from curator.store.workspace import Workspace
from curator.text.markup import words

_UNDID = re.compile(r"^- undid ([0-9a-f]{12})\b", re.MULTILINE)
_INSTALLED = (".github/", ".mcp.json", ".claude/settings.json")


class _Commit(NamedTuple):
    id: str
    subject: str
    paths: list[str]


def undo(context: Context, dry_run: bool) -> Report:
    return perform(context, "undo", _plan, dry_run=dry_run)


def _last_commit(workspace: Workspace) -> _Commit:
    git, undone = workspace.git, set[str]()
    grep = f"--grep=^{TRAILER}: "
    log = (
        git.names("log", "-z", "--topo-order", "--no-show-signature", grep, "--format=%H%n%B")
        if git.head()
        else []
    )
    for id_, subject, body in (record.split("\n", 2) for record in log):
        if subject.startswith("curator undo:"):
            undone.update(_UNDID.findall(body))
        elif subject.startswith("curator scrub:"):
            raise RefusedError("The last change was a scrub, and undoing it would commit secrets.")
        elif id_[:12] not in undone and not subject.endswith(": nothing new"):
            options = ("-z", "-r", "--root", "--relative", "--no-commit-id", "--name-only")
            paths = [p for p in git.names("diff-tree", *options, id_) if not layout.is_log(p)]
            if any(layout.is_generated(path) for path in paths) or "install" in subject:
                return _Commit(id_, subject, paths)
    raise RefusedError("There is nothing to undo: no commit of curator's has changed this memory.")


def _plan(draft: Draft) -> Plan:
    workspace = draft.context.workspace
    commit = _last_commit(workspace)
    if workspace.git.is_shallow_root(commit.id):
        raise RefusedError("This clone is too shallow to undo. Run `git fetch --unshallow` first.")
    pages = [page for page in draft.pages if page.path in commit.paths]
    changes = _entries_back(draft, commit, pages)
    for path in commit.paths:
        if path != layout.MEMORY and (change := _reverted(workspace, commit, path)):
            changes.append(change)
    memory, facts = _memory_back(draft, commit, pages)
    note = f"undid {commit.id[:12]} ({commit.subject})"
    return bare_plan(draft, [*changes, memory], [note], facts)


def _reverted(workspace: Workspace, commit: _Commit, path: str) -> Change | None:
    is_agents = path in {target.path for target in TARGETS.values()}
    if not (layout.is_generated(path) or is_agents or path.startswith(_INSTALLED)):
        return None
    now, old = workspace.read(path), workspace.git.content(path, f"{commit.id}^")
    made = workspace.git.content(path, commit.id)
    if now == made or path == layout.SUMMARY or path.startswith(("archive/", layout.LEDGER)):
        return Change(path, now, old)
    # Someone has written in it since, so only the region goes back.
    text, earlier = (now or b"").decode(), (old or b"").decode()
    if not (span := find_region(path, text)):
        return None
    was = find_region(path, earlier)
    text = (
        text[: span[0]] + earlier[was[0] : was[1]] + text[span[1] :]
        if was
        else without_region(path, text)
    )
    clean = workspace.git.content(path) == now or layout.is_generated(path)
    return Change(path, now, text.encode() if text.strip() else None, commit=clean)


def _entries_back(draft: Draft, commit: _Commit, pages: Sequence[Page]) -> list[Change]:
    workspace = draft.context.workspace
    inboxes = Inboxes(workspace)
    records = {(r.id, archive.fingerprint(r.text)): r for _, r in draft.shelf.records}
    committed: dict[str, bytes] = {}
    for page in reversed(pages):
        taken: dict[str, list[tuple[int, archive.Record]]] = defaultdict(list)
        for fact in (fact for fact in page.facts if isinstance(fact, Archived) and fact.at):
            if not (record := records.get((fact.item, fact.words))):
                raise RefusedError(
                    f"{fact.file}:1: {fact.item} is missing or altered. Run `curator check`."
                )
            taken[fact.source] += (
                (at, msgspec.structs.replace(record, source=fact.source)) for at in fact.at
            )
        for source, pieces in taken.items():
            if source not in committed:
                committed[source] = workspace.git.content(source, commit.id) or b""
            now, left = inboxes.get(source) or b"", committed[source]
            whole = reinserted(left, [(at, record.text) for at, record in pieces])
            late = now[len(left) :]
            if now.startswith(left) and (not late or whole.endswith(b"\n")):
                inboxes.put(source, whole + late)
            else:  # edited since, so the old places mean nothing
                for _, record in sorted(pieces, key=lambda piece: piece[0]):
                    inboxes.append(record)
            committed[source] = whole
    restored = {f.item for page in pages for f in page.facts if isinstance(f, Restored)}
    return inboxes.changes() + list(_restored_taken_out(draft, commit, restored))


def _restored_taken_out(draft: Draft, commit: _Commit, items: set[str]) -> Iterator[Change]:
    """What a `restore` brought back returns to the archive, unless it was edited since."""
    for source in draft.shelf.readings.keys() & set(commit.paths) if items else ():
        content = draft.shelf.files[source]
        made = draft.context.workspace.git.content(source, commit.id) or b""
        leaving = [
            written
            for written in draft.shelf.readings[source].entries
            if draft.state.ids[written.key] in items and written.text.strip().encode() in made
        ]
        if log_id(source) in items and content == made:
            yield Change(source, content, None, inbox=True)
        elif leaving and (change := cut(draft, source, leaving)):
            yield change


def _memory_back(draft: Draft, commit: _Commit, pages: Sequence[Page]) -> tuple[Change, list[Fact]]:
    """MEMORY.md is rendered again rather than reverted, so that people's edits stay."""
    earlier = Draft(
        draft.context, list(draft.shelf.readings), without=[page.path for page in pages]
    )
    edits: list[Fact] = [f for page in pages for f in page.facts if is_from_review(f)]
    edits += draft.reviewed
    earlier.record(edits)
    earlier.owners = draft.owners
    for pattern, lines in draft.state.renders.lines.items():
        earlier.state.renders.lines[pattern] |= lines
    text = memory_text(earlier)
    old = draft.context.workspace.git.content(layout.MEMORY, f"{commit.id}^")
    was = old.decode(errors="replace") if old else OPENING
    if words(STAMP.sub("", text)) == words(STAMP.sub("", was)) and not edits:
        return Change(layout.MEMORY, draft.memory_file, old), []
    renders = [fact for fact in earlier.facts if isinstance(fact, Rendered)]
    return Change(layout.MEMORY, draft.memory_file, text.encode()), [*edits, *renders]
