"""A workspace read once for searching and browsing, and again only when its files change."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from curator.curation.freshness import STALE, freshness
from curator.engine.context import Context
from curator.engine.draft import current
from curator.engine.load import stored_paths
from curator.model import Entry, MatchText, Pattern
from curator.render.tiers import shown_text
from curator.results import Hit

if TYPE_CHECKING:
    from curator.matching.index import Index


class Catalogue:
    def __init__(self, context: Context, scope: str) -> None:
        self.context, self.scope = context, scope
        self._read: Sequence[str] = ()
        self._version = self._stat()
        self.draft = current(context)
        self._read = list(self.draft.shelf.readings)
        self._version = self._stat() | self._version
        self.ageing = self.draft.ageing(cutting=False)
        patterns = self.draft.memory.patterns.values()
        self.rows = [(pattern, entry) for pattern in patterns for entry in pattern.entries]
        # A person's rewording is searched for as well as what the entries say.
        self.items = [entry.item for _, entry in self.rows]
        for pattern in (p for p in patterns if p.statement != p.lead.written.statement):
            self.rows.append((pattern, pattern.lead))
            self.items.append(MatchText(pattern.id, pattern.statement, pattern.statement))

    def is_current(self) -> bool:
        return self._stat() == self._version

    def _stat(self) -> dict[str, object]:
        found: dict[str, object] = {"": self.context.today}
        for path in {*stored_paths(self.context), *self._read}:
            try:
                status = (self.context.workspace.root / path).stat()
                found[path] = status.st_mtime_ns, status.st_size, status.st_ino
            except OSError:
                found[path] = None
        return found

    @cached_property
    def index(self) -> "Index":
        return self.context.matcher.index(self.items)

    def scope_of(self, pattern: Pattern) -> str:
        return pattern.lead.written.fields.scope if self.scope == "project" else self.scope

    def is_advisable(self, pattern: Pattern, entry: Entry) -> bool:
        """Whether an agent should be shown it without asking for everything."""
        retired = pattern.status in ("rejected", "superseded", "flagged") or pattern.expired
        trusted = self.draft.state.trusts(entry) and self.draft.state.trusts(pattern.lead)
        return not retired and trusted and not entry.written.flagged

    def hit(self, pattern: Pattern, entry: Entry, score: float) -> Hit:
        tier, fresh = self.ageing.tier(entry), freshness(pattern, self.context.today)
        alone = len(pattern.entries) == 1 and not pattern.promoted
        opposed = [f"others say: {self.draft.memory.statement(o)}" for o in pattern.conflicts]
        return Hit(
            id=entry.id if alone else pattern.id,
            statement=pattern.statement,
            freshness=round(fresh, 3),
            confidence=pattern.confidence,
            scope=self.scope_of(pattern),
            tier=tier,
            status=pattern.status,
            stale=fresh < STALE,
            session_count=len(pattern.sessions),
            uses=len(pattern.used),
            score=round(score, 3),
            pattern=pattern.id,
            entry=entry.id,
            text=shown_text(entry.written, tier if self.context.settings.compression else "recent"),
            objections=list(pattern.objections or opposed),
            tags=list(pattern.tags),
            source=entry.written.source,
            elsewhere=self.scope != "project",
            workspace=str(self.context.workspace.root),
        )
