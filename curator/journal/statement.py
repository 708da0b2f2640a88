"""Choose the sentences that give an entry's advice, and those that give its reason."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise, takewhile

from curator.journal.headings import (
    CONDITION_IN_TEXT,
    CONDITION_LABEL,
    conditioned,
    negated,
    negation_of,
)
from curator.journal.names import ADVICE, CONTENT, normal, role_of
from curator.journal.parts import Part, Piece
from curator.text.advice import (
    advises,
    is_advice,
    is_claim,
    is_filler,
    is_placeholder,
    is_report,
    is_story,
    leans_back,
    length,
    limits,
    opens_with_order,
    warns,
)
from curator.text.dates import DATE
from curator.text.extracts import marks_wrong, qualifies
from curator.text.imperative import is_verb
from curator.text.sentences import sentences

_TERSE = 120
_SHORT = 300  # background is added up to here,
_ROOM = 400  # further advice up to here,
_ROOM_FOR_WARNINGS = 600  # and warnings up to here
_MOST_SENTENCES = 60  # of one role that are weighed
_LONGEST_FOLDED_CODE = 160
_LONGEST_LEADING_CONDITION = 100  # a longer one follows the advice
_LONGEST_CONDITION = 600
_ENDED = re.compile(r"""[.!?。！？]["'”’)]?$""")
_MAY_START_LEAD = re.compile(r"(?<=[.!?] )\S|(?<= )(?:[^\x00-\u25ff]|[A-Z]{3})")
_NEXT_LABEL = re.compile(r" (?=[A-Z][a-z]+(?: [a-z]+)?: )")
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
        self._conditions = [found for part in parts for found in _conditions(part)]
        self._headings: dict[str, str] = {}  # of the sentences that stand under a subheading
        for part in _without_wrong_examples(parts):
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
            first, *rest = _sentences(part.pieces) or [""]
            self._caveats += [f"{part.label.capitalize()}: {first}", *rest[:1]]
        if part.role not in (*CONTENT, "body"):
            return
        role = part.role
        for sentence in _sentences(part.pieces):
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
        return _joined(said + self._warnings(said, native=native))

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
        above = Part("body", "", [Piece("text", heading) for heading in headings])
        for label, condition in (*self._conditions, *_conditions(above)):
            text = _with_condition(text, label, condition)
        return conditioned(text, (self.title.rstrip(".:"), *headings))

    def reason(self, statement: str) -> str | None:
        """Why the advice holds, in sentences that the statement does not already have."""
        for role in ("why", "lesson", "problem", "summary", "details", "body"):
            said = [s for s in self.first(role) if s.rstrip(".:")[1:] not in statement]
            said = [s for s in said if role in ("why", "lesson", "problem") or length(s) > 3]
            if said:
                return _joined(said[:2]) if _size(said[:2]) < _SHORT else said[0]
        return None

    def _advice(self, *, native: bool) -> list[str]:
        title = self.title
        fix = self.first("fix")
        if fix and opens_with_order(fix[0]) and self.first("action") and not self.first("rule"):
            # In a write-up, the solution comes before the tips on prevention.
            chosen = _led("" if native else self._subject(), fix[:1])
            return chosen + self._orders(chosen, "action", "fix")
        if action := self.first(*ADVICE):
            return self._from_action(action)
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
        if fix:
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
        numbers = [n for n, s in enumerate(said) if not n or not _ASIDE.match(s) or limits(s)]
        bold = [n for n in numbers if self._is_bold(said[n]) and is_claim(said[n])]
        orders = [n for n in numbers if advises(said[n]) and not is_story(said[n])]
        orders = orders or [n for n in numbers if advises(said[n])]
        bold = bold if background else [n for n in bold if n in orders]
        lead = [0] if is_remedy else [n for n in bold if n < 2 or n in orders][:1]
        chosen = set(lead or orders[:1] or [0])

        def add(wanted: Iterable[int], room: int) -> None:
            for number in wanted:
                needs_lead = number and leans_back(said[number]) and not (bold and number in orders)
                more = chosen | ({number - 1, number} if needs_lead else {number})
                if used + _size(said[n] for n in more) <= room:
                    chosen.update(more)

        add(sorted(chosen), _ROOM_FOR_WARNINGS)
        direct = [n for n in orders if opens_with_order(said[n])]
        stressed = [n for n in bold if n in orders] or direct
        add((stressed or orders)[:1], _ROOM if chosen & {*orders} else _ROOM_FOR_WARNINGS)
        add((n for n in numbers if n > min(chosen) and warns(said[n])), _ROOM_FOR_WARNINGS)
        add([*bold, *orders], _ROOM)
        told = [n for n in numbers if not is_story(said[n])]
        add((n for n in told if n - 1 in chosen and limits(said[n])), _ROOM)
        if is_remedy:
            add(numbers[:2], _SHORT if 0 in orders else _ROOM)
        elif background:
            # What leads up to the advice tends to name its subject.
            first = min(chosen)
            add([n for n in (0, first - 1) if 0 <= n < first and not bold], _ROOM)
            add((n for n in told if n - 1 in chosen and n <= first + 2), _SHORT)
        return [said[number] for number in sorted(chosen)]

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


def _conditions(part: Part) -> Iterator[tuple[str, str]]:
    """The labels in a part that say when its entry holds, each with its text."""
    if re.fullmatch(CONDITION_LABEL, name := normal(part.label), re.I):
        text = "; ".join(piece.text.rstrip(".;") for piece in part.pieces)
        members = re.split("[,;，]", text)
        are_keywords = part.role == "tags" and len(members) > 1 and max(map(length, members)) < 3
        if not are_keywords:
            yield name.capitalize(), text
        return
    for number, piece in enumerate(part.pieces):
        for label in CONDITION_IN_TEXT.finditer(piece.text) if piece.kind != "code" else ():
            below = takewhile(lambda each: each.kind == "item", part.pieces[number + 1 :])
            text = _NEXT_LABEL.split(piece.text[label.end() :])[0]
            yield label[1].capitalize(), text or "; ".join(each.text for each in below)


def _with_condition(statement: str, label: str, condition: str) -> str:
    condition = condition.rstrip(".")
    has_it = set(normal(condition).split()) <= set(re.findall(r"[^\W_]+", statement.lower()))
    is_date = DATE.match(condition)
    if has_it or is_date or condition in statement or is_placeholder(condition):
        return statement
    if len(condition) > _LONGEST_CONDITION:
        condition = "too long to give here, so read the entry first"
    elif len(condition) <= _LONGEST_LEADING_CONDITION:
        if label in ("When", "If") and not condition.lower().startswith(("when", "if ", "only ")):
            return f"{label} {condition}: {statement}"
        if label in ("When", "If", "Applies when", "Applies to", "Condition", "When to apply"):
            return f"{condition}: {statement}"
    return _joined([statement, f"{label}: {condition}."])


def _without_wrong_examples(parts: list[Part]) -> list[Part]:
    """A statement is a choice of sentences, which could keep a mistake and lose its correction."""
    code = [piece for part in parts for piece in part.pieces if piece.kind == "code"]
    if not code:
        return parts
    # Whatever introduces them, the wrong way tends to come before the right one.
    long = [n for n, piece in enumerate(code) if len(piece.text) > _LONGEST_FOLDED_CODE]
    before_long = code[: max(long, default=0)]
    kept = []
    for part in parts:
        pieces: list[Piece] = []
        for before, piece in pairwise([Piece("code", ""), *part.pieces]):
            if piece.kind != "code":
                pieces.append(piece)
            elif len(code) > 1 and (lead := _wrong_lead(before)):
                rest = pieces.pop().text.removesuffix(lead).strip()
                pieces += [before._replace(text=rest)] if rest else []
            elif marks_wrong(part.label):
                continue
            else:
                # Empty code still ends the sentence that leads up to it.
                pieces.append(Piece("code", "") if piece in before_long else piece)
        kept.append(replace(part, pieces=pieces))
    return kept


def _wrong_lead(piece: Piece) -> str:
    """The end of a paragraph, if it presents the code below as the wrong way."""
    if piece.kind == "code" or marks_wrong(piece.text):
        return "" if piece.kind == "code" else piece.text
    ends = (piece.text[word.start() :] for word in _MAY_START_LEAD.finditer(piece.text))
    return next(filter(marks_wrong, ends), "")


def _led(subject: str, said: list[str]) -> list[str]:
    """The sentences, after the sentence or the topic that they refer to."""
    first, *rest = said
    if not subject or subject == first:
        return [_capital(first), *rest]
    if is_claim(subject) or _ENDED.search(subject) or length(subject) > 6 or ": " in subject:
        return [subject, _capital(first), *rest]
    return [f"{subject}: {first}", *rest]


def _repeats(text: str, said: list[str]) -> bool:
    """Whether nearly all the words of a text, or their stems, are in these sentences."""
    known = " ".join(said).lower()
    words = _WORD.findall(text.lower()) or [text.lower()]
    return sum(word[:5] in known for word in words) >= 0.8 * len(words)


def _size(said: Iterable[str]) -> int:
    return sum(len(sentence) + 1 for sentence in said)


def _joined(said: list[str]) -> str:
    ended = [s if _ENDED.search(s) else f"{s}." for s in said[:-1]]
    return "".join(s if s[-1] in "。！？" else f"{s} " for s in ended) + said[-1]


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


def _sentences(pieces: list[Piece]) -> list[str]:
    """A sentence that ends in a colon takes in the list or the code that follows it."""
    found: list[str] = []
    folding = False
    for kind, text in pieces:
        leads = bool(found) and found[-1].endswith((":", "："))
        if kind == "code":
            if (leads or len(pieces) == 1) and 0 < len(text) <= _LONGEST_FOLDED_CODE:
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
