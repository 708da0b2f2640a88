"""Cut turns into whole sentences, without code, pasted logs or the agent's thinking."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from curator.agents.conversation import Turn
from curator.compress import cues
from curator.compress.cleaning import BLOCKED
from curator.compress.model import CODE, Sentence
from curator.text import fences
from curator.text.markup import CODE_SPAN
from curator.text.sentences import sentences as split_sentences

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
_DEEPEST_FENCE = 80  # columns; a fence in a nested list is indented
_MACHINE = re.compile(
    r"^\s*(?:[$%❯➜⏺⎿│├└┌╭╰✓✔✗✘×●]|>>> |\S{1,60}@\S{1,60}.{0,80}[$%#] |@@ |[-+]{3} |={3}|diff --"
    r"|\[?\d{2,4}[-:/]\d\d[-:/]\d\d|at \S+.*:\d+|File \".*line \d"
    r"|\[(?![A-Z_]+_\d+\])[\w .:/-]{2,30}\](?!\()"
    r"|Traceback|npm (?:ERR|WARN|error|warn)|E {2,}|[{}\]]|\"[\w-]+\":|//|</?\w+[ >]"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?|DETAIL|HINT)\b"
    r"|(?i:error|warning|fatal|hint|panic|remote|usage)(?:\[\w+\]| \w+\d)?: "
    r"|[\w.]{0,80}(?:Error|Exception|Warning)\b[:( ]\W|[\w.]{0,80}(?:Error|Exception|Warning):"
    r"|\S{1,200}\.\w{1,5}[:(]\d+[:,)]|\d+[:|]\d*\s)|[{};]\s*$|\S {4,}\S|\blevel=\w"
)
_LEAST_LETTERS = 0.6
_ERROR = re.compile(r"(?i)\w*(?:error|exception)\b|\bfail(?:ed|s|ure)?\b|\bfatal\b|\bpanic\b")
_FEWEST_TURNS = 3
_LEAST_SHARE = 0.06
# These have the shape of code, and turn up in talk of any kind.
_EVERYDAY = re.compile(
    r"(?i)https?://\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|\.(?:com|org|net|pdf|jpe?g|docx?|xlsx?)\b"
)


class _Piece(NamedTuple):
    text: str
    heading: str = ""
    listed: bool = False
    pasted: bool = False


def read(turns: Sequence[Turn]) -> list[Sentence]:
    sentences: list[Sentence] = []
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
            sentences.append(
                Sentence(turn, text, exchange, len(sentences), heading, listed, from_log)
            )
    return sentences


def _pieces(turn: Turn) -> Iterator[_Piece]:
    by_user = turn.role == "user"
    lines = _THINKING.sub("", turn.text).replace(BLOCKED, "\n").splitlines()
    skipped = _pasted(lines, by_user)
    outline = _Outline(by_user)
    for number, line in enumerate(lines):
        if not skipped[number] and re.search(r"\w", line) and not line.lstrip().startswith("|"):
            yield from outline.read(line, lines[number + 1 : number + 6])
    logged = [line.strip() for line, skip in zip(lines, skipped, strict=True) if skip and by_user]
    errors = (line for line in logged if _ERROR.search(line) and len(line) <= _LONGEST_SNIPPET)
    if error := next((line for line in errors if ": " in line), ""):
        yield _Piece(f"`{error.replace('`', '')}`", pasted=True)


class _Outline:
    """Reads a turn's lines in order, and knows what each stands under."""

    def __init__(self, by_user: bool) -> None:
        self._by_user = by_user
        self._title = self._lead_in = self._parent = ""

    def read(self, line: str, following: Sequence[str]) -> list[_Piece]:
        if titled := _TITLE.match(line):
            self._title, self._lead_in = _plain(_NUMBERED.sub("", titled[1] or titled[2])), ""
            says_something = line.startswith("# ") or re.search(r": \S+ \S", self._title)
            return [_Piece(self._title)] if says_something else []
        item = _ITEM.match(line)
        text = _NUMBERED.sub("", _plain(line[item.end() if item else 0 :]))
        if text.endswith(":") and (snippet := _snippet(following)):
            text = f"{text} `{snippet}`"
        if tasks := _TO_DO_LIST.fullmatch(text):  # each can then be closed alone
            return [_Piece(task, tasks[1], True) for task in re.split(r", (?:and )?", tasks[2])]
        parts = _sentences(text, self._by_user)
        if item:
            heading = self._heading_of_item(text, nested=line[0].isspace())
            return [_Piece(part, heading, listed=True) for part in parts]
        self._lead_in, self._parent = parts[-1] if parts and text.endswith(":") else "", ""
        return [_Piece(part, self._title) for part in parts]

    def _heading_of_item(self, text: str, nested: bool) -> str:
        if not nested:
            self._parent = text
        return (self._parent if nested else "") or self._lead_in or self._title


def _sentences(text: str, by_user: bool) -> list[str]:
    """One that leans on the sentence before, such as "It fails too", stays joined to it."""
    found: list[str] = []
    for whole in split_sentences(text):
        for part in _typed_parts(whole) if by_user else [whole]:
            opening = (_USER_LEANS if by_user else _LEANS).match(part)
            leans = opening and found and len(found[-1]) > _INTERJECTION and found[-1][-1] != "?"
            if leans and len(found[-1]) + len(part) < _LONGEST_PAIR:
                found[-1] += f" {part}"
            elif len(part) <= _LONGEST_SENTENCE:
                found.append(part)
    return found


def _typed_parts(sentence: str) -> list[str]:
    if cues.PERSON.search(sentence):  # who someone is, and then something else
        return re.split(r",? and (?=(?:I|[Mm]y|[Oo]ur)\b)", sentence)
    return re.split(r"(?<=\w\?) (?=[a-z])", sentence)  # people go on in lower case


def _plain(line: str) -> str:
    return " ".join(_LINK.sub(r"\1 (\2)", _DECORATION.sub("", line)).split())


def _snippet(following: Sequence[str]) -> str:
    """A code block of one line is the end of the sentence that leads to it."""
    lines = [line.strip() for line in following if line.strip()][:3]
    if [line.startswith("```") for line in lines] != [True, False, True]:
        return ""
    return lines[1] if len(lines[1]) <= _LONGEST_SNIPPET and "`" not in lines[1] else ""


def _pasted(lines: Sequence[str], by_user: bool) -> list[bool]:
    """For each line. People seldom fence a log, so it is taken to run on to the next blank line."""
    found, in_log = [], False
    for line, in_code in zip(lines, fences.in_code(list(lines), _DEEPEST_FENCE), strict=True):
        machine = by_user and not in_code and _is_machine(line)
        in_log = machine or (in_log and bool(line.strip()) and not _is_talk(line))
        found.append(in_code or in_log)
    return found


def _is_machine(line: str) -> bool:
    bare = CODE_SPAN.sub("code", line[:1000]).strip()
    letters = sum(character.isalpha() or character == " " for character in bare)
    dense = len(bare) > 40 and letters < _LEAST_LETTERS * len(bare)
    return dense or bool(_MACHINE.search(bare))


def _is_talk(line: str) -> bool:
    return bool(re.search(r"(?i)\?\s*$|\b(?:i|we|let's|can you|fix (?:it|this))\b", line))


def is_coding(turns: Sequence[Turn]) -> bool:
    """Tools changed files or ran commands, or a fair share of the turns hold code or paths."""
    if any(turn.files or turn.command for turn in turns):
        return True
    spoken = [turn.text for turn in turns if turn.role in ("user", "assistant") and turn.text]
    marked = sum("```" in text or bool(CODE.search(_EVERYDAY.sub(" ", text))) for text in spoken)
    return marked >= max(_FEWEST_TURNS, _LEAST_SHARE * len(spoken))
