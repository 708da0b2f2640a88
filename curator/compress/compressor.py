"""The pipeline: clean, read, weigh, retire, choose, verify, and try again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from curator.agents.conversation import Conversation, Turn
from curator.compress import privacy
from curator.compress.cleaning import clean
from curator.compress.handoff import Handoff
from curator.compress.model import Sentence
from curator.compress.page import Layout, Page
from curator.compress.reading import is_coding, read
from curator.compress.reversals import retire
from curator.compress.tiers import Tiers, phrasing
from curator.compress.verification import Entity, Expected, Verdict, normal, verify
from curator.text.phrases import shorten

MIN_BUDGET = 640
_COMPACT_AT = 0.8
_LONGEST_ID = 60


@dataclass(frozen=True, slots=True)
class Attempt:
    allocation: str
    memory: Page
    entities: list[Entity]
    verdict: Verdict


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
        self.budget, self.coding = budget, is_coding(thread.turns)
        cleaned = clean(thread, given, policy, models, use_model, self.coding)
        self.thread_id, self.turns, self._given = cleaned.thread_id, cleaned.turns, cleaned.given
        self.layout = analyse(Handoff if self.coding else Tiers, self.turns, self.thread_id)
        self.events = sorted([*cleaned.events, *self.layout.events], key=lambda event: event.turn)

    def attempts(self, first_recent: int | None = None) -> list[Attempt]:
        """Each try, up to the first that passes. `first_recent` is a resumed memory's."""
        layout = self.layout
        if first_recent is not None:
            recent = (turn for turn in layout.spoken if turn.index >= first_recent)
            page = Page(layout, self.budget, (*layout.everything(), *layout.files, *recent))
            folded = self.tested("folded in", page)
            if folded.verdict.passed and page.tokens < _COMPACT_AT * self.budget:
                return [folded]
        tried = []
        pinned: list[Sentence] = []
        for allocation in layout.allocations:
            page = Page(layout, self.budget).filled(pinned)
            tried.append(self.tested(allocation, layout.choose(page, allocation)))
            verdict = tried[-1].verdict
            sources = [each for each in self._sources(verdict.given.missed) if each not in pinned]
            # A hand-off has one way to spend its budget, so only the user's facts can change it.
            if not sources and (verdict.passed or self.coding):
                break
            pinned += sources
        return tried

    def tested(self, allocation: str, page: Page) -> Attempt:
        entities = self.layout.entities(page)
        verdict = verify(page.text, entities, self.turns, self.layout.expected, self._given)
        return Attempt(allocation, page, entities, verdict)

    def _sources(self, missed: Sequence[Expected]) -> Iterator[Sentence]:
        """For each fact, the latest sentence that says it and still holds."""
        current = [s for s in self.layout.sentences if not s.retired] if missed else []
        texts = [(sentence, normal(phrasing.whole(sentence))) for sentence in current[::-1]]
        for fact in missed:
            for sentence, text in texts:
                if fact.is_in(text):
                    sentence.section = sentence.section or "work"  # it was taken for small talk
                    yield sentence
                    break


def analyse(kind: type[Layout], turns: Sequence[Turn], thread_id: str = "") -> Layout:
    """Weigh the sentences of cleaned turns, and find which still hold. Needs no model."""
    layout = kind(shorten(thread_id, _LONGEST_ID), turns, read(turns))
    layout.events += retire(layout.sentences)
    layout.settle()
    return layout


def best(attempts: Sequence[Attempt]) -> Attempt:
    return max(attempts, key=lambda attempt: attempt.verdict.rank)
