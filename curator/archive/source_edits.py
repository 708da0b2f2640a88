"""The only code that cuts text out of a source file, or puts it back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from curator.journal import read_screened
from curator.memory.load import WorkspaceFiles
from curator.model import Change, ParsedEntry, Problem
from curator.store import layout
from curator.store.archive import ArchivedItem
from curator.store.workspace import Workspace
from curator.text.regions import gap_after

_LINK_DEFINITION = re.compile(r" {0,3}\[[^\]]+\]:\s*\S+(\s+[\"'(].*)?")


def without_footers(entries: Sequence[ParsedEntry]) -> list[ParsedEntry]:
    """All the entries of one file, as they are cut from it."""
    return [_without_footer(each, is_last=each is entries[-1]) for each in entries]


def _without_footer(written: ParsedEntry, is_last: bool) -> ParsedEntry:
    """The entry without the link definitions below it and, at the file's end, the comments.

    The reader takes them for part of the entry, but they belong to the whole file.
    """
    lines = written.text.splitlines(keepends=True)
    keep = len(lines)
    in_comment = False
    for number in range(len(lines) - 1, 0, -1):
        line = lines[number].strip()
        if in_comment or (is_last and line.endswith("-->")):
            in_comment = "<!--" not in line
            if not in_comment and not lines[number].startswith("<!--"):
                break
        elif line and not _LINK_DEFINITION.fullmatch(line):
            break
        if line and not in_comment and not lines[number - 1].strip():
            keep = number
    text = "".join(lines[:keep])
    return replace(written, text=text, end=written.start + len(text.encode()))


def cut(files: WorkspaceFiles, source: str, leaving: Sequence[ParsedEntry]) -> Change | Problem:
    """The file without these entries, provided that all the others still read as before."""
    before = files.contents[source]
    after = without(before, leaving)
    gone = {written.start for written in leaving}
    staying = [w for w in files.parsed[source].entries if w.start not in gone]
    if not _read_alike(staying, files.parse(source, after).entries):
        reason = (
            "not archived, because the entries around it would read differently without it. "
            "Give each of them a heading of its own."
        )
        return Problem(source, leaving[0].line, reason)
    spent = source.startswith(f"{layout.SESSIONS}/") and not after.strip()
    return Change(source, before, None if spent else after, may_grow=True)


def without(content: bytes, leaving: Sequence[ParsedEntry]) -> bytes:
    starts = [0, *(written.end for written in leaving)]
    stops = [*(written.start for written in leaving), len(content)]
    return b"".join(content[start:stop] for start, stop in zip(starts, stops, strict=True))


def reads_as(written: ParsedEntry) -> tuple[object, ...]:
    """An entry may gain a footer that stayed behind. That counts as an edit, so its id holds."""
    text = _without_footer(written, is_last=True).text.strip("\ufeff \t\r\n")
    return text, written.statement, written.session, written.label, written.date


def _read_alike(before: Sequence[ParsedEntry], after: Sequence[ParsedEntry]) -> bool:
    return len(before) == len(after) and all(
        old.key == new.key or reads_as(old) == reads_as(new)
        for old, new in zip(before, after, strict=True)
    )


@dataclass
class Inboxes:
    """Source files, as a plan edits them."""

    workspace: Workspace
    before: dict[str, bytes | None] = field(default_factory=dict)
    after: dict[str, bytes | None] = field(default_factory=dict)

    def get(self, path: str) -> bytes | None:
        if path not in self.before:
            self.before[path] = self.after[path] = self.workspace.read(path)
        return self.after[path]

    def put(self, path: str, content: bytes | None) -> None:
        self.get(path)
        self.after[path] = content

    def changes(self) -> list[Change]:
        return [
            Change(path, old, self.after[path], may_grow=True) for path, old in self.before.items()
        ]

    def append(self, record: ArchivedItem) -> str:
        """Add the text to its old file, or to one of its own if it would read differently there."""
        text, whole_log = record.text.encode(), record.is_daily_log
        old = self.get(record.source)
        if whole_log and old is None:
            self.put(record.source, text)
            return record.source
        alone = (record.context + record.text).encode()
        if not whole_log:
            wanted = _keys(old or b"", record.source) + _keys(alone, record.source)[-1:]
            old = old or b""
            # A list item follows its list without a gap.
            is_item = old.endswith(b"\n") and text.lstrip()[:2] in (b"- ", b"* ")
            close = [old + text] if is_item else []
            for joined in (*close, _joined(old, text), _joined(old, alone)):
                if _keys(joined, record.source) == wanted:
                    self.put(record.source, joined)
                    return record.source
        stem = record.source.removesuffix(".md") if whole_log else f"{layout.SESSIONS}/restored"
        path = f"{stem}-{record.id}.md"
        self.put(path, alone if self.get(path) is None else _joined(self.get(path) or b"", text))
        return path


def reinserted(content: bytes, pieces: Sequence[tuple[int, str]]) -> bytes:
    """Undo a cut. Each offset is where the piece stood before it, not counting carriage returns."""
    for offset, text in sorted(pieces):
        at = offset
        while at - content.count(b"\r", 0, at) < offset:
            at = offset + content.count(b"\r", 0, at)
        while content[at : at + 1] == b"\r" and content[at + 1 : at + 2] != b"\n":
            at += 1  # a carriage return alone ends the line before
        content = content[:at] + text.encode() + content[at:]
    return content


def _keys(content: bytes, source: str) -> list[str]:
    return [written.key for written in read_screened(content, source).reading.entries]


def _joined(old: bytes, text: bytes) -> bytes:
    return old + gap_after(old.decode()).encode() + text
