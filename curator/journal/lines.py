"""A file's lines, each tied to its offset in the bytes, and the blocks that they form."""

import codecs
from dataclasses import dataclass, field

from curator.errors import RefusedError
from curator.text import fences
from curator.text.lazy import regex
from curator.text.markup import mask_code

MAX_FILE_BYTES = 32 * 1024 * 1024

# What `echo` without -e leaves behind: a backslash and an n where a line should have ended.
_MISSED_BREAK = regex(r"(?:\\n){1,4}(?=\*\*\w|#{1,6} |- )")
# Pasted text brings colour codes, zero-width spaces and the BOM of another file.
_UNSEEN = regex(r"\x1b\[[\d;]{0,20}m|[\u200b\ufeff]")
# In YAML and JSON the same two characters belong to a value.
_DATA_LINE = regex(
    r"""\s*(?:[\w-]+:\s+(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')(?:\s+#.*)?|\{ ?".*\})\s*"""
)
_TRAILING_BREAK = regex(r"(?:\\n){1,4}$")


@dataclass(slots=True)
class Lines:
    """Parallel lists; `offsets` has one more member, the end of the data."""

    data: bytes
    texts: list[str]
    numbers: list[int]
    offsets: list[int]

    def written(self, start: int, end: int) -> str:
        """These lines exactly as the file has them."""
        return self.data[self.offsets[start] : self.offsets[end]].decode()

    def is_blank(self, index: int) -> bool:
        return not self.data[self.offsets[index] : self.offsets[index + 1]].strip()


@dataclass(slots=True)
class Block:
    """A piece of a document, on the lines from `start` up to `end`.

    Its kind is heading, paragraph, item, quote, table, row, rule, code, yaml (between `---` lines),
    json, unclosed (a fence), marker (a comment of ours), own (our output) or echo (text that was
    copied from an agent's context).
    """

    kind: str
    start: int
    end: int
    text: str = ""
    level: int = 0
    language: str = ""
    number: int = 0  # of an item in a numbered list
    indented: bool = False  # a paragraph that Markdown would take for code
    children: list["Block"] = field(default_factory=list)


def split_lines(data: bytes, source: str) -> Lines:
    """Split at line ends of any kind; refuse what is too large or not UTF-8."""
    check_text(data, source)
    offset = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    lines = Lines(data, [], [], [])
    in_yaml = False
    for number, raw in enumerate(data[offset:].splitlines(keepends=True), 1):
        text = raw.decode()
        if fence := fences.parse(text):
            in_yaml = fence.language in ("yaml", "yml")
        broken = "\\n" in text and not in_yaml and not _DATA_LINE.fullmatch(text)
        for piece in _pieces(text) if broken else (text,):
            shown = _UNSEEN.sub("", piece).replace("\xa0", " ").rstrip()
            lines.texts.append(shown if piece is text else _TRAILING_BREAK.sub("", shown))
            lines.numbers.append(number)
            lines.offsets.append(offset)
            offset += len(raw) if piece is text else len(piece.encode())
    lines.offsets.append(offset)
    return lines


def _pieces(text: str) -> list[str]:
    masked = mask_code(text)
    cuts = [found.end() for found in _MISSED_BREAK.finditer(masked)]
    if all(text[cut] == "-" for cut in cuts):
        return [text]
    return [text[a:b] for a, b in zip([0, *cuts], [*cuts, len(text)], strict=True)]


def check_text(data: bytes, source: str) -> None:
    if len(data) > MAX_FILE_BYTES:
        raise RefusedError(
            f"the file is larger than {MAX_FILE_BYTES >> 20} MB; split it up", path=source
        )
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise RefusedError(
            "the file is not UTF-8 text (it looks like UTF-16 or binary data); save it as UTF-8",
            path=source,
        )
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise RefusedError(
            "the file is not UTF-8 text (it may be in an encoding such as GBK "
            "or Windows-1252); save it as UTF-8",
            path=source,
            line=line,
        ) from None
