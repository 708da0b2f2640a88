"""Keep the lines that `shrink` wrote in step with the lessons that they stand for."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from curator.curation.summary import line_text
from curator.engine.draft import Draft
from curator.model import Change, Pattern
from curator.recall.lessons import may_be_shown
from curator.recall.search_index import SearchIndex
from curator.render import escape
from curator.render.region import BEGIN
from curator.render.shrunk import bullet, plain, rewritten, split_region, without_frame, wordings_in
from curator.store.facts import Reword, Seen


class ShrunkLines:
    """A line is curator's if it gives a wording that a lesson has had. Any other is a person's."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    @cached_property
    def showable(self) -> dict[str, Pattern]:
        """The patterns that an agent may be told, by the ids of their entries."""
        index = SearchIndex("project", self.draft.ageing(), self.draft.context.matcher)
        return {e.id: p for p, e in index.rows if may_be_shown(index, p, e)}

    def refreshed(self, region: str) -> str:
        """No line is added, so one that a person deleted stays out."""
        patterns = {pattern.id: pattern for pattern in self.showable.values()}
        current = {_plain(line_text(pattern)) for pattern in patterns.values()}

        def change(line: str) -> str | None:
            owner = self._owner(line)
            if line in current or not owner:
                return None
            pattern = patterns.get(owner)
            return bullet(line_text(pattern), pattern) if pattern else ""

        return rewritten(region, change)

    def by_hand(self, region: str) -> str:
        """What people wrote in the region."""
        return without_frame(rewritten(region, lambda line: "" if self._owner(line) else None))

    def _owner(self, line: str) -> str | None:
        return next(filter(None, map(self._wordings.get, wordings_in(line))), None)

    @cached_property
    def _wordings(self) -> dict[str, str]:
        draft, found = self.draft, {}
        for fact in (*(f for page in draft.files.pages for f in page.facts), *draft.facts):
            if isinstance(fact, Seen):
                found[fact.statement] = draft.state.pattern_of(fact.entry)
            elif isinstance(fact, Reword):
                found[fact.statement] = draft.state.resolve(fact.pattern)
        for pattern in draft.memory.patterns.values():
            found[pattern.statement] = found[line_text(pattern)] = pattern.id
        return {_plain(text): id_ for text, id_ in found.items()}


def with_lines_refreshed(draft: Draft, changes: Sequence[Change]) -> list[Change]:
    """These changes, with those that bring each shrunk journal's lines up to date."""
    lines, planned = ShrunkLines(draft), {change.path: change for change in changes}
    workspace = draft.context.workspace
    for path in sorted(draft.files.parsed.keys() - {file.path for file in draft.files.agent_files}):
        before = draft.files.contents[path]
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


def _plain(text: str) -> str:
    return plain(escape.block(text))
