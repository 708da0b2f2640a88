"""The lessons about a file that an agent reads or edits."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from curator.recall.index import RecallIndex
from curator.recall.query import Match

_MOST_HINTS = 2  # if more lessons mention a file in passing, it is only a busy one
ANY_FILE = "file *"


class FileTrigger(NamedTuple):
    path: str  # a file, a folder or a glob, in lower case
    is_stated: bool  # in `files:`, where a path with a folder starts at the root
    score: float
    reason: str


def match_files(index: RecallIndex, path: str) -> Iterator[Match]:
    path = path.lower()
    names = path.split("/")
    suffix = names[-1].rpartition(".")[2]
    keys = [ANY_FILE, f"file *.{suffix}", *(f"file {name}" for name in names)]
    triggers = ((row, FileTrigger(*detail)) for _, row, detail in index.triggers(keys))
    found = [Match(row, t.score, t.reason) for row, t in triggers if _covers(t, path)]
    is_busy = len({match.row for match in found if match.score < 2}) > _MOST_HINTS
    return (match for match in found if match.score >= 2 or not is_busy)


def _covers(trigger: FileTrigger, path: str) -> bool:
    wanted = trigger.path.strip("/").split("/")
    names = path.split("/")
    if trigger.path.endswith("/"):
        names.pop()
    # Prose cites a path from wherever its writer stood.
    from_root = trigger.is_stated and (len(wanted) > 1 or trigger.path.startswith("/"))
    return _starts_with(names, wanted if from_root else ["**", *wanted])


def _starts_with(names: list[str], glob: list[str]) -> bool:
    """The syntax of `store.globs`, whose library takes too long to import for a hook."""
    reached = {0}
    for part in glob:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _fits(names[n], part)}
        if not reached:
            return False
    return True


def _fits(name: str, part: str) -> bool:
    return name == part or (not set(part).isdisjoint("*?[") and fnmatchcase(name, part))
