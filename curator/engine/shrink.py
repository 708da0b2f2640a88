"""Work out what shrinking a journal leaves, and what goes to the archive."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial

from curator.curation.journal_parts import Part, parts_of
from curator.curation.shrink import Choice, choose
from curator.curation.summary import line_text
from curator.engine.draft import Draft
from curator.model import Change, Pattern, Shrunk
from curator.recall.lessons import may_be_shown
from curator.recall.search_index import SearchIndex
from curator.render.lines import gap_after, line_end
from curator.render.region import find_region
from curator.render.shrunk import render_region
from curator.sources import read_screened
from curator.store import layout
from curator.store.cache import Cache
from curator.store.globs import matches
from curator.text.tokens import count_tokens

_FEWEST_ENTRIES = 3  # a file with fewer is a write-up, and is shrunk only by name
_NIGHTLY_SHARE = 0.8  # leaves room to grow, or every new entry would bring another shrink


def journal_tokens(draft: Draft) -> dict[str, int]:
    """Of each source but the daily logs. Cached, because counting is slow."""
    counts = Cache(draft.context.workspace.cache / "journal-tokens", int)
    contents = {
        p: draft.files.contents[p] for p in draft.files.parsed if not layout.is_daily_log(p)
    }
    found = {p: counts.get("", data, partial(_tokens, data)) for p, data in contents.items()}
    counts.save()
    return found


def shrinkable_journals(draft: Draft) -> list[str]:
    """Those that `shrink` takes when it is given no name."""
    return [
        path
        for path, file in draft.files.parsed.items()
        if not layout.is_daily_log(path)
        if len(file.entries) >= _FEWEST_ENTRIES or b"curator:begin" in draft.files.contents[path]
    ]


def budgets_as_set(draft: Draft) -> dict[str, int]:
    return {
        path: budget
        for glob, budget in draft.context.settings.shrink.items()
        for path in draft.files.parsed
        if matches(path, [glob]) and not layout.is_daily_log(path)
    }


def shrink_as_set(draft: Draft) -> list[Shrunk]:
    """The journals that the `shrink` setting names, and that have outgrown their budgets."""
    return list(shrink_journals(draft, budgets_as_set(draft), _NIGHTLY_SHARE))


def shrink_journals(draft: Draft, budgets: Mapping[str, int], share: float = 1) -> Iterator[Shrunk]:
    """Those over their budgets, down to that `share` of them. An obstacle gives a warning."""
    ignored = draft.context.workspace.git.ignored(budgets)
    for path, budget in sorted(budgets.items()):
        if _tokens(draft.files.contents[path]) <= budget:
            continue
        # The archive is committed, so it must take nothing that git is to overlook.
        if path in ignored or path in draft.files.secrets:
            cause = "git is told to ignore it" if path in ignored else "it holds a secret"
            draft.warn(f"{path} is not shrunk, because {cause}.")
        elif not draft.files.parsed[path].entries and not _region(path, draft.files.contents[path]):
            draft.warn(f"{path} is not shrunk, because no entry was found in it.")
        else:
            shrunk = _Journal(draft, path).shrunk(int(budget * share))
            if shrunk.tokens_after > budget:
                draft.warn(
                    f"{path} stays over {budget:,} tokens: its header and instructions are kept "
                    "whole. Shorten them, or allow more tokens."
                )
            if shrunk.tokens_after < shrunk.tokens_before:
                yield shrunk


class _Journal:
    def __init__(self, draft: Draft, path: str) -> None:
        self.draft, self.path = draft, path
        self.content = draft.files.contents[path]
        self.old_region = _region(path, self.content)
        self.parts = parts_of(self.content, draft.files.parsed[path].entries, self.old_region)
        ids = draft.state.ids
        self.entries = {p: draft.entries[ids[p.entry.key]] for p in self.parts if p.entry}
        self.archived = {r.id for _, r in draft.files.records if r.source == path and r.is_entry}
        self._reads_the_same = lru_cache(maxsize=4)(self._check)

    def shrunk(self, budget: int) -> Shrunk:
        choice = choose(self.parts, self.entries, self._patterns(), budget, self._size)
        after = self._text(choice) if self._size(choice) is not None else self.content
        leaving = [p.entry for p in self.parts if p.entry and p not in choice.kept]
        change = Change(self.path, self.content, after, may_grow=True)
        return Shrunk(change, leaving, _tokens(self.content), _tokens(after))

    def _patterns(self) -> dict[str, Pattern]:
        draft = self.draft
        index = SearchIndex("project", draft.ageing(), draft.context.matcher)
        ours = self.archived | {entry.id for entry in self.entries.values()}
        return {e.id: p for p, e in index.rows if e.id in ours and may_be_shown(index, p, e)}

    def _size(self, choice: Choice) -> int | None:
        return _tokens(self._text(choice)) if self._reads_the_same(choice.kept) else None

    def _check(self, kept: frozenset[Part]) -> bool:
        found = read_screened(self._text(Choice(kept)), self.path).reading.entries
        wanted = [part.entry for part in self.parts if part.entry and part in kept]
        return [(e.key, e.statement) for e in found] == [(e.key, e.statement) for e in wanted]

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
        region = render_region(lines, len(self.archived | leaving)).replace("\n", end)
        gap = end if below.strip() and not below.startswith(end) else ""
        return (above + gap_after(above) + region + gap + below).encode()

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


def _region(path: str, content: bytes) -> range:
    """In bytes; empty if there is none."""
    text = content.decode()
    start, stop = find_region(path, text) or (0, 0)
    return range(len(text[:start].encode()), len(text[:stop].encode()))


def _tokens(content: bytes) -> int:
    return count_tokens(content.decode("utf-8-sig").replace("\r\n", "\n"))
