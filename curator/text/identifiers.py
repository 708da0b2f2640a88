"""Find identifiers in source code of any language, by its look alone."""

import re
import string
from collections.abc import Iterator

COMPOUND = re.compile(r"_[A-Za-z0-9]|[a-z0-9][A-Z]")  # snake_case or camelCase

_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_WORDS_ALONE = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_REACH = 200  # of a line, on each side of a word: a minified file is one line
_DECLARES = re.compile(
    r"\b(?:def|class|function|fun|fn|func(?: \(.*\))?|const|let|var|val|type|interface|struct"
    r"|enum|trait|module|define|void)\s+(?:mut |self\.|[*$])?$"
)
_STARTS_STATEMENT = re.compile(r"\s*(?:export |self\.|this\.|[@$])?")
# With no space before it, `=` gives a value to somebody else's argument or attribute.
_ASSIGNS = re.compile(r"(?:: [\w\[\], .|]+)?\s+:?=(?!=)|\([^()]*\)\s*\{")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|--)\s|^\s*\*\s")
_IMPORT = re.compile(r"^\s*(?:import|from|use|using)\s|\brequire\(")


def words_among(code: bytes, wanted: set[bytes]) -> set[str]:
    """Those that the code has as whole words."""
    return {word.decode() for word in wanted.intersection(code.translate(_WORDS_ALONE).split())}


def is_own(word: str, code: bytes) -> bool:
    """Whether the name is the project's. A library's name stays valid when its last use goes."""
    uses = [use for use in _uses(word, code) if not _COMMENT.search(use[0])]
    if any(_is_declaration(before, after) for before, after in uses):
        return True
    if not COMPOUND.search(word) or any(_IMPORT.search(before + after) for before, after in uses):
        return False
    # Settings, columns and variables of the environment are used with no declaration.
    if word.isupper() or word.startswith("_"):
        return bool(uses)
    return any(not before.endswith(".") and not after.startswith("=") for before, after in uses)


def _is_declaration(before: str, after: str) -> bool:
    if _IMPORT.search(before + after):
        return False
    starts = _STARTS_STATEMENT.fullmatch(before)
    return bool(_DECLARES.search(before) or (starts and _ASSIGNS.match(after)))


def _uses(word: str, code: bytes) -> Iterator[tuple[str, str]]:
    """What stands before and after the word, on each line that has it."""
    for found in re.finditer(rb"\b%s\b" % word.encode(), code):
        before = code[max(found.start() - _REACH, 0) : found.start()].rpartition(b"\n")[2]
        after = code[found.end() : found.end() + _REACH].partition(b"\n")[0]
        yield before.decode(errors="replace"), after.decode(errors="replace")
