"""The identifiers and paths that a text cites."""

import re
from functools import lru_cache
from typing import NamedTuple

from curator.text.identifiers import COMPOUND
from curator.text.markup import CODE_SPAN

_FILE = re.compile(r"(?<![\w./:~-])(?:\./)?(\.?\w[\w-]*(?:[/.][\w-]+)*\.[A-Za-z]\w{0,7})(?![\w/(])")
_FOLDER = re.compile(r"(?:\./)?([\w.-]+(?:/[\w.-]+)+|[\w.-]+(?=/))/?")
_PATH_OR_ADDRESS = re.compile(r"(?<!\S)[^\s/]*/\S*\.\w\S*")
_WORD = re.compile(r"(?<!\w)[A-Za-z_][A-Za-z0-9_]{2,99}(?!\w)")
_ONE_NAME = re.compile(r"[@$.]?\w+(?:(?:\.|::|->|#)\w+)*(?:\(.*\))?")
_COLOUR = re.compile(r"#[0-9A-Fa-f]{3,8}\b")
# Outside backticks, a capital first letter may be a product's, as in GitHub.
_COMPOUND_IN_PROSE = re.compile(r"_[A-Za-z0-9]|^[a-z]{2,}[A-Z]")
_LONGEST_PATH = 250


class Cited(NamedTuple):
    name: str
    is_path: bool


@lru_cache(maxsize=1 << 15)
def cited_in(text: str) -> tuple[Cited, ...]:
    """All that has the shape of one. Only the repository can tell `os.path` from a file."""
    spans = [_COLOUR.sub("", span[2]).strip() for span in CODE_SPAN.finditer(text)]
    paths = _FILE.findall(text)
    paths += (folder[1] for folder in map(_FOLDER.fullmatch, spans) if folder)
    words = []
    for span in spans:
        if not _FOLDER.fullmatch(span):
            own = span.partition("(")[0] if _ONE_NAME.fullmatch(span) else ""
            words += _WORD.findall(own)
            words += filter(COMPOUND.search, _WORD.findall(_PATH_OR_ADDRESS.sub(" ", span)))
    prose = _PATH_OR_ADDRESS.sub(" ", CODE_SPAN.sub(" ", text))
    for word in _WORD.finditer(prose):
        if _COMPOUND_IN_PROSE.search(word[0]) or prose.startswith("()", word.end()):
            words.append(word[0])
    found = [Cited(word, False) for word in words]
    found += (Cited(path, True) for path in paths if len(path) < _LONGEST_PATH)
    return tuple(dict.fromkeys(found))
