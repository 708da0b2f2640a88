"""One scope's lessons, ready for `search`."""

from functools import cached_property
from typing import TYPE_CHECKING

from curator.curation.ageing import Ageing
from curator.matching import Matcher
from curator.model import Entry, MatchText, Pattern
from curator.recall.terms import words

if TYPE_CHECKING:
    from curator.matching.index import Index


class SearchIndex:
    def __init__(self, scope: str, ageing: Ageing, matcher: Matcher) -> None:
        self.scope, self.ageing, self._matcher = scope, ageing, matcher
        patterns = ageing.memory.lessons
        # Of deleted entries, only the words that stand in MEMORY.md are left to find.
        self.rows = [
            (pattern, entry)
            for pattern in patterns
            for entry in pattern.entries
            if entry.location != "gone" or entry.id == pattern.lead.id
        ]
        self._texts = [entry.item for _, entry in self.rows]
        # A person's rewording is searched for as well as what the entries say.
        for pattern in (p for p in patterns if p.statement != p.lead.written.statement):
            self.rows.append((pattern, pattern.lead))
            self._texts.append(MatchText(pattern.id, pattern.statement, pattern.statement))

    def search(self, query: str) -> list[tuple[Pattern, Entry, float]]:
        """With scores up to 1, best first. An empty query gives all, newest first."""
        if not self.rows or not query.strip():
            return [(pattern, entry, 1.0) for pattern, entry in reversed(self.rows)]
        keywords = " ".join(filter(words, query.split()))
        return [(*self.rows[row], score) for row, score in self._index.search(query, keywords)]

    def scope_of(self, pattern: Pattern) -> str:
        return pattern.lead.written.fields.scope if self.scope == "project" else self.scope

    def is_advisable(self, pattern: Pattern, entry: Entry) -> bool:
        """Whether an agent should be shown it without asking for everything."""
        state = self.ageing.state
        ended = pattern.retired or pattern.status == "flagged" or pattern.expired
        trusted = state.trusts(entry) and state.trusts(pattern.lead)
        replaced = entry.written.fields.superseded and not pattern.endorsed
        return not (ended or replaced or entry.written.flagged) and trusted

    @cached_property
    def _index(self) -> "Index":
        return self._matcher.index(self._texts)
