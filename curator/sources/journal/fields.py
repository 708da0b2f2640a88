"""Turn an entry's labelled values into its native fields."""

import datetime as dt
import re
from dataclasses import replace
from typing import Any

from curator.choices import CONFIDENCES, ENTRY_TYPES, FEEDBACKS, SCOPES, Feedback
from curator.model import Fields
from curator.sources.journal.names import CONTENT, normal
from curator.sources.journal.pairs import DECISIVE, EMPTY
from curator.sources.journal.parts import Part
from curator.text.dates import DATE, BadValueError, date_value

_IMPORTANCE = {
    **dict.fromkeys(("critical", "blocker", "urgent", "p0"), 9),
    **dict.fromkeys(("high", "major", "important", "p1"), 7),
    **dict.fromkeys(("medium", "moderate", "normal", "p2"), 5),
    **dict.fromkeys(("low", "minor", "nit", "trivial", "p3"), 3),
}
_CHOICES = {"type": ENTRY_TYPES, "confidence": CONFIDENCES, "scope": SCOPES}
_CODES: dict[str, Feedback] = {code: code for code in FEEDBACKS}
# A code, and perhaps a remark: "b", "(b)", "b - shortened the title".
_FEEDBACK = re.compile(rf"[(`]?({'|'.join(FEEDBACKS)})[)`.]?(?:\s?[-–—:,(]\s?(.+?)\)?)?", re.I)
_TRUTH = {"true": True, "yes": True, "on": True, "y": True, "1": True}
_TRUTH |= {"false": False, "no": False, "off": False, "n": False, "0": False}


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
    if role == "importance":
        if level := _IMPORTANCE.get(normal(text).partition(" ")[0]):
            return level
        # A numbered priority runs the other way in most trackers, so it is not an importance.
        if normal(part.label) == "importance":
            if number := re.fullmatch(r"0?(10|[1-9])(?:\.0+)?(?: ?/ ?10)?", text):
                return int(number[1])
            raise BadValueError(f"{text[:40]!r} is not an importance; write a number from 1 to 10")
    return None
