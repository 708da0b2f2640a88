"""What a command wrote, kept in its log: a squashed or amended commit holds other work too."""

import re
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from curator.agents import INSTRUCTION_FILES
from curator.engine.agent_files import is_memory_itself
from curator.errors import RefusedError
from curator.model import Change
from curator.render.region import find_region
from curator.store import layout
from curator.store.workspace import Workspace
from curator.text.digest import digest


class Touched(msgspec.Struct, frozen=True):
    """A file, with the fingerprints of curator's part of it; None where there was none."""

    path: str
    before: str | None
    after: str | None


class Fingerprints:
    def __init__(self, workspace: Workspace) -> None:
        self.agent_files: dict[str, str] = {}  # the agent's name, by its path past any link
        for name, target in INSTRUCTION_FILES.items():
            with suppress(RefusedError):
                path = workspace.real_path(target.path)
                if not is_memory_itself(workspace, path):
                    self.agent_files.setdefault(path, name)

    def has_region(self, path: str) -> bool:
        return path in self.agent_files or path.startswith(f"{layout.INCIDENTS}/")

    def of(self, path: str, content: bytes | None) -> str | None:
        if content is None:
            return None
        if self.has_region(path):
            text = content.decode(errors="replace")
            span = find_region(path, text)
            return digest("".join(text[span[0] : span[1]].split())) if span else None
        # A formatter may respace a generated file, but in a source every offset matters.
        return digest(re.sub(rb"\s" if layout.is_generated(path) else rb"\r", b"", content))

    def touched(self, changes: Iterable[Change]) -> list[Touched]:
        return [
            Touched(c.path, self.of(c.path, c.before), self.of(c.path, c.after)) for c in changes
        ]
