"""Cut a lesson into the sentences in which triggers are sought."""

import re
from typing import NamedTuple

from curator.model import ParsedEntry
from curator.screening import redact
from curator.text.markers import defused
from curator.text.phrases import printable, shorten

_SHORT_ENTRY = 350  # characters; all of such an entry is its point
_MOST_CHARACTERS = 6_000
_LONGEST_SENTENCE = 600
_SENTENCE = re.compile(r"(?:`[^`\n]*`|[^.!?\n]|[.!?](?=\S))+")
_CODE = re.compile(r"(`[^`\n]*`)")
_EAST_ASIAN = "[\u3041-\u9fff\uac00-\ud7a3]"
_CHANGE_OF_SCRIPT = re.compile(rf"(?<={_EAST_ASIAN})(?=[A-Za-z])|(?<=[A-Za-z0-9])(?={_EAST_ASIAN})")
_STOPS = str.maketrans({"。": ". ", "！": "! ", "？": "? ", "，": ", ", "、": ", ", "；": "; "})


class Sentence(NamedTuple):
    text: str
    is_central: bool  # not merely part of a long entry's story


def sentences_of(statement: str, written: ParsedEntry) -> list[Sentence]:
    found = dict.fromkeys(_split(statement), True)
    for text in _split(f"{written.prose}\n{written.fields.why or ''}"):
        found.setdefault(text, len(written.prose) <= _SHORT_ENTRY)
    return [Sentence(*pair) for pair in found.items()]


def _split(text: str) -> list[str]:
    text = text[:_MOST_CHARACTERS].replace("’", "'")
    parts = _SENTENCE.findall(text if text.isascii() else _spaced(text))
    return [part.strip()[:_LONGEST_SENTENCE] for part in parts if part.strip()]


def _spaced(text: str) -> str:
    """With the spaces and stops that set a command or a path apart in English."""
    parts = _CODE.split(text)
    parts[::2] = (_CHANGE_OF_SCRIPT.sub(" ", part).translate(_STOPS) for part in parts[::2])
    return "".join(parts)


def quoted(text: str) -> str:
    """A few of the lesson's own words, fit to be shown in a reason."""
    line = " ".join(printable(redact(text)).replace("`", "").split())
    return f"`{shorten(defused(line), 48)}`"
