"""Whether a lesson works: how often its mistake came before agents were given it, and after."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, repeat
from math import comb
from typing import Literal, NamedTuple

from curator.agents import INSTRUCTION_FILES
from curator.engine.draft import Draft
from curator.engine.mistakes import Found, Mistakes
from curator.engine.past_sessions import NOTE_CHARACTERS, distinct, without_forks
from curator.engine.said_rules import hand_written, rule_index
from curator.errors import RefusedError
from curator.matching.same_rule import RuleIndex
from curator.model import Instruction, Pattern
from curator.recall.notes import REPORTED
from curator.recall.session_start import bare_words, session_name
from curator.recall.shown import read_log
from curator.results import Effect
from curator.store import layout
from curator.store.git.line_history import Origin, line_origins
from curator.store.git.run import GitError
from curator.store.past_sessions import PastSession, Place, read_sessions, read_settled

_START = Place(-1, None)
_LEAST_REPEATS = 2
_LEAST_GIVEN = 5
_BY_CHANCE = 0.05
_LOG_SLACK = 1  # the log gives whole seconds
_REPORTED = f"{bare_words(REPORTED)} "
_OPENING = 120  # of a statement: enough to know it by in a note, which may be cut short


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

    def __init__(self, draft: Draft) -> None:
        self._draft, self._workspace = draft, draft.context.workspace
        self._by_id = without_forks(read_sessions(self._workspace))
        self.sessions = distinct(self._by_id.values())

    def all(self) -> list[Effect]:
        """Of the lessons and instructions whose mistake was seen at all; the worst first."""
        if not self.sessions:
            return []
        in_force = [p for p in self._draft.memory.lessons if not p.retired]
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
        mistakes: Found,
        openings: set[str],
        lines: list[_Line],
        showings: list[_Showing],
    ) -> Effect:
        line = min(lines, key=lambda each: each.day, default=None)
        logged = defaultdict(list)
        for showing in showings:
            logged[self._by_name.get(showing.session)].append(showing)
        after: list[bool] = []
        others: list[tuple[dt.date | None, bool]] = []
        given_on = [line.day] if line else []
        shown = {showing.session for showing in showings if showing.session not in self._by_name}
        told_in = 0
        for session in self.sessions:
            made = mistakes.get(session, [])
            told = [place for note, place in session.told.items() if _tells(note, openings)]
            told_in += bool(told or logged[session])
            if line and session.day and line.day < session.day:
                told.append(_START)
            if told or logged[session]:
                after.append(_came_after(made, told, logged[session]))
                given_on += [session.day] if session.day else []
            elif not line or (session.day and session.day < line.day):
                # On the day that a line was written, or on an unknown one, it may have been there.
                others.append((session.day, bool(made)))
        first = min(given_on, default=None)
        before = [made for day, made in others if not first or (day and day <= first)]
        missed = [made for day, made in others if first and day and day > first]
        return Effect(
            id=id_,
            statement=statement,
            sessions_shown=told_in + len(shown),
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
    def _mistakes(self) -> Mistakes:
        return Mistakes(self.sessions, read_settled(self._workspace), self._draft.state.ids)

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
                found[self._draft.state.resolve(row["id"])].append(showing)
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
            origins = line_origins(self._workspace.git, sorted(texts), self._draft.today)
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
        return chain((origin.day for origin in origins), repeat(self._draft.today))


def _tells(note: str, openings: set[str]) -> bool:
    # It must open the note: "never use npm" holds the words of "use npm".
    return f"{note.removeprefix(_REPORTED)} ".startswith(tuple(openings))


def _came_after(made: list[Place], told: list[Place], logged: list[_Showing]) -> bool:
    """The mistake that brought the lesson up is no repeat of it."""
    if told:
        return any(place.is_after(moment) for place in made for moment in told)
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
