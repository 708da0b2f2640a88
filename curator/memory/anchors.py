"""Tie each entry to the commit that taught it."""

from collections import Counter
from collections.abc import Callable, Iterable
from weakref import WeakKeyDictionary

from curator.agents import INSTRUCTION_FILES
from curator.git.diff import Anchor, read_anchors
from curator.git.line_history import LineHistory, line_history
from curator.git.run import Git, GitError
from curator.memory.sessions import arrival
from curator.memory.state import PendingState
from curator.model import Entry
from curator.store import layout

_MOST_ENTRIES = 4  # a commit that brings more is an import or a tidying, and fixed none of them
# With the files that it covers. An index asks about the same history for anchors and for citations.
_last: WeakKeyDictionary[PendingState, tuple[set[str], LineHistory]] = WeakKeyDictionary()


def anchors_of(pending: PendingState) -> tuple[dict[str, Anchor], bool]:
    """By entry; and whether a later commit may bring more, as some entries are uncommitted."""
    git = pending.context.workspace.git
    try:
        commits = arrival_commits(pending, git, pending.entries.values())
        sizes = Counter(filter(None, commits.values()))
        small = [commit for commit, size in sizes.items() if size <= _MOST_ENTRIES]
        anchors = read_anchors(git, small, work_filter(pending))
    except GitError:  # history that this clone lacks; the lessons' own words still serve
        return {}, False
    live = (id_ for id_, entry in pending.entries.items() if entry.location == "live")
    found = {id_: anchors[commit] for id_, commit in commits.items() if commit in anchors}
    return found, not all(commits[id_] for id_ in live)


def arrival_commits(
    pending: PendingState, git: Git, entries: Iterable[Entry]
) -> dict[str, str | None]:
    """The commit that added each entry, by its id; None while it is uncommitted."""
    by_id, seen = {entry.id: entry for entry in entries}, pending.ledger.seen
    # The ledger knows the file that an archived entry came from.
    sources = {seen[id_].source if id_ in seen else e.written.source for id_, e in by_id.items()}
    if pending not in _last or not sources <= _last[pending][0]:
        history = line_history(git, sorted(sources), pending.today, follow_copies=False)
        _last[pending] = sources, history
    history = _last[pending][1]
    return {id_: _commit(entry, history) for id_, entry in by_id.items()}


def work_filter(pending: PendingState) -> Callable[[str], bool]:
    """Tells the project's own files from those that hold lessons, or that curator writes."""
    others = {pending.ledger.seen[id_].source for id_ in pending.entries}
    others.update(pending.files.contents, (file.path for file in INSTRUCTION_FILES.values()))
    others.add("curator.toml")

    def is_work(path: str) -> bool:
        is_ours = layout.is_generated(path) or layout.is_own_source(path) or layout.is_card(path)
        return not (path in others or is_ours)

    return is_work


def _commit(entry: Entry, history: LineHistory) -> str | None:
    lines = history.present.get(entry.written.source)
    if lines and entry.location == "live":
        return arrival(entry.written, lines).commit
    longest = max(entry.written.text.split("\n"), key=len)
    origin = history.by_text.get(longest.encode().strip())
    return origin.commit if origin else None
