"""The violations that an agent's edit brings into its files, before and after it is made."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from curator.agents.events import Edit, HookEvent, Swap
from curator.recall.checks import (
    Finding,
    added_lines,
    as_text,
    findings,
    in_own_files,
    places,
    text_of,
)
from curator.recall.index import RecallIndex
from curator.recall.query import Match, query_of
from curator.recall.shown import Shown, keep, kept
from curator.store.local import stamps
from curator.text.digest import digest


def foresee(
    root: Path, index: RecallIndex, event: HookEvent, is_work: Callable[[str], bool]
) -> list[Finding]:
    """Before the edit. Afterwards the old text is gone, so the new lines' numbers are kept."""
    found = []
    for path, edit in _edits(root, event, is_work):
        old = text_of(Path(event.folder or root, edit.moved_from or root / path))
        new = edit.new if edit.is_whole else _swapped(old, edit.swaps)
        if new is None:
            found += _in_fragment(index, path, edit, "")
        elif findings(index, path, new, is_file=True):
            its = _new_in(index, path, old, new)
            keep(root, _name(event, edit, new), {"lines": [each.line for each in its]})
            found += its
    return in_own_files(root, found)


def written(
    root: Path,
    index: RecallIndex,
    event: HookEvent,
    is_work: Callable[[str], bool],
    may_come_twice: bool,
) -> dict[str, list[Match]]:
    """After the edit, by file. Each match names all the places of its lesson."""
    edits = list(_edits(root, event, is_work))
    found = [each for path, edit in edits for each in _made(root, index, event, path, edit)]
    found = in_own_files(root, found)
    if found and may_come_twice:
        key = digest(ascii((event.call, stamps(str(root / path) for path, _ in edits))))
        if Shown(root, event.session).claim([f"edit {key}"]) == set():
            return {}
    matches: dict[str, list[Match]] = {}
    for each in {(each.path, each.row): each for each in found}.values():
        reason = f"the new code at {places(found, each.lesson)} seems to repeat this mistake"
        matches.setdefault(each.path, []).append(Match(each.row, 0, reason, violation=True))
    return matches


def _edits(
    root: Path, event: HookEvent, is_work: Callable[[str], bool]
) -> Iterator[tuple[str, Edit]]:
    for edit in event.call.edits:
        for path in query_of(root, Path(event.folder or root), files=[edit.path]).files:
            if (edit.new or edit.replaced) and is_work(path):
                yield path, edit._replace(new=_plain(edit.new))


def _made(root: Path, index: RecallIndex, event: HookEvent, path: str, edit: Edit) -> list[Finding]:
    new = edit.new if edit.is_whole else text_of(root / path)
    if foreseen := kept(root, _name(event, edit, new)):
        return [f for f in findings(index, path, new, is_file=True) if f.line in foreseen["lines"]]
    # No hook came before the edit, or the agent placed it in a way of its own.
    if edit.is_whole:
        is_clean = not findings(index, path, new, is_file=True)
        return [] if is_clean else _new_in(index, path, _committed(root, path), new)
    old = _swapped(new, [Swap(s.new, s.old, s.everywhere) for s in reversed(edit.swaps)])
    if old is None or not all(swap.new for swap in edit.swaps):
        return _in_fragment(index, path, edit, new)
    return _new_in(index, path, old, new)


def _name(event: HookEvent, edit: Edit, result: str) -> str:
    return ascii((event.session, edit, result.strip()))


def _plain(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _swapped(text: str, swaps: Iterable[Swap]) -> str | None:
    """None if there is no telling where the new text goes."""
    result = None
    for swap in swaps:
        old, new = _plain(swap.old), _plain(swap.new)
        if old not in text:
            return None
        result = text = text.replace(old, new, -1 if swap.everywhere else 1) if old else text + new
    return result


def _new_in(index: RecallIndex, path: str, old: str, new: str) -> list[Finding]:
    if not findings(index, path, new, old, is_file=True):  # as usual, and then no diff is needed
        return []
    return findings(index, path, new, old, added_lines(old, new), is_file=True)


def _in_fragment(index: RecallIndex, path: str, edit: Edit, file: str) -> list[Finding]:
    """By the edit's own text. `file` gives the lines' numbers, if it has the lines."""
    starts = (
        (f, file.find(f.text.strip())) for f in findings(index, path, edit.new, edit.replaced)
    )
    return [f._replace(line=file.count("\n", 0, at) + 1 if at >= 0 else 0) for f, at in starts]


def _committed(root: Path, path: str) -> str:
    from curator.errors import CuratorError
    from curator.git.run import Git

    try:
        return as_text(Git(root, offline=True).run("cat-file", "blob", f"HEAD:./{path}"))
    except CuratorError:
        return ""
