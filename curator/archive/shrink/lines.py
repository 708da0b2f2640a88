"""The lines that `shrink` leaves in a journal, kept in step with their lessons."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from curator.memory.attention import showable
from curator.memory.state import PendingState
from curator.memory.summary import UNSETTLED, line_text
from curator.model import Change, Pattern
from curator.text import escape
from curator.text.phrases import counted
from curator.text.regions import BEGIN, END, line_end, split_at_region

_LEAD = "**Earlier lessons**"
# These allow for a formatter, which may wrap lines and change the marks.
_CLOSING = re.compile(r"[_*][\d,]+\s+earlier\s+entr\w+\s+moved\s+to\s.*?\sblock\.[_*]", re.S)
_BULLET = re.compile(r"^[-*+] +(.*(?:\n[ \t]+(?![-*+] )\S.*)*)\n", re.M)
_COUNT = re.compile(r" \(\d+x\)$")
_QUALIFIER = re.compile(r" \((?:applies|caveat|contested|reported)\b")


def with_lines_refreshed(pending: PendingState, changes: Sequence[Change]) -> list[Change]:
    """These changes, with those that bring each shrunk journal's lines up to date."""
    lines, planned = ShrunkLines(pending), {change.path: change for change in changes}
    workspace = pending.context.workspace
    agent_files = {file.path for file in pending.files.agent_files}
    for path in sorted(pending.files.parsed.keys() - agent_files):
        before = pending.files.contents[path]
        content = planned[path].after if path in planned else before
        if not content or BEGIN.encode() not in content:
            continue
        above, region, below = split_region(path, content.decode())
        after = (above + lines.refreshed(region) + below).encode() if region else content
        if after != content and path in planned:
            planned[path] = replace(planned[path], after=after)
        elif after != content:  # a person's uncommitted work is theirs to commit
            commit = (workspace.committed(path) or b"").split() == before.split()
            planned[path] = Change(path, before, after, may_grow=True, commit=commit)
    return list(planned.values())


def render_region(lines: Sequence[tuple[str, Pattern]], archived: int, by_hand: str = "") -> str:
    """With no heading, which would claim what the journal's tool writes below the region."""
    bullets = "".join(_bullet(text, pattern) for text, pattern in lines) + by_hand
    lead = f"{_LEAD}\n\n{bullets}\n" if bullets else ""
    moved = counted(archived, "earlier entry")
    return (
        f"{BEGIN}\n\n{lead}_{moved} moved to `archive/`, word for word. "
        'To find one, run `curator recall --task "…"` or `curator search …`. '
        f"Write new ones outside this block._\n\n{END}\n"
    )


def split_region(path: str, text: str) -> tuple[str, str, str]:
    """What stands above a shrink's region, the region, and what stands below it."""
    parts = split_at_region(path, text)
    return parts if _CLOSING.search(parts[1]) else ("", "", text)  # or else it is the summary's


def without_frame(region: str) -> str:
    """The lines of a region, without its markers, its lead and its closing sentence."""
    text = _CLOSING.sub("", region).replace(BEGIN, "").replace(END, "").replace(_LEAD, "").strip()
    return text and text + line_end(region)


class ShrunkLines:
    """A line is curator's if it gives a wording that a lesson has had. Any other is a person's."""

    def __init__(self, pending: PendingState) -> None:
        self.pending = pending

    @cached_property
    def showable(self) -> dict[str, Pattern]:
        """The patterns that an agent may be told, by the ids of their entries."""
        return {e.id: p for p, e in showable(self.pending.ledger, self.pending.memory)}

    def refreshed(self, region: str) -> str:
        """No line is added, so one that a person deleted stays out."""
        patterns = {pattern.id: pattern for pattern in self.showable.values()}
        current = {_plain(escape.block(line_text(pattern))) for pattern in patterns.values()}

        def change(line: str) -> str | None:
            owner = self._owner(line)
            if line in current or not owner:
                return None
            pattern = patterns.get(owner)
            return _bullet(line_text(pattern), pattern) if pattern else ""

        return _rewritten(region, change)

    def by_hand(self, region: str) -> str:
        """What people wrote in the region."""
        return without_frame(_rewritten(region, lambda line: "" if self._owner(line) else None))

    def _owner(self, line: str) -> str | None:
        return next(filter(None, map(self._wordings.get, _wordings_in(line))), None)

    @cached_property
    def _wordings(self) -> dict[str, str]:
        found = self.pending.wordings()
        for pattern in self.pending.memory.patterns.values():
            found[pattern.statement] = found[line_text(pattern)] = pattern.id
        return {_plain(escape.block(text)): id_ for text, id_ in found.items()}


def _bullet(text: str, pattern: Pattern) -> str:
    return f"- {escape.block(text)}{_count(pattern)}\n"


def _rewritten(region: str, change: Callable[[str], str | None]) -> str:
    """`change` is given each bullet's plain words, and gives its replacement or None to keep it."""

    def replacement(found: re.Match[str]) -> str:
        new = change(_COUNT.sub("", _plain(found[1])))
        return found[0] if new is None else new.replace("\n", line_end(region))

    return _BULLET.sub(replacement, region)


def _plain(markdown: str) -> str:
    """The same before and after escaping or formatting."""
    return " ".join(re.sub(r"[\\*_]", "", markdown).split())


def _wordings_in(line: str) -> Iterator[str]:
    """What the statement in a plain line may be, without all that qualifies it."""
    yield line
    ends: Iterable[re.Match[str]] = _QUALIFIER.finditer(line)
    if line.startswith(UNSETTLED):
        line = line.removeprefix(UNSETTLED)
        ends = re.finditer(r" \(", line)
    yield from (line[: end.start()] for end in ends)


def _count(pattern: Pattern) -> str:
    return f" ({len(pattern.sessions)}x)" if len(pattern.sessions) > 1 else ""
