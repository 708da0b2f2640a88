"""What the ledger says that MEMORY.md, the summary and each region have shown."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from curator.memory.summary_file import Line, marks_of, stamp_of
from curator.store.records import Listed, Rendered, Shown


class Renders:
    """The versions of MEMORY.md."""

    def __init__(self) -> None:
        self.latest: list[str] = []  # several after branches merge
        self.lines: dict[str, set[str]] = defaultdict(set)  # all ever generated, by pattern
        self.statements: dict[str, set[str]] = defaultdict(set)
        self._by_stamp: dict[str, Rendered] = {}

    def add(self, render: Rendered) -> None:
        if render.base is None or render.base in self._by_stamp:
            self._by_stamp.setdefault(render.stamp, render)
        self.latest = sorted({*self.latest} - {*render.after} | {render.stamp})
        for pattern, shown in render.bullets.items():
            if shown:
                self.lines[pattern].update(shown.lines)
                self.statements[pattern].add(shown.statement)

    def knows(self, stamp: str) -> bool:
        return stamp in self._by_stamp

    def shown(self, stamp: str | None) -> dict[str, Shown]:
        bullets: dict[str, Shown | None] = {}
        while stamp in self._by_stamp:
            render = self._by_stamp[stamp]
            bullets.update({p: shown for p, shown in render.bullets.items() if p not in bullets})
            stamp = render.base
        return {pattern: shown for pattern, shown in bullets.items() if shown}

    def current(self) -> dict[str, Shown]:
        """The bullets of the latest render, or of each branch's after a merge."""
        return {p: shown for stamp in self.latest for p, shown in self.shown(stamp).items()}

    def record_for(self, stamp: str, shown: dict[str, Shown]) -> Rendered | None:
        """The record for a new render, or None if it is the present one."""
        if self.latest == [stamp] or not (shown or self.latest):
            return None
        base = next((s for s in self.latest if s in self._by_stamp), None)
        old = self.shown(base)
        changed = {p: shown.get(p) for p in sorted({*old, *shown}) if old.get(p) != shown.get(p)}
        return Rendered(stamp, base, tuple(self.latest), changed)


class Listings:
    """The versions of the summary and of each region."""

    def __init__(self) -> None:
        self.latest: dict[str, set[str]] = defaultdict(set)  # by file; several after a merge
        self.after: dict[tuple[str, str], tuple[str, ...]] = {}  # by file and stamp
        self.lesson_of: dict[str, str] = {}  # by the mark of each line ever generated
        self._by_stamp: dict[str, dict[str, str]] = {}

    def add(self, listed: Listed) -> None:
        if listed.lines:
            self._by_stamp.setdefault(listed.stamp, listed.lines)
        self.lesson_of |= listed.lines
        self.latest[listed.file] = self.latest[listed.file] - {*listed.after} | {listed.stamp}
        self.after[listed.file, listed.stamp] = listed.after

    def lines(self, stamp: str | None) -> dict[str, str]:
        return self._by_stamp.get(stamp or "", {})

    def records_for(self, written: Mapping[str, Sequence[Line]]) -> Iterator[Listed]:
        """A record for each file whose lines are not its present ones. Equal lines count once."""
        told = set(self._by_stamp)
        for file, lines in written.items():
            stamp, latest = stamp_of(lines), self.latest[file]
            if latest != {stamp} and (lines or latest):
                new = {} if stamp in told else marks_of(lines)
                yield Listed(file, stamp, tuple(sorted(latest)), new)
                told.add(stamp)
