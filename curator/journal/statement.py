"""Choose the sentences that give an entry's advice, and those that give its reason."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from curator.journal.headings import (
    CONDITION_LABEL,
    conditioned,
    conditions_in,
    negated,
    negation_of,
    with_conditions,
)
from curator.journal.names import ADVICE, CONTENT, normal, role_of
from curator.journal.parts import ENDED, Part, joined, sentences_of, without_wrong_examples
from curator.text.advice import (
    advises,
    is_advice,
    is_claim,
    is_imperative,
    is_report,
    is_story,
    is_verb,
    leans_back,
    length,
    limits,
    warns,
)
from curator.text.extracts import qualifies
from curator.text.filler import is_filler, is_placeholder

_TERSE = 120
_SHORT = 300  # background is added up to here,
_ROOM = 400  # further advice up to here,
_ROOM_FOR_WARNINGS = 600  # and warnings up to here
_MOST_SENTENCES = 60  # of one role that are weighed
_WARNING_LABELS = ("caveat", "caveats", "warning", "caution", "exception", "exceptions")
_RUN_IN_LABEL = re.compile(r"(?:The |My )?([A-Z]?[a-z]+(?: [a-z]+){0,2})(?:\.$|: (?=\S))")
# "This saves a query" praises the advice before it, and "See x.py" points away from it.
_ASIDE = re.compile(
    r"(?:This|That|It|Doing so) (?:\w+ly |also |will )?(?:reduc|improv|eliminat|sav|speed|yield"
    r"|result|provid|ensur|prevent|avoid|mak|keep|allow|enhanc|help|giv)\w+ |See |Fixed in |Ref"
    r"(?:erence)?s?:"
)
_OPENERS = ("when", "if", "before", "after", "for", "the")
# Programs that are named like verbs, followed by what only a shell would take.
_COMMAND_LINE = re.compile(
    r"\w+ (?:-|[.~]?/|\. )"
    r"|go (?:test|build|run|vet|mod|get|generate|fmt|install)\b|(?:export|set|unset) [A-Z_]{3}"
    r"|make (?:test|build|install|clean|lint|check)(?:$| (?:before|after|first|&&))"
)
_WORD = re.compile(r"\w{4,}")


class EntrySentences:
    """The sentences of an entry, by the role of the part in which they stand."""

    def __init__(self, title: str, parts: list[Part]) -> None:
        self._roles: dict[str, list[str]] = {}
        self._bold = [words for part in parts for words in part.bold]
        self._caveats: list[str] = []
        self._conditions = [found for part in parts for found in conditions_in(part)]
        self._headings: dict[str, str] = {}  # of the sentences that stand under a subheading
        for part in without_wrong_examples(parts):
            self._take(part)
        # The `name` of a one-lesson file is a handle, however much it sounds like an order.
        self._is_handle = not title and any(part.label.lower() == "name" for part in parts)
        self.title = title or " ".join(self.first("title"))

    def _take(self, part: Part) -> None:
        is_code = part.role in (*ADVICE, "fix") and not part.text
        if is_placeholder(part.text) and not is_code:
            return
        name = normal(part.label)
        if name in _WARNING_LABELS:
            first, *rest = sentences_of(part.pieces) or [""]
            self._caveats += [f"{part.label.capitalize()}: {first}", *rest[:1]]
        if part.role not in (*CONTENT, "body"):
            return
        role = part.role
        for sentence in sentences_of(part.pieces):
            if part.role == "body" and (label := self._run_in_label(sentence)):
                role, sentence = label
            elif part.role == "details":
                sentence = negated(sentence, (part.label,))
                self._headings[sentence] = part.label
            if sentence:
                self._roles.setdefault(role, []).append(sentence)

    def _run_in_label(self, sentence: str) -> tuple[str, str] | None:
        """The role that a bold "Rule." gives to what follows it, and the rest of the sentence."""
        found = _RUN_IN_LABEL.match(sentence)
        if not found or not self._is_bold(sentence):
            return None
        role = role_of(re.sub(r" for \w+$", "", found[1]))
        if role not in CONTENT or role == "title":
            return None
        rest = sentence[found.end() :]
        self._bold += [rest] if rest else []
        return "body" if rest else str(role), _capital(rest)

    def _is_bold(self, sentence: str) -> bool:
        """Whether its author put its opening, or most of it, in bold."""
        text = sentence.lower().rstrip(".")
        for words in (words.lower().rstrip(".:") for words in self._bold):
            opens = text.startswith(words) and length(words) > 3
            if text in words or opens or (words in text and 2 * len(words) > len(text)):
                return True
        return False

    def first(self, *roles: str) -> list[str]:
        """The sentences of the first of these roles that has any."""
        return next(filter(None, map(self._roles.get, roles)), [])

    def statement(self, *, native: bool) -> str:
        """The advice with its warnings; empty if the entry says nothing."""
        said = self._advice(native=native)
        if not said or is_placeholder(said[0]):
            return said[0] if said else ""
        said = self._qualified(said)
        return joined(said + self._warnings(said, native=native))

    def _qualified(self, said: list[str]) -> list[str]:
        """Each sentence with the subheading above it and the limits after it, whatever the room."""
        following = {a: b for role in self._roles.values() for a, b in pairwise(role)}
        following = {a: b for a, b in following.items() if qualifies(b)}
        found: list[str] = []
        for sentence in said:
            heading = self._headings.get(sentence, "")
            is_open = any(each.startswith(f"{heading}: ") for each in found[-1:])
            is_field = re.fullmatch(CONDITION_LABEL, heading, re.I)
            found.append(sentence if is_open or is_field else conditioned(sentence, (heading,)))
            # It may have gained a subject or a capital.
            limit = next((b for a, b in following.items() if sentence.endswith(a[1:] or a)), None)
            while limit and not any(limit[1:] in each for each in said + found):
                found.append(limit)
                limit = following.get(limit)
        return found

    def in_context(self, text: str, headings: tuple[str, ...]) -> str:
        """A statement with the negation and the conditions that stand above or beside it."""
        # A heading speaks of what an entry opens with, not of the remedy further down.
        remedy = self.first(*ADVICE, "fix")
        if text.startswith(self.title) if self.title else not remedy:
            text = negated(text, headings)
        text = with_conditions(text, self._conditions, headings)
        return conditioned(text, (self.title.rstrip(".:"), *headings))

    def reason(self, statement: str) -> str | None:
        """Why the advice holds, in sentences that the statement does not already have."""
        for role in ("why", "lesson", "problem", "summary", "details", "body"):
            said = [s for s in self.first(role) if s.rstrip(".:")[1:] not in statement]
            said = [s for s in said if role in ("why", "lesson", "problem") or length(s) > 3]
            if said:
                return joined(said[:2]) if _size(said[:2]) < _SHORT else said[0]
        return None

    def _advice(self, *, native: bool) -> list[str]:
        return (
            self._from_remedy(native=native)
            or self._from_lesson(native=native)
            or self._from_rest(native=native)
        )

    def _from_remedy(self, *, native: bool) -> list[str]:
        """The advice of an entry that has a rule or an action."""
        fix = self.first("fix")
        if fix and is_imperative(fix[0]) and self.first("action") and not self.first("rule"):
            # In a write-up, the solution comes before the tips on prevention.
            chosen = _led("" if native else self._subject(), fix[:1])
            return chosen + self._orders(chosen, "action", "fix")
        action = self.first(*ADVICE)
        return self._from_action(action) if action else []

    def _from_lesson(self, *, native: bool) -> list[str]:
        """The advice that the title, the summary or the lesson gives, if one does."""
        title = self.title
        listed = self.first("body")
        if listed and negation_of(title) and is_advice(title) and not native:  # "Never do this"
            return [negated(sentence, (title,)) for sentence in listed[:_MOST_SENTENCES]]
        if native and title and (is_claim(title) or length(title) > 4):
            return [title]
        for role in ("summary", "lesson"):
            if any(map(is_advice, self.first(role))):
                # A terse lesson leaves its subject to the title.
                is_terse = _size(self.first(role)) < _TERSE and not native
                return self._with_fix(self._from_prose(self.first(role), titled=is_terse))
        if native and title and not any(map(is_advice, self.first("fix", "body", "details"))):
            return [title]
        return []

    def _from_rest(self, *, native: bool) -> list[str]:
        """The fix, or else the best of whatever the entry says."""
        title = self.title
        if fix := self.first("fix"):
            subject = self._subject()
            return _led(subject, self._chosen(fix, len(subject), is_remedy=True))
        if said := self.first("summary", "lesson"):
            chosen = self._from_prose(said, titled=not native)
            return chosen + self._orders(chosen, "apply", "body", "details")
        # "Build cache" starts like an order, so a title alone must be a whole clause.
        if is_claim(title) and not self._is_handle:
            return self._after_claim(title)
        for role in ("body", "apply", "details"):
            if any(map(advises, self.first(role))):
                chosen = self._from_prose(self.first(role), titled=not native)
                return chosen + self._orders(chosen, "apply")
        said = self.first("body", "details", "apply", "problem", "why")
        return self._from_prose(said, titled=not native) if said else [title]

    def _from_action(self, action: list[str]) -> list[str]:
        if not any(map(advises, action)) and is_report(action[0]):
            # It tells what was done that day; the lesson is what carries over.
            lesson = self.first("lesson", "summary")
            if any(map(is_advice, lesson)):
                return self._from_prose(lesson, titled=False)
        elif not leans_back(action[0]) and length(action[0]) > 2:
            return _led("", self._chosen(action, 0, is_remedy=True))
        lead = self.first("lesson", "summary", "problem", "body")[:1]
        subject = self.title if is_claim(self.title) or not lead else lead[0]
        subject = subject or "".join(self.first("why", "details")[:1])
        return _led(subject, self._chosen(action, len(subject), is_remedy=True))

    def _from_prose(self, said: list[str], *, titled: bool) -> list[str]:
        """`titled` adds the title if it names a subject that the sentences do not."""
        title = "" if self._is_handle else self.title
        chosen = self._chosen(said, len(title) if titled else 0, is_remedy=False)
        if leans_back(chosen[0]) or length(chosen[0]) < 3:
            return _led(self.title, chosen)
        return _led(title if titled and not _repeats(title, chosen) else "", chosen)

    def _after_claim(self, title: str) -> list[str]:
        """A title that is a whole clause, and what the text says to do about it."""
        return [_capital(title), *self._orders([title], "body", "apply", "details")]

    def _with_fix(self, chosen: list[str]) -> list[str]:
        return chosen + self._orders(chosen, "fix", "apply")

    def _orders(self, chosen: list[str], *roles: str) -> list[str]:
        """The advice in other parts that adds to what is chosen, as far as there is room."""
        added: list[str] = []
        for role in roles:
            said = self.first(role)[:_MOST_SENTENCES]
            if any(map(advises, said)):
                more = self._chosen(said, _size(chosen + added), is_remedy=False, background=False)
                more = [_capital(s) for s in more if not _repeats(s, chosen + added)]
                is_first = not any(map(advises, chosen + added))
                if is_first or _size(chosen + added + more) <= _ROOM:
                    added += more
        return added

    def _subject(self) -> str:
        """What a fix is a fix for."""
        if said := self.first("summary", "lesson"):
            return said[0]
        if self.title and not self._is_handle:
            return self.title
        if problem := self.first("problem"):
            # "Push to main", in a column of mistakes, must not read as an order.
            return negated(problem[0], ("Avoid",)) if is_advice(problem[0]) else problem[0]
        return "".join(self.first("body", "details", "why")[:1])

    def _chosen(
        self, said: list[str], used: int, *, is_remedy: bool, background: bool = True
    ) -> list[str]:
        """The sentences that matter most and fit beside `used` characters, in their own order."""
        said = said[:_MOST_SENTENCES]
        said = [s for s in said if not (is_placeholder(s) or is_filler(s))] or said
        choice = _Choice(said, used, self._is_bold, background=background)
        choice.take_advice(is_remedy=is_remedy)
        if is_remedy:
            choice.take_opening()
        elif background:
            choice.take_background()
        return [said[number] for number in sorted(choice.chosen)]

    def _warnings(self, chosen: list[str], *, native: bool) -> list[str]:
        """What the entry's other parts say can go wrong with the advice."""
        roles = ("lesson", "summary", "fix", "apply", "body", "details")
        said = [s for role in roles for s in self.first(role)[:_MOST_SENTENCES] if warns(s)]
        added: list[str] = []
        # A native entry's caveats are shown beside its statement.
        for sentence in said if native else self._caveats + said:
            fits = _size([*chosen, *added, sentence]) <= _ROOM_FOR_WARNINGS
            if (fits or sentence in self._caveats) and not _repeats(sentence, chosen + added):
                added.append(sentence)
        return added


class _Choice:
    """A growing choice among sentences, by their numbers, beside `used` characters."""

    def __init__(
        self, said: list[str], used: int, is_bold: Callable[[str], bool], *, background: bool
    ) -> None:
        self.chosen: set[int] = set()
        self._said, self._used = said, used
        self._numbers = [n for n, s in enumerate(said) if not n or not _ASIDE.match(s) or limits(s)]
        self._told = self._where(lambda s: not is_story(s))
        orders = self._where(advises)
        self._orders = [n for n in orders if n in self._told] or orders
        bold = self._where(lambda s: is_bold(s) and is_claim(s))
        self._bold = [n for n in bold if background or n in self._orders]

    def take_advice(self, *, is_remedy: bool) -> None:
        """The main sentence, then warnings, further advice and limits."""
        bold, orders, chosen = self._bold, self._orders, self.chosen
        lead = [0] if is_remedy else [n for n in bold if n < 2 or n in orders][:1]
        chosen.update(lead or orders[:1] or [0])
        self._add(sorted(chosen), _ROOM_FOR_WARNINGS)
        self._add(self._main_order(), _ROOM if chosen & {*orders} else _ROOM_FOR_WARNINGS)
        self._add((n for n in self._where(warns) if n > min(chosen)), _ROOM_FOR_WARNINGS)
        self._add([*bold, *orders], _ROOM)
        self._add((n for n in self._told if n - 1 in chosen and limits(self._said[n])), _ROOM)

    def take_opening(self) -> None:
        self._add(self._numbers[:2], _SHORT if 0 in self._orders else _ROOM)

    def take_background(self) -> None:
        """What leads up to the advice tends to name its subject."""
        first = min(self.chosen)
        self._add([n for n in (0, first - 1) if 0 <= n < first and not self._bold], _ROOM)
        self._add((n for n in self._told if n - 1 in self.chosen and n <= first + 2), _SHORT)

    def _where(self, test: Callable[[str], bool]) -> list[int]:
        return [n for n in self._numbers if test(self._said[n])]

    def _main_order(self) -> list[int]:
        direct = [n for n in self._orders if is_imperative(self._said[n])]
        return ([n for n in self._bold if n in self._orders] or direct or self._orders)[:1]

    def _add(self, wanted: Iterable[int], room: int) -> None:
        for number in wanted:
            stands_alone = not number or (self._bold and number in self._orders)
            needs_lead = not stands_alone and leans_back(self._said[number])
            more = self.chosen | ({number - 1, number} if needs_lead else {number})
            if self._used + _size(self._said[n] for n in more) <= room:
                self.chosen.update(more)


def _led(subject: str, said: list[str]) -> list[str]:
    """The sentences, after the sentence or the topic that they refer to."""
    first, *rest = said
    if not subject or subject == first:
        return [_capital(first), *rest]
    if is_claim(subject) or ENDED.search(subject) or length(subject) > 6 or ": " in subject:
        return [subject, _capital(first), *rest]
    return [f"{subject}: {first}", *rest]


def _repeats(text: str, said: list[str]) -> bool:
    """Whether nearly all the words of a text, or their stems, are in these sentences."""
    known = " ".join(said).lower()
    words = _WORD.findall(text.lower()) or [text.lower()]
    return sum(word[:5] in known for word in words) >= 0.8 * len(words)


def _size(said: Iterable[str]) -> int:
    return sum(len(sentence) + 1 for sentence in said)


def _capital(text: str) -> str:
    """A capital for an order that followed its label in lower case; names keep their spelling."""
    word = text.partition(" ")[0]
    if _COMMAND_LINE.match(text):
        return text
    if (
        word.isalpha()
        and word.islower()
        and (word in _OPENERS or is_advice(f"{word} the") or is_verb(word))
    ):
        return text[0].upper() + text[1:]
    return text
