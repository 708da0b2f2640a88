"""The views of a plan: its report, log record, commit message and diff."""

import difflib
import re
from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any, NamedTuple

import msgspec

from curator.memory import views
from curator.memory.attention import doubt, shortlist
from curator.memory.outline import COUNT, Bullet, outline
from curator.memory.state import PendingState
from curator.model import Change, Memory, Plan
from curator.results import LogRecord, LostLesson, Report, conflict_alert
from curator.screening import redact
from curator.store import layout, records
from curator.text.phrases import counted, printable, shorten
from curator.text.regions import split_lines

_MOST_NAMED = 3
_SETTLED = {
    "both": "Kept both sides, each where it applies: {} and {}.",
    "dismissed": "Closed the conflict between {} and {} as a false alarm.",
}
_LISTED = 20
# GitHub acts on these in a commit message: mentions, issue references, and skipping CI.
_ACTIVE = re.compile(
    r"(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=\bGH-)(?=\d)|(?<=/issues/)(?=\d)|(?<=/pull/)(?=\d)"
    r"|(?<=\[)(?=(?:skip|ci|no|actions) )",
    re.IGNORECASE,
)
OUTCOMES = {
    "both": "both were kept",
    "deprecated": "one side was deprecated",
    "reworded": "one side was reworded",
    "dismissed": "dismissed as a false alarm",
    "lapsed": "the two no longer stand against each other",
}


def report_of(plan: Plan, pending: PendingState, start: Report) -> Report:
    memory, needed = plan.memory, pending.context.settings.min_sessions
    patterns = memory.patterns.values()
    conflicts = views.open_conflicts(memory)
    alerts = list(plan.alerts)
    if plan.unjudged:
        alerts.append(f"Time ran out: {counted(plan.unjudged, 'entry')} left for the next run.")
    if conflicts:
        alerts.append(conflict_alert(len(conflicts)))
    notes = list(plan.notes)
    if plan.frozen:
        notes.append(f"moved {counted(plan.frozen, 'item')} to the cold tier")
    changed = _memory_change(plan)
    return replace(
        start,
        status="partial" if plan.unjudged else "success",
        patterns_extracted=len(patterns),
        patterns_confirmed=len(plan.promoted),
        entries_archived=sum(len(move.entries) for move in plan.moves),
        memory_summary_updated=any(change.path == layout.SUMMARY for change in plan.changes),
        alerts=alerts,
        entries=len(memory.entries),
        new_entries=plan.new_entries,
        unjudged=plan.unjudged,
        skipped=dict(plan.skipped),
        tokens_before=plan.tokens_before,
        tokens_after=plan.tokens_after,
        promoted=[
            views.mention(memory, id_, doubt(pending.ledger, memory.patterns[id_], needed))
            for id_ in plan.promoted
        ],
        archived=views.move_infos(plan.moves),
        conflicts_opened=list(plan.opened),
        rulings=list(plan.decisions),
        notes=notes,
        outcome=[redact(line) for line in (*plan.outcome[:_LISTED], *changed.sentences())],
        added=[redact(statement) for statement in changed.added],
        removed=[redact(statement) for statement in changed.removed],
        withdrawn=[
            LostLesson(id=s.entry, statement=redact(s.statement), source=s.source, day=s.day)
            for s in (pending.ledger.seen[entry] for entry in plan.withdrawn)
        ],
        sources={path: len(reading.entries) for path, reading in pending.files.parsed.items()},
        held=[
            views.mention(memory, pattern.id, pattern.held)
            for pattern in patterns
            if pattern.held and len(pattern.sessions) >= needed
        ],
        flagged=views.flagged(memory),
        conflicts=conflicts,
        shortlist=[views.mention(memory, p.id, why) for p, why in shortlist(memory)],
    )


class _MemoryChange(NamedTuple):
    """The statements in which two versions of MEMORY.md differ."""

    added: list[str]
    removed: list[str]
    updated: list[str]

    def sentences(self) -> list[str]:
        said = [
            *_sentences("Added to", self.added),
            *_sentences("Removed from", self.removed),
            *_sentences("Updated in", self.updated),
        ]
        return said or ["The lessons in MEMORY.md are unchanged."]


def _memory_change(plan: Plan) -> _MemoryChange:
    change = next((change for change in plan.changes if change.path == layout.MEMORY), None)
    old, new = (_bullets(change.before), _bullets(change.after)) if change else ({}, {})
    return _MemoryChange(
        [new[id_].statement for id_ in new if id_ not in old],
        [old[id_].statement for id_ in old if id_ not in new],
        [new[id_].statement for id_ in new if id_ in old and _differ(old[id_], new[id_])],
    )


def _bullets(content: bytes | None) -> dict[str, Bullet]:
    text = (content or b"").decode(errors="replace")
    return {bullet.id: bullet for bullet in outline(text).bullets if bullet.id}


def _differ(old: Bullet, new: Bullet) -> bool:
    def shown(bullet: Bullet) -> object:
        return bullet.mark, COUNT.findall(bullet.head.text), [part.mark for part in bullet.parts]

    return shown(old) != shown(new)


def _sentences(verb: str, statements: list[str]) -> Iterator[str]:
    if len(statements) > _MOST_NAMED:
        yield f"{verb} MEMORY.md: {counted(len(statements), 'lesson')}."
    else:
        yield from (f"{verb} MEMORY.md: {quoted(statement)}." for statement in statements)


def log_record(report: Report) -> dict[str, Any]:
    return {f.name: msgspec.to_builtins(getattr(report, f.name)) for f in fields(LogRecord)}


def commit_message(report: Report) -> str:
    counts = [
        (report.patterns_confirmed, "promote", "pattern"),
        (report.entries_archived, "archive", "entry"),
        (len(report.conflicts_opened), "open", "conflict"),
        (len(report.rulings), "record", "decision"),
    ]
    done = [f"{verb} {counted(number, noun)}" for number, verb, noun in counts if number]
    notes = report.notes
    if report.job == "refine":  # its first note says what became of the answers
        done[:0], notes = notes[:1], notes[1:]
    if not done and report.new_entries and report.job != "install":  # its note says more
        done = [f"record {counted(report.new_entries, 'new entry')}"]
    quiet = "update the memory" if not report.notes else _inert(shorten(report.notes[0], 50))
    if report.job == "uninstall":
        quiet = "take curator out, and keep the lessons"
    if all(map(layout.is_log, report.files)):
        quiet = "nothing new"
    message = f"curator {report.job}: {', '.join(done[:3]) or quiet}\n"
    for title, lines in (
        ("Promoted", [f"{m.statement} ({m.id})" for m in report.promoted]),
        ("Decisions", report.rulings),
        ("Archived", [f"{m.id} from {m.source}: {m.reason}" for m in report.archived]),
        ("Notes", notes),
    ):
        more = [f"and {len(lines) - _LISTED} more, in the log"] if len(lines) > _LISTED else []
        body = "".join(f"- {_inert(line)}\n" for line in lines[:_LISTED] + more)
        message += f"\n{title}:\n{body}" if lines else ""
    return message


def _inert(text: str) -> str:
    return _ACTIVE.sub("\\\\", shorten(" ".join(printable(text).split()), 300))


def diff_of(changes: tuple[Change, ...]) -> str:
    pieces = []
    for change in changes:
        if change.path.endswith((".jsonl", ".gz", ".whl")):
            verb = "removed" if change.after is None else "written"
            pieces.append(f"File {change.path} would be {verb}\n")
            continue
        old, new = (
            split_lines((b or b"").decode(errors="replace")) for b in (change.before, change.after)
        )
        source = "/dev/null" if change.before is None else f"a/{change.path}"
        target = "/dev/null" if change.after is None else f"b/{change.path}"
        pieces += (
            line.rstrip("\n") + "\n" for line in difflib.unified_diff(old, new, source, target)
        )
    return "".join(pieces)


def quoted(statement: str) -> str:
    return f"“{shorten(statement, 100)}”"


def decision_sentence(
    decision: records.Decision, resolve: Callable[[str], str], memory: Memory
) -> str:
    """Empty where the other decisions of the same command say it all."""

    named = partial(_quoted_side, resolve, memory)
    subject = named(decision.pattern)
    match decision:
        case records.Confirm() | records.Reject():
            verb = "Confirmed" if isinstance(decision, records.Confirm) else "Rejected"
            return f"{verb} {subject}."
        case records.Silence():
            said = _muting(decision, subject)
            return f"{said[0].upper()}{said[1:]}."
        case records.Supersede():
            return f"Retired {subject} in favour of {named(decision.by)}."
        case records.Reword():
            return f"Reworded a lesson as {subject}."
        case records.Pin():
            return f"{'Pinned' if decision.pinned else 'Unpinned'} {subject}."
        case records.Merge():
            return f"Merged two lessons into {subject}."
        case records.Split():
            return f"Split {named(decision.into)} off {subject}."
        case records.Distinguish():
            return f"Kept {subject} apart from {named(decision.other)}."
        case records.Resolve():
            return _SETTLED.get(decision.outcome, "").format(subject, named(decision.other))
    return ""


def _quoted_side(resolve: Callable[[str], str], memory: Memory, id_: str) -> str:
    side = memory.patterns.get(resolve(id_)) or memory.instructions.get(id_)
    return quoted(side.statement) if side else "a lesson that is gone"


def describe(decision: records.Decision, resolve: Callable[[str], str], memory: Memory) -> str:
    """For the log and the commit message, with ids."""

    def named(id_: str) -> str:
        pattern = memory.patterns.get(resolve(id_))
        return f"{id_} ({shorten(pattern.statement, 80)})" if pattern else id_

    subject = named(decision.pattern)
    match decision:
        case records.Confirm():
            return f"confirmed {subject}"
        case records.Reject():
            return f"rejected {subject}"
        case records.Reword():
            return f"reworded {decision.pattern} as: {decision.statement}"
        case records.Pin():
            return f"{'pinned' if decision.pinned else 'unpinned'} {subject}"
        case records.Silence():
            return _muting(decision, subject)
        case records.Refile():
            return f"filed {subject} under {decision.category}"
        case records.Mute():
            return f"took over the {decision.line.partition(':')[0]} line of {subject}"
    return _describe_pair(decision, named)


def _muting(silence: records.Silence, subject: str) -> str:
    where = f" in {', '.join(silence.files)}" if silence.files else ""
    return f"{'unmuted' if silence.lifted else 'muted'} {subject}{where}"


def _describe_pair(
    decision: records.Supersede
    | records.Merge
    | records.Split
    | records.Distinguish
    | records.Link
    | records.Resolve,
    named: Callable[[str], str],
) -> str:
    subject = named(decision.pattern)
    match decision:
        case records.Supersede():
            return f"superseded {subject} by {named(decision.by)}"
        case records.Merge():
            return f"merged {decision.pattern} into {named(decision.into)}"
        case records.Split():
            moved = counted(len(decision.entries), "entry")
            return f"split {moved} off {decision.pattern} into {named(decision.into)}"
        case records.Distinguish():
            return f"kept {subject} apart from {named(decision.other)}"
        case records.Link():
            return f"linked {subject} with {named(decision.other)}"
        case records.Resolve():
            return (
                f"settled {subject} against {named(decision.other)}: {OUTCOMES[decision.outcome]}"
            )
