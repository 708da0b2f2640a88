"""The shortlist of rules that people stated in past sessions, for someone to word or drop.

What is on it is a person's raw words. None of it is promoted, recalled or committed.
"""

import datetime as dt
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from curator.agents import INSTRUCTION_FILES
from curator.conversations.turns import Conversation
from curator.curation.lookup import complete_id
from curator.engine.past_sessions import distinct, reduced, session_label, without_forks
from curator.errors import NotFoundError, RefusedError
from curator.matching.same_rule import RuleIndex
from curator.model import Instruction
from curator.recall.terms import ROUTINE, words
from curator.render.agents import instructions_in
from curator.results import SaidRuleInfo, TranscriptLesson
from curator.screening import hazard
from curator.store.past_sessions import PastSession, Said, add_sessions, read_sessions, read_settled
from curator.store.workspace import Workspace
from curator.text.phrases import shorten

_MOST_QUOTES = 3


class Saying(NamedTuple):
    key: str
    said: Said
    session: PastSession


@dataclass
class Group:
    """The times that one rule was said, oldest first."""

    sayings: list[Saying] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"r-{self.sayings[0].key}"

    @property
    def best(self) -> Said:
        return max((saying.said for saying in self.sayings), key=lambda said: said.score)

    @property
    def sessions(self) -> int:
        return len(distinct(saying.session for saying in self.sayings))

    def outcomes(self, settled: Mapping[str, str]) -> set[str]:
        return {settled[saying.key] for saying in self.sayings if saying.key in settled}


def rule_index(texts: Iterable[str]) -> RuleIndex:
    return RuleIndex(texts, lambda text: {s: 0.5 if s in ROUTINE else 1 for s in words(text)})


def grouped(sessions: Iterable[PastSession]) -> list[Group]:
    """Those said in the most sessions first. The sessions have been through `without_forks`."""
    sayings = [Saying(k, said, s) for s in distinct(sessions) for k, said in s.rules.items()]
    # Oldest first, so that a rule keeps its id when it is said again.
    sayings.sort(key=lambda s: (s.session.day or dt.date.max, s.said.place.time or 0, s.key))
    index, homes = rule_index(()), list[Group]()
    for saying in sayings:
        alike = index.same_as(saying.said.statement)
        homes.append(homes[alike[0]] if alike else Group())
        homes[-1].sayings.append(saying)
        index.add(saying.said.statement)
    groups = {group.id: group for group in homes}.values()
    return sorted(groups, key=lambda group: (-group.sessions, -group.best.score))


def waiting(workspace: Workspace, new: Iterable[tuple[str, PastSession]] = ()) -> list[Group]:
    """Those that nobody has worded or dropped. `new` counts as if it were stored."""
    sessions, settled = read_sessions(workspace), read_settled(workspace)
    for id_, session in new:
        sessions.setdefault(id_, PastSession()).absorb(session)
    groups = grouped(without_forks(sessions).values())
    return [group for group in groups if not group.outcomes(settled)]


class Gathered:
    """What one `capture transcripts` has read. Only what is needed of each session is held."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sessions: list[tuple[str, PastSession]] = []
        self._first_seen: dict[str, tuple[str, Path]] = {}

    def add(self, path: Path, conversation: Conversation) -> None:
        session = reduced(conversation)
        self._sessions.append((conversation.id, session))
        for key in session.rules:
            self._first_seen.setdefault(key, (session_label(conversation), path))

    def rows(self) -> list[TranscriptLesson]:
        """One for each turn that was read now and still waits, in the shortlist's order."""
        groups = waiting(self._workspace, self._sessions) if self._first_seen else []
        return [
            TranscriptLesson(
                kind="rule",
                statement=said.statement,
                quote=said.quote,
                session=self._first_seen[key][0],
                transcript=str(self._first_seen[key][1]),
            )
            for group in groups
            for key, said, _ in group.sayings
            if key in self._first_seen
        ]

    def save(self) -> None:
        if self._sessions:
            add_sessions(self._workspace, self._sessions)


def find(groups: Iterable[Group], reference: str) -> Group:
    by_key = {f"e-{saying.key}": group for group in groups for saying in group.sayings}
    with suppress(RefusedError):  # too short to tell
        if key := complete_id(reference.strip().lower().removeprefix("r-"), by_key):
            return by_key[key]
    raise NotFoundError(
        f"`{shorten(reference, 80)}` is not the id of one rule that waits. "
        "`curator said list` gives the ids."
    )


def hand_written(workspace: Workspace) -> Iterator[Instruction]:
    """What the agents' instruction files say, whether or not curator keeps a region in them."""
    for path in dict.fromkeys(file.path for file in INSTRUCTION_FILES.values()):
        with suppress(RefusedError):  # `check` and `run` report a file that cannot be read
            yield from instructions_in(workspace.real_path(path), workspace.read_text(path))


def shortlist(workspace: Workspace) -> list[SaidRuleInfo]:
    groups = waiting(workspace)
    instructions = list(hand_written(workspace)) if groups else []
    index = rule_index(instruction.statement for instruction in instructions)

    def info(group: Group) -> SaidRuleInfo:
        said = sorted((saying.said for saying in group.sayings), key=lambda each: -each.score)
        quotes = list(dict.fromkeys(each.quote for each in said))[:_MOST_QUOTES]
        there = next((instructions[n] for s in said for n in index.same_as(s.statement)), None)
        return SaidRuleInfo(
            id=group.id,
            statement=group.best.statement,
            quotes=quotes,
            session_count=group.sessions,
            last_said=max(filter(None, (s.session.day for s in group.sayings)), default=None),
            already_in=f"{there.source}:{there.line}" if there else None,
            held=next(filter(None, map(hazard, [group.best.statement, *quotes])), None),
        )

    return [info(group) for group in groups]
