"""Hygiene, then compress, verify and retry."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from curator.agents.conversation import Conversation
from curator.compress import phrasing, privacy
from curator.compress.analysis import Analysis, analyse
from curator.compress.analysis.model import Event
from curator.compress.analysis.trust import block
from curator.compress.entities import Entity, entities_of
from curator.compress.handoff.detection import is_coding
from curator.compress.handoff.files import with_relative_paths
from curator.compress.handoff.page import Handoff
from curator.compress.handoff.session import Session
from curator.compress.memory import Item, Memory
from curator.compress.selection import ALLOCATIONS, Selector
from curator.compress.verification import Expected, Verdict, expected_of, normal, verify
from curator.text.phrases import printable, shorten
from curator.text.tokens import count_tokens

MIN_BUDGET = 640
COMPACT_AT = 0.8
_LONGEST_ID = 60


@dataclass(frozen=True, slots=True)
class Attempt:
    allocation: str
    memory: Memory | Handoff
    entities: list[Entity]
    verdict: Verdict

    @property
    def tokens(self) -> int:
        return count_tokens(self.memory.text)


class Compressor:
    """One conversation, made safe. Nothing that it offers holds a value that was scrubbed."""

    def __init__(
        self,
        thread: Conversation,
        budget: int,
        given: Sequence[Expected],
        policy: privacy.Policy,
        models: Path | None,
        use_model: bool,
    ) -> None:
        self.budget = budget
        coding = is_coding(thread.turns)
        if coding:
            thread = replace(thread, turns=tuple(with_relative_paths(thread)))
        # One pass over every text that can reach an output, so that all share the placeholders.
        others = [thread.id, *(f for t in thread.turns for f in t.files)]
        others += (turn.command.line for turn in thread.turns if turn.command)
        others += (form for fact in given for form in fact.forms)
        texts = [(turn.role, turn.text) for turn in thread.turns]
        scrubbed = privacy.scrub(
            [*texts, *(("tool", t) for t in others)], policy, models, use_model, coding
        )
        clean = map(printable, scrubbed.texts)
        turns = [replace(turn, text=next(clean)) for turn in thread.turns]
        self.thread_id = next(clean)
        turns = [replace(t, files=tuple(next(clean) for _ in t.files)) for t in turns]
        turns = [
            replace(t, command=t.command and replace(t.command, line=next(clean))) for t in turns
        ]
        self.given = [replace(f, forms=tuple(next(clean) for _ in f.forms)) for f in given]
        self._scrubbed = turns
        masked = (
            Event(turn=e.turn, event="scrubbed", reason=f"{e.kind}: {e.action}", new=e.placeholder)
            for e in scrubbed.events
            if e.turn < len(turns)
        )
        name = shorten(self.thread_id, _LONGEST_ID)
        self._source: Session | Selector
        if coding:
            self.turns, events = block(turns)
            self._source = Session(name, self.turns)
            self._own, events = self._source.expected, events + self._source.events
        else:
            self.turns, events = self.analysis.turns, self.analysis.events
            self._source = Selector(name, self.analysis, budget)
            self._own = expected_of(self._source.statements, self._source.key_phrases)
        self.events = sorted([*masked, *events], key=lambda event: event.turn)

    @cached_property
    def analysis(self) -> Analysis:
        return analyse(self._scrubbed)

    def attempts(self, first_recent: int | None = None) -> list[Attempt]:
        """Each try, up to the first that passes. `first_recent` is a resumed memory's."""
        if first_recent is not None:
            folded = self.tested("folded in", self._source.everything_since(first_recent))
            if folded.verdict.passed and folded.tokens < COMPACT_AT * self.budget:
                return [folded]
        if isinstance(self._source, Session):
            tried = [self.tested("hand-off", self._source.handoff(self.budget))]
            if tried[0].verdict.given.missed:
                fuller = self._source.handoff(self.budget, self.given)
                tried.append(self.tested("your facts first", fuller))
            return tried
        tried = []
        pinned: list[Item] = []
        for allocation in ALLOCATIONS:
            tried.append(self.tested(allocation, self._source.choose(allocation, pinned)))
            verdict = tried[-1].verdict
            sources = [item for item in self._sources(verdict.given.missed) if item not in pinned]
            if verdict.passed and not sources:
                break
            pinned += sources
        return tried

    def tested(self, allocation: str, memory: Memory | Handoff) -> Attempt:
        entities = memory.entities if isinstance(memory, Handoff) else entities_of(memory)
        verdict = verify(memory.text, entities, self.turns, self._own, self.given)
        return Attempt(allocation, memory, entities, verdict)

    def _sources(self, missed: Sequence[Expected]) -> Iterator[Item]:
        """For each fact, the latest sentence that says it and still holds."""
        current = [s for s in self.analysis.sentences if not s.retired] if missed else []
        texts = [(sentence, normal(phrasing.whole(sentence))) for sentence in current[::-1]]
        for fact in missed:
            for sentence, text in texts:
                if fact.is_in(text):
                    yield sentence
                    break


def best(attempts: Sequence[Attempt]) -> Attempt:
    return max(attempts, key=lambda attempt: attempt.verdict.rank)
