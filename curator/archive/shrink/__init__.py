"""Shrink a journal to a token budget: work out what it leaves, and what goes to the archive.

`choice` picks what stays, `lines` writes the region that stands for the rest, and `undo` puts it
all back.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial

from curator.archive.moves import SHRUNK
from curator.archive.shrink.choice import Choice, Part, choose, is_lesson, parts_of
from curator.archive.shrink.lines import ShrunkLines, render_region
from curator.archive.source_edits import reads_as, without_footers
from curator.errors import RefusedError
from curator.memory.state import PendingState
from curator.memory.summary import line_text
from curator.model import Change, Shrunk
from curator.store import archive, layout
from curator.store.cache import Cache
from curator.store.globs import matches
from curator.store.workspace import Workspace
from curator.text.regions import line_end, split_at_region, without_region
from curator.text.tokens import count_tokens

_RULE_FOLDERS = (
    *(f".{tool}/rules" for tool in ("claude", "cursor", "windsurf", "roo", "continue", "agents")),
    *(".github/instructions", ".kiro/steering", ".clinerules", ".cursorrules", ".windsurfrules"),
)
_INSTRUCTION_FILE = re.compile(
    r"(?i)(?:^|/)(?:(?:agents?|claude|gemini)(?:\.local|\.override)?\.md$|[^/]*\.mdc$"
    rf"|(?:copilot-|[^/]*\.)instructions\.md$|(?:{'|'.join(map(re.escape, _RULE_FOLDERS))})(?:/|$))"
)
_FEWEST_ENTRIES = 3  # a file with fewer is a write-up, and is shrunk only by name
_NIGHTLY_SHARE = 0.8  # leaves room to grow, or every new entry would bring another shrink
_USUAL_BUDGET = 1_500


def shrink_as_set(pending: PendingState) -> list[Shrunk]:
    """The journals that the `shrink` setting names, and that have outgrown their budgets."""
    return list(shrink_journals(pending, _budgets_as_set(pending), _NIGHTLY_SHARE))


def shrink_journals(
    pending: PendingState, budgets: Mapping[str, int], share: float = 1
) -> Iterator[Shrunk]:
    """Those over their budgets, down to that `share` of them. An obstacle gives a warning."""
    ignored = pending.context.workspace.git.ignored(budgets)
    for path, budget in sorted(budgets.items()):
        content = pending.files.contents[path]
        if tokens_in(content) <= budget:
            continue
        # The archive is committed, so it must take nothing that git is to overlook.
        if path in ignored or path in pending.files.secrets:
            cause = "git is told to ignore it" if path in ignored else "it holds a secret"
            pending.warn(f"{path} is not shrunk, because {cause}.")
        elif not pending.files.parsed[path].entries and not _region(path, content):
            pending.warn(f"{path} is not shrunk, because no entry was found in it.")
        else:
            shrunk = _Journal(pending, path).shrunk(int(budget * share))
            if shrunk.tokens_after > budget:
                pending.warn(
                    f"{path} stays over {budget:,} tokens: only lessons are cut, never headings, "
                    "commands, open tasks or other text. Shorten those, or allow more tokens."
                )
            if shrunk.tokens_after < shrunk.tokens_before:
                yield shrunk


def require_journal(pending: PendingState, path: str) -> None:
    if path in pending.files.private:
        reason = (
            "this is untracked or ignored, and what is cut would be committed in the archive. "
            "To share it, `git add` it first."
        )
        raise RefusedError(reason, path=path)
    if path not in pending.files.parsed or layout.is_daily_log(path):
        reason = "this is no journal. Name a file of lessons; daily logs are archived whole."
        raise RefusedError(reason, path=path)


def instruction_files(workspace: Workspace, paths: Collection[str]) -> set[str]:
    """Those of these real paths that an agent reads as instructions, by name or through a link."""
    if not paths:
        return set()
    listed = ("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    names = [*workspace.git.names(*listed)] if workspace.git.folder else []
    # Git lists nothing below a linked folder, and no link that it ignores.
    tools = {folder.partition("/")[0] for folder in _RULE_FOLDERS}
    homes = {".", *(n.rpartition("/")[0] or "." for n in names if n.rpartition("/")[2] in tools)}
    inner = (*_RULE_FOLDERS, ".claude/CLAUDE.md", ".github/copilot-instructions.md")
    names += (f"{home}/{name}" for home in homes for name in inner)
    names += workspace.find(["*.md", *_RULE_FOLDERS])
    targets = []
    for name in filter(_INSTRUCTION_FILE.search, names):
        with suppress(RefusedError):  # it leads out of the workspace
            targets.append(f"{workspace.real_path(name)}/")
    return {p for p in paths if _INSTRUCTION_FILE.search(p) or f"{p}/".startswith(tuple(targets))}


def _journals(pending: PendingState, paths: Iterable[str]) -> list[str]:
    others = [path for path in paths if not layout.is_daily_log(path)]
    instructions = instruction_files(pending.context.workspace, others)
    return [path for path in others if path not in instructions]


def shrinkable_journals(pending: PendingState) -> list[str]:
    """Those that `shrink` takes when it is given no name."""
    long_enough = (
        path
        for path, file in pending.files.parsed.items()
        if len(file.entries) >= _FEWEST_ENTRIES or b"curator:begin" in pending.files.contents[path]
    )
    return _journals(pending, long_enough)


def _budgets_as_set(pending: PendingState) -> dict[str, int]:
    budgets = {
        path: budget
        for glob, budget in pending.context.settings.shrink.items()
        for path in pending.files.parsed
        if matches(path, [glob])
    }
    return {path: budgets[path] for path in _journals(pending, budgets)}


def journal_tokens(pending: PendingState) -> dict[str, int]:
    """Of each source but the daily logs and instruction files. Cached, because counting is slow."""
    counts = Cache(pending.context.workspace.cache / "journal-tokens", int)
    contents = {
        p: pending.files.contents[p]
        for p in pending.files.parsed
        if not (layout.is_daily_log(p) or _INSTRUCTION_FILE.search(p))
    }
    found = {p: counts.get("", data, partial(tokens_in, data)) for p, data in contents.items()}
    counts.save()
    return found


def tokens_before_shrinking(pending: PendingState) -> dict[str, int]:
    """Each shrunk journal as it last stood, with every entry that a shrink has taken from it."""
    records = sorted((record for _, record in pending.files.records), key=lambda r: r.archived)
    shrunk = {r.source for r in records if r.reason == SHRUNK} & pending.files.parsed.keys()
    rests = {path: pending.files.contents[path].decode() for path in sorted(shrunk)}
    # Release 0.2.0 cut other text too, and kept it in a record of its own.
    rests |= {r.source: r.text for r in records if r.is_rest and r.source in pending.files.parsed}
    counts = Cache(pending.context.workspace.cache / "unshrunk-tokens", int)
    found = {}
    for path, rest in rests.items():
        taken = (r.text for r in records if r.source == path and r.reason == SHRUNK)
        text = "".join([without_region(path, rest), *taken]).replace("\r\n", "\n")
        found[path] = counts.get("", text.encode(), partial(count_tokens, text))
    counts.save()
    return found


def tokens_if_shrunk(pending: PendingState, tokens: Mapping[str, int]) -> dict[str, int]:
    """The budget of each journal that is over it. Working the real text out would be slow."""
    budgets = dict.fromkeys(shrinkable_journals(pending), _USUAL_BUDGET) | _budgets_as_set(pending)
    return {path: budget for path, budget in budgets.items() if tokens[path] > budget}


class _Journal:
    def __init__(self, pending: PendingState, path: str) -> None:
        self.pending, self.path = pending, path
        self.content = pending.files.contents[path]
        self.old_region = _region(path, self.content)
        written = without_footers(pending.files.parsed[path].entries)
        self.parts = parts_of(self.content, written, self.old_region)
        ids = pending.ledger.ids
        self.entries = {p: pending.entries[ids[p.entry.key]] for p in self.parts if p.entry}
        self.archived = {r.id for _, r in pending.files.records if r.source == path and r.is_entry}
        self.lines = ShrunkLines(pending)
        old_lines = self.content[self.old_region.start : self.old_region.stop].decode()
        self.by_hand = self.lines.by_hand(old_lines).replace("\r\n", "\n")
        self._misread = lru_cache(maxsize=4)(self._misread_parts)

    def shrunk(self, budget: int) -> Shrunk:
        ours = self.archived | {entry.id for entry in self.entries.values()}
        patterns = {id_: p for id_, p in self.lines.showable.items() if id_ in ours}
        choice = choose(self._fixed(), self.entries, patterns, budget, self._size)
        leaving = [p.entry for p in self.parts if p.entry and p not in choice.kept]
        is_sound = (leaving or self.old_region) and self._size(choice) is not None
        after = self._text(choice) if is_sound else self.content
        change = Change(self.path, self.content, after, may_grow=True)
        return Shrunk(change, leaving, tokens_in(self.content), tokens_in(after))

    def _fixed(self) -> frozenset[Part]:
        """All but the lessons, and each lesson without which the rest would read differently."""
        free = set(filter(is_lesson, self.parts)) - set(self._respelt())
        while free and (misread := self._misread(frozenset(self.parts) - free)):
            free -= {_nearest(part, free) for part in misread}
        return frozenset(self.parts) - free

    def _respelt(self) -> Iterator[Part]:
        """Copies that differ only in layout. The archive could not tell them apart."""
        texts = {(r.id, archive.fingerprint(r.text)): r.text for _, r in self.pending.files.records}
        for part, entry in self.entries.items():
            text = self._joined([part])
            if texts.setdefault((entry.id, archive.fingerprint(text)), text) != text:
                yield part

    def _size(self, choice: Choice) -> int | None:
        return None if self._misread(choice.kept) else tokens_in(self._text(choice))

    def _misread_parts(self, kept: frozenset[Part]) -> list[Part]:
        """Those that would stop being the entries that they are, or would become new ones."""
        text = self._text(Choice(kept))
        found = self.pending.files.parse(self.path, text).entries
        wanted = {reads_as(p.entry): p for p in self.entries if p.entry and p in kept}
        misread = [wanted[each] for each in wanted.keys() - set(map(reads_as, found))]
        new = [each.start for each in found if reads_as(each) not in wanted]
        region, offset = _region(self.path, text), 0
        for part in (part for part in self.parts if part in kept) if new else ():
            start = offset + (len(region) if offset >= region.start else 0)
            offset += part.end - part.start
            if any(start <= at < start + part.end - part.start for at in new):
                misread.append(part)
        return misread or (self.parts[:1] if new else [])

    def _text(self, choice: Choice) -> bytes:
        kept = sorted(choice.kept, key=lambda part: part.start)
        if self.path.lower().endswith((".jsonl", ".ndjson")):  # a region would be no JSON
            return self._joined(kept).encode()
        at = self._region_offset(choice)
        above = self._joined(part for part in kept if part.start < at)
        below = self._joined(part for part in kept if part.start >= at)
        end = line_end(self.content.decode())
        leaving = {entry.id for part, entry in self.entries.items() if part not in choice.kept}
        lines = [(line_text(pattern), pattern) for pattern in choice.lines]
        region = render_region(lines, len(self.archived | leaving), self.by_hand)
        # No blank line comes with it, so that `undo` has only the region to take out.
        gap = end if above.strip("\ufeff") and not above.endswith("\n") else ""
        return (above + gap + region.replace("\n", end) + below).encode()

    def _joined(self, parts: Iterable[Part]) -> str:
        return b"".join(self.content[part.start : part.end] for part in parts).decode()

    def _region_offset(self, choice: Choice) -> int:
        """Where it was, or else where the first entry leaves; never within a section that stays."""
        if self.old_region:
            return self.old_region.start
        gone = [part for part in self.entries if part not in choice.kept]
        others = [part for part in gone if not self.entries[part].written.rollup]
        first = next(iter(others or gone), None)
        if not first:
            return len(self.content)
        is_row = self.content[first.start : first.end].lstrip().startswith(b"|")
        if is_row:  # below the table, which a blank line would end
            return first.section.parts[-1].end
        records = [section for section in first.section.with_parents() if section.is_record]
        return records[-1].parts[0].start if records else first.start


def _nearest(part: Part, others: Iterable[Part]) -> Part:
    def distance(other: Part) -> tuple[bool, int, int]:
        is_within = part.section in other.section.with_parents()
        return not is_within, abs(other.start - part.start), other.start

    return min(others, key=distance)


def _region(path: str, content: bytes) -> range:
    """In bytes; empty if there is none."""
    above, region, _ = split_at_region(path, content.decode())
    return range(len(above.encode()), len((above + region).encode()))


def tokens_in(content: bytes) -> int:
    return count_tokens(content.decode("utf-8-sig").replace("\r\n", "\n"))
