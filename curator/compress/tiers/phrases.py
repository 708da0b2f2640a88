"""Find the values, names and terms in a sentence, and tie each to the words that say what it is."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import cast

from curator.compress.cues import PREPOSITIONS
from curator.compress.model import (
    MEASURES,
    Phrase,
    Sentence,
    Sort,
    is_filler,
    stems,
    words_in,
)
from curator.compress.tiers.quantities import DAY, DIGITS, SPELT, TIME, clock_of, day_of, number_of
from curator.text.advice import is_advice
from curator.text.negations import NEGATION
from curator.text.tokens import rarity
from curator.text.words import stem

_NUMBER = rf"(?:{DIGITS}|{SPELT})"
_CODE = (
    r"`[^`]{1,200}`|https?://[^\s<>)]*[^\s<>).,;]|--[a-z][\w-]*|#\d+|\.[a-z]{3,}[\w.]*\w|\.env"
    r"|(?:~|\.\.?)?/[\w{][\w{}./:-]*[\w}]"
    r"|v?\d+(?:\.\d+){2,}|(?![ap]\.m\b|e\.g\b|i\.e\b)[a-z_][\w-]*(?:(?:[./_]|::?)[\w{}*-]+)+(?:\(\))?"
    r"|\w+\(\)|(?=[a-z-]*\d)[a-z][a-z\d-]*[a-z\d]|(?=\d*[a-f]+\d)[a-f\d]{7,40}"
    r"|\d+(?:-\d+){2,}|(?-i:[a-z]+[A-Z]\w+)"
)
_TOKEN = re.compile(
    rf"(?<![\w$€£])(?:(?P<masked>\[[A-Z_]+(?:_\d+)?\])|(?P<day>{DAY})|(?P<time>{TIME})"
    rf"|(?P<money>[$€£¥] ?(?:{DIGITS})(?:k| million)?"
    rf"|{_NUMBER}k? (?:dollars?|bucks|euros?|pounds|usd|eur|gbp))|(?P<code>{_CODE})"
    rf"|(?P<amount>(?:{DIGITS})(?:%|[a-z]{{1,3}}(?<!st|nd|rd|th)))|(?P<number>{_NUMBER})"
    r"|(?P<quoted>[\"“][^\"“”]{2,60}[\"”])"
    r"|(?P<word>[^\W_]+(?:(?:['’&+-]|(?<=\b[A-Z])\.)[^\W_]+)*(?:\+\+|#)?))(?!\w)",
    re.IGNORECASE,
)
_INSIDE_NAMES = re.compile(
    r" (?:(?:of|the|de|del|la|le|van|von|vs\.?|&|of the|in the|and the|on the|for the|to the) )?"
    r"|(?<=\b[A-Z])\. |(?<=\b(?:Dr|Mr|Ms|St|Mt))\. |, (?=[A-Z]{2}\b)|: (?=The )"
)
_PARTICLES = ("up", "off", "out", "in")
_TAILS = {
    "money": re.compile(
        r" (?:per|each|a|an) (?!(?:lot|bit|few)\b)[a-z]+\b(?! [a-z]+(?<!and|the|for))"
    ),
    "name": re.compile(r" \((?:[A-Z]\w* ?){1,4}\)"),
}
_LONGEST_TERM = 4
_TAKE_IN = words_in("check sign log")
_CLAUSE_BREAK = re.compile(r"[,;()?!]| - | [–—] |\b(?:and|but|or|so|because|which|that|if)\b")
_WORD = re.compile(r"[\w'’]+")
_WHAT = re.compile(
    r"(?i)\b(?:what|which|how many|how much|do you have)(?:'s| is| are)?"
    r"(?: (?:the|a|your|their|kind of|type of|sort of|preferred))* ([a-z]+)\b"
)
_LABEL_REACH = 4


def phrases_in(sentence: Sentence, proper: frozenset[str]) -> list[Phrase]:
    """`proper` has the words that the conversation writes with a capital in mid-sentence."""
    phrases: list[Phrase] = []
    text = sentence.text
    tokens = list(_tokens(text, proper))
    for sort, start, end in tokens:
        last = phrases[-1] if phrases else None
        if last and start < last.end:
            continue
        if last and _extends(last, sort, text[last.end : start], text[start:end]):
            last.end, last.text = end, text[last.start : end]
        else:
            phrases.append(Phrase(sentence, start, end, sort, "", text[start:end]))
        last = phrases[-1]
        tail = _TAILS.get(last.sort)
        more = tail.match(text, last.end) if tail else None
        if more:
            last.end, last.text = more.end(), text[last.start : more.end()]
    for phrase in phrases:
        _identify(phrase)
    return phrases


def _tokens(text: str, proper: frozenset[str]) -> Iterator[tuple[Sort, int, int]]:
    found = list(_TOKEN.finditer(text))
    for at, token in enumerate(found):
        before = found[at - 1][0] if at else ""
        touching = at + 1 < len(found) and text[token.end() : found[at + 1].start()] == " "
        after = found[at + 1][0] if touching else ""
        sort = "name" if token.lastgroup == "quoted" else token.lastgroup
        if token[0].lower() == "one":
            sort = _sort_of_one(before.lower(), after)
        elif sort == "word":
            opens = not at or text[: token.start()].rstrip()[-1] in ":;"
            neighbour = before if at > 1 else ""  # the first word has a capital in any case
            if not text.isupper() and _is_name(token[0], neighbour, after, opens, proper):
                sort = "name"
            else:
                particle = token[0] == "in" and stem(before) in _TAKE_IN
                sort = "term" if particle or not is_filler(token[0]) else None
        if sort:
            yield cast(Sort, sort), *token.span()


def _sort_of_one(before: str, after: str) -> Sort | None:
    """It counts in "for one" and "one room", and is a pronoun in "that one"."""
    if after in ("way", "time", "off"):
        return "term"
    if before in ("for", "just", "only") or not (before or after):
        return "number" if after != "of" else None
    pointing = before in ("that", "this", "the", "another", "other", "which", "any", "no")
    counts = after and not is_filler(after) and not after.endswith("s")
    return "number" if counts and not pointing else None


def _is_name(word: str, before: str, after: str, opens: bool, proper: frozenset[str]) -> bool:
    def capital(other: str) -> bool:
        return other[:1].isupper() and not re.match(r"I(?:['’]|$)", other)

    if word[0].isdigit():
        return True
    if not capital(word):
        return False
    if opens:
        titled = capital(after) and not is_filler(after) and not is_advice(f"{word} the thing")
        rare = after in ("is", "would", "has", "was") and rarity(word) > 0.9
        return not is_filler(word) and (
            titled or rare or word in proper or word[1:] != word[1:].lower()
        )
    return not is_filler(word) or capital(before) or capital(after)


def _extends(last: Phrase, sort: Sort, gap: str, word: str) -> bool:
    """Whether the word belongs to the phrase before it."""
    noun = sort == "term" and not word.endswith(("ed", "ing", "ly"))
    if last.sort == "name":
        return _extends_name(last, sort, gap, word, noun)
    if last.sort == "term" and sort == "term":
        has_room = len(last.text.split()) < _LONGEST_TERM
        return (gap == " " and has_room) or (gap == " it " and word in _PARTICLES)
    return gap == " " and sort in ("term", "name") and _extends_number(last, sort, word, noun)


def _extends_name(last: Phrase, sort: Sort, gap: str, word: str, noun: bool) -> bool:
    words = last.text.split()
    if not (words[-1][0].isupper() or len(words) == 1):
        return sort == "name" and gap == " "
    if sort == "name":
        inside = _INSIDE_NAMES.match(last.sentence.text, last.end)
        return bool(inside and inside[0] == gap)
    if sort == "number":
        counts = re.match(rf" {re.escape(word)} [a-z]+s\b", last.sentence.text[last.end :])
        return gap == " " and word[0].isdigit() and not counts
    verb = word.endswith("s") and words[-1].endswith("s")
    return noun and not verb and gap in (" ", " of the ")


def _extends_number(last: Phrase, sort: Sort, word: str, noun: bool) -> bool:
    """A number with a noun becomes an amount, and with a name a part of that."""
    words = last.text.split()
    if last.sort == "number" and sort == "name" and len(word) > 3:
        last.sort = "name"
    elif last.sort == "number" or (last.sort == "amount" and len(words) == 2):
        plural = re.search(r"[^s]s$", words[-1]) and sort == "term"
        if last.sort == "amount" and (plural or not (noun or words[-1].startswith("degree"))):
            return False
        last.sort, last.unit = "amount", stem(word)
    else:
        return False
    return True


def _identify(phrase: Phrase) -> None:
    text, time = phrase.text, phrase.sentence.turn.time
    if phrase.sort == "day":
        phrase.day = day_of(text, time.date() if time else None)
        phrase.key = str(phrase.day or " ".join(sorted(re.findall(r"\d+|[a-z]{3,}", text.lower()))))
    elif phrase.sort == "time":
        phrase.key = "{} {}".format(*clock_of(text)).strip()
    elif phrase.sort in ("money", "amount", "number"):
        phrase.key = f"{number_of(text):f}"
        if phrase.sort == "amount" and not phrase.unit:
            phrase.unit = text.lstrip("0123456789.,").lower()
    elif phrase.sort in ("name", "term"):
        phrase.key = " ".join(stems(text)) or text.casefold()
    else:
        phrase.key = text.strip("`").casefold()
        # [EMAIL_2] may replace [EMAIL_1], but not [PHONE_1].
        phrase.unit = text.rstrip("0123456789]") if phrase.sort == "masked" else ""


def label(sentence: Sentence, question: str) -> None:
    """`question` is what the other side has just asked, if anything."""
    text, last, clause = sentence.text, None, 0
    for phrase in sentence.phrases:
        gap = text[last.end if last else 0 : phrase.start]
        *earlier, near = _CLAUSE_BREAK.split(gap)
        clause += bool(earlier)
        words = _WORD.findall(near.lower())
        phrase.clause = clause
        phrase.link = _link(words)
        if last and not earlier and len(words) <= _LABEL_REACH:
            if last.sort == "term" and (phrase.sort != "term" or words):
                phrase.label = last
            elif last.label and last.sort in ("day", "time") and phrase.sort in ("day", "time"):
                phrase.label = last.label
        last = phrase
    clauses = groupby(sentence.phrases, lambda phrase: phrase.clause)
    sentence.phrases = [kept for _, group in clauses for kept in _with_denial(list(group))]
    _name_answer(sentence, question)


def _link(words: list[str]) -> str:
    """The preposition that governs what follows. In "to book", "to" is none."""
    for word in reversed(words[-3:]):
        if word in PREPOSITIONS:
            return word
        if word not in ("the", "a", "an", "my", "our", "your", "their", "this", "some"):
            break
    return ""


def _with_denial(clause: list[Phrase]) -> list[Phrase]:
    """The clause's phrases, with all from a negation on made one."""
    sentence = clause[0].sentence
    text = sentence.text
    for at, phrase in enumerate(clause):
        begin = clause[at - 1].end if at else max(0, phrase.start - 40)
        breaks = [found.end() for found in _CLAUSE_BREAK.finditer(text, begin, phrase.start)]
        denial = NEGATION.search(text, max(breaks, default=begin), phrase.start)
        if not denial or _is_plain_no(denial, phrase):
            continue
        # A day or a figure further on stays a value of its own, so that it can change or lapse.
        rest = clause[at + 1 :]
        denied = list(takewhile(_is_plain_words, rest))
        start, end = denial.start(), (phrase, *denied)[-1].end
        whole = Phrase(sentence, start, end, "term", phrase.key, text[start:end], negated=True)
        whole.clause, whole.unit, whole.day = phrase.clause, phrase.sort, phrase.day
        whole.label = clause[at - 1] if at and clause[at - 1].sort in ("term", "name") else None
        for later in rest[len(denied) :]:
            later.label = whole
        return [*clause[:at], whole, *rest[len(denied) :]]
    return clause


def _is_plain_no(denial: re.Match[str], phrase: Phrase) -> bool:
    """ "No I need two" and "no use httpx" deny nothing that follows; "no subtitles" does."""
    if denial.start() or denial[0].lower() != "no":
        return False
    return phrase.start > denial.end() + 1 or phrase.sort != "term" or is_advice(denial.string[3:])


def _is_plain_words(phrase: Phrase) -> bool:
    return phrase.sort not in MEASURES


def _name_answer(sentence: Sentence, question: str) -> None:
    """After "Which port?", the answer "8080" is a port."""
    names = [found[1].lower() for found in _WHAT.finditer(question) if not is_filler(found[1])]
    if len(names) != 1 or not sentence.phrases or stem(names[0]) in stems(sentence.text):
        return
    first = sentence.phrases[0]
    obvious = first.sort in ("day", "time", "money") and stem(names[0]) in ("time", "day", "date")
    placed = first.link in ("in", "from", "to")
    if not (first.negated or obvious or placed or any(p.label for p in sentence.phrases[:2])):
        first.asked = names[0]
