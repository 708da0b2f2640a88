"""What MEMORY.md has shown, under each stamp that it has carried."""

from collections import defaultdict

from curator.store.facts import Rendered, Shown


class Renders:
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

    def fact_for(self, stamp: str, shown: dict[str, Shown]) -> Rendered | None:
        """The fact for a new render, or None if it is the present one."""
        if self.latest == [stamp] or not (shown or self.latest):
            return None
        base = next((s for s in self.latest if s in self._by_stamp), None)
        old = self.shown(base)
        changed = {p: shown.get(p) for p in sorted({*old, *shown}) if old.get(p) != shown.get(p)}
        return Rendered(stamp, base, tuple(self.latest), changed)
