"""Cut a lesson into the sentences in which triggers are sought."""

import re
from typing import NamedTuple

from curator.model import ParsedEntry
from curator.screening import redact
from curator.text.phrases import printable, shorten

_SHORT_ENTRY = 350  # characters; all of such an entry is its point
_MOST_CHARACTERS = 6_000
_LONGEST_SENTENCE = 600
_SENTENCE = re.compile(r"(?:`[^`\n]*`|[^.!?\n]|[.!?](?=\S))+")


class Sentence(NamedTuple):
    text: str
    is_central: bool  # not merely part of a long entry's story


def sentences_of(statement: str, written: ParsedEntry) -> list[Sentence]:
    found = dict.fromkeys(_split(statement), True)
    for text in _split(f"{written.prose}\n{written.fields.why or ''}"):
        found.setdefault(text, len(written.prose) <= _SHORT_ENTRY)
    return [Sentence(*pair) for pair in found.items()]


def _split(text: str) -> list[str]:
    parts = _SENTENCE.findall(text[:_MOST_CHARACTERS].replace("’", "'"))
    return [part.strip()[:_LONGEST_SENTENCE] for part in parts if part.strip()]


def quoted(text: str) -> str:
    """A few of the lesson's own words, fit to be shown in a reason."""
    line = " ".join(printable(redact(text)).replace("`", "").split())
    return "`" + shorten(line, 48).replace("</", "<\\/") + "`"
