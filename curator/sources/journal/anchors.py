"""The files, commands and errors to which an author says that a lesson applies.

They are read beside an entry's parts, so they never change its extent, statement or prose.
"""

import re
from collections.abc import Iterator, Sequence

from curator.sources.journal.names import normal, role_of
from curator.sources.journal.pairs import EMPTY, Pairs, yaml_pairs
from curator.sources.journal.parts import Part
from curator.text import fences
from curator.text.dates import BadValueError
from curator.text.markup import CODE_SPAN

_FIELDS = {
    **dict.fromkeys(("files", "file", "related files"), "files"),
    **dict.fromkeys(("commands", "command"), "commands"),
    "errors": "errors",  # one "Error" is the story of what went wrong
}
_MENTION = re.compile(r"(?i)file|command|errors")
_LABELLED = re.compile(
    r"(\s*)(?:[-*+] +)?(\*\*|__|)([A-Za-z][A-Za-z _-]{2,14})(?:[:：]\2|\2[:：])(?:\s+(.*))?"
)
_ITEM = re.compile(r"(\s*)(?:[-*+]|\d{1,3}[.)]) +(.*)")
_BETWEEN_SPANS = re.compile(r"(?:[\s,;.]|\band\b|\bor\b)*")
_COMMA = re.compile(r"[,，;](?![^{}]{0,200}\})")  # not the one in `*.{js,ts}`


def stated_anchors(lines: Sequence[str], parts: Sequence[Part]) -> dict[str, tuple[str, ...]]:
    """By field. Data is preferred, then labelled lines, then labels in mid-line and in tables."""
    if not any(map(_MENTION.search, lines)) and not any(p.role == "other" for p in parts):
        return {}
    # Plain text is the last resort, as it may have lost the stars of a glob.
    plain = [(part.label, [piece.text for piece in part.pieces]) for part in parts]
    data = [(part.label, part.values) for part in parts if part.values]
    return _anchors(plain, False) | _anchors(list(_labelled(lines)), False) | _anchors(data, True)


def _anchors(pairs: Pairs, is_data: bool) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    for label, values in pairs:
        field = _FIELDS.get(normal(label))
        if not field:
            continue
        for line in (line.strip() for value in values for line in value.split("\n")):
            members = _globs(line, is_data) if field == "files" else _quoted(line)
            found.setdefault(field, []).extend(m for m in members if m.lower() not in EMPTY)
    return {field: tuple(dict.fromkeys(members)) for field, members in found.items()}


def _labelled(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    number = 0
    while number < len(lines):
        if fence := fences.parse(lines[number]):
            end = fences.closing_index(lines, number, fence) or len(lines)
            if fence.language in ("yaml", "yml"):
                yield from _fields_alone(lines[number + 1 : end])
            number = end
        elif label := _LABELLED.fullmatch(lines[number]):
            is_item = bool(_ITEM.match(lines[number]))
            below = _items(lines[number + 1 :], len(label[1]) + is_item)
            yield label[3], [label[4]] if label[4] else list(below)
        number += 1


def _fields_alone(lines: Sequence[str]) -> Pairs:
    """Nothing for a sample of some configuration, which may have a key `files` of its own."""
    try:
        pairs = yaml_pairs(list(lines))
    except BadValueError:
        return []
    return pairs if all(role_of(name) or normal(name) in _FIELDS for name, _ in pairs) else []


def _items(lines: Sequence[str], least_indent: int) -> Iterator[str]:
    for line in filter(None, lines):
        item = _ITEM.fullmatch(line)
        if not item or len(item[1]) < least_indent:
            return
        yield item[2]


def _spans(text: str) -> list[str]:
    return [span[0].strip("`").strip() for span in CODE_SPAN.finditer(text)]


def _quoted(text: str) -> list[str]:
    """A row of code spans is a list. Any other text is one value, commas and backticks and all."""
    spans = _spans(text)
    return spans if spans and _BETWEEN_SPANS.fullmatch(CODE_SPAN.sub("", text)) else [text]


def _globs(text: str, is_data: bool) -> Iterator[str]:
    if text.startswith("[") and text.endswith("]"):  # YAML takes `[*.py]` for an alias
        text = text[1:-1]
    for member in (member.strip(" \"'") for member in _COMMA.split(text)):
        words = member.split()
        if "`" in member:
            yield from _spans(member)
        elif is_data or len(words) == 1:
            yield member
        else:  # a path with a remark, or no path at all
            paths = (word.strip("():").rstrip(".") for word in words)
            yield from (path for path in paths if re.search(r"/|\.[A-Za-z]", path))
