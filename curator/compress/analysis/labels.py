"""Tie each value to the words that say what it is, and keep each negation with what it denies."""

import re
from itertools import groupby, takewhile

from curator.compress.analysis.model import MEASURES, Phrase, Sentence
from curator.compress.analysis.words import NEGATIONS, PREPOSITIONS, is_stop_word, stem, stems
from curator.text.advice import is_advice

_CLAUSE_BREAK = re.compile(r"[,;()?!]| - | [–—] |\b(?:and|but|or|so|because|which|that|if)\b")
_WORD = re.compile(r"[\w'’]+")
_DENIAL = re.compile(
    rf"(?i)\b(?:{'|'.join(NEGATIONS)}|instead of|rather than)(?![\w'’])".replace("'t", "['’]t")
)
_WHAT = re.compile(
    r"(?i)\b(?:what|which|how many|how much|do you have)(?:'s| is| are)?"
    r"(?: (?:the|a|your|their|kind of|type of|sort of|preferred))* ([a-z]+)\b"
)
_LABEL_REACH = 4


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
        denial = _DENIAL.search(text, max(breaks, default=begin), phrase.start)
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
    names = [found[1].lower() for found in _WHAT.finditer(question) if not is_stop_word(found[1])]
    if len(names) != 1 or not sentence.phrases or stem(names[0]) in stems(sentence.text):
        return
    first = sentence.phrases[0]
    obvious = first.sort in ("day", "time", "money") and stem(names[0]) in ("time", "day", "date")
    placed = first.link in ("in", "from", "to")
    if not (first.negated or obvious or placed or any(p.label for p in sentence.phrases[:2])):
        first.asked = names[0]
