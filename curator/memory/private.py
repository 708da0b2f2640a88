"""Private files are those that are not in git. Nothing that they say may be committed.

A reading that will be written leaves them out. Earlier releases did not, so the ledger may hold
copies of their entries, which this module finds and blanks.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from unicodedata import normalize

import msgspec

from curator.memory.edits import REMOVED
from curator.memory.ledger_state import LedgerState
from curator.memory.promotion import GENERAL
from curator.store import layout, records
from curator.store.ledger import Page
from curator.store.workspace import Workspace
from curator.text.phrases import some

_PUTS_IN_FORCE = (
    records.Promoted
    | records.Confirm
    | records.Reword
    | records.Pin
    | records.Refile
    | records.Resolve
)


def private_paths(
    workspace: Workspace, paths: Sequence[str], remembered: set[str], regions: Sequence[str]
) -> set[str]:
    """With the ledger's sources that this clone lacks because git ignores them."""
    outside = outside_git(workspace, [*paths, *remembered])
    if not outside or _is_memory_local(workspace, regions):
        return set()
    unread = outside.difference(paths)
    deleted = {path for path in unread if not workspace.is_taken(path)}
    return (outside - deleted) | workspace.git.ignored(deleted)


def outside_git(workspace: Workspace, paths: Iterable[str]) -> set[str]:
    """Those that are neither in the index nor in an inbox that the next run will commit.

    The paths are past any link. Git lists no file of a submodule, so those are among them.
    """
    git, wanted = workspace.git, set(paths)
    if not git.folder or not wanted:
        return set()
    listed = set(git.names("ls-files", "-z", "--cached"))
    if any(map(layout.is_own_source, wanted - listed)):
        new = git.names("ls-files", "-z", "--others", "--exclude-standard", "--", ":(icase)context")
        listed.update(filter(layout.is_own_source, new))
    rest = wanted - listed
    spellings = {_folded(path): path for path in listed} if rest else {}
    return {p for p in rest if not _is_same_file(workspace, p, spellings.get(_folded(p)))}


def _folded(path: str) -> str:
    return normalize("NFC", path).casefold()


def _is_same_file(workspace: Workspace, path: str, other: str | None) -> bool:
    """On macOS and Windows, git and the disk may spell one name differently."""
    with suppress(OSError):
        file = workspace.root / (other or "")
        return not file.is_symlink() and file.samefile(workspace.root / path)
    return False


def _is_memory_local(workspace: Workspace, agent_files: Iterable[str]) -> bool:
    """Whether git ignores every file that a run writes, so that nothing needs keeping apart."""
    written = {layout.MEMORY, layout.SUMMARY, *agent_files}
    written |= {f"{folder}/any" for folder in (layout.LEDGER, layout.LOGS, layout.INCIDENTS)}
    return workspace.git.ignored(written) == written


def notices(workspace: Workspace, private: Collection[str]) -> Iterator[str]:
    """For the terminal alone, since even a file's name may be private."""
    ignored = workspace.git.ignored(private)
    if waiting := sorted(set(private) - ignored):
        yield (
            f"Not in git: {some(waiting)}. Such a file is never copied into the shared memory or "
            "shrunk; it waits for `git add`."
        )
    if ignored:
        yield (
            f"Git is told to ignore {some(sorted(ignored))}. Such a file is never copied into "
            "the shared memory or shrunk; its lessons stay on this machine."
        )


def copied_entries(
    pages: Sequence[Page], private: Collection[str], shared_keys: Collection[str]
) -> dict[str, records.Seen]:
    """The entries that the ledger took from these files, and that no file in git holds too."""
    if not private:
        return {}
    state = LedgerState(pages)
    return {
        id_: seen
        for id_, seen in state.seen.items()
        if seen.source in private
        if id_ not in state.archived and state.text_hash(id_) not in shared_keys
    }


def without_unpromoted(pages: Sequence[Page], copied: Collection[str]) -> list[Page]:
    """So that no new commit repeats a copy. What stands in MEMORY.md waits for `scrub`."""
    if not copied:
        return list(pages)
    state = LedgerState(pages)
    shown = set(map(state.resolve, state.renders.current()))
    return without_entries(pages, {id_ for id_ in copied if state.pattern_of(id_) not in shown})


def patterns_of_only(state: LedgerState, entries: Collection[str]) -> set[str]:
    """The patterns that have nothing but these entries."""
    counting = (id_ for id_ in state.seen if id_ not in state.gone or state.gone[id_].counts)
    others = {state.pattern_of(id_) for id_ in counting if id_ not in entries}
    return set(map(state.pattern_of, entries)) - others


def without_entries(pages: Sequence[Page], entries: Collection[str]) -> list[Page]:
    """The ledger with these entries blanked and gone. Their ids stay, for other lines name them."""
    state = LedgerState(pages)
    emptied = patterns_of_only(state, entries)

    def blanked(record: records.Record) -> list[records.Record]:
        match record:
            case records.Seen() if record.entry in entries:
                # Provisional, so that it gets its session back if its file is ever added.
                blank = records.Seen(
                    record.entry,
                    record.day,
                    REMOVED,
                    REMOVED,
                    REMOVED,
                    record.key,
                    provisional=True,
                )
                return [blank, records.Gone(record.entry)]
            case records.Gone() if record.entry in entries:
                return []
            case _ if (
                isinstance(record, _PUTS_IN_FORCE) and state.resolve(record.pattern) in emptied
            ):
                return []
            case records.Promoted() if record.representative in entries:
                return [records.Promoted(record.pattern, record.representative, GENERAL)]
            case records.Rendered():
                bullets = {
                    id_: msgspec.structs.replace(shown, heading=REMOVED)
                    if shown and state.resolve(id_) in emptied
                    else shown
                    for id_, shown in record.bullets.items()
                }
                return [msgspec.structs.replace(record, bullets=bullets)]
        return [record]

    return [
        p._replace(records=[new for record in p.records for new in blanked(record)]) for p in pages
    ]
