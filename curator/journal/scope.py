"""Where a lesson holds: in the folder of its nested instruction file, or in its package."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from curator.agents.loading import kind_of
from curator.model import ParsedEntry, ParsedFile
from curator.store import layout

_MANIFESTS = (
    *("package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml"),
    *("build.gradle", "build.gradle.kts", "composer.json", "Gemfile", "mix.exs", "pubspec.yaml"),
    "Package.swift",
)
# These keep notes on the whole repository, even if a manifest builds a site or a tool there.
_FOR_ALL = ("doc", "docs", "scripts", "tasks", *layout.OWN_FOLDERS)


def folder_of(root: Path, source: str) -> str:
    """As "packages/web/", or empty for the whole workspace."""
    found = kind_of(source)
    names = (found[0] if found else source).split("/")[:-1]
    # A tool's own folder, such as .github, stands for the one that it is in.
    names = names[: next((n for n, name in enumerate(names) if name[:1] == "."), None)]
    while names and not found:
        is_notes = names[0].lower() in _FOR_ALL or names[-1].lower() in _FOR_ALL
        if not is_notes and any(root.joinpath(*names, name).is_file() for name in _MANIFESTS):
            break
        names.pop()
    return "".join(f"{name}/" for name in names)


def within(folder: str, globs: Sequence[str]) -> tuple[str, ...]:
    """Globs from the root, of globs from `folder`. One that is written from the root stays."""
    if not folder:
        return tuple(globs)
    top, moved = folder.partition("/")[0], []
    for glob in globs:
        sign, path = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
        inner = path.removeprefix("./").removeprefix("**/").lstrip("/{")
        if inner.startswith(f"{top}/"):
            moved.append(glob)
        else:
            depth = "" if "/" in path.rstrip("/") else "**/"
            moved.append(sign + folder + depth + path.removeprefix("./").lstrip("/"))
    return tuple(moved)


def in_folder(written: ParsedEntry, folder: str) -> ParsedEntry:
    if not folder:
        return written
    fields = replace(written.fields, files=within(folder, written.fields.files))
    return replace(written, folder=folder, fields=fields)


def scoped(reading: ParsedFile, root: Path, source: str) -> ParsedFile:
    folder = folder_of(root, source)
    entries = (in_folder(written, folder) for written in reading.entries)
    return replace(reading, entries=tuple(entries)) if folder else reading


def with_copies_joined(entries: Sequence[ParsedEntry]) -> Iterable[ParsedEntry]:
    """One text in several files is one entry, which holds wherever any of them does."""
    placed = {w.key for w in entries if w.folder or w.instruction_files}
    copies = defaultdict(list)
    for written in entries:
        if written.key in placed:
            copies[written.key].append(written)
    return (_joined(w, copies[w.key]) if len(copies.get(w.key, ())) > 1 else w for w in entries)


def _joined(written: ParsedEntry, copies: Sequence[ParsedEntry]) -> ParsedEntry:
    shared = [copy for copy in copies if written.private or not copy.private]
    folder = posixpath.commonpath([copy.folder for copy in shared])
    files = dict.fromkeys(glob for copy in shared for glob in copy.fields.files)
    is_limited = all(copy.fields.files for copy in shared)
    holders = dict.fromkeys(path for copy in shared for path in copy.instruction_files)
    return replace(
        written,
        folder=folder and f"{folder}/",
        fields=replace(written.fields, files=tuple(files) if is_limited else ()),
        instruction_files=tuple(holders),
    )
