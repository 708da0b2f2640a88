"""The true day of a daily log whose name is wrong."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection

from curator.curation.ageing import log_day
from curator.curation.sessions import corrected_dates
from curator.engine.context import Context
from curator.store import layout
from curator.store.git.history import first_additions, first_day
from curator.store.git.line_history import Origin
from curator.store.git.run import GitError


def misnamed_logs(context: Context, sources: Collection[str]) -> dict[str, dt.date]:
    """By path. Git is asked only if some log is old enough, by its name, to be archived."""
    git, today = context.workspace.git, context.today
    named = {path: day for path in sources if layout.is_daily_log(path) and (day := log_day(path))}
    if all((today - day).days < context.settings.archive_days for day in named.values()):
        return {}
    began = first_day(git)
    if not began:
        return {}
    try:
        added = first_additions(git, {path.rpartition("/")[0] for path in named})
    except GitError:  # history that this clone lacks
        return {}
    origins = {path: added.get(path, Origin(today, "", None)) for path in named} | added
    together: dict[Origin, set[dt.date]] = defaultdict(set)
    for path, origin in origins.items():
        together[origin].update(filter(None, [log_day(path)]))
    fixes = {origin: corrected_dates(days, origin, began) for origin, days in together.items()}
    return {path: fixes[origins[path]][day] for path, day in named.items() if fixes[origins[path]]}
