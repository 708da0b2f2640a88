"""The lessons whose triggers a moment meets."""

from collections.abc import Iterator

from curator.recall.index import RecallIndex
from curator.recall.moment import Match, Moment


def match_triggers(index: RecallIndex, moment: Moment) -> Iterator[Match]:
    yield from ()
