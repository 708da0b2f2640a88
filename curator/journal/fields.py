"""Turn an entry's labelled values and marks into its fields.

Its anchors (the files, commands and errors to which its author says that it applies) and the marks
of a superseded entry are read beside its parts, so they never change its extent or statement.
"""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from curator.journal.names import CONTENT, normal, role_of
from curator.journal.pairs import DECISIVE, EMPTY, Pairs, yaml_pairs
from curator.journal.parts import Part
from curator.model import CONFIDENCES, ENTRY_TYPES, FEEDBACKS, SCOPES, Feedback, Fields
from curator.text import fences
from curator.text.dates import DATE, BadValueError, date_value
from curator.text.lazy import regex
from curator.text.markup import CODE_SPAN, mask_code

_IMPORTANCE = {
    **dict.fromkeys(("critical", "blocker", "urgent", "p0"), 9),
    **dict.fromkeys(("high", "major", "important", "p1"), 7),
    **dict.fromkeys(("medium", "moderate", "normal", "p2"), 5),
    **dict.fromkeys(("low", "minor", "nit", "trivial", "p3"), 3),
}
_CHOICES = {"type": ENTRY_TYPES, "confidence": CONFIDENCES, "scope": SCOPES}
_CODES: dict[str, Feedback] = {code: code for code in FEEDBACKS}
# A code, and perhaps a remark: "b", "(b)", "b - shortened the title".
_FEEDBACK = regex(rf"[(`]?({'|'.join(FEEDBACKS)})[)`.]?(?:\s?[-–—:,(]\s?(.+?)\)?)?", re.I)
_TRUTH = {"true": True, "yes": True, "on": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "n": False, "0": False}

_ANCHOR_FIELDS = {
    **dict.fromkeys(("files", "file", "related files"), "files"),
    **dict.fromkeys(("commands", "command"), "commands"),
    "errors": "errors",  # one "Error" is the story of what went wrong
}
_ANCHOR_WORD = regex(r"(?i)file|command|errors")
_LABELLED = regex(
    r"(\s*)(?:[-*+] +)?(\*\*|__|)([A-Za-z][A-Za-z _-]{2,14})(?:[:：]\2|\2[:：])(?:\s+(.*))?"
)
_ITEM = regex(r"(\s*)(?:[-*+]|\d{1,3}[.)]) +(.*)")
_BETWEEN_SPANS = regex(r"(?:[\s,;.]|\band\b|\bor\b)*")
_COMMA = regex(r"[,，;](?![^{}]{0,200}\})")  # not the one in `*.{js,ts}`

_SUPERSEDED = (
    r"(?:superseded|superceded|obsolete|outdated|retired|retracted|withdrawn|deprecated"
    r"|invalidated|no longer (?:valid|true|applies|applicable|relevant))"
)
_REMARK = r"(?:[ :,—–-]+(?:by|on|in|as of|since|see|\d)[^\])\n]{0,80})?"
_LINE_START = r"^[ \t>#]*(?:(?:[-*+]|\d+[.)]) )?[^\w\n\[(]{0,6}"
_MARKS = (
    rf"(?i:\[{_SUPERSEDED}{_REMARK}\])(?!\()",
    # "(deprecated)" in mid-sentence is said of a tool, and "Deprecated: x" may be a lesson.
    rf"(?i:{_LINE_START}\({_SUPERSEDED}{_REMARK}\)|\((?!deprecated){_SUPERSEDED}{_REMARK}\)[*_.]*$)",
    rf"(?i:{_LINE_START}(?!deprecated){_SUPERSEDED}[*_]*(?:[:.]| [-–—]| by |$))",
    rf"{_LINE_START}DEPRECATED[*_]*(?::| [-–—])",
    r"(?i:(?:[.;—–]|\s-) [*_]*superseded by )",
)
_MARK = regex("|".join(_MARKS), re.M)
_SAYS_SUPERSEDED = regex(_SUPERSEDED, re.I)
_STRUCK = regex(r"\s*(?:#+ |[-*+] |\d+[.)] |\| )?(?:\*\*)?(?:[\d\[\]: -]{10,16})?~~(.+?)~~(.*)")
_NOTE = regex(rf"[>*_ ]*\[?{_SUPERSEDED}\]?[*_]*(?:\s*$| [-–—]| by )", re.I)
_SECTION = regex(rf"(?!deprecated$){_SUPERSEDED}(?: (?:lessons|learnings|entries|rules|notes))?")


class Values:
    """The values of some parts. Raises BadValueError if date, session or feedback is unsound."""

    def __init__(self, parts: list[Part]) -> None:
        self.date: dt.date | None = None
        self.session: str | None = None
        self.feedback: Feedback | None = None
        self.warnings: list[str] = []
        self._native: dict[str, Any] = {}
        self._other: dict[str, str] = {}
        self._seen: dict[str, str] = {}
        for part in parts:
            if part.role in CONTENT or part.role == "body":
                continue
            text = part.text
            if text.lower() in EMPTY:
                continue
            if part.role in DECISIVE:
                self._decisive(part, text)
            elif not self._take(part, text):
                self._other.setdefault(_name(part), text)
        modified = next((part.text for part in parts if part.role == "modified"), "")
        if not self.date and DATE.match(modified):
            self.date = date_value(modified)

    def fields(self, tags: tuple[str, ...], record_id: str | None, **defaults: Any) -> Fields:
        """The fields, with `defaults` and the tags of the heading where the entry gives none."""
        found = {name: value for name, value in defaults.items() if value}
        for tag in tags:
            if level := _IMPORTANCE.get(tag.lower()):
                found["importance"] = level
            else:
                self._native["tags"] = (*self._native.get("tags", ()), tag)
        other = ({"id": record_id} if record_id else {}) | self._other
        return Fields(**(found | self._native), other=other)

    def _decisive(self, part: Part, text: str) -> None:
        if self._seen.setdefault(normal(part.label), text) != text:
            raise BadValueError(f"`{part.label}` is given twice, with different values; keep one")
        if part.role == "session":
            self.session = self.session or text.strip("`")
        elif part.role == "date":
            # "Added: a retry" and "Day: 3" are labels too; only a date field must hold a date.
            if normal(part.label) == "date" or DATE.search(text) or re.match(r"\d{4}", text):
                self.date = self.date or date_value(text)
            else:
                self._other[_name(part)] = text
        elif code := _FEEDBACK.fullmatch(text):
            self.feedback = _CODES[code[1].lower()]
            if code[2] and self.feedback == "b":
                self._native.setdefault("notes", code[2])
        elif part.label[0].isupper() and len(text.split()) > 3:
            self._other["feedback"] = text  # someone's remark, quoted under this label
        else:
            raise BadValueError(
                f"{text[:40]!r} is not a feedback code; "
                "write a (used as it was), b (used after small changes) or c (rejected)"
            )

    def _take(self, part: Part, text: str) -> bool:
        """Store a value under its native name, if it has one and is of the right kind."""
        role, value = part.role, None
        try:
            value = _value(part, text)
        except BadValueError as error:
            self.warnings.append(f"`{part.label}` is ignored: {error}")
        if value is None:
            return False
        if isinstance(value, tuple):
            self._native[role] = self._native.get(role, ()) + value
            return True
        return bool(self._native.setdefault(role, value) == value)


def as_flag(part: Part) -> Part:
    """`correction: true` marks an entry. Any other "Correction" says how something was fixed."""
    is_flag = part.role == "fix" and normal(part.label) == "correction"
    return replace(part, role="correction") if is_flag and part.text.lower() in _TRUTH else part


def _name(part: Part) -> str:
    if part.role in ("id", "location", "purpose"):
        return part.role
    return normal(part.label).replace(" ", "_")


def _value(part: Part, text: str) -> Any:
    role, lowered = part.role, text.lower()
    if role in ("category", "notes", "evidence", "version", "source"):
        return text
    if role in ("tags", "related", "same_as", "supersedes"):
        listed = [member for piece in part.pieces for member in re.split("[,，]", piece.text)]
        return tuple(filter(None, (member.strip(" []`#") for member in listed)))
    if role in _CHOICES:
        return lowered if lowered in _CHOICES[role] else None
    if role in ("expires", "last_verified"):
        return None if lowered == "never" else date_value(text)
    if role in ("pinned", "correction"):
        if lowered not in _TRUTH:
            raise BadValueError(f"{text[:40]!r} is neither true nor false; write one of them")
        return _TRUTH[lowered]
    return _importance(part.label, text) if role == "importance" else None


def _importance(label: str, text: str) -> int | None:
    if level := _IMPORTANCE.get(normal(text).partition(" ")[0]):
        return level
    # A numbered priority runs the other way in most trackers, so it is not an importance.
    if normal(label) != "importance":
        return None
    if number := re.fullmatch(r"0?(10|[1-9])(?:\.0+)?(?: ?/ ?10)?", text):
        return int(number[1])
    raise BadValueError(f"{text[:40]!r} is not an importance; write a number from 1 to 10")


def stated_anchors(lines: Sequence[str], parts: Sequence[Part]) -> dict[str, tuple[str, ...]]:
    """By field. Data is preferred, then labelled lines, then labels in mid-line and in tables."""
    if not any(map(_ANCHOR_WORD.search, lines)) and not any(p.role == "other" for p in parts):
        return {}
    # Plain text is the last resort, as it may have lost the stars of a glob.
    plain = [(part.label, [piece.text for piece in part.pieces]) for part in parts]
    data = [(part.label, part.values) for part in parts if part.values]
    return _anchors(plain, False) | _anchors(list(_labelled(lines)), False) | _anchors(data, True)


def stated_scope(matter: Sequence[Part]) -> tuple[str, ...]:
    """The globs of front matter as agents' rule files have it. None if it is for every file."""
    given = {normal(part.label): part.values or [part.text] for part in matter}
    values = [value for key in ("paths", "globs", "apply to") for value in given.get(key, ())]
    globs = _anchors([("files", values)], True)["files"] if values else ()
    is_for_all = "true" in given.get("always apply", ()) or {"*", "**", "**/*"} & set(globs)
    return () if is_for_all else globs


def _anchors(pairs: Pairs, is_data: bool) -> dict[str, tuple[str, ...]]:
    found: dict[str, list[str]] = {}
    for label, values in pairs:
        field = _ANCHOR_FIELDS.get(normal(label))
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
    return (
        pairs if all(role_of(name) or normal(name) in _ANCHOR_FIELDS for name, _ in pairs) else []
    )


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


def is_superseded(lines: list[str], parts: list[Part], headings: tuple[str, ...]) -> bool:
    """Whether an entry has such a status, tag or heading, or is struck through."""
    for part in parts:
        name = normal(part.label)
        if name in ("status", "state") and _SAYS_SUPERSEDED.match(normal(part.text)):
            return True
        if name in ("superseded by", "replaced by", "superseded", "deprecated", "obsolete"):
            return normal(part.text) not in ("", "false", "no", "null", "none", "n a")
    text = "\n".join(lines)
    if _SAYS_SUPERSEDED.search(text) and _MARK.search(mask_code(text)):
        return True
    if "~~" in lines[0] and (struck := _STRUCK.match(" ".join(text.split("\n\n")[0].split()))):
        # In "~~npm~~ pnpm installs the tools", the rest is the corrected lesson.
        is_title = lines[0].startswith("#") and "~~" in lines[0].rstrip()[-2:]
        rest = struck[2].strip(" *")
        return is_title or len(rest) < 3 or (rest[0] in "(—–-" and not _corrects(rest))
    return any(_SECTION.fullmatch(normal(heading)) for heading in headings)


def _corrects(remark: str) -> bool:
    return bool(re.search(r"(?i)\b(?:use|instead|prefer)\b", remark))


def is_note_on_previous(line: str) -> bool:
    """Whether a paragraph is only the mark, and perhaps its reason, for the entry above it."""
    return bool(_NOTE.match(line))
