"""Which files are curator's: those that it can show it wrote, and those that a person marked.

Any other file is never moved, rewritten or committed, whatever folder it is in.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable

from curator.render.summary import has_footer
from curator.store import archive, cold, layout
from curator.store.facts import Archived, Restored
from curator.store.globs import matches
from curator.store.ledger import Page
from curator.store.settings import Settings


def may_archive_from(path: str, settings: Settings) -> bool:
    """Its own inbox, and the files that a person marked. All others are only read."""
    return layout.is_own_source(path) or matches(path, settings.archive_sources)


def archive_files(pages: Iterable[Page]) -> set[str]:
    """The files in which, by the ledger, something is archived now."""
    files: dict[str, set[str]] = defaultdict(set)
    for fact in (fact for page in pages for fact in page.facts):
        if isinstance(fact, Archived):
            files[fact.item].discard(fact.left or "")
            files[fact.item].add(fact.file)
        elif isinstance(fact, Restored):
            files.pop(fact.item, None)
    return {file for each in files.values() for file in each}


def wrote(path: str, content: bytes, archived: Collection[str]) -> bool:
    """Whether curator wrote this file. `archived` is what `archive_files` gave.

    For a file of the archive, the start of its content is enough.
    """
    if not layout.is_generated(path):
        return False
    if path == layout.SUMMARY:
        return has_footer(content.decode(errors="replace"))
    if path == layout.ATTRIBUTES:
        return content.split() == layout.ATTRIBUTES_TEXT.split()
    if not layout.is_in_archive(path):
        return True  # MEMORY.md, which is shared, or a name that holds a hash or a run's id
    if path in archived:
        return True
    if cold.holds_records(path):
        return cold.has_header(content)
    # A daily log is archived as it was written, so only the ledger can vouch for it.
    return archive.holds_records(path) and archive.has_header(content)
