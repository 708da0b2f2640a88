"""Cut a session into notes: whole sentences, without code, logs or the agent's thinking."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.agents.conversation import Turn
from curator.compress.analysis.trust import BLOCKED
from curator.compress.handoff.note import Note
from curator.compress.handoff.pastes import ERROR, pasted
from curator.text.sentences import sentences

_THINKING = re.compile(r"(?s)<(think(?:ing)?)>.*?(?:</\1>|\Z)")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+")
_NUMBERED = re.compile(r"^(?:\d+[.)]|-) ")
_TITLE = re.compile(r"\s*(?:#{1,6}\s+(.+)|\*\*([^*]+)\*\*:?\s*$)")
_DECORATION = re.compile(r"^\s*>\s*|\*\*|[\u2600-\u27bf\U0001f300-\U0001faff\ufe0f]")
_LINK = re.compile(r"\[([^\]\n]{1,100})\]\((https?://[^)\s]{1,300})\)")
_TO_DO_LIST = re.compile(r"(?i)(.{0,20}\b(?:to.?do|left|remaining)[\w ]{0,10}:) (.+,.+)")
_LEANS = re.compile(r"(?:It|This (?:is|was|\w+s)|That|They|So|Same|But|I \w+ed (?:it|them))\b")
_USER_LEANS = re.compile(r"(?:[A-Z]\w+ \w+s (?:it|them)|It|They)\b")
_INTERJECTION = 20  # characters
_LONGEST_PAIR = 260
_LONGEST_SENTENCE = 450
_LONGEST_SNIPPET = 200
_MOST_SENTENCES = 400
_QUOTE = 50  # characters
_REMEMBERED = 50_000


class _Piece(NamedTuple):
    text: str
    heading: str = ""
    listed: bool = False
    pasted: bool = False


def notes_of(turns: Sequence[Turn]) -> list[Note]:
    notes: list[Note] = []
    exchange, heard = 0, ""
    for turn in turns:
        if turn.role not in ("user", "assistant"):
            continue
        exchange += turn.role == "user"
        pieces = list(_pieces(turn))
        if turn.role == "user":  # what they quote back at the agent is not their own word
            pieces = [p for p in pieces if len(p.text) < _QUOTE or p.text[:_QUOTE] not in heard]
        else:
            heard = f"{heard} {_plain(turn.text)}"[-_REMEMBERED:]
        if len(pieces) > _MOST_SENTENCES:  # what the sender says stands before or after a paste
            pieces = pieces[: _MOST_SENTENCES // 2] + pieces[-_MOST_SENTENCES // 2 :]
        for text, heading, listed, from_log in pieces:
            notes.append(Note(turn, text, exchange, len(notes), heading, listed, from_log))
    return notes


def _pieces(turn: Turn) -> Iterator[_Piece]:
    by_user = turn.role == "user"
    lines = _THINKING.sub("", turn.text).replace(BLOCKED, "\n").splitlines()
    skipped = pasted(lines, by_user)
    title = lead_in = parent = ""
    for number, line in enumerate(lines):
        if skipped[number] or not re.search(r"\w", line) or line.lstrip().startswith("|"):
            continue
        if titled := _TITLE.match(line):
            title, lead_in = _plain(_NUMBERED.sub("", titled[1] or titled[2])), ""
            if line.startswith("# ") or re.search(r": \S+ \S", title):
                yield _Piece(title)  # it says something, and is no mere label
            continue
        item = _ITEM.match(line)
        text = _NUMBERED.sub("", _plain(line[item.end() if item else 0 :]))
        if text.endswith(":") and (snippet := _snippet(lines[number + 1 : number + 6])):
            text = f"{text} `{snippet}`"
        if tasks := _TO_DO_LIST.fullmatch(text):  # each can then be closed alone
            yield from (_Piece(t, tasks[1], True) for t in re.split(r", (?:and )?", tasks[2]))
            continue
        parts = _sentences(text, by_user)
        nested = item and line[0].isspace()
        heading = (nested and parent) or (item and lead_in) or title
        yield from (_Piece(part, heading, bool(item)) for part in parts)
        if not item:
            lead_in, parent = parts[-1] if parts and text.endswith(":") else "", ""
        elif not nested:
            parent = text
    logged = [line.strip() for line, skip in zip(lines, skipped, strict=True) if skip and by_user]
    errors = (line for line in logged if ERROR.search(line) and len(line) <= _LONGEST_SNIPPET)
    if error := next((line for line in errors if ": " in line), ""):
        yield _Piece(f"`{error.replace('`', '')}`", pasted=True)


def _sentences(text: str, by_user: bool) -> list[str]:
    """One that leans on the sentence before, such as "It fails too", stays joined to it."""
    found: list[str] = []
    for whole in sentences(text):
        # People go on in lower case after a question.
        for part in re.split(r"(?<=\w\?) (?=[a-z])", whole) if by_user else [whole]:
            opening = (_USER_LEANS if by_user else _LEANS).match(part)
            leans = opening and found and len(found[-1]) > _INTERJECTION and found[-1][-1] != "?"
            if leans and len(found[-1]) + len(part) < _LONGEST_PAIR:
                found[-1] += f" {part}"
            elif len(part) <= _LONGEST_SENTENCE:
                found.append(part)
    return found


def _plain(line: str) -> str:
    return " ".join(_LINK.sub(r"\1 (\2)", _DECORATION.sub("", line)).split())


def _snippet(following: Sequence[str]) -> str:
    """A code block of one line is the end of the sentence that leads to it."""
    lines = [line.strip() for line in following if line.strip()][:3]
    if [line.startswith("```") for line in lines] != [True, False, True]:
        return ""
    return lines[1] if len(lines[1]) <= _LONGEST_SNIPPET and "`" not in lines[1] else ""
