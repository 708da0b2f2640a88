"""Find the notes whose figure a later one replaces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.compress.handoff import wording as w
from curator.compress.handoff.note import Note
from curator.compress.handoff.terms import FRAME, purpose_of, words_in

_FIGURE = re.compile(
    r"(?i)(?<![\w.#/:=-])(?<!line )(?<!step )(?:\d+(?:\.\d+)*(?![\d/:_-]|[a-z]\w{2})"
    r"|(?:three|four|five|six|seven|eight|nine|ten|twelve|twenty|fifty)\b)"
)
_UNFIT = "too|not|wrong|already|taken|busy|in use|unavailable"
_DENIED = re.compile(rf"\b(?:not|from|instead of) (\d[\d.]*\b)|^(\d+) (?:is|was) (?:{_UNFIT})\b")
_LABEL = re.compile(r"\b[A-Z][a-z]+ $")  # "May 15", "Node 20"
# These count things of every sort, so two figures that share one may both hold.
_COMMON_UNITS = words_in("ms s seconds minutes hours days weeks kb mb gb percent times lines tests")
_SHORT = 16  # words


class _Figure(NamedTuple):
    value: str
    near: frozenset[str]  # the words around it, which say what it measures
    unit: frozenset[str]


def refigured(new: Note, reply: list[Note], earlier: list[Note]) -> Iterator[Note]:
    figures = _figures(new)
    if not figures or len(new.words) > _SHORT or new.section not in ("decision", "constraint"):
        return
    cued = w.CHANGES.search(new.text)
    denied = ["".join(groups) for groups in _DENIED.findall(new.text)]
    values = {figure.value for figure in figures}.difference(denied)
    subject = frozenset().union(*(figure.near for figure in figures))
    # The reply to "make it 20" says what is now 20.
    told = subject.union(*(f.near for note in reply for f in _figures(note) if f.value in values))

    def replaces(old: Note, was: _Figure) -> bool:
        recent, shared = new.exchange - old.exchange <= 1, was.near & told
        if len(shared) >= 2 or (
            was.value in denied and (shared or not subject or len(was.value) > 2)
        ):
            return True
        if old.by_user and was.near - _COMMON_UNITS and was.near <= subject:
            return True
        if not old.by_user and any(f.near and f.near <= was.near for f in figures):
            return True
        same_unit = was.unit - _COMMON_UNITS and was.unit in [figure.unit for figure in figures]
        if old.by_user and same_unit:
            return True
        if cued and shared:
            return recent or len(was.near) <= 2 or len(subject) <= 1
        return bool(cued and recent and not subject)

    for old in earlier:
        mine, its = purpose_of(new.text), purpose_of(old.text)
        if mine and its and not mine & its:  # "5 retries for reads", "3 retries for writes"
            continue
        stale = (was for was in _figures(old) if was.value not in values)
        if old.turn is not new.turn and any(replaces(old, was) for was in stale):
            yield old


def _figures(note: Note) -> list[_Figure]:
    found = []
    for match in _FIGURE.finditer(note.text):
        before = re.split(r"[,;] ", note.text[: match.start()])[-1]
        after = "".join(re.split(r"[,;.] ", note.text[match.end() :])[0].split()[:1])
        near = words_in(" ".join([note.lead, *before.split()[-4:], after])) - FRAME
        label = _LABEL.search(before, 1)
        unit = frozenset([label[0]]) if label else words_in(after)
        found.append(_Figure(match[0].lower(), frozenset(x for x in near if not x.isdigit()), unit))
    return found
