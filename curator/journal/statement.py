"""What an agent is shown of an entry that has no card.

That is its labelled remedy with its conditions, or else its opening sentences. Nothing is weighed:
an entry that buries its advice needs a card.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

from curator.journal.headings import (
    CONDITION_LABEL,
    conditioned,
    conditions_in,
    is_field_line,
    negated,
    negation_of,
    with_conditions,
)
from curator.journal.names import ADVICE, CONTENT, normal, role_of
from curator.journal.parts import ENDED, Part, Piece, joined, sentences_of, without_wrong_examples
from curator.text.advice import is_advice, is_claim, is_imperative, leans_back, length, warns
from curator.text.extracts import marks_wrong, qualifies
from curator.text.filler import is_filler, is_placeholder
from curator.text.lazy import regex
from curator.text.sentences import sentences

_ROOM = 400  # characters; a first sentence, and any limit on the last, may go past it
_ROOM_FOR_WARNINGS = 600
_WARNING_LABELS = ("caveat", "caveats", "warning", "caution", "exception", "exceptions")
_RUN_IN_LABEL = regex(r"(?:The |My )?([A-Za-z][a-z']+(?: [a-z']+){0,3}?)(?: for \w+)?(?:\.$|: )")


class EntrySentences:
    """The sentences of an entry, by the role of the part in which they stand."""

    def __init__(self, title: str, parts: list[Part]) -> None:
        self._roles: dict[str, list[str]] = {}
        self._caveats: list[str] = []
        self._conditions = [found for part in parts for found in conditions_in(part)]
        for part in without_wrong_examples(parts):
            self._take(part)
        # The `name` of a one-lesson file is a handle, however much it sounds like an order.
        self._is_handle = not title and any(part.label.lower() == "name" for part in parts)
        self.title = title or " ".join(self.first("title"))

    def _take(self, part: Part) -> None:
        if part.text and is_placeholder(part.text):
            return
        if normal(part.label) in _WARNING_LABELS and (said := sentences_of(part.pieces)):
            self._caveats += [f"{part.label.capitalize()}: {said[0]}", *said[1:2]]
        if part.role not in (*CONTENT, "body"):
            return
        for role, pieces in _by_run_in_label(part):
            said = sentences_of(pieces)
            said = [s for s in said if not (is_placeholder(s) or is_filler(s))] or said
            if role == "details" and said:
                said = _under_subheading(said, part.label)
            self._roles.setdefault(role, []).extend(said)

    def first(self, *roles: str) -> list[str]:
        """The sentences of the first of these roles that has any."""
        return next(filter(None, map(self._roles.get, roles)), [])

    def statement(self, *, native: bool) -> str:
        """The advice with its warnings; empty if the entry says nothing."""
        said = self._remedy(native=native) or self._opening(native=native)
        if not said or is_placeholder(said[0]):
            return said[0] if said else ""
        roles = ("lesson", "summary", "fix", "apply", "body", "details")
        for warning in filter(warns, (s for role in roles for s in self.first(role))):
            if _size([*said, warning]) <= _ROOM_FOR_WARNINGS and warning not in " ".join(said):
                said.append(warning)
        # A native entry's caveats are shown beside its statement.
        return joined(said if native else said + self._caveats)

    def in_context(self, text: str, headings: tuple[str, ...]) -> str:
        """A statement with the negation and the conditions that stand above or beside it."""
        # A heading speaks of what an entry opens with, not of the remedy further down.
        if text.startswith(self.title) if self.title else not self.first(*ADVICE, "fix"):
            text = negated(text, headings)
        text = with_conditions(text, self._conditions, headings)
        return conditioned(text, (self.title.rstrip(".:"), *headings))

    def reason(self, statement: str) -> str | None:
        """Why the advice holds, in sentences that the statement does not already have."""
        for role in ("why", "lesson", "problem", "summary", "details", "body"):
            said = [s for s in self.first(role) if s.rstrip(".:")[1:] not in statement]
            said = [s for s in said if role in ("why", "lesson", "problem") or length(s) > 3]
            if said:
                return joined(said[:2]) if _size(said[:2]) < 300 else said[0]
        return None

    def _remedy(self, *, native: bool) -> list[str]:
        """A rule or an action stands alone, unless it points back. A fix needs its subject."""
        rule, fix, action = self.first("rule"), self.first("fix"), self.first("action")
        # A native entry's title is its statement, unless it only names what the fix is for.
        if fix and not rule and (action or not (native and is_advice(self.title))):
            # In a write-up, the solution comes before the tips on prevention.
            return _fitting("" if native and action else self._subject(), fix + action)
        if not (said := rule or action):
            return []
        stands_alone = length(said[0]) > 2 and not leans_back(said[0])
        if stands_alone:
            return _fitting("", said)
        lead = "".join(self.first("lesson", "summary")[:1])
        return _fitting(lead if lead and not is_claim(self.title) else self._subject(), said)

    def _opening(self, *, native: bool) -> list[str]:
        title = "" if self._is_handle else self.title
        lesson, body = self.first("summary", "lesson"), self.first("body")
        if body and negation_of(title) and is_advice(title) and not native:  # "Never do this"
            return [negated(sentence, (title,)) for sentence in _fitting("", body)]
        text = lesson or self.first("fix") or body + self.first("apply") or self.first("details")
        if native and title:
            is_whole = is_claim(title) or length(title) > 4 or not any(map(is_advice, text))
            return [title] if is_whole else _fitting("", text)
        if lesson and is_advice(lesson[0]) and not leans_back(lesson[0]):
            title = ""
        elif is_claim(title) and not lesson:  # the title is the lesson, and its story may go
            start = next((n for n, sentence in enumerate(text) if is_advice(sentence)), None)
            if start is None:
                return [_capital(title)]
            text = text[max(start - leans_back(text[start]), 0) :]
        said = text or self.first("problem", "why")
        return _fitting(title, said) if said else [self.title]

    def _subject(self) -> str:
        """What a remedy is for."""
        if self.title and not self._is_handle:
            return self.title
        if said := self.first("summary", "lesson"):
            return said[0]
        if problem := self.first("problem"):
            # "Push to main", in a column of mistakes, must not read as an order.
            return negated(problem[0], ("Avoid",)) if is_advice(problem[0]) else problem[0]
        return "".join(self.first("body", "details", "why")[:1])


def _by_run_in_label(part: Part) -> Iterator[tuple[str, list[Piece]]]:
    """A part's pieces by role. A label such as "The rule." covers the rest of its paragraph.

    These labels are not among those of `parts.labelled`, which decide where entries begin.
    """
    own = [piece for piece in part.pieces if piece.kind == "code" or not is_field_line(piece.text)]
    role, pieces = part.role, list[Piece]()
    for kind, text in own or (part.pieces if part.role != "body" or len(part.pieces) < 2 else []):
        if kind == "text" and role != part.role and pieces and pieces[-1].text[-1:] != ":":
            yield role, pieces
            role, pieces = part.role, []
        said: list[str] = []
        for sentence in [text] if kind == "code" else sentences(text):
            label = _RUN_IN_LABEL.match(sentence) if kind != "code" else None
            named = label and part.role in ("body", "details") and role_of(label[1])
            if (
                label
                and named
                and named in CONTENT - {"title"}
                and (label[0][-1] == "." or named in ADVICE)
            ):
                yield role, [*pieces, Piece(kind, " ".join(said))] if said else pieces
                role, pieces, said = named, [], list(filter(None, [sentence[label.end() :]]))
            else:
                said.append(sentence)
        pieces += [Piece(kind, " ".join(said))] if said else []
    yield role, pieces


def _under_subheading(said: list[str], heading: str) -> list[str]:
    """Sentences with the negation or the condition that their subheading gives them."""
    if marks_wrong(heading) and not negation_of(heading):
        return []
    first, *rest = (negated(sentence, (heading,)) for sentence in said)
    is_field = re.fullmatch(CONDITION_LABEL, heading, re.I)
    return [first if is_field else conditioned(first, (heading,)), *rest]


def _fitting(subject: str, said: list[str]) -> list[str]:
    """A subject, the first sentences that fit beside it, and those that limit the last of them."""
    count = 1
    while count < len(said) and len(subject) + _size(said[: count + 1]) <= _ROOM:
        count += 1
    first, *rest = [*said[:count], *takewhile(qualifies, said[count:])]
    if normal(subject) in normal(first):
        return [_capital(first), *rest]
    if is_claim(subject) or ENDED.search(subject) or length(subject) > 6 or ": " in subject:
        return [_capital(subject), _capital(first), *rest]
    return [f"{subject}: {first}", *rest]


def _size(said: list[str]) -> int:
    return sum(len(sentence) + 1 for sentence in said)


def _capital(text: str) -> str:
    """A capital for an order that followed its label. `make -j1` and `go test` keep their case."""
    is_prose = re.match(r"(?!(?:go|make|export|set|unset) (?!the |a |sure ))[a-z]+ [\w`]", text)
    return text[0].upper() + text[1:] if is_prose and is_imperative(text) else text
