"""Choose the sentences that give an entry's advice, and those that give its reason."""

import re

from curator.sources.journal.names import ADVICE, CONTENT
from curator.sources.journal.parts import Part, Piece
from curator.text.advice import is_advice, is_claim, is_placeholder, is_report, leans_back, length
from curator.text.sentences import sentences

_ROOM = 300
_LONGEST_FOLDED_CODE = 160
_ENDED = re.compile(r"""[.!?。！？]["'”’)]?$""")


class EntrySentences:
    """The sentences of an entry, by the role of the part in which they stand."""

    def __init__(self, title: str, parts: list[Part]) -> None:
        self._roles: dict[str, list[str]] = {}
        for part in parts:
            is_code = part.role in ADVICE and not part.text
            if is_code or (part.role in (*CONTENT, "body") and not is_placeholder(part.text)):
                self._roles.setdefault(part.role, []).extend(_sentences(part.pieces))
        # The `name` of a one-lesson file is a handle, however much it sounds like an order.
        self._is_handle = not title and any(part.label.lower() == "name" for part in parts)
        self.title = title or " ".join(self.first("title"))

    def first(self, *roles: str) -> list[str]:
        """The sentences of the first of these roles that has any."""
        return next(filter(None, map(self._roles.get, roles)), [])

    def statement(self, *, native: bool) -> str:
        """The advice; empty if the entry says nothing."""
        if action := self.first("rule", "action"):
            return self._from_action(action)
        if native and self.title and (is_claim(self.title) or length(self.title) > 4):
            return self.title
        # "Build cache" starts like an order, so a title alone must be a whole clause.
        advises = is_claim(self.title) and is_advice(self.title) and not self._is_handle
        for role in ("summary", "lesson"):
            if any(map(is_advice, self.first(role))):
                return self._standing(_gist(self.first(role)))
        if advises and not (self.title.istitle() and self.first("fix", "body")):
            return self.title
        for role in ("fix", "body", "apply", "details"):
            said = self.first(role)
            if any(map(is_advice, said)):
                return self._from_action(said) if role == "fix" else self._standing(_gist(said))
        if native and self.title:
            return self.title
        if said := self.first("summary", "lesson"):
            return self._standing(_gist(said))
        if fix := self.first("fix"):
            return self._from_action(fix)
        if is_claim(self.title):
            return self.title
        said = self.first("body", "details", "apply", "problem", "why")
        return self._standing(_gist(said)) if said else self.title

    def reason(self, statement: str) -> str | None:
        """Why the advice holds, in sentences that the statement does not already have."""
        for role in ("why", "lesson", "problem", "summary", "details", "body"):
            said = [s for s in self.first(role) if s.rstrip(".:")[1:] not in statement]
            said = [s for s in said if role in ("why", "lesson", "problem") or length(s) > 3]
            if said:
                return _fitting(said)
        return None

    def _from_action(self, action: list[str]) -> str:
        if not any(map(is_advice, action)) and is_report(action[0]):
            # It tells what was done that day; the lesson is what carries over.
            lesson = self.first("lesson", "summary")
            if any(map(is_advice, lesson)):
                return self._standing(_gist(lesson))
            return self._led(action[0])
        if leans_back(action[0]) or length(action[0]) < 3:
            return self._led(action[0])
        return _capital(_fitting(action))

    def _led(self, advice: str) -> str:
        """The advice, after the sentence or the title that it refers to."""
        if is_claim(self.title):
            return _joined([self.title, _capital(advice)])
        if said := self.first("lesson", "summary", "problem", "body"):
            return _joined([said[0], _capital(advice)]) if said[0] != advice else advice
        if self.title:
            return f"{self.title}: {advice}"
        return _joined([*self.first("why", "details")[:1], _capital(advice)])

    def _standing(self, text: str) -> str:
        if self.title and (leans_back(text) or length(text) < 3):
            return _joined([self.title, text]) if is_claim(self.title) else f"{self.title}: {text}"
        return _capital(text)


def _gist(said: list[str]) -> str:
    """The first advice among these sentences, with the one that leads up to it."""
    at = next((n for n, sentence in enumerate(said) if is_advice(sentence)), 0)
    if at and (leans_back(said[at]) or len(said[at - 1]) + len(said[at]) < _ROOM):
        return _joined(said[at - 1 : at + 1])
    return _fitting(said[at:])


def _fitting(said: list[str]) -> str:
    """The first sentence, and the second if there is room."""
    return _joined(said[:2]) if sum(map(len, said[:2])) < _ROOM else said[0]


def _joined(said: list[str]) -> str:
    ended = [s if _ENDED.search(s) else f"{s}." for s in said[:-1]]
    return "".join(s if s[-1] in "。！？" else f"{s} " for s in ended) + said[-1]


def _capital(text: str) -> str:
    """A capital for an order that followed its label in lower case; names keep their spelling."""
    word = text.partition(" ")[0]
    if word.isalpha() and word.islower() and (word in ("when", "if") or is_advice(f"{word} the")):
        return text[0].upper() + text[1:]
    return text


def _sentences(pieces: list[Piece]) -> list[str]:
    """A sentence that ends in a colon takes in the list or the code that follows it."""
    found: list[str] = []
    folding = False
    for kind, text in pieces:
        leads = bool(found) and found[-1].endswith((":", "："))
        if kind == "code":
            if (leads or len(pieces) == 1) and len(text) <= _LONGEST_FOLDED_CODE:
                found.append(f"{found.pop()} {text}" if leads else text)
            folding = False
        elif leads:
            first, *rest = sentences(text)
            found += [f"{found.pop()} {first}", *rest]
            folding = kind == "item" and not rest
        elif folding and kind == "item" and len(found[-1]) + len(text) < 2 * _ROOM:
            found[-1] = f"{found[-1].rstrip('.;,')}; {text}"
        else:
            found += sentences(text)
            folding = False
        if leads and kind == "code" and found[-1].endswith((":", "：")):
            found[-1] = found[-1][:-1] + "."
    if found and found[-1].endswith((":", "：")):
        found[-1] = found[-1][:-1] + "."
    return found
