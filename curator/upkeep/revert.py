"""Take back what a run wrote in one file, and nothing that anyone else did."""

from dataclasses import dataclass

from curator.agents import INSTRUCTION_FILES
from curator.agents.setups import INSTALLED_FILES
from curator.errors import RefusedError
from curator.memory.ownership import Fingerprints
from curator.model import Change
from curator.store import layout
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.text.regions import find_region, gap_after, outside_region, without_region
from curator.upkeep.past_runs import BY_HAND, Run

INSTALLED = (".github/", *INSTALLED_FILES)


@dataclass
class Reverter:
    workspace: Workspace
    run: Run
    prints: Fingerprints

    def parent(self, path: str) -> bytes | None:
        return self.workspace.committed(path, f"{self.run.commit}^")

    def is_as_left(self, path: str, content: bytes | None) -> bool:
        return (
            path in self.run.files and self.prints.of(path, content) == self.run.files[path].after
        )

    def can_go_back(self, path: str) -> bool:
        """Whether git has what the run found in curator's part of the file."""
        before = self.run.files[path].before if path in self.run.files else None
        return before is None or before == self.prints.of(path, self.parent(path))

    def whole(self, path: str) -> Change:
        now, before = self.workspace.read(path), self.run.files[path].before
        if self.prints.of(path, now) == before:
            return Change(path, now, now)
        instead = BY_HAND if layout.is_generated(path) else "Use `curator install` to change it"
        if not self.is_as_left(path, now):
            raise RefusedError(
                f"{path} was edited after curator wrote it, and undoing would lose the edit. "
                f"Move the edit to another file and try again. Or: {instead}."
            )
        if not self.can_go_back(path):
            raise RefusedError(f"git does not have {path} as it was before that run. {instead}.")
        commit = layout.is_generated(path) or self.workspace.committed(path) == now
        return Change(path, now, self.parent(path) if before else None, commit=commit)

    def region(self, path: str) -> Change:
        now, old = self.workspace.read(path), self.parent(path)
        text, earlier = decode(path, now), decode(path, old)
        span = find_region(path, text)
        was = find_region(path, earlier) if self.run.files[path].before else None
        agent = self.prints.agent_files.get(path)
        bare = [[], INSTRUCTION_FILES[agent].opening.split() if agent else []]
        rest, old_rest = (outside_region(path, each).split() for each in (text, earlier))
        alike = rest == old_rest or (rest in bare and old_rest in bare)
        after: bytes | None
        if not span and self.run.files[path].after:  # a person has taken it out
            after = now
        elif (
            alike
            and now == self.workspace.committed(path, self.run.commit)
            and self.prints.of(path, old) == self.run.files[path].before
        ):
            after = old
        elif was:
            start, stop = span or (len(text), len(text))
            gap = "" if span else gap_after(text)
            after = (text[:start] + gap + earlier[was[0] : was[1]] + text[stop:]).encode()
        else:
            after = None if rest in bare else without_region(path, text).encode()
        commit = layout.is_generated(path) or self.workspace.committed(path) == now
        return Change(path, now, after, commit=commit)
