"""A workspace read once for searching and browsing, and again only when its files change."""

from curator.choices import SCOPES
from curator.curation.freshness import FADED, freshness
from curator.curation.seen import seen
from curator.engine.citations import broken_citations
from curator.engine.context import Context
from curator.engine.scopes import scope_context
from curator.engine.steps import join_newest, read_stamped_draft
from curator.model import Entry, Pattern
from curator.recall.search_index import SearchIndex
from curator.render.outdated import outdated_note
from curator.render.tiers import shown_text
from curator.results import Hit
from curator.store.stamps import are_current


class Catalogue:
    def __init__(self, context: Context, scope: str, by_meaning: bool) -> None:
        self.context, self.scope = context, scope
        self.draft, self._stamps = read_stamped_draft(context)
        # Otherwise a lesson that was just written again would be listed twice.
        self.draft.record(join_newest(self.draft, by_meaning))
        self.index = SearchIndex(scope, self.draft.ageing(), context.matcher)

    def is_current(self) -> bool:
        return self.draft.today == self.context.today and are_current(self._stamps)

    def hit(self, pattern: Pattern, entry: Entry, score: float) -> Hit:
        tier, fresh = self.index.ageing.tier(entry), freshness(pattern, self.context.today)
        alone = len(pattern.entries) == 1 and not pattern.promoted
        citations = broken_citations(self.draft)
        self._stamps |= citations.stamps
        return Hit(
            id=entry.id if alone else pattern.id,
            statement=pattern.statement,
            freshness=round(fresh, 3),
            confidence=pattern.confidence,
            scope=self.index.scope_of(pattern),
            tier=tier,
            status=pattern.status,
            stale=fresh < FADED,
            session_count=len(pattern.sessions),
            uses=len(pattern.used),
            score=round(score, 3),
            pattern=pattern.id,
            entry=entry.id,
            text=shown_text(entry.written, tier if self.context.settings.compression else "recent"),
            objections=list(pattern.objections or self.draft.memory.opposition(pattern)),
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
            seen=seen(pattern),
        )


class Catalogues:
    """Keeps each scope's catalogue between calls. Only `by_meaning` may load the NLI model."""

    def __init__(self, context: Context, by_meaning: bool = False) -> None:
        self._context, self._by_meaning = context, by_meaning
        self._kept: dict[str, Catalogue] = {}

    def get(self, scope: str) -> Catalogue | None:
        """None where that scope has no workspace."""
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
