"""`check`: is what is stored whole, within its cap and free of secrets? Loads no model."""

import re
from collections import defaultdict
from collections.abc import Iterator

from curator.errors import RefusedError
from curator.memory.context import Context
from curator.memory.guards import all_secrets, other_files
from curator.memory.leaks import leaks_in
from curator.memory.ownership import is_ours
from curator.memory.state import PendingState
from curator.memory.steps import read_state
from curator.memory.summary_file import excess
from curator.model import Problem
from curator.results import Fault, Verification
from curator.screening.findings import value_hash
from curator.store import archive, layout
from curator.store.files import decode
from curator.store.ledger import is_as_written
from curator.store.records import Seen
from curator.text.phrases import counted
from curator.text.regions import refuse_conflict_markers
from curator.upkeep.scrub import incidents_without_copies

_RECOVER = "Take it back from git history."


def check(context: Context) -> Verification:
    problems: list[Problem] = []
    try:
        pending = read_state(context)
        for faults in (_unreadable, _cards, _ledger, _archive, _secrets, _copies, _summary):
            problems += faults(pending)
    except RefusedError as error:
        if not error.path:
            raise
        problems.append(Problem(error.path, error.line or 1, error.reason))
    found = [Fault(source=p.source, line=p.line, message=p.message) for p in problems]
    return Verification(ok=not found, faults=found)


def _unreadable(pending: PendingState) -> Iterator[Problem]:
    """Not a private file, nor a stray one that only lies among curator's."""
    known = {layout.INBOX, *(seen.source for seen in pending.ledger.seen.values())}
    for path, problem in pending.files.unreadable.items():
        is_stray = path not in known and path.lower().partition("/")[0] in layout.OWN_FOLDERS
        if not is_stray and path not in pending.files.private:
            yield problem


def _cards(pending: PendingState) -> Iterator[Problem]:
    yield from (p for p in pending.files.problems if p.source.startswith(f"{layout.CARDS}/"))
    for path, card in pending.files.cards.items():
        if card.entry not in pending.ledger.ids:
            remedy = "Give it an id from `curator entries`, or delete the card."
            yield Problem(path, 1, f"this card's `entry` names no entry. {remedy}")


def _copies(pending: PendingState) -> Iterator[Problem]:
    """An entry's other copies were made from the ledger's, so that one stands for them all."""
    for path, _ in () if pending.files.copied else incidents_without_copies(pending):
        yield Problem(path, 1, "this quotes a file that is not in git. Run `curator scrub`.")
    for page in pending.files.pages if pending.files.copied else ():
        lines: dict[str, list[int]] = defaultdict(list)
        for line, record in enumerate(page.records, 2):
            if isinstance(record, Seen) and record.entry in pending.files.copied:
                lines[pending.files.copied[record.entry].source].append(line)
        for source, found in lines.items():
            yield Problem(
                page.path,
                found[0],
                f"{counted(len(found), 'entry')} copied from {source}, which is not in git. "
                "Run `curator scrub` to take the text out, or `git add` that file to share it.",
            )


def _ledger(pending: PendingState) -> Iterator[Problem]:
    workspace = pending.context.workspace
    for page in pending.files.pages:
        if not is_as_written(page.path, workspace.read(page.path) or b""):
            yield Problem(
                page.path, 1, f"this ledger file was changed after it was written. {_RECOVER}"
            )
    stamp = pending.files.outline.stamp
    if stamp and not pending.ledger.renders.knows(stamp):
        line = next(n for n, text in enumerate(pending.files.outline.lines, 1) if stamp in text)
        yield Problem(
            layout.MEMORY, line, f"the ledger file behind this stamp is missing. {_RECOVER}"
        )


def _archive(pending: PendingState) -> Iterator[Problem]:
    stored = {(r.id, archive.fingerprint(r.text)) for _, r in pending.files.records}
    files = {r.id: path for path, r in pending.files.records}
    for item, copies in pending.ledger.archived.items():
        entry = pending.entries.get(item)
        for record, _ in copies.values():
            if (item, record.words) in stored:
                continue
            if item in files:
                line = entry.written.line if entry and entry.written.source == files[item] else 1
                yield Problem(
                    files[item], line, f"the words of archived {item} were altered. {_RECOVER}"
                )
            elif item in pending.ledger.gone or not (
                entry.location == "live" if entry else record.source in pending.files.parsed
            ):
                yield Problem(record.file, 1, f"archived {item} is missing. {_RECOVER}")


def _secrets(pending: PendingState) -> Iterator[Problem]:
    workspace = pending.context.workspace
    found = list(all_secrets(pending))
    for path, content in other_files(pending).items():
        found += leaks_in(path, content)
    private = workspace.git.ignored(
        {each.path for each in found if not layout.is_generated(each.path)}
    )
    for path, line, kind, value in found:
        if path not in private:
            way_out = f'if it is none, add "{value_hash(value)}" to `not_secrets`'
            yield Problem(path, line, f"a secret ({kind}). Run `curator scrub`, or {way_out}.")


def _summary(pending: PendingState) -> Iterator[Problem]:
    refuse_conflict_markers(layout.MEMORY, "".join(pending.files.outline.lines))
    if not is_ours(pending.context.workspace, layout.SUMMARY, ()):
        return
    text = decode(layout.SUMMARY, pending.context.workspace.read(layout.SUMMARY))
    refuse_conflict_markers(layout.SUMMARY, text)
    # A formatter's wrapping is not held against it.
    unwrapped = re.sub(r"\n {2}(?=\S)", " ", text.replace("\r\n", "\n"))
    if over := excess(unwrapped, pending.context.settings.summary_tokens):
        yield Problem(layout.SUMMARY, 1, f"the summary has {over}. Run `curator run`.")
