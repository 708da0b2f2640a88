"""Try the index's checks on a text, and say which files are not the project's own code.

The modules here do so for an edit, a stop and `lint`. Hooks import them only if there are checks.
"""

import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from curator.recall.index import RecallIndex
from curator.recall.query import Lesson
from curator.text.phrases import printable, some

if TYPE_CHECKING:
    from curator.git.diff import Patch
    from curator.git.run import Git

# Patterns stay as text, so that a hook compiles them only when there is a match to judge.
_VENDORED = (
    r"(?i)(?:^|/)(?:node_modules|bower_components|site-packages|\.?venv|\.yarn"
    r"|_?vendor(?:ed)?|(?:third|3rd)[-_]?party)/"
)
# What tools write: lock files, minified files, source maps and snapshots.
_MACHINE_MADE = (
    r"(\.lock(b|file|\.hcl)?|[.-](lock|shrinkwrap)\.(json|yaml)|\bgo(\.work)?\.sum"
    r"|\.min\.\w+|\.map|\.snap)$"
)
# The marks that generators agree on, in a comment at the top.
_GENERATED = rb"(?im)^\W+(?:@generated\b|.*generated\b.*\bdo not (?:edit|modify)\b)"
_HEAD = 500  # bytes
_MINIFIED = 1_000  # bytes to a line, on average
LARGEST_FILE = 1 << 20  # a larger one is data, or was generated
_MOST_PLACES = 5
_LONGEST_PATH = 120


class Finding(NamedTuple):
    row: int
    lesson: Lesson
    path: str
    line: int  # from 1, or 0 if it is not known
    text: str  # the lines that it is on


def findings(
    index: RecallIndex,
    path: str,
    code: str,
    before: str = "",
    added: Container[int] | None = None,
    is_file: bool = False,
) -> list[Finding]:
    """The arguments after `path` are those of `cards.check.violations`. See `in_own_files`."""
    from curator.cards.match import keys_in  # a session's start only needs `text_of`

    folded = code.casefold()
    checks: dict[tuple[int, tuple[str, ...]], list[str]] = {}
    candidates = index.triggers(keys_in(folded, "wrong"), folded)
    if not candidates or (is_file and is_generated(code.encode(errors="replace"))):
        return []
    from curator.cards.check import applies, violations  # RE2 is slow to load

    for _, row, (expression, patterns, unless) in candidates:
        if applies(patterns, path):
            checks.setdefault((row, tuple(unless)), []).append(expression)
    found = []
    for (row, unless), wrong in checks.items():
        lesson = index.lesson(row)
        if not lesson.is_muted_in(path):
            its = violations(
                wrong, unless, code, lesson=lesson.id, before=before, added=added, is_file=is_file
            )
            found += [Finding(row, lesson, path, each.line, each.text) for each in its]
    return found if found and not is_machine_made(path) else []


def in_own_files(root: Path, found: list[Finding]) -> list[Finding]:
    """Git is asked only once a check has fired, so that most edits do not wait for it."""
    if not found:
        return []
    from curator.errors import CuratorError
    from curator.git.run import Git

    paths = sorted({each.path for each in found})
    try:
        own = own_files(Git(root, offline=True), paths)
    except CuratorError:  # outside a repository
        own = [path for path in paths if not is_vendored(path)]
    return [each for each in found if each.path in own]


def own_files(git: "Git", paths: Sequence[str]) -> list[str]:
    """What .gitattributes says of a file goes before what its name suggests."""
    from curator.git.run import nul_separated

    names = ("linguist-vendored", "linguist-generated")
    cells = git.run("check-attr", "-z", "--stdin", *names, stdin=nul_separated(paths)).split(b"\0")
    return [
        path
        for path, vendored, generated in zip(paths, cells[2::6], cells[5::6], strict=True)
        if not {vendored, generated} & {b"set", b"true"}
        and (vendored in (b"unset", b"false") or not is_vendored(path))
    ]


def is_vendored(path: str) -> bool:
    return re.search(_VENDORED, path) is not None


def is_machine_made(path: str) -> bool:
    return re.search(_MACHINE_MADE, path) is not None


def is_hand_written(patch: "Patch") -> bool:
    size = sum(len(line) + 1 for line in patch.added)
    return bool(patch.path) and size <= LARGEST_FILE and not is_machine_made(patch.path)


def is_generated(data: bytes) -> bool:
    """Or binary, or minified."""
    if b"\0" in data[:8_000] or len(data) > _MINIFIED * (data.count(b"\n") + 1):
        return True
    return re.search(_GENERATED, data[:_HEAD]) is not None


def added_lines(old: str, new: str) -> set[int]:
    """Their numbers. They tell which of two equal lines is the new one."""
    from difflib import SequenceMatcher

    lines = new.split("\n")
    same = SequenceMatcher(None, old.split("\n"), lines).get_matching_blocks()
    stayed = (start + n + 1 for _, start, size in same for n in range(size))
    return set(range(1, len(lines) + 1)).difference(stayed)


def places(found: Iterable[Finding], lesson: Lesson) -> str:
    """Where the lesson's check fired, as `path:line`."""
    names = []
    for path, line in sorted({(f.path, f.line) for f in found if f.lesson.key == lesson.key}):
        name = " ".join(printable(path).split()).replace("<", "‹")[-_LONGEST_PATH:]
        names.append(f"{name}:{line}" if line else name)
    return some(names, _MOST_PLACES)


def text_of(file: Path) -> str:
    """Empty unless it is an ordinary text file."""
    try:
        is_ordinary = file.is_file() and file.stat().st_size <= LARGEST_FILE
        return as_text(file.read_bytes()) if is_ordinary else ""
    except (OSError, ValueError):
        return ""


def as_text(data: bytes) -> str:
    is_binary = b"\0" in data[:8_000]
    return "" if is_binary else data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
