"""Read git's patches, as `-p -U0 --full-index` prints them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_HUNK = re.compile(rb"@@ -(\d+)(?:,(\d+))? ")


@dataclass
class Hunk:
    start: int  # the index of the first old line that it replaces, or goes before
    removed: int
    added: list[bytes] = field(default_factory=list)
    removed_lines: list[bytes] = field(default_factory=list)


@dataclass
class Patch:
    """One file's changes. `old` and `new` are blob ids, all zeros where there is no file."""

    old: bytes = b""
    new: bytes = b""
    path: str = ""
    hunks: list[Hunk] = field(default_factory=list)

    @property
    def adds_file(self) -> bool:
        return not self.old.strip(b"0")

    @property
    def deletes_file(self) -> bool:
        return not self.new.strip(b"0")


def parse_diff(diff: bytes) -> Iterator[Patch]:
    """The files whose lines changed."""
    for block in (b"\n" + diff).split(b"\ndiff --git ")[1:]:
        patch = Patch()
        for line in block.split(b"\n"):
            if header := _HUNK.match(line):
                number, removed = int(header[1]), int(header[2] or 1)
                # git numbers the first line removed or, if none is, the line before the gap.
                patch.hunks.append(Hunk(number - 1 if removed else number, removed))
            elif patch.hunks:
                if line.startswith(b"+"):
                    patch.hunks[-1].added.append(line[1:])
                elif line.startswith(b"-"):
                    patch.hunks[-1].removed_lines.append(line[1:])
            elif line.startswith(b"index "):
                patch.old, _, patch.new = line.split()[1].partition(b"..")
            elif line.startswith(b"+++ b/"):
                patch.path = os.fsdecode(line.removeprefix(b"+++ b/").rstrip(b"\t"))
            elif line.startswith(b'+++ "b/'):  # a name with a quote or a control character
                quoted = line.removeprefix(b'+++ "b/').rstrip(b"\t")[:-1]
                patch.path = os.fsdecode(quoted.decode("unicode_escape").encode("latin-1"))
        if patch.hunks:
            yield patch
