"""Give every shrunk file its lessons back, however long ago they left it."""

from collections import defaultdict

from curator.agents.loading import is_instruction_file
from curator.archive.moves import MOVED, SHRUNK, taken_out
from curator.archive.shrink.lines import ShrunkLines, split_region
from curator.archive.shrink.undo import Piece, Unshrinker, Versions
from curator.archive.source_edits import Inboxes
from curator.memory.state import PendingState
from curator.model import Change
from curator.store.archive import ArchivedItem, fingerprint
from curator.store.files import decode
from curator.store.records import Archived, Restored


def give_back(pending: PendingState, inboxes: Inboxes) -> tuple[list[Change], list[Restored]]:
    """Edits the files in `inboxes`, and gives the archive's changes and the ledger's records."""
    stored = [(path, item) for path, item in pending.files.records if _is_owed(pending, item)]
    owed = {(item.id, fingerprint(item.text), item.source): item for _, item in stored}
    for page in reversed(pending.files.pages):
        pieces: dict[str, list[Piece]] = defaultdict(list)
        for record in (r for r in page.records if isinstance(r, Archived) and r.at):
            if item := owed.pop((record.item, record.words, record.source), None):
                pieces[record.source] += ((at, item) for at in record.at)
        for source, its in pieces.items():
            Unshrinker(pending, _versions(pending, page.path, source), its).put_back(inboxes)
    for item in (item for item in owed.values() if item.is_entry):  # its old place is unknown
        inboxes.append(item)
    for source in sorted({item.source for _, item in stored}):
        above, region, below = split_region(source, decode(source, inboxes.get(source)))
        if region:
            inboxes.put(source, (above + ShrunkLines(pending).by_hand(region) + below).encode())
    restored = [Restored(id_) for id_ in dict.fromkeys(item.id for _, item in stored)]
    return list(taken_out(pending, stored)), restored


def _is_owed(pending: PendingState, item: ArchivedItem) -> bool:
    """A deleted file stays deleted, and a rejected lesson does not become an instruction again."""
    # An instruction file with no lesson left is no source.
    is_there = item.source in pending.files.parsed or (
        is_instruction_file(item.source) and pending.context.workspace.is_taken(item.source)
    )
    if not is_there or item.id in pending.files.restored_from_cold:
        return False
    if item.reason == MOVED:
        pattern = pending.memory.patterns.get(pending.ledger.pattern_of(item.id))
        return not (pattern and pattern.retired)
    return item.reason == SHRUNK or item.is_rest


def _versions(pending: PendingState, page: str, path: str) -> Versions:
    """The file around the commit that brought this page of the ledger, if git has that."""
    workspace = pending.context.workspace
    git = workspace.git
    found = git.names("log", "-z", "-1", "--format=%H", "--", page) if git.head() else []
    commit = next(iter(found), None)
    earlier = commit and workspace.committed(path, f"{commit}^")
    left = commit and workspace.committed(path, commit)
    if not (earlier and left):
        return Versions(path, b"", b"", is_as_left=False, is_as_found=lambda _: False)
    return Versions(path, earlier, left, is_as_left=True, is_as_found=earlier.__eq__)
