"""Which files curator may take text out of."""

from curator.store import layout
from curator.store.globs import matches
from curator.store.settings import Settings


def may_archive_from(path: str, settings: Settings) -> bool:
    """Its own inbox, and the files that a person marked. All others are only read."""
    return layout.is_own_source(path) or matches(path, settings.archive_sources)
