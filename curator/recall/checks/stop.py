"""The violations that a session has left in the work tree, however it wrote them."""

import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from curator.agents.events import HookEvent
from curator.errors import CuratorError
from curator.recall.checks import Finding, added_lines, as_text, findings, in_own_files, text_of
from curator.recall.index import RecallIndex
from curator.recall.shown import Shown, keep, kept
from curator.text.digest import digest

_MOST_FILES = 300  # more were not written by hand
_MOST_STOPS = 5  # that one session is sent back from, whatever its agent says of them
_CLOCK_SLACK = 0.02  # seconds by which a file's time can lag


def watch(root: Path, event: HookEvent) -> None:
    """At a start or a prompt. Of work that is not committed, only its lines' checksums are kept."""
    start, turn = f"start {event.session}", f"turn {event.session}"
    now = {"time": time.time()}
    if event.kind == "prompt" and not kept(root, turn):
        keep(root, turn, now)
    if (event.kind == "prompt" or event.start == "emptied") and kept(root, start):
        return
    from curator.git.recent import changed_since
    from curator.git.run import Git

    git, state = Git(root, offline=True), None
    with suppress(CuratorError):  # outside a repository
        head = git.head() or ""
        paths = changed_since(git, head)
        lines = {path: _checksums(text_of(root / path)) for path in paths[:_MOST_FILES]}
        state = now | {"head": head, "lines": lines, "unread": paths[_MOST_FILES:]}
    keep(root, start, state or now)


def left_behind(
    root: Path, index: RecallIndex, event: HookEvent, is_work: Callable[[str], bool]
) -> list[Finding]:
    """Those that no earlier stop gave. None unless that can be put on record, lest it loop."""
    if event.subagent:
        return []
    start, turn = kept(root, f"start {event.session}"), kept(root, f"turn {event.session}")
    keep(root, f"turn {event.session}", None)
    record = Shown(root, event.session, "stop")  # of its own, which compaction does not empty
    stops = sum(key.startswith("stop ") for key in record.keys())  # noqa: SIM118 - it is no dict
    if event.is_last_stop or "head" not in start or stops >= _MOST_STOPS:
        return []
    seen: Counter[str] = Counter()
    found = {}
    brought = _brought(root, index, start, (turn or start)["time"], is_work)
    for each in in_own_files(root, list(brought)):
        mark = digest(ascii((each.path, each.lesson.key, each.lesson.origin, each.text.split())))
        seen[mark] += 1
        found[f"{mark} {seen[mark]}"] = each
    new = record.claim(found) if found else None
    if not new or not record.claim([f"stop {stops}"]):
        return []
    return [each for key, each in found.items() if key in new]


def _brought(
    root: Path,
    index: RecallIndex,
    start: dict[str, Any],
    since: float,
    is_work: Callable[[str], bool],
) -> Iterator[Finding]:
    """In the files that were written `since`. Between turns, it is a person who writes."""
    from curator.git.objects import files_at, texts
    from curator.git.recent import changed_since, commit_before, is_merging
    from curator.git.run import Git

    git = Git(root, offline=True)
    base = commit_before(git, start["head"], start["time"])
    paths, unread = changed_since(git, base), set(start["unread"])
    fresh = [p for p in paths if p not in unread and _is_newer(root / p, since) and is_work(p)]
    now = ((path, text_of(root / path)) for path in fresh[:_MOST_FILES])
    suspects = {path: text for path, text in now if findings(index, path, text, is_file=True)}
    if not suspects or is_merging(git):
        return
    # A file that is gone may have been moved.
    gone = [path for path in paths if not (root / path).exists()][:_MOST_FILES]
    gone += [path for path in start["lines"] if path not in gone and not (root / path).exists()]
    blobs = files_at(git, base) if base else {}
    contents = dict(texts(git, {blobs[path] for path in (*suspects, *gone) if path in blobs}))
    for path, text in suspects.items():
        sources = [path] if path in blobs else [path, *gone]
        olds = [contents.get(blobs[each], b"") for each in sources if each in blobs]
        if None in olds:  # a partial clone lacks it
            continue
        before = "\n".join(as_text(old or b"") for old in olds)
        known = Counter(line for each in sources for line in start["lines"].get(each, ()))
        added = _unknown_lines(text, known) if known else added_lines(before, text)
        yield from findings(index, path, text, before, added, is_file=True)


def _is_newer(file: Path, since: float) -> bool:
    try:
        return not file.is_symlink() and file.stat().st_mtime >= since - _CLOCK_SLACK
    except OSError:
        return False


def _checksums(text: str) -> list[int]:
    return [zlib.crc32("".join(line.split()).encode()) for line in text.split("\n")]


def _unknown_lines(text: str, known: Counter[int]) -> set[int]:
    numbers = set()
    for number, checksum in enumerate(_checksums(text), 1):
        known[checksum] -= 1
        if known[checksum] < 0:
            numbers.add(number)
    return numbers
