"""`lint`: try every lesson's check on the files of the tree, or on what a change adds."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import re2

from curator.cards.check import applies, violations
from curator.cards.expressions import PathPatterns, compiled, covers
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.anchors import work_filter
from curator.memory.context import Context
from curator.recall.build import ask_index
from curator.recall.index import RecallIndex
from curator.recall.lint_files import Source, changed_sources, tree_sources
from curator.recall.query import Lesson
from curator.results import LintFinding
from curator.store import layout
from curator.text.digest import digest


class _Check(NamedTuple):
    lesson: Lesson
    wrong: str
    files: PathPatterns
    unless: Sequence[str]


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
        sources = changed_sources(git, diff, within, is_work)
    else:
        sources = tree_sources(git, within, is_work)
    checks = ask_index(context, _checks)
    if not checks:
        context.warn(["No lesson has a check yet, so nothing was tried. See `curator refine`."])
        return []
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
        if not applies(files, path) or (lesson.muted_in and covers(lesson.muted_in, path)):
            continue
        for each in violations(
            [wrong], unless, code, lesson=lesson.id, before=before, added=added, is_file=True
        ):
            yield (
                lesson.key,
                LintFinding(
                    path=context.workspace.git.prefix + path,
                    relative_path=os.path.relpath(context.workspace.root / path, context.start),
                    line=each.line,
                    column=each.column,
                    id=lesson.id,
                    statement=lesson.statement,
                    enforced=lesson.enforced,
                    fingerprint=digest("".join([lesson.origin, *each.text.split()]), 16),
                ),
            )
