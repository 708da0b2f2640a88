"""Whether a lesson works: how often its mistake came before agents were given it, and after."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, repeat
from math import comb
from typing import Literal, NamedTuple

from curator.agents import INSTRUCTION_FILES
from curator.capture.past_sessions import (
    NOTE_CHARACTERS,
    Failure,
    PastSession,
    Place,
    distinct,
    read_sessions,
    read_settled,
    without_forks,
)
from curator.errors import RefusedError
from curator.git.line_history import Origin, line_origins
from curator.git.run import GitError
from curator.memory.state import PendingState
from curator.model import Instruction, ParsedEntry, Pattern
from curator.recall.query import REPORTED
from curator.recall.session_start import bare_words, session_name
from curator.recall.shown import read_log
from curator.recall.triggers.error_words import plain, tokens
from curator.recall.triggers.extract import SOURCE, captured_commands
from curator.recall.triggers.extract_commands import stated_commands
from curator.recall.triggers.extract_errors import stated_errors
from curator.recall.triggers.match_commands import applies, command_key
from curator.recall.triggers.match_errors import is_quoted
from curator.recall.triggers.passages import sentences_of
from curator.recall.triggers.shell import Command, parse
from curator.refine.suggested_rules import RuleIndex, grouped, hand_written, rule_index
from curator.results import Effect
from curator.store import layout
from curator.text.phrases import counted

_Found = dict[PastSession, list[Place]]
_Outcome = tuple[dt.date | None, bool]  # a session's day, and whether the mistake came in it
_START = Place(-1, None)
_LEAST_REPEATS = 2
_LEAST_GIVEN = 5
_BY_CHANCE = 0.05
_LOG_SLACK = 1  # the log gives whole seconds
_REPORTED = f"{bare_words(REPORTED)} "
_OPENING = 120  # of a statement: enough to know it by in a note, which may be cut short
ADVICE = "Reword it, or turn it into a check, such as a test, a lint rule or a hook."


class _Run(NamedTuple):
    session: PastSession
    failure: Failure
    commands: list[Command]
    log: list[str]


class _Mistakes:
    def __init__(
        self, sessions: Sequence[PastSession], settled: Mapping[str, str], ids: Mapping[str, str]
    ) -> None:
        """`ids` gives the lasting id of an entry that was edited since it was worded."""
        self._sessions = sessions
        groups = grouped(sessions)
        self._sayings = [saying for group in groups for saying in group.sayings]
        self._said = rule_index(saying.said.statement for saying in self._sayings)
        self._worded = {
            ids.get(entry, entry): group for group in groups for entry in group.outcomes(settled)
        }

    def of(self, pattern: Pattern) -> _Found:
        statements = {pattern.statement, *(entry.written.statement for entry in pattern.entries)}
        found = self.corrections(statements, [entry.id for entry in pattern.entries])
        for entry in pattern.entries:
            for run in self._failures(entry.written):
                found.setdefault(run.session, []).append(run.failure.place)
        return {session: list(set(places)) for session, places in found.items()}

    def corrections(self, statements: Iterable[str], entries: Collection[str] = ()) -> _Found:
        sayings = [self._sayings[n] for text in statements for n in self._said.same_as(text)]
        sayings += (s for id_ in entries if id_ in self._worded for s in self._worded[id_].sayings)
        found: _Found = {}
        for saying in sayings:
            found.setdefault(saying.session, []).append(saying.said.place)
        return found

    def _failures(self, written: ParsedEntry) -> list[_Run]:
        """Only by what its author stated: a guess from the wording is too weak to judge it by."""
        fields = written.fields
        if not (fields.commands or fields.errors):
            return []
        commands = list(
            captured_commands(fields.commands, written.statement)
            if fields.source == SOURCE
            else stated_commands(fields.commands, sentences_of(written.statement, written))
        )
        errors = [trigger.words for _, trigger in stated_errors(fields.errors)]
        if not errors:
            return [
                run
                for key, trigger in commands
                for run, command in self._by_command.get(key, ())
                if run.failure.failed and applies(trigger, command, run.commands)
            ]
        # The error tells which failure it is, so the command's operands may differ.
        named = [run for key, _ in commands for run, _ in self._by_command.get(key, ())]
        runs = named if commands else self._runs
        return [run for run in runs if any(is_quoted(words, run.log) for words in errors)]

    @cached_property
    def _runs(self) -> list[_Run]:
        return [
            _Run(session, f, parse(f.command), [word.lower() for word in tokens(plain(f.output))])
            for session in self._sessions
            for f in session.failures.values()
        ]

    @cached_property
    def _by_command(self) -> dict[str, list[tuple[_Run, Command]]]:
        found = defaultdict(list)
        for run in self._runs:
            for command in run.commands:
                for subcommand in ("", *command.words[: command.subcommand_within]):
                    found[command_key(command.program, subcommand)].append((run, command))
        return found


class _Showing(NamedTuple):
    session: str
    time: float
    before_command: bool  # it came with a command that then ran all the same


class _Line(NamedTuple):
    source: str
    number: int
    words: str
    day: dt.date


class Effects:
    """Counted afresh from the sessions that were read, so a later lesson has its past too."""

    def __init__(self, pending: PendingState) -> None:
        self._pending, self._workspace = pending, pending.context.workspace
        self._by_id = without_forks(read_sessions(self._workspace))
        self.sessions = distinct(self._by_id.values())

    def all(self) -> list[Effect]:
        """Of the lessons and instructions whose mistake was seen at all; the worst first."""
        if not self.sessions:
            return []
        in_force = [p for p in self._pending.memory.lessons if not p.retired]
        # Copies that no run has joined yet are one lesson.
        lessons = {p.statement: p for p in reversed(in_force)}.values()
        found = [self.of(p) for p in lessons if self._mistakes.of(p)]
        covered = rule_index(effect.statement for effect in found if effect)
        for rule in {rule.id: rule for rule in self._instructions}.values():
            if not covered.same_as(rule.statement):
                found.append(self._of_instruction(rule))
        return sorted(filter(None, found), key=lambda e: (-e.repeats_after, -e.repeats_before))

    def of(self, pattern: Pattern) -> Effect | None:
        """None if nothing is known: it was never given, and its mistake never seen."""
        if not self.sessions:
            return None
        texts = {pattern.statement, *(entry.written.statement for entry in pattern.entries)}
        openings = {bare_words(text)[:_OPENING] for text in texts} - {""}
        alike = [self._instructions[n] for n in self._instruction_index.same_as(pattern.statement)]
        places = {(rule.source, rule.line) for rule in alike}
        lines = [
            line
            for line in self._lines
            if (line.source, line.number) in places or _tells(line.words, openings)
        ]
        mistakes = self._mistakes.of(pattern)
        showings = self._showings.get(pattern.id, [])
        effect = self._count(pattern.id, pattern.statement, mistakes, openings, lines, showings)
        return effect if mistakes or effect.sessions_given else None

    def _of_instruction(self, rule: Instruction) -> Effect | None:
        mistakes = self._mistakes.corrections([rule.statement])
        if not mistakes:
            return None
        lines = [x for x in self._lines if (x.source, x.number) == (rule.source, rule.line)]
        return self._count(rule.id, rule.statement, mistakes, set(), lines, [])

    def _count(
        self,
        id_: str,
        statement: str,
        mistakes: _Found,
        openings: set[str],
        lines: list[_Line],
        showings: list[_Showing],
    ) -> Effect:
        line = min(lines, key=lambda each: each.day, default=None)
        logged = defaultdict(list)
        for showing in showings:
            logged[self._by_name.get(showing.session)].append(showing)
        given: list[_Outcome] = []
        others: list[_Outcome] = []
        shown = len({each.session for each in showings} - self._by_name.keys())
        for session in self.sessions:
            made = mistakes.get(session, [])
            told = [place for note, place in session.told.items() if _tells(note, openings)]
            shown += bool(told or logged[session])
            if line and session.day and line.day < session.day:
                told.append(_START)
            if told or logged[session]:
                given.append((session.day, _came_after(made, told, logged[session])))
            elif not line or (session.day and session.day < line.day):
                # On the day that a line was written, or on an unknown one, it may have been there.
                others.append((session.day, bool(made)))
        before, after, missed = _periods(given, others, line.day if line else None)
        return Effect(
            id=id_,
            statement=statement,
            sessions_shown=shown,
            written_in=f"{line.source}:{line.number}" if line else None,
            sessions_before=len(before),
            repeats_before=sum(before),
            sessions_given=len(after),
            repeats_after=sum(after),
            sessions_not_given=len(missed),
            repeats_not_given=sum(missed),
            verdict=_verdict(before, after),
        )

    @cached_property
    def _mistakes(self) -> _Mistakes:
        return _Mistakes(self.sessions, read_settled(self._workspace), self._pending.ledger.ids)

    @cached_property
    def _by_name(self) -> dict[str, PastSession]:
        return {session_name(id_): session for id_, session in self._by_id.items()}

    @cached_property
    def _instructions(self) -> list[Instruction]:
        return list(hand_written(self._workspace))

    @cached_property
    def _instruction_index(self) -> RuleIndex:
        return rule_index(rule.statement for rule in self._instructions)

    @cached_property
    def _showings(self) -> dict[str, list[_Showing]]:
        """By pattern, from the hooks' own log."""
        found = defaultdict(list)
        for row in read_log(self._workspace.root):
            with suppress(ValueError, TypeError):
                time = dt.datetime.fromisoformat(row["time"]).timestamp()
                unheeded = row["moment"] == "command" and not row["denied"]
                showing = _Showing(str(row["session"]), time, unheeded)
                found[self._pending.ledger.resolve(row["id"])].append(showing)
        return found

    @cached_property
    def _lines(self) -> list[_Line]:
        """The lines of the files that agents load at the start, each with its first day."""
        texts = {}
        for path in (layout.SUMMARY, *(file.path for file in INSTRUCTION_FILES.values())):
            with suppress(RefusedError):
                if text := self._workspace.read_text(path):
                    texts[self._workspace.real_path(path)] = text
        try:
            origins = line_origins(self._workspace.git, sorted(texts), self._pending.today)
        except GitError:  # history that this clone lacks
            origins = {}
        return [
            _Line(path, number, bare_words(text)[:NOTE_CHARACTERS], day)
            for path, content in texts.items()
            for number, (text, day) in enumerate(
                zip(content.split("\n"), self._days(origins.get(path, ())), strict=False), 1
            )
        ]

    def _days(self, origins: Iterable[Origin]) -> Iterator[dt.date]:
        """A line that git does not have is known to be there only from today."""
        return chain((origin.day for origin in origins), repeat(self._pending.today))


def _periods(
    given: list[_Outcome], others: list[_Outcome], written: dt.date | None
) -> tuple[list[bool], list[bool], list[bool]]:
    """The sessions before any had the lesson, those given it, and the later ones that were not."""
    first = min(filter(None, [written, *(day for day, _ in given)]), default=None)
    before = [made for day, made in others if not first or (day and day <= first)]
    missed = [made for day, made in others if first and day and day > first]
    return before, [made for _, made in given], missed


def _tells(note: str, openings: set[str]) -> bool:
    # It must open the note: "never use npm" holds the words of "use npm".
    return f"{note.removeprefix(_REPORTED)} ".startswith(tuple(openings))


def _came_after(made: list[Place], told: list[Place], logged: list[_Showing]) -> bool:
    """The mistake that brought the lesson up is no repeat of it."""
    if told:
        return any(place.is_after(telling) for place in made for telling in told)
    first = min(logged, key=lambda showing: showing.time)
    later = [place for place in made if place.time and place.time > first.time + _LOG_SLACK]
    return len(later) > first.before_command


def _verdict(before: list[bool], after: list[bool]) -> Literal["repeats", "stopped"] | None:
    if sum(after) >= _LEAST_REPEATS:
        return "repeats"
    if any(after) or sum(before) < _LEAST_REPEATS or len(after) < _LEAST_GIVEN:
        return None
    # The chance that every repeat would fall before it, if the lesson made no difference.
    chance = comb(len(before), sum(before)) / comb(len(before) + len(after), sum(before))
    return "stopped" if chance < _BY_CHANCE else None


def effect_counts(effect: Effect) -> str:
    shares = (
        (effect.repeats_before, effect.sessions_before, "before an agent was given it"),
        (effect.repeats_after, effect.sessions_given, "after the agent was given it"),
        (effect.repeats_not_given, effect.sessions_not_given, "since then that were not given it"),
    )
    came = [f"{n:,} of {counted(total, 'session')} {when}" for n, total, when in shares if total]
    parts = [f"Its failure or correction came in {'; '.join(came)}."] if came else []
    if effect.sessions_shown:
        parts.append(f"Hooks showed it in {counted(effect.sessions_shown, 'session')}.")
    if effect.written_in:
        parts.append(f"It is in {effect.written_in}.")
    return " ".join(parts)


def effect_verdict(effect: Effect) -> str:
    if effect.verdict == "repeats":
        return f"It still comes when the agent has the lesson. {ADVICE}"
    if effect.verdict == "stopped":
        return "It has not come since, which is unlikely to be chance."
    if not effect.sessions_given:
        return "None of these sessions is known to have been given it."
    return "That is too little to tell whether it works."
