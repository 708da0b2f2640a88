"""`lint`: try every lesson's check on the files of the tree, or on what a change adds."""

import os
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import re2

from curator.cards.check import applies, violations
from curator.cards.expressions import PathPatterns, compiled
from curator.errors import CuratorError, RefusedError
from curator.git.diff import Patch, read_changes
from curator.git.objects import texts
from curator.git.run import Git, files_ending_in
from curator.memory import steps
from curator.memory.anchors import work_filter
from curator.memory.context import Context
from curator.memory.state import PendingState
from curator.recall.build import ask_index
from curator.recall.checks import LARGEST_FILE, is_generated, is_machine_made, own_files
from curator.recall.index import RecallIndex
from curator.recall.query import Lesson
from curator.results import LintFinding
from curator.store import layout
from curator.text.digest import digest

_AT_ONCE = 200  # changed files in memory


class _Check(NamedTuple):
    lesson: Lesson
    wrong: str
    files: PathPatterns
    unless: Sequence[str]


class Source(NamedTuple):
    path: str
    code: bytes
    before: bytes = b""
    added: Container[int] | None = None  # line numbers; None for the whole file


def lint(
    context: Context, paths: Sequence[str | Path], diff: str | None, uncommitted: bool
) -> list[LintFinding]:
    git = context.workspace.git
    git.require_repository()
    if diff is not None and (uncommitted or not diff):
        raise RefusedError("Give either a range, such as `main...HEAD`, or --uncommitted.")
    paths = [paths] if isinstance(paths, str | Path) else paths
    within = [_inside(context, path, must_exist=not diff) for path in paths]
    pending = steps.read_state(context)
    # A damaged card does not count, and its check must not pass in silence.
    context.warn(each for each in pending.files.problems if layout.is_card(each.source))
    is_work = work_filter(pending)
    if diff or uncommitted:
        sources = _changed_sources(git, diff, within, is_work)
    else:
        sources = _tree_sources(git, within, is_work)
    checks = ask_index(context, _checks)
    if not checks:
        context.warn(["No lesson has a check yet, so nothing was tried. See `curator refine`."])
        return []
    return _tried(context, checks, sources)


def lint_lesson(pending: PendingState, index: RecallIndex, lesson: str) -> list[LintFinding]:
    """One lesson's findings in the whole tree, by this index."""
    checks = [check for check in _checks(index) if check.lesson.id == lesson]
    sources = _tree_sources(pending.context.workspace.git, [], work_filter(pending))
    return _tried(pending.context, checks, sources) if checks else []


def _tried(context: Context, checks: list[_Check], sources: Iterable[Source]) -> list[LintFinding]:
    # One pass finds the fixed text of all the expressions, and so the few that stand a chance.
    sieve = re2.Filter()
    for check in checks:
        expression = compiled(check.wrong)
        sieve.Add(expression.pattern, expression.options)
    sieve.Compile()
    found: list[LintFinding] = []
    for source in sources:
        likely = [checks[n] for n in sorted(sieve.Match(source.code, potential=True) or ())]
        said: set[tuple[int, str]] = set()  # a lesson may have several rules, and a rule copies
        for key, finding in _findings(context, source, likely):
            marks = {(finding.line, key), (finding.line, finding.statement)}
            if said.isdisjoint(marks):
                found.append(finding)
            said |= marks
    return sorted(found, key=lambda each: (each.path, each.line, each.column, each.id))


def _inside(context: Context, path: str | Path, must_exist: bool) -> str:
    root, given = context.workspace.root, context.start / path
    if must_exist and not os.path.lexists(given):
        raise RefusedError(f"{path} does not exist. Give a file or a folder.", field="paths")
    # A link to a file is left as it is, to be skipped like any other.
    real = given.resolve() if given.is_dir() else given.parent.resolve() / given.name
    if not real.is_relative_to(root):
        raise RefusedError(f"{path} is outside {root}. Give a path inside it.", field="paths")
    return real.relative_to(root).as_posix()


def _checks(index: RecallIndex) -> list[_Check]:
    """The enforced come first, so that of two copies of a lesson they are the one reported."""
    checks = [_Check(index.lesson(row), *detail) for row, detail in index.checks()]
    return sorted(checks, key=lambda check: not check.lesson.enforced)


def _findings(
    context: Context, source: Source, checks: list[_Check]
) -> Iterator[tuple[str, LintFinding]]:
    """Each with the key of its lesson."""
    path, code, before, added = source
    for lesson, wrong, files, unless in checks:
        if not applies(files, path) or lesson.is_muted_in(path):
            continue
        for each in violations(
            [wrong], unless, code, lesson=lesson.id, before=before, added=added, is_file=True
        ):
            finding = LintFinding(
                path=context.workspace.git.prefix + path,
                relative_path=os.path.relpath(context.workspace.root / path, context.start),
                line=each.line,
                column=each.column,
                id=lesson.id,
                statement=lesson.statement,
                enforced=lesson.enforced,
                fingerprint=digest("".join([lesson.origin, *each.text.split()]), 16),
            )
            yield lesson.key, finding


def _tree_sources(
    git: Git, within: Sequence[str], is_work: Callable[[str], bool]
) -> Iterator[Source]:
    for path in _chosen(git, files_ending_in(git, [""]), within, is_work):
        if code := _code(_read(git.root / path)):
            yield Source(path, code)


def _changed_sources(
    git: Git, revisions: str | None, within: Sequence[str], is_work: Callable[[str], bool]
) -> Iterator[Source]:
    """As they are at the end of the range, whatever is checked out. A bad range raises at once."""
    patches = {patch.path: patch for patch in read_changes(git, revisions)}
    chosen = [patches[path] for path in _chosen(git, patches, within, is_work)]
    batches = (chosen[at : at + _AT_ONCE] for at in range(0, len(chosen), _AT_ONCE))
    return (source for batch in batches for source in _changed(git, batch, bool(revisions)))


def _changed(git: Git, patches: list[Patch], is_committed: bool) -> Iterator[Source]:
    ids = {patch.old for patch in patches} | {patch.new for patch in patches if is_committed}
    blobs = dict(texts(git, [id_.decode() for id_ in ids if id_.strip(b"0")]))
    for patch in patches:
        new = blobs.get(patch.new.decode()) if is_committed else _read(git.root / patch.path)
        if code := _code(new):
            before = _code(blobs.get(patch.old.decode()))
            yield Source(patch.path, code, before, set(patch.added_numbers()))


def _chosen(
    git: Git, paths: Iterable[str], within: Sequence[str], is_work: Callable[[str], bool]
) -> list[str]:
    wanted = set(within)
    own = [
        path
        for path in paths
        if path  # a deleted file's patch has none
        and (not wanted or path in wanted or wanted & {p.as_posix() for p in Path(path).parents})
        and not is_machine_made(path)
        and is_work(path)
    ]
    return own_files(git, own)


def _read(file: Path) -> bytes | None:
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > LARGEST_FILE:
            return None
        return file.read_bytes()
    except OSError as error:  # passing over it would let an enforced check pass
        raise CuratorError(f"{file} cannot be read: {error.strerror}.") from None


def _code(data: bytes | None) -> bytes:
    """Empty for a binary, generated or minified file."""
    if not data or len(data) > LARGEST_FILE or is_generated(data):
        return b""
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
