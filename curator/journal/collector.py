"""Make entries from the pieces that the walk finds, and keep count of all that is not one."""

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal

from curator.journal.fields import (
    Values,
    as_flag,
    is_note_on_previous,
    is_superseded,
    stated_anchors,
)
from curator.journal.headings import headings_of
from curator.journal.lines import Lines
from curator.journal.names import CONTENT, section_kind, topic_of
from curator.journal.parts import Part, without_number
from curator.journal.statement import EntrySentences
from curator.journal.titles import Title
from curator.model import Feedback, ParsedEntry, ParsedFile, Problem
from curator.text.advice import is_claim
from curator.text.dates import BadValueError
from curator.text.digest import digest
from curator.text.filler import is_placeholder, why_no_lesson
from curator.text.lazy import regex
from curator.text.markup import normal_form

MAX_ENTRY_BYTES = 256 * 1024

_NUMBER = regex(r"\A(\s*#*[ *]*)(?:learning|lesson) #?\d+(?=\s?[:：.–—*\n-]|$)", re.I)
_WORK_DONE = regex(r"(?i)\b(?:summary|changes|implemented|completed?|remaining)\b")
_STARTS_BLOCK = regex(r"\s*(?:#|[-*+] |1[.)] |<!--|```)")


@dataclass(frozen=True, slots=True)
class SectionContext:
    """What an entry inherits from the file and the headings around it.

    `expects` is how readily a line here is taken for a lesson: "lessons" (a heading or label says
    so), "notes" (unless it is something else), "log" (only advice), "diary" (only when marked as
    one) or "nothing".
    """

    expects: Literal["lessons", "notes", "log", "diary", "nothing"] = "notes"
    context: str = ""
    date: dt.date | None = None
    session: str | None = None
    label: str | None = None
    feedback: Feedback | None = None
    category: str | None = None
    type: str | None = None
    files: tuple[str, ...] = ()  # from the front matter
    rollup: bool = False
    unsound: bool = False  # its date, session or feedback was reported as a problem

    def entered(self, name: str, written: str) -> "SectionContext":
        """The context below a heading or a label of this name."""
        kind = section_kind(name)
        section = replace(self, context=self.context + written)
        if section.expects == "log" and not kind and _WORK_DONE.search(name):
            return replace(section, expects="diary")
        if kind == "noise":
            return replace(section, expects="nothing")
        if kind in ("decision", "project", "stack", "asset"):
            return replace(section, expects="lessons", type=kind, category=None)
        if kind in ("lessons", "topic", "rollup"):
            section = replace(section, expects="lessons", rollup=section.rollup or kind == "rollup")
        if kind in (None, "topic") and not is_claim(name):
            return replace(section, category=topic_of(name) or section.category)
        return section


class Collector:
    """The growing result for one file."""

    def __init__(self, lines: Lines, source: str) -> None:
        self.lines = lines
        self.source = source
        self.entries: list[ParsedEntry] = []
        self.skipped: Counter[str] = Counter()
        self.problems: list[Problem] = []

    def reading(self) -> ParsedFile:
        return ParsedFile(tuple(self.entries), dict(self.skipped), tuple(self.problems))

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1

    def warn(self, index: int, message: object) -> None:
        self.problems.append(Problem(self.source, self.lines.numbers[index], str(message)))

    def too_large(self, start: int, end: int) -> bool:
        large = self.lines.offsets[end] - self.lines.offsets[start] > MAX_ENTRY_BYTES
        if large:
            limit = MAX_ENTRY_BYTES >> 10
            self.warn(start, f"this entry is larger than {limit} KB; shorten it or split it")
        return large

    def add(
        self,
        span: tuple[int, int],
        title: Title,
        parts: list[Part],
        section: SectionContext,
        *,
        native: bool = False,
        fields_end: int = 0,
    ) -> None:
        """Raises BadValueError for an entry whose date, session or feedback is unsound.

        Field lines after the span, up to `fields_end`, are in the entry's text but not in its key.
        """
        parts = [as_flag(part) for part in parts]
        title = replace(title, text=without_number(title.text))
        said = EntrySentences(title.text, parts)
        is_asset = _is_asset(parts, section)
        statement = _asset(said, parts, native) if is_asset else said.statement(native=native)
        prose = _prose(title.text, parts) or statement
        is_plain = prose == statement and not is_asset and section.type is None
        if reason := _why_no_entry(statement, parts, native=native, is_plain=is_plain):
            return self.skip(reason)
        if title.fault:
            raise BadValueError(title.fault)
        values = Values(parts)
        if section.unsound:
            return None
        for warning in values.warnings:
            self.warn(span[0], warning)
        date = values.date or title.date or section.date
        session = values.session or title.session or section.session
        label = title.label or section.label
        start, end = span[0], self._with_blank_lines(span[0], fields_end or span[1])
        headings, lines = headings_of(section.context), self.lines.texts[start:end]
        if not is_asset:
            statement = said.in_context(statement, headings)
        if is_note_on_previous(lines[0]):
            self._supersede_previous(start)
        fields = values.fields(
            title.tags,
            title.id,
            why=None if is_asset else said.reason(statement),
            category=section.category,
            type=section.type,
            superseded=is_superseded(lines, parts, headings),
            **({"files": section.files} | stated_anchors(lines, parts)),
        )
        entry = ParsedEntry(
            key=entry_key("\n".join(lines[: span[1] - start]), session or label, date),
            statement=statement,
            prose=prose,
            text=self.lines.written(start, end),
            source=self.source,
            line=self.lines.numbers[start],
            start=self.lines.offsets[start],
            end=self.lines.offsets[end],
            date=date,
            session=session,
            label=label,
            feedback=values.feedback or section.feedback,
            fields=fields,
            context=section.context,
            rollup=section.rollup,
        )
        return self.entries.append(entry)

    def _supersede_previous(self, start: int) -> None:
        if self.entries and self.entries[-1].end == self.lines.offsets[start]:
            last = self.entries[-1]
            self.entries[-1] = replace(last, fields=replace(last.fields, superseded=True))

    def _with_blank_lines(self, start: int, end: int) -> int:
        texts, after = self.lines.texts, end
        while after < len(texts) and self.lines.is_blank(after):
            after += 1
        # The blank line stays where it is all that would keep the neighbours apart after a cut.
        above = texts[start - 1] if start else ""
        below = texts[after] if after < len(texts) else ""
        would_join = above and below and above[0] != "#" and not _STARTS_BLOCK.match(below)
        return end if would_join else after


def entry_key(text: str, session: str | None, date: dt.date | None) -> str:
    """The same for every copy of an entry, however it is numbered, wrapped or formatted."""
    said = (normal_form(_NUMBER.sub(r"\1", text)), normal_form(session or ""), str(date or ""))
    return "e-" + digest("\n".join(said))


def _why_no_entry(statement: str, parts: list[Part], *, native: bool, is_plain: bool) -> str | None:
    """`is_plain` is for an ordinary lesson whose statement is all that it says."""
    given = [part.text for part in parts if part.role in CONTENT and part.text]
    is_template = len(given) > 1 and all(map(is_placeholder, given)) and not native
    if is_template or is_placeholder(statement):
        return "placeholder"
    reason = why_no_lesson([statement], vouched=True) if is_plain else None
    return reason if reason in ("bare command", "status line") else None


def _is_asset(parts: list[Part], section: SectionContext) -> bool:
    return section.type == "asset" or any(
        part.role == "type" and part.text.lower() == "asset" for part in parts
    )


def _prose(title: str, parts: list[Part]) -> str:
    texts = [title]
    for part in parts:
        if part.role in CONTENT or part.role in ("body", "purpose"):
            texts += [piece.text for piece in part.pieces if piece.kind != "code"]
    *before, last = [text for text in texts if text and not is_placeholder(text)] or [""]
    return " ".join([*(t if t[-1] in ".!?:;。！？：" else f"{t}." for t in before), last])


def _asset(said: EntrySentences, parts: list[Part], native: bool) -> str:
    """Name, location and purpose in one line."""
    given = {part.role: part.text for part in reversed(parts)}
    name, body = said.title, said.first("body", "details", "summary", "apply", "why")
    purpose = given.get("purpose") or " ".join(body[:2])
    location = given.get("location")
    if not name:
        name, purpose = (body[0], given.get("purpose", "")) if body else ("", purpose)
    if native and not location and "purpose" not in given:
        return name
    head = f"{name} ({location})" if name and location else name or location or ""
    return ": ".join(filter(None, (head, purpose)))
