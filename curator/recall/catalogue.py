"""A workspace read once for searching and browsing, and again only when its files change."""

from functools import cached_property
from typing import TYPE_CHECKING

from curator.archive.ageing import Ageing, ageing_of
from curator.archive.tiers import shown_text
from curator.matching import Matcher
from curator.memory.attention import findable, is_advisable
from curator.memory.citations import broken_citations
from curator.memory.context import Context, scope_context
from curator.memory.grades import FADED, freshness
from curator.memory.lookup import ids_starting, is_id
from curator.memory.steps import join_newest, match, read_stamped_state
from curator.memory.views import outdated_note, seen
from curator.model import SCOPES, Entry, MatchText, Pattern
from curator.results import Hit
from curator.store.local import are_current
from curator.text.words import words

if TYPE_CHECKING:
    from curator.matching.index import Index


class SearchIndex:
    def __init__(self, scope: str, ageing: Ageing, matcher: Matcher) -> None:
        self.scope, self.ageing, self._matcher = scope, ageing, matcher
        patterns = ageing.memory.lessons
        self.rows = findable(ageing.memory)
        self._texts = [entry.item for _, entry in self.rows]
        # A person's rewording is searched for as well as what the entries say.
        for pattern in (p for p in patterns if p.statement != p.representative.written.statement):
            self.rows.append((pattern, pattern.representative))
            self._texts.append(MatchText(pattern.id, pattern.statement, pattern.statement))

    def search(self, query: str) -> list[tuple[Pattern, Entry, float]]:
        """With scores up to 1, best first. An empty query gives all, newest first."""
        if not self.rows or not query.strip():
            return [(pattern, entry, 1.0) for pattern, entry in reversed(self.rows)]
        named = self._with_id(query)
        if is_id(query) and "-" in query:  # without its letter it may be a word, such as "added"
            return named
        keywords = " ".join(filter(words, query.split()))
        found = self._index.search(query, keywords)
        return named + [(*self.rows[row], score) for row, score in found]

    def _with_id(self, query: str) -> list[tuple[Pattern, Entry, float]]:
        if not is_id(query):
            return []
        state = self.ageing.state
        merged = set(map(state.resolve, ids_starting(query, state.redirects)))
        return [
            (pattern, entry, 1.0)
            for pattern, entry in self.rows
            if pattern.id in merged or ids_starting(query, (pattern.id, entry.id))
        ]

    def scope_of(self, pattern: Pattern) -> str:
        return (
            pattern.representative.written.fields.scope if self.scope == "project" else self.scope
        )

    def is_advisable(self, pattern: Pattern, entry: Entry) -> bool:
        return is_advisable(self.ageing.state, pattern, entry)

    @cached_property
    def _index(self) -> "Index":
        return self._matcher.index(self._texts)


class Catalogue:
    def __init__(self, context: Context, scope: str, by_meaning: bool) -> None:
        self.context, self.scope = context, scope
        self.pending, self._stamps = read_stamped_state(context)
        self.unmatched = len(self.pending.entries.keys() - self.pending.ledger.judged)
        # Otherwise a lesson that was just written again would be listed twice.
        self.pending.record(match(self.pending) if by_meaning else join_newest(self.pending))
        self.index = SearchIndex(scope, ageing_of(self.pending), context.matcher)

    def is_current(self) -> bool:
        return self.pending.today == self.context.today and are_current(self._stamps)

    def hit(self, pattern: Pattern, entry: Entry, score: float) -> Hit:
        tier, fresh = self.index.ageing.tier(entry), freshness(pattern, self.context.today)
        alone = len(pattern.entries) == 1 and not pattern.promoted
        citations = broken_citations(self.pending)
        self._stamps |= citations.stamps
        return Hit(
            id=entry.id if alone else pattern.id,
            statement=pattern.statement,
            freshness=round(fresh, 3),
            confidence=pattern.confidence,
            scope=self.index.scope_of(pattern),
            tier=tier,
            status=pattern.status,
            faded=fresh < FADED,
            session_count=len(pattern.sessions),
            uses=len(pattern.used),
            score=round(score, 3),
            pattern=pattern.id,
            entry=entry.id,
            text=shown_text(entry.written, tier if self.context.settings.compression else "recent"),
            objections=list(pattern.objections or self.pending.memory.opposition(pattern)),
            outdated=outdated_note(citations.of(pattern) or citations.by_entry.get(entry.id, [])),
            tags=list(pattern.tags),
            source=entry.written.source,
            elsewhere=self.scope != "project",
            workspace=str(self.context.workspace.root),
            why=pattern.why,
            applies=pattern.context,
            first_seen=pattern.entries[0].day,
            last_seen=pattern.last_seen,
            in_memory=bool(pattern.promoted),
            pinned=pattern.pinned,
            held=pattern.held,
            expired=pattern.expired,
            by_hand=pattern.id in self.pending.memory.by_hand,
            seen=seen(pattern),
        )


class Catalogues:
    """Keeps each scope's catalogue between calls. Only `by_meaning` may load the NLI model."""

    def __init__(self, context: Context, by_meaning: bool = False) -> None:
        self._context, self._by_meaning = context, by_meaning
        self._settings = context.settings
        self._kept: dict[str, Catalogue] = {}

    def get(self, scope: str) -> Catalogue | None:
        """None where that scope has no workspace."""
        if self._settings != self._context.settings:
            self._settings, self._kept = self._context.settings, {}
        kept = self._kept.get(scope)
        if not kept or not kept.is_current():
            context = scope_context(self._context, scope)
            if not context:
                return None
            kept = self._kept[scope] = Catalogue(context, scope, self._by_meaning)
        return kept

    def project(self) -> Catalogue:
        catalogue = self.get("project")
        assert catalogue
        return catalogue

    def all(self) -> dict[str, Catalogue]:
        """By scope. A workspace that serves two scopes is given once, under the narrower."""
        found = filter(None, map(self.get, reversed(SCOPES)))
        by_root = {catalogue.context.workspace.root: catalogue for catalogue in found}
        return {catalogue.scope: catalogue for catalogue in by_root.values()}
