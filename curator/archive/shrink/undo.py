"""Put back what a shrink cut. Text is only ever added, so nobody's edit can be reverted."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from curator.archive.moves import MOVED, SHRUNK, taken_out
from curator.archive.shrink.lines import ShrunkLines, split_region
from curator.archive.source_edits import Inboxes, reads_as, reinserted, without_footers
from curator.memory.state import PendingState
from curator.model import Change, ParsedEntry
from curator.store.archive import ArchivedItem, fingerprint
from curator.store.files import decode
from curator.store.records import Archived, Restored
from curator.text.regions import line_end, without_region

Piece = tuple[int, ArchivedItem]  # with the offset where it stood


class Versions(NamedTuple):
    """What git and a run's log know of one journal."""

    path: str
    earlier: bytes  # in the commit before the run's
    left: bytes  # in the run's commit
    is_as_left: bool  # that commit holds it just as the run wrote it
    is_as_found: Callable[[bytes], bool]  # whether this is what the run read


def with_earlier_lines(pending: PendingState, versions: Versions, content: bytes) -> bytes:
    """A shrunk journal with the region that it had before the run, and people's lines in it."""
    path = versions.path
    above, region, below = split_region(path, decode(path, content))
    if not region:
        return content
    left, earlier = (
        split_region(path, decode(path, each))[1] for each in (versions.left, versions.earlier)
    )
    if region == earlier or not left:
        return content
    lines = ShrunkLines(pending)
    known = {"", *earlier.splitlines()}
    added = [line for line in lines.by_hand(region).splitlines() if line not in known]
    by_hand = "".join(line + line_end(region) for line in added)
    deleted = set(left.splitlines()) - set(region.splitlines()) - {""}
    kept = (line for line in earlier.splitlines(True) if line.rstrip("\r\n") not in deleted)
    gap = line_end(region) if by_hand and below.strip() else ""
    return (above + "".join(kept) + by_hand + gap + below).encode()


class Unshrinker:
    def __init__(self, pending: PendingState, versions: Versions, pieces: Sequence[Piece]) -> None:
        self.pending, self.versions = pending, versions
        self.path, self.left = versions.path, versions.left
        self.pieces = sorted((p for p in pieces if not p[1].is_rest), key=lambda piece: piece[0])
        # Release 0.2.0 cut other text too, and kept it in a record of its own.
        self.rest = next((r.text.encode() for _, r in pieces if r.is_rest), None)
        self.whole, self.is_exact = self._before()

    def put_back(self, inboxes: Inboxes) -> None:
        now = inboxes.get(self.path) or b""
        late = now[len(self.left) :]
        if self.is_exact and now.startswith(self.left) and (not late or self.whole.endswith(b"\n")):
            inboxes.put(self.path, self.whole + late)
            return
        now = with_earlier_lines(self.pending, self.versions, now)
        merged = self._merged(now)
        had, has = (set(map(reads_as, self._entries(each))) for each in (now, merged))
        now = merged if had <= has else now
        inboxes.put(self.path, now)
        there = set(map(_words, self._entries(now)))
        for record in {record.id: record for _, record in self.pieces}.values():
            if fingerprint(record.text) not in there:  # its old place is unknown, or gone
                inboxes.append(record)

    def _before(self) -> tuple[bytes, bool]:
        """The journal before the shrink, and whether its commit holds the shrink and no more."""
        path, as_left = self.path, self.versions.is_as_left
        texts = [(at, record.text) for at, record in self.pieces]
        if self.rest is not None:
            whole = reinserted(self.rest, texts)
            # An instruction file's fingerprint covers only its region.
            kept = without_region(path, decode(path, self.left)).encode().split()
            return whole, as_left and set(kept) <= set(whole.split())
        whole = reinserted(with_earlier_lines(self.pending, self.versions, self.left), texts)
        # A region at the very end brought a line end with it.
        for each in (whole, whole.removesuffix(b"\n").removesuffix(b"\r")):
            if as_left and self.versions.is_as_found(each):
                return each, True
        return self.versions.earlier, False

    def _merged(self, now: bytes) -> bytes:
        """Each line that was cut goes in after the line that stood before it."""
        old, new = self.whole.splitlines(True), now.splitlines(True)
        cut = self._cut_lines(old, now)
        base = [line for number, line in enumerate(old) if number not in cut]
        places = _places(base, new)
        offsets = [0, *accumulate(map(len, new))]
        entries, end = self._entries(now), line_end(decode(self.path, now or self.whole)).encode()
        insertions: dict[int, bytes] = {}
        for count, number in enumerate(sorted(cut)):
            at = offsets[places[number - count]]
            at = next((e.end for e in entries if e.start < at < e.end), at)
            insertions[at] = insertions.get(at, b"") + old[number].rstrip(b"\r\n") + end
        for at, text in sorted(insertions.items(), reverse=True):
            gap = end if now[:at].strip() and not now[:at].endswith(b"\n") else b""
            now = now[:at] + gap + text + now[at:]
        return now

    def _cut_lines(self, old: Sequence[bytes], now: bytes) -> set[int]:
        entries = self._entries(self.whole)
        cut = set()
        for entry in self._missing(entries, now):
            cut |= _lines_of(entry)
        if self.rest is not None:
            others = [number for number in range(len(old)) if number not in cut]
            left = without_region(self.path, decode(self.path, self.left)).encode()
            matcher = _matcher([old[n] for n in others], left.splitlines())
            kept = {
                others[a + n] for a, _, size in matcher.get_matching_blocks() for n in range(size)
            }
            cut |= set(others).difference(kept, *map(_lines_of, entries))
        return cut

    def _missing(self, entries: Sequence[ParsedEntry], now: bytes) -> Iterator[ParsedEntry]:
        """Those that were cut, but for any that someone has put back already."""
        copies: dict[str, list[ParsedEntry]] = {}
        for entry in entries:
            copies.setdefault(_words(entry), []).append(entry)
        present = Counter(map(_words, self._entries(now)))
        for at, record in self.pieces:
            words = fingerprint(record.text)
            if len(copies.get(words, ())) > present[words]:
                nearest = min(copies[words], key=lambda entry: abs(entry.start - at))
                copies[words].remove(nearest)
                yield nearest

    def _entries(self, content: bytes) -> list[ParsedEntry]:
        found = self.pending.files.parse(self.path, content).entries
        if self.rest is not None:  # that release cut an entry with its footer
            return list(found)
        return without_footers(found)


def _words(entry: ParsedEntry) -> str:
    return fingerprint(entry.text)


def _lines_of(entry: ParsedEntry) -> set[int]:
    return set(range(entry.line - 1, entry.line - 1 + len(entry.text.encode().splitlines())))


def _matcher(old: Sequence[bytes], new: Sequence[bytes]) -> SequenceMatcher[bytes]:
    return SequenceMatcher(None, [*map(bytes.rstrip, old)], [*map(bytes.rstrip, new)], False)


def _places(old: Sequence[bytes], new: Sequence[bytes]) -> list[int]:
    """For each gap between the old lines, the gap between the new ones that it has become."""
    places = [0]
    for _, old_start, old_stop, start, stop in _matcher(old, new).get_opcodes():
        count = old_stop - old_start
        places += (stop if n == count else min(start + n, stop) for n in range(1, count + 1))
    return places


def give_back(pending: PendingState, inboxes: Inboxes) -> tuple[list[Change], list[Restored]]:
    """Give every shrunk file its lessons back, however long ago they left it.

    Edits the files in `inboxes`, and gives the archive's changes and the ledger's records.
    """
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
    if not pending.files.is_source(item.source) or item.id in pending.files.restored_from_cold:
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
