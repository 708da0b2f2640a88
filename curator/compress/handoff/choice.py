"""Fill the budget: first what no hand-off can lack, then what adds most for its length."""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator.compress.handoff.note import Note, Section
from curator.compress.handoff.page import Handoff
from curator.compress.handoff.terms import words_in
from curator.text.tokens import count_tokens, rarity

# The most of the budget that a section gets before the others have had their turn.
_SHARES: dict[Section, float] = {
    "goal": 0.12,
    "constraint": 0.25,
    "state": 0.14,
    "task": 0.12,
    "decision": 0.15,
}
_FILES_SHARE = 0.12
_NAME_WORTH = 1.5
_SAID_AGAIN = 0.15  # what a term is still worth once the hand-off has it
_REPEATED = 0.8  # of a note's words
_OVERHEAD = 12  # tokens added to each cost, or scraps would beat sentences
_MOST_MISFITS = 30


class Chooser:
    def __init__(self, empty: Handoff, notes: Sequence[Note], files: Sequence[str]) -> None:
        self._empty, self._files = empty, files
        self._notes = [n for n in notes if n.section and n.weight and not n.retired]
        self._cost = {note: count_tokens(note.shown) + 2 for note in self._notes}
        self._worth = _worth_of_terms(notes)
        self._last = max((note.exchange for note in notes), default=0) or 1

    def everything(self) -> Handoff:
        return replace(self._empty, notes=tuple(self._notes), files=tuple(self._files))

    def choose(self, budget: int, pinned: Iterable[Note] = ()) -> Handoff:
        page = self._empty
        for note in pinned:
            page = _if_fits(replace(page, notes=(*page.notes, note)), budget) or page
        essential = [note for note in self._notes if note.essential]
        for section, share in _SHARES.items():
            page = self._fill(page, [n for n in essential if n.section == section], budget, share)
        page = self._with_files(page, budget)
        page = self._fill(page, essential, budget, 1.0)
        return self._fill(page, self._notes, budget, 1.0)

    def _with_files(self, page: Handoff, budget: int) -> Handoff:
        limit = min(budget, count_tokens(page.text) + int(_FILES_SHARE * budget))
        for file in self._files:
            if not (fuller := _if_fits(replace(page, files=(*page.files, file)), limit)):
                break
            page = fuller
        return page

    def _fill(self, page: Handoff, wanted: list[Note], budget: int, share: float) -> Handoff:
        """Greedy cover. A note's gain only falls, so it is worked out again only when it leads."""
        used = count_tokens(page.text)
        limit = min(budget, used + int(share * budget))
        covered = {term for note in page.notes for term in _terms(note)}
        chosen = set(page.notes)
        queue = [(-self._gain(n, covered), n.place, n) for n in wanted if n not in chosen]
        heapq.heapify(queue)
        misfits = 0
        while queue and misfits < _MOST_MISFITS:
            _, place, note = heapq.heappop(queue)
            gain = self._gain(note, covered)
            if used + self._cost[note] > limit + 2:
                continue
            if queue and gain < -queue[0][0]:
                heapq.heappush(queue, (-gain, place, note))
            elif not note.essential and any(_repeats(note, kept) for kept in page.notes):
                continue
            elif fuller := _if_fits(replace(page, notes=(*page.notes, note)), limit):
                page, used = fuller, count_tokens(fuller.text)
                covered |= _terms(note)
            else:
                misfits += 1
        return page

    def _gain(self, note: Note, covered: set[str]) -> float:
        terms = sorted(_terms(note))  # a sum of floats depends on their order
        new = sum(self._worth[t] * (_SAID_AGAIN if t in covered else 1) for t in terms)
        lateness = 0.8 + 0.4 * note.exchange / self._last
        cost = self._cost[note] + (_OVERHEAD / 4 if note.by_user else _OVERHEAD)  # people are terse
        return note.weight * lateness * new / cost


def _repeats(note: Note, kept: Note) -> bool:
    confirms = kept.by_user != note.by_user and kept.exchange == note.exchange
    alike = len(note.words & kept.words) >= _REPEATED * len(note.words)
    return alike and note.names <= kept.names and not confirms


def _terms(note: Note) -> set[str]:
    return {*note.words, *words_in(note.lead), *(f"`{name}" for name in note.names)}


def _worth_of_terms(notes: Sequence[Note]) -> dict[str, float]:
    """Rare in English, come back to in this session, and best of all used by the person."""
    in_turns = {(term, note.turn.index) for note in notes for term in _terms(note)}
    turns = Counter(term for term, _ in in_turns)
    asked = {term for note in notes if note.by_user for term in _terms(note)}
    return {
        term: (_NAME_WORTH if term[0] == "`" else 0.25 + 0.5 * rarity(term))
        * (1 + math.log(min(count, 6)))
        * (1.3 if term in asked else 1)
        for term, count in turns.items()
    }


def _if_fits(page: Handoff, limit: int) -> Handoff | None:
    return page if count_tokens(page.text) <= limit else None
