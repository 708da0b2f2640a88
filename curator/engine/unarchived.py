"""Why entries do not go to the archive."""

from collections.abc import Iterator

from curator.curation.ageing import Ageing, move_entry
from curator.curation.ownership import may_archive_from
from curator.engine.draft import Draft
from curator.model import Entry, Move
from curator.store import layout
from curator.text.phrases import counted, some


def staying(ageing: Ageing) -> list[Move]:
    """The old entries that curator may archive, but that are neither due nor stale."""
    listed = {id_ for move in ageing.due() for id_ in move.entries}
    listed |= {entry.id for entry in ageing.stale()}
    old = (e for e in ageing.movable() if ageing.is_old(e.day) and e.id not in listed)
    return [move_entry(entry, _why_it_stays(ageing, entry)) for entry in old]


def _why_it_stays(ageing: Ageing, entry: Entry) -> str:
    if protection := ageing.protection(entry):
        return protection
    if layout.is_daily_log(entry.written.source):
        return "its daily log stays"
    if entry.written.flagged:
        return "feedback c"
    if ageing.proposal(entry.id) in ageing.state.declined:
        return "its move was declined"
    return ageing.pattern(entry).status


def obstacles(draft: Draft) -> Iterator[str]:
    """The settings and files that keep entries from being considered at all."""
    ageing, settings = draft.ageing(), draft.context.settings
    live = [entry for entry in draft.entries.values() if entry.location == "live"]
    old = [e.written.source for e in live if ageing.is_old(e.day) and not ageing.protection(e)]
    if live and not any(ageing.is_old(entry.day) for entry in live):
        age = max((draft.today - min(entry.day for entry in live)).days, 0)
        yield (
            f"Entries move after {counted(settings.archive_days, 'day')} (`archive_days`), "
            f"and the oldest is {counted(age, 'day')} old."
        )
    barred = [path for path in old if path not in draft.files.archivable_sources]
    if only_read := [path for path in barred if not may_archive_from(path, settings)]:
        yield (
            f"Files that curator only reads hold {_counted_in(only_read)}. "
            "To let it archive from them, list them as `archive_sources` in curator.toml."
        )
    if secret := [p for p in barred if p in draft.files.secrets and may_archive_from(p, settings)]:
        yield f"Files with secrets hold {_counted_in(secret)}. Run `curator scrub` first."
    explained = {*only_read, *secret}
    if ignored := [path for path in barred if path not in explained]:
        yield f"Files that git ignores hold {_counted_in(ignored)}. They are never archived."


def _counted_in(paths: list[str]) -> str:
    """`paths` has each entry's file."""
    return f"{counted(len(paths), 'old entry')} ({some(sorted(set(paths)))})"
