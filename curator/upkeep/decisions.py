"""A person's decisions: `confirm`, `reject`, and the rest of `COMMANDS`."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, TypeVarTuple

from curator.archive.ageing import ageing_of
from curator.capture.inbox import agent_variable
from curator.cards.globs import path_patterns
from curator.errors import ChangedError, RefusedError, for_field
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.lookup import complete_id, find_conflict, in_order_of_precedence
from curator.memory.outline import outline
from curator.memory.promotion import merge_would_retire
from curator.memory.report import quoted
from curator.memory.sessions import counted_sessions
from curator.memory.state import PendingState
from curator.memory.views import require_unchanged, seen_since
from curator.model import Conflict, Entry, Pattern
from curator.results import Report
from curator.screening import redact
from curator.store import records
from curator.text.digest import digest
from curator.text.markup import normal_form
from curator.text.phrases import printable
from curator.upkeep.change import changing, plan_memory

COMMANDS = ("confirm", "reject", "reword", "pin", "mute", "merge", "split", "resolve", "enforce")
_MAX_WORDING = 1_000
Decisions = Iterator[records.Decision]
Ts = TypeVarTuple("Ts")


@retried
def rule(
    context: Context,
    decide: Callable[[PendingState, *Ts], Decisions],
    seen: str,
    dry_run: bool,
    *arguments: *Ts,
) -> Report:
    """Record what one of the functions below decides, then promote and commit as a run does."""
    job_name = decide.__name__  # each is named after its command
    if not dry_run:
        require_person(f"`{job_name}` records a person's decision")
    with changing(context, job_name, dry_run=dry_run) as job:
        pending = job.pending
        pending.record(steps.match(pending))
        require_unchanged(seen, pending.ledger, pending.memory)
        before = list(pending.memory.patterns.values())
        pending.record(list(decide(pending, *arguments)))
        pending.record(steps.promote(pending))
        moves = ageing_of(pending, pending.files.archivable_sources).superseded()
        report = job.apply(plan_memory(pending, moves))
        return replace(report, seen_now=seen_since(before, pending.ledger, pending.memory))


def require_person(action: str) -> None:
    if variable := agent_variable():
        raise RefusedError(
            f"{action}, and this is an agent's shell ({variable} is set). "
            "Ask the user to run it in a terminal of their own."
        )


def _named(pending: PendingState, references: Sequence[str]) -> list[Pattern]:
    return list({pattern.id: pattern for pattern in map(pending.find, references)}.values())


def _written_in(pending: PendingState, reference: str) -> list[Pattern]:
    """The patterns of a source, or of `PATH#Heading`. Empty if it names no source."""
    path, _, heading = reference.partition("#")
    root, start = pending.context.workspace.root, pending.context.start
    source = os.path.relpath(os.path.normpath(start / path), root).replace(os.sep, "/")
    if source not in pending.files.parsed:
        return []
    ids = [
        pending.ledger.pattern_of(pending.ledger.ids[written.key])
        for written in pending.files.parsed[source].entries
        if not heading or normal_form(heading).casefold() in _headings(written.context)
    ]
    if not ids:
        raise RefusedError(f"`{reference}` holds no lesson. `curator entries {path}` lists them.")
    return [pending.memory.patterns[id_] for id_ in ids]


def _headings(context: str) -> set[str]:
    return {normal_form(title).casefold() for _, _, title in outline(context).headings}


def confirm(pending: PendingState, references: Sequence[str], wording: str = "") -> Decisions:
    if wording:
        if len(references) != 1:
            raise RefusedError("A wording is for one lesson. Name only that one.", field="wording")
        yield from reword(pending, references[0], wording)
    whole = {reference: _written_in(pending, reference) for reference in references}
    named = _named(pending, [reference for reference in references if not whole[reference]])
    for pattern in {p.id: p for found in whole.values() for p in found}.values():
        if pattern not in named and (pattern.reports or not pattern.endorsed):
            yield from _confirm_unnamed(pending, pattern)
    for pattern in named:
        held = [
            pending.ledger.text_hash(e.id) for e in pattern.entries if not pending.ledger.trusts(e)
        ]
        is_open = pattern.status != "confirmed" or pattern.objections or pattern.unreviewed
        if held or is_open or pattern.proposed or not pattern.endorsed:
            yield records.Confirm(pattern.id, tuple(held))
        if pattern.instruction_files and not pattern.promoted:
            home = pattern.instruction_files[0]
            pending.warn(f"{pattern.id} stays out of MEMORY.md: agents load it from {home}.")


def _confirm_unnamed(pending: PendingState, pattern: Pattern) -> Decisions:
    """Naming its file is not enough to overrule screening, or to bring a lesson back."""
    screened = not all(map(pending.ledger.trusts, pattern.entries))
    if screened or pattern.expired or pattern.status not in ("candidate", "confirmed"):
        why = pattern.held or f"it is {pattern.status}"
        pending.warn(f"Left out {pattern.id}: {why}. To confirm it, name it by its id.")
    else:
        yield records.Confirm(pattern.id)


def reject(pending: PendingState, references: Sequence[str]) -> Decisions:
    # An id may have been given out before anyone could know what its entry would join.
    just_joined = {
        record.pattern for record in pending.records if isinstance(record, records.Joined)
    }
    for reference in references:
        pattern = pending.find(reference)
        joined = just_joined if reference.startswith("e-") else pending.ledger.joins.keys()
        if pattern.promoted and complete_id(reference.replace("e-", "p-", 1), joined):
            raise ChangedError(
                f"That is one occurrence of {quoted(pattern.statement)}, which is in MEMORY.md. "
                f"To take the whole lesson out, reject {pattern.id}."
            )
    yield from (records.Reject(p.id) for p in _named(pending, references) if p.status != "rejected")


def pin(pending: PendingState, references: Sequence[str], pinned: bool) -> Decisions:
    for pattern in _named(pending, references):
        screened = not pending.ledger.trusts(pattern.representative)
        if pinned and (screened or _is_over(pattern) or pattern.status == "flagged"):
            why = pattern.held or f"it is {pattern.status}"
            raise RefusedError(
                f"{quoted(pattern.statement)} cannot be pinned: {why}. Confirm it first."
            )
        if pattern.pinned != pinned or (pinned and pattern.reports):
            yield records.Pin(pattern.id, pinned)
        if pinned and pattern.unreviewed and len(pattern.entries) > 1:
            yield records.Confirm(pattern.id)


def mute(pending: PendingState, reference: str, files: Sequence[str], remove: bool) -> Decisions:
    pattern = pending.find(reference)
    globs = tuple(map(_glob, [files] if isinstance(files, str) else files))
    silence = records.Silence(pattern.id, globs, lifted=remove)
    decided = pending.ledger.about(pattern.id)
    if decided.muted_after(silence) != decided.muted:
        yield silence
    elif remove and decided.muted:
        where = ", ".join(f"`{glob}`" if glob else "every file" for glob in sorted(decided.muted))
        raise RefusedError(f"{pattern.id} is muted in {where}. Leave out --file to lift it all.")


def _glob(text: str) -> str:
    glob = text.strip().replace("\\", "/")
    with suppress(ValueError):
        is_plain = printable(glob) == glob == redact(glob) and "\n" not in glob
        if is_plain and not glob.startswith("!") and path_patterns([glob]):
            return glob
    raise RefusedError(
        "Give a glob from the top of the workspace, such as `tests/**`, with no `!`.", field="files"
    )


def reword(pending: PendingState, reference: str, statement: str) -> Decisions:
    yield _rewording(pending, pending.find(reference).id, statement)


def _rewording(pending: PendingState, id_: str, text: str) -> records.Reword:
    """Decisions are not matched again, so another lesson's words would stand twice."""
    statement = _wording(text)
    wanted = normal_form(statement).casefold()
    for other in pending.memory.patterns.values():
        same = other.id != id_ and normal_form(other.statement).casefold() == wanted
        if same and not _is_over(other):
            raise RefusedError(
                f"Another lesson already says {quoted(other.statement)}. "
                f"If they are one, merge them: `curator merge {id_} {other.id}`."
            )
    return records.Reword(id_, statement)


def merge(pending: PendingState, references: Sequence[str]) -> Decisions:
    if len(references) < 2:
        raise RefusedError("Name at least two patterns to merge.")
    patterns = in_order_of_precedence(_named(pending, references))
    in_use = [p for p in patterns if p.promoted or p.ready or (p.pinned and not _is_over(p))]
    if in_use and merge_would_retire(patterns, pending.ledger, pending.today):
        ended = next(filter(_is_over, patterns), patterns[-1])
        kept = in_use[0]
        raise ChangedError(
            f"{quoted(ended.statement)} is {'expired' if ended.expired else ended.status}, "
            f"so merging would take {quoted(kept.statement)} out of "
            f"{'MEMORY.md' if kept.promoted or kept.ready else 'the summary'}. "
            "Confirm one of them first, or reject both."
        )
    into, *others = patterns
    yield from (records.Merge(other.id, into.id) for other in others)
    # Or the pin that was once taken off one of them would come off the other too.
    if any(p.pin is False for p in patterns) and any(p.pinned_by_person for p in in_use):
        yield records.Pin(into.id, True)


def _is_over(pattern: Pattern) -> bool:
    return pattern.retired or bool(pattern.expired)


def split(pending: PendingState, references: Sequence[str]) -> Decisions:
    patterns = _named(pending, references)
    if len(patterns) > 1:
        first, *others = patterns
        yield from (records.Distinguish(first.id, other.id) for other in others)
        return
    (pattern,) = patterns
    leaving = sorted({id_ for r in references for id_ in _entries_named(pattern, r)})
    staying = [entry for entry in pattern.entries if entry.id not in leaving]
    if not leaving or not staying:
        listed = "".join(f"\n  {e.id}  {e.written.statement}" for e in pattern.entries[:20])
        raise RefusedError(f"Name some, but not all, of the entries of {pattern.id}:{listed}")
    if _takes_decided_words(
        pattern, staying
    ):  # the others leave instead, so the decision stays true
        leaving, staying = (
            sorted(entry.id for entry in staying),
            [entry for entry in pattern.entries if entry.id in leaving],
        )
    into = f"p-{digest(f'{leaving} {pending.ledger.clock}')}"
    demote = len(counted_sessions(staying)) < pending.context.settings.min_sessions
    yield records.Split(pattern.id, tuple(leaving), into, demote)


def _takes_decided_words(pattern: Pattern, staying: Sequence[Entry]) -> bool:
    """Whether the words that a person confirmed or pinned would leave the pattern."""
    is_reworded = pattern.statement != pattern.representative.written.statement
    remain = is_reworded or any(e.written.statement == pattern.statement for e in staying)
    return bool(pattern.endorsed or pattern.pin) and not remain


def _entries_named(pattern: Pattern, reference: str) -> list[str]:
    if id_ := complete_id(reference, (entry.id for entry in pattern.entries)):
        return [id_]
    wanted = normal_form(reference).casefold()
    return [e.id for e in pattern.entries if wanted in normal_form(e.written.statement).casefold()]


def resolve(
    pending: PendingState,
    reference: str,
    keep: Mapping[str, str],
    deprecate: str | None,
    wordings: Mapping[str, str],
    dismiss: bool,
) -> Decisions:
    if sum(map(bool, (keep, deprecate, wordings, dismiss))) != 1:
        raise RefusedError("Choose one of --keep, --deprecate, --reword and --dismiss.")
    conflict = find_conflict(reference, pending.ledger, pending.memory)
    first, second = sorted(conflict.sides, key=lambda side: side not in pending.memory.patterns)
    outcome: Literal["both", "deprecated", "reworded", "dismissed"] = "dismissed"
    contexts = None
    kept: list[str] = []
    if keep:
        with for_field("keep"):
            given = {_side(pending, conflict, side): _wording(text) for side, text in keep.items()}
        missing = [s for s in conflict.sides if s in pending.memory.patterns and s not in given]
        if missing:
            raise RefusedError(f"Say where {missing[0]} applies too: --keep '{missing[0]}=WHERE'.")
        outcome, contexts = "both", (given[first], given.get(second, ""))
        kept = [first, second]
    elif deprecate:
        with for_field("deprecate"):
            loser = _side(pending, conflict, deprecate)
        outcome, kept = "deprecated", [second if loser == first else first]
        yield records.Supersede(loser, kept[0])
    elif wordings:
        outcome = "reworded"
        with for_field("reword"):
            new = [_rewording(pending, _side(pending, conflict, s), t) for s, t in wordings.items()]
        yield from new
    yield records.Resolve(first, second, outcome, contexts)
    # Keeping a side is a person's confirmation. A hand-written instruction needs none.
    sides = filter(None, map(pending.memory.patterns.get, kept))
    yield from (records.Confirm(s.id) for s in sides if not s.endorsed or s.status == "contested")


def _side(pending: PendingState, conflict: Conflict, reference: str) -> str:
    sides = [side for side in conflict.sides if side in pending.memory.patterns]
    side = pending.find(reference).id
    if side not in sides:
        raise RefusedError(f"{side} is not in conflict {conflict.id}. Name {' or '.join(sides)}.")
    return side


def _wording(text: str) -> str:
    line = " ".join(text.split())
    if printable(line) != line:
        raise RefusedError(
            "The wording holds control or invisible characters, or is not UTF-8. Remove them."
        )
    if not normal_form(line) or len(line) > _MAX_WORDING:
        raise RefusedError(f"Give a wording of 1 to {_MAX_WORDING:,} characters.")
    return redact(line)
