"""Tie each entry to the commit that taught it."""

from collections import Counter
from collections.abc import Callable

from curator.agents import INSTRUCTION_FILES
from curator.curation.sessions import arrival
from curator.engine.draft import Draft
from curator.model import Entry
from curator.store import layout
from curator.store.git.anchors import Anchor, read_anchors
from curator.store.git.line_history import LineHistory, line_history
from curator.store.git.run import GitError

_MOST_ENTRIES = 4  # a commit that brings more is an import or a tidying, and fixed none of them


def anchors_of(draft: Draft) -> tuple[dict[str, Anchor], bool]:
    """By entry; and whether a later commit may bring more, as some entries are uncommitted."""
    git = draft.context.workspace.git
    # The ledger knows the file that an archived entry came from.
    sources = {id_: draft.state.seen[id_].source for id_ in draft.entries}
    try:
        history = line_history(git, sorted(set(sources.values())), draft.today, follow_copies=False)
        commits = {id_: _commit(entry, history) for id_, entry in draft.entries.items()}
        sizes = Counter(filter(None, commits.values()))
        small = [commit for commit, size in sizes.items() if size <= _MOST_ENTRIES]
        anchors = read_anchors(git, small, work_filter(draft))
    except GitError:  # history that this clone lacks; the lessons' own words still serve
        return {}, False
    live = (id_ for id_, entry in draft.entries.items() if entry.location == "live")
    found = {id_: anchors[commit] for id_, commit in commits.items() if commit in anchors}
    return found, not all(commits[id_] for id_ in live)


def work_filter(draft: Draft) -> Callable[[str], bool]:
    """Tells the project's own files from those that hold lessons, or that curator writes."""
    others = {draft.state.seen[id_].source for id_ in draft.entries}
    others.update(draft.files.contents, (file.path for file in INSTRUCTION_FILES.values()))
    others.add("curator.toml")

    def is_work(path: str) -> bool:
        return not (path in others or layout.is_generated(path) or layout.is_own_source(path))

    return is_work


def _commit(entry: Entry, history: LineHistory) -> str | None:
    lines = history.present.get(entry.written.source)
    if lines and entry.location == "live":
        return arrival(entry.written, lines).commit
    longest = max(entry.written.text.split("\n"), key=len)
    origin = history.by_text.get(longest.encode().strip())
    return origin.commit if origin else None
