"""Cut turns into sentences, and tell what each one does."""

import re
from collections.abc import Iterator

from curator.agents.conversation import Turn
from curator.compress.analysis import cues
from curator.compress.analysis.model import Kind, Sentence
from curator.compress.analysis.trust import BLOCKED
from curator.compress.analysis.words import stems
from curator.text import fences
from curator.text.sentences import sentences

_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(\[[ xX]\]\s+)?")
_DECORATION = re.compile(r"^\s*(?:#{1,6}|>)\s+|\*\*")
_REQUIREMENTS = re.compile(r"(?i)\b(?:req(?:uirement)?s|constraints|rules|must|musts)\b")
_TASKS = re.compile(r"(?i)\b(?:tasks|remaining|left to do|still open|backlog|later)\b")
_TAG = re.compile(r"(?i), (?:\w+n['’]t \w+|right|ok|okay|yes|no)\?$")
_LONGEST_SENTENCE = 600  # more is a pasted log or blob
_LONGEST_HEADING = 60
_MOST_SENTENCES = 400
_DEEPEST_FENCE = 80  # columns; a fence in a nested list is indented


def sentences_of(turn: Turn, in_request: bool) -> list[Sentence]:
    found = list(_prose(turn))
    if len(found) > _MOST_SENTENCES:  # a paste: what its sender says stands before or after it
        found = found[: _MOST_SENTENCES // 2] + found[-_MOST_SENTENCES // 2 :]
    for sentence in found:
        text = sentence.text
        question = (text.endswith("?") and not _TAG.search(text)) or (
            cues.ASKS.match(text) and text[-1] not in ".!"
        )
        sentence.asks = bool(question) and not (sentence.by_user and cues.REQUEST.search(text))
        sentence.hedged = sentence.by_user and bool(cues.HEDGE.search(text))
        if sentence.kind == "detail" and not (sentence.asks or sentence.hedged):
            kind = _kind(sentence)
            # Within a request, "let's go with that one" is just one of its details.
            passing = in_request and (kind == "decision" or not sentence.by_user)
            if kind == "detail" and sentence.by_user and not in_request and cues.LIKES.search(text):
                kind = "preference"
            sentence.kind = "detail" if passing else kind
            if sentence.by_user and cues.CANCELS.match(text):
                sentence.kind = "decision"
    return found


def _prose(turn: Turn) -> Iterator[Sentence]:
    heading = ""
    for line in _without_code(turn.text).replace(BLOCKED, "\n").splitlines():
        item = _ITEM.match(line)
        text = " ".join(_DECORATION.sub("", line[item.end() if item else 0 :]).split())
        parts = [part for whole in sentences(text) for part in _short(whole)]
        for part in parts:
            sentence = Sentence(turn, part, heading=heading if item else "")
            if item and item[1] and turn.role == "user":
                sentence.kind = "task" if "[ ]" in item[1] else "detail"
            if item or not part.endswith(":") or len(stems(part)) > 3:
                yield sentence
        if parts and not item:
            heading = parts[-1][-_LONGEST_HEADING:] if text.endswith(":") else ""


def _without_code(text: str) -> str:
    lines = text.split("\n")
    in_code = fences.in_code(lines, _DEEPEST_FENCE)
    return "\n".join(line for line, is_code in zip(lines, in_code, strict=True) if not is_code)


def _short(sentence: str) -> list[str]:
    parts = [sentence]
    if len(sentence) > _LONGEST_SENTENCE:
        parts = re.split("[;,] ", sentence)
    elif cues.PERSON.search(sentence):  # who someone is, and then something else
        parts = re.split(r",? and (?=(?:I|[Mm]y|[Oo]ur)\b)", sentence)
    return [part for part in parts if 0 < len(part) <= _LONGEST_SENTENCE]


def _kind(sentence: Sentence) -> Kind:
    text, heading = sentence.text, sentence.heading
    if not stems(text):
        return "detail"
    if cues.TASK.search(heading) or _TASKS.search(heading):
        return "task"
    if not sentence.by_user:
        return "task" if cues.LEFT_OPEN.search(text) else "detail"
    if _REQUIREMENTS.search(heading):
        return "constraint"
    kinds: tuple[tuple[Kind, re.Pattern[str]], ...] = (
        ("task", cues.TASK),
        ("constraint", cues.CONSTRAINT),
        ("preference", cues.PREFERENCE),
        ("decision", cues.DECISION),
        ("person", cues.PERSON),
    )
    return next((kind for kind, cue in kinds if cue.search(text)), "detail")
