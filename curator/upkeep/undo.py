"""Revert curator's last change as a new commit, keeping all that people and agents added."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import msgspec

from curator.agents import INSTRUCTION_FILES
from curator.agents.setups import INSTALLED_FILES
from curator.archive.moves import SHRUNK
from curator.archive.shrink.undo import Piece, Unshrinker, Versions, with_earlier_lines
from curator.archive.source_edits import Inboxes, cut, reinserted
from curator.capture.past_sessions import reopen
from curator.cards.card import parse_card
from curator.errors import ChangedError, RefusedError
from curator.memory import steps
from curator.memory.agent_files import front_matter
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.load import load_workspace
from curator.memory.memory_file import OPENING
from curator.memory.outline import STAMP
from curator.memory.ownership import Fingerprints, is_ours
from curator.memory.plan import SummaryPlan, memory_text, plan_files, plan_summary
from curator.memory.rule_files import is_rule_file
from curator.memory.state import PendingState
from curator.model import Change, Plan
from curator.results import Report
from curator.store import archive, layout
from curator.store.archive import log_id
from curator.store.files import decode
from curator.store.ledger import Page
from curator.store.records import Archived, Record, Reject, Restored, is_from_review
from curator.store.workspace import Workspace
from curator.text.phrases import counted
from curator.text.regions import find_region, gap_after, outside_region, without_region
from curator.upkeep import decisions
from curator.upkeep.change import changing
from curator.upkeep.past_runs import BY_HAND, Run, run_to_undo

_INSTALLED = (".github/", *INSTALLED_FILES)


@retried
def undo(context: Context, expected: str | None, dry_run: bool) -> Report:
    with changing(context, "undo", dry_run=dry_run) as job:
        run = run_to_undo(context.workspace)
        if expected and expected != run.id:
            raise ChangedError(
                "That is no longer the last change, and only the last can be undone. Nothing was "
                "changed; look at the recent changes again.",
                field="run",
            )
        if run.job in (*decisions.COMMANDS, "card") and not dry_run:
            decisions.require_person(f"`undo` would take back a person's `{run.job}`")
        back = _Reverter(context.workspace, run, Fingerprints(context.workspace))
        plan = _plan(job.pending, back)
        report = job.apply(plan)
        if run.job == "refine" and not dry_run:
            reopen(context.workspace, plan.left_to_history)
        return report


@dataclass
class _Reverter:
    """Takes back what a run wrote in one file, and nothing that anyone else did."""

    workspace: Workspace
    run: Run
    prints: Fingerprints

    def parent(self, path: str) -> bytes | None:
        return self.workspace.committed(path, f"{self.run.commit}^")

    def is_as_left(self, path: str, content: bytes | None) -> bool:
        return (
            path in self.run.files and self.prints.of(path, content) == self.run.files[path].after
        )

    def versions(self, path: str) -> Versions:
        left = self.workspace.committed(path, self.run.commit) or b""
        return Versions(
            path,
            earlier=self.parent(path) or b"",
            left=left,
            is_as_left=self.is_as_left(path, left),
            is_as_found=lambda text: self.prints.of(path, text) == self.run.files[path].before,
        )

    def can_go_back(self, path: str) -> bool:
        """Whether git has what the run found in curator's part of the file."""
        before = self.run.files[path].before if path in self.run.files else None
        return before is None or before == self.prints.of(path, self.parent(path))

    def whole(self, path: str) -> Change:
        now, before = self.workspace.read(path), self.run.files[path].before
        if self.prints.of(path, now) == before:
            return Change(path, now, now)
        instead = BY_HAND if layout.is_generated(path) else "Use `curator install` to change it"
        if not self.is_as_left(path, now):
            raise RefusedError(
                f"{path} was edited after curator wrote it, and undoing would lose the edit. "
                f"Move the edit to another file and try again. Or: {instead}."
            )
        if not self.can_go_back(path):
            raise RefusedError(f"git does not have {path} as it was before that run. {instead}.")
        commit = layout.is_generated(path) or self.workspace.committed(path) == now
        return Change(path, now, self.parent(path) if before else None, commit=commit)

    @cached_property
    def cards(self) -> list[Change]:
        """A card that a person has edited or deleted since stays as they left it."""
        paths = sorted(filter(layout.is_card, self.run.files))
        now = {path: self.workspace.read(path) for path in paths}
        return [
            Change(path, now[path], self.parent(path) if self.run.files[path].before else None)
            for path in paths
            if self.is_as_left(path, now[path])
        ]

    def region(self, path: str) -> Change:
        now, old = self.workspace.read(path), self.parent(path)
        text, earlier = decode(path, now), decode(path, old)
        span = find_region(path, text)
        was = find_region(path, earlier) if self.run.files[path].before else None
        agent = self.prints.agent_files.get(path)
        bare = [[], INSTRUCTION_FILES[agent].opening.split() if agent else []]
        if is_rule_file(path):
            bare += (front_matter(each).split() for each in (text, earlier))
        rest, old_rest = (outside_region(path, each).split() for each in (text, earlier))
        alike = rest == old_rest or (rest in bare and old_rest in bare)
        after: bytes | None
        if not span and self.run.files[path].after:  # a person has taken it out
            after = now
        elif (
            alike
            and now == self.workspace.committed(path, self.run.commit)
            and self.prints.of(path, old) == self.run.files[path].before
        ):
            after = old
        elif was:
            start, stop = span or (len(text), len(text))
            gap = "" if span else gap_after(text)
            after = (text[:start] + gap + earlier[was[0] : was[1]] + text[stop:]).encode()
        else:
            after = None if rest in bare else without_region(path, text).encode()
        commit = layout.is_generated(path) or self.workspace.committed(path) == now
        return Change(path, now, after, commit=commit)


def _plan(pending: PendingState, back: _Reverter) -> Plan:
    pages = [page for page in pending.files.pages if page.path in back.run.files]
    undone = [record for page in pages for record in page.records]
    is_uninstall = back.run.job == "uninstall"
    changes = list(_reinstalled(back)) if is_uninstall else _entries_back(pending, back, pages)
    worded, unworded = _wordings_back(pending, back)
    changes += worded
    changes += [*_own_files_back(back, {change.path for change in changes}), *back.cards]
    edits: list[Record] = [*filter(is_from_review, undone), *pending.memory_edits]
    rendered, records = _memory_back(pending, back, pages, edits)
    # A shrunk instruction file has come back whole, with its region.
    journals = {change.path for change in changes if change.before != change.after}
    changes += [change for change in rendered if change.path not in journals]
    recovered = frozenset(r.item for r in undone if isinstance(r, Archived) and r.is_recovered)
    plan = plan_files(pending, changes, [back.run.note, *_notes_on(edits)], records)
    return replace(plan, undid=back.run.id, left_to_history=recovered | unworded)


def _wordings_back(pending: PendingState, back: _Reverter) -> tuple[list[Change], set[str]]:
    """The files in which `refine` worded a transcript's excerpts, and the entries that leave."""
    changes, leaving = [], set[str]()
    for path in sorted(back.run.files.keys() & pending.files.parsed.keys()):
        is_worded = back.run.job == "refine" and path.startswith(layout.WORDED)
        # What a person has edited since stays, as a card does.
        if (
            is_worded
            and back.is_as_left(path, back.workspace.read(path))
            and back.can_go_back(path)
        ):
            changes.append(change := back.whole(path))
            entries = pending.files.parsed[path].entries
            leaving |= {
                w.key for w in entries if w.text.strip().encode() not in (change.after or b"")
            }
    return changes, leaving


def _notes_on(edits: Sequence[Record]) -> Iterator[str]:
    if edits:
        yield f"kept {counted(len(edits), 'edit')} of {layout.MEMORY}"
    for id_ in dict.fromkeys(edit.pattern for edit in edits if isinstance(edit, Reject)):
        yield f"a deleted bullet stays out; `curator confirm {id_}` brings it back"


def _reinstalled(back: _Reverter) -> Iterator[Change]:
    """The files in which `uninstall` did more than take a region out. They go back whole."""
    for path in sorted(path for path in back.run.files if not layout.is_generated(path)):
        old, left = back.parent(path), back.workspace.committed(path, back.run.commit)
        if path.startswith(_INSTALLED) and not back.prints.has_region(path):
            continue
        rest = without_region(path, decode(path, old)).encode().split()
        if back.prints.has_region(path) and (not left or left == old or left.split() == rest):
            continue
        now = back.workspace.read(path)
        if now != left or not back.can_go_back(path):
            raise RefusedError(
                f"{path} has changes that are not in the commit of `uninstall`. To keep them, "
                f"commit them and run `git revert {back.run.commit[:12]}`."
            )
        yield Change(path, now, old, may_grow=True)


def _own_files_back(back: _Reverter, sources: set[str]) -> Iterator[Change]:
    """All that the run wrote but the memory and its summaries, which are rendered again."""
    rendered = {layout.MEMORY, layout.SUMMARY, *back.prints.agent_files}
    rendered.update(filter(is_rule_file, back.run.files))
    for path in sorted(back.run.files.keys() - rendered - sources):
        if back.prints.has_region(path):
            if back.can_go_back(path):
                yield back.region(path)
        elif layout.is_generated(path) or path.startswith(_INSTALLED):
            yield back.whole(path)
        elif back.run.job == "init" and back.is_as_left(path, back.workspace.read(path)):
            yield back.whole(path)  # an inbox that nobody has written in


def _entries_back(pending: PendingState, back: _Reverter, pages: Sequence[Page]) -> list[Change]:
    inboxes = Inboxes(back.workspace)
    cut_from: set[str] = set()
    for page in pages:
        for source, pieces in _cut_pieces(pending, page).items():
            cut_from.add(source)
            if back.run.job == "shrink" or any(r.reason == SHRUNK or r.is_rest for _, r in pieces):
                Unshrinker(pending, back.versions(source), pieces).put_back(inboxes)
            else:
                _unarchive(pending, back, inboxes, source, pieces)
    restored = {r.item for page in pages for r in page.records if isinstance(r, Restored)}
    changes = [*inboxes.changes(), *_restored_taken_out(pending, back, restored)]
    for path in sorted((pending.files.parsed.keys() & back.run.files.keys()) - cut_from):
        if back.prints.has_region(path):
            continue
        now = pending.files.contents[path]
        if now != (after := with_earlier_lines(pending, back.versions(path), now)):
            commit = back.workspace.committed(path) == now
            changes.append(Change(path, now, after, may_grow=True, commit=commit))
    return changes


def _cut_pieces(pending: PendingState, page: Page) -> dict[str, list[Piece]]:
    """By source, what a ledger page moved to the archive and is still to come back."""
    items = {(r.id, archive.fingerprint(r.text)): r for _, r in pending.files.records}
    pieces: dict[str, list[Piece]] = defaultdict(list)
    for record in (r for r in page.records if isinstance(r, Archived) and r.at):
        item = items.get((record.item, record.words))
        # A shrink may cut one copy of an entry and keep another.
        if _is_back(pending, record) and not (item and item.reason == SHRUNK):
            continue
        if not item:
            reason = f"{record.item} is missing or altered. Run `curator check`."
            raise RefusedError(reason, path=record.file, line=1)
        item = msgspec.structs.replace(item, source=record.source)
        pieces[record.source] += ((at, item) for at in record.at)
    return pieces


def _unarchive(
    pending: PendingState, back: _Reverter, inboxes: Inboxes, source: str, pieces: Sequence[Piece]
) -> None:
    committed = back.workspace.committed(source, back.run.commit)
    now, left = inboxes.get(source) or b"", committed or b""
    texts = [(at, record.text) for at, record in pieces]
    whole = reinserted(with_earlier_lines(pending, back.versions(source), left), texts)
    late = now[len(left) :]
    intact = back.is_as_left(source, committed) and now.startswith(left)
    if intact and (not late or whole.endswith(b"\n")):
        inboxes.put(source, whole + late)
    else:  # edited since, so the old places mean nothing
        for _, record in sorted(pieces, key=lambda piece: piece[0]):
            inboxes.append(record)


def _is_back(pending: PendingState, record: Archived) -> bool:
    """As when two merged branches archived the same text, and one run is undone already."""
    entry = pending.entries.get(record.item)
    if entry:
        return entry.location == "live" and entry.written.source == record.source
    log = pending.files.contents.get(record.source)
    return log is not None and archive.fingerprint(log.decode()) == record.words


def _restored_taken_out(
    pending: PendingState, back: _Reverter, items: set[str]
) -> Iterator[Change]:
    """What a `restore` brought back returns to the archive, unless it was edited since."""
    for source in pending.files.parsed.keys() & back.run.files.keys() if items else ():
        content = pending.files.contents[source]
        made = pending.context.workspace.committed(source, back.run.commit) or b""
        leaving = [
            written
            for written in pending.files.parsed[source].entries
            if pending.ledger.ids[written.key] in items and written.text.strip().encode() in made
        ]
        if log_id(source) in items and back.is_as_left(source, content):
            yield Change(source, content, None, may_grow=True)
        elif leaving:
            change = cut(pending.files, source, leaving)
            if isinstance(change, Change):
                yield change
            else:
                pending.warn(change)


def _memory_back(
    pending: PendingState, back: _Reverter, pages: Sequence[Page], edits: Sequence[Record]
) -> tuple[list[Change], list[Record]]:
    """MEMORY.md is rendered again so that people's edits stay, and the summaries follow it."""
    earlier = _earlier_state(pending, back, pages, edits)
    text, renders = memory_text(earlier, as_read=pending)
    old = back.parent(layout.MEMORY)
    was = old.decode(errors="replace") if old else OPENING
    as_before = not edits and STAMP.sub("", text).split() == STAMP.sub("", was).split()
    memory = Change(layout.MEMORY, pending.files.memory_file, old if as_before else text.encode())
    planned = plan_summary(earlier, text)
    summaries = _summaries_back(planned, back, as_before)
    return [memory, *summaries], [] if as_before else [*edits, *renders, *planned.records]


def _earlier_state(
    pending: PendingState, back: _Reverter, pages: Sequence[Page], edits: Sequence[Record]
) -> PendingState:
    """The memory without the run's ledger pages, but with people's edits."""
    touched = back.run.files
    uninstalled = [
        name
        for path, name in back.prints.agent_files.items()
        if path in touched and not touched[path].after
    ]
    without = [page.path for page in pages]
    files = load_workspace(pending.context, list(pending.files.parsed), uninstalled, without)
    earlier = PendingState(pending.context, files)
    cards = dict(files.cards)
    for change in back.cards:
        cards.pop(change.path, None)
        if change.after:
            cards[change.path] = parse_card(change.path, change.after)
    earlier.amend_cards(cards)
    earlier.record(steps.reconcile(earlier))
    # MEMORY.md is not read for edits: what those pages made it say would pass for a person's.
    earlier.record(edits)
    earlier.amend(pending.files.outline.bom + "".join(pending.files.outline.lines))
    earlier.kept_out_of_git = pending.kept_out_of_git
    return earlier


def _summaries_back(planned: SummaryPlan, back: _Reverter, as_before: bool) -> list[Change]:
    """The summary and the agents' regions: from git where that is right, else rendered again."""
    workspace, files, agents = back.workspace, back.run.files, back.prints.agent_files
    touched = [files[path] for path in agents if path in files]
    settled = [f.path for f in touched if not f.before or (as_before and back.can_go_back(f.path))]
    settled += (p for p in filter(is_rule_file, files) if as_before and back.can_go_back(p))
    summary, regions = planned.file, planned.regions
    if as_before:
        regions = [change for change in regions if change.path in files]
        if layout.SUMMARY not in files:
            summary = Change(summary.path, summary.before, summary.before)
        elif back.can_go_back(summary.path):
            old = back.parent(summary.path) if files[summary.path].before else None
            summary = Change(summary.path, summary.before, old)
    if summary.before != summary.after and is_ours(workspace, summary.path, ()):
        committed = workspace.committed(summary.path) or b""
        if (summary.before or b"").split() != committed.split():
            raise RefusedError(
                f"{summary.path} has uncommitted edits, and undoing would lose them. Move them "
                f"to {layout.MEMORY}, run `git restore {summary.path}`, and try again."
            )
    return [summary, *map(back.region, settled), *(c for c in regions if c.path not in settled)]
