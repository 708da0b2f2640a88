"""The lessons whose triggers a moment meets. Every hook runs this, so it imports on demand."""

from collections.abc import Iterator

from curator.recall.index import RecallIndex
from curator.recall.moment import Match, Moment


def match_triggers(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    """One match for each lesson: its best."""
    best: dict[int, Match] = {}
    for match in sorted(_matches(index, moment), key=lambda m: (m.names_command, m.score)):
        best[match.row] = match
    return iter(best.values())


def _matches(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    if moment.command:
        from curator.recall.triggers.match_commands import match_commands

        yield from match_commands(index, moment.command)
    if moment.files:
        from curator.recall.triggers.match_files import match_files

        for path in moment.files:
            yield from match_files(index, path)
    if moment.error:
        from curator.recall.triggers.match_errors import match_errors

        yield from match_errors(index, moment.error, moment.command)
