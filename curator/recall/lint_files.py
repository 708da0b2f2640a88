"""The files that `lint` reads: the project's own, as people and agents wrote them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.errors import CuratorError
from curator.git.diff import MOST_BYTES, Patch, read_changes
from curator.git.objects import texts
from curator.git.run import Git, files_ending_in, nul_separated
from curator.recall.ask import is_hand_written
from curator.recall.checks import is_generated, is_vendored

_AT_ONCE = 200  # changed files in memory


class Source(NamedTuple):
    path: str
    code: bytes
    before: bytes = b""
    added: Container[int] | None = None  # line numbers; None for the whole file


def tree_sources(
    git: Git, within: Sequence[str], is_work: Callable[[str], bool]
) -> Iterator[Source]:
    for path in _chosen(git, files_ending_in(git, [""]), within, is_work):
        if code := _code(_read(git.root / path)):
            yield Source(path, code)


def changed_sources(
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
            yield Source(patch.path, code, _code(blobs.get(patch.old.decode())), _added(patch))


def _added(patch: Patch) -> set[int]:
    numbers: set[int] = set()
    shift = 1  # how far earlier hunks have moved the file's lines, which count from 1
    for hunk in patch.hunks:
        numbers.update(range(hunk.start + shift, hunk.start + shift + len(hunk.added)))
        shift += len(hunk.added) - hunk.removed
    return numbers


def _chosen(
    git: Git, paths: Iterable[str], within: Sequence[str], is_work: Callable[[str], bool]
) -> list[str]:
    """What .gitattributes says of a file goes before what its name suggests."""
    wanted = set(within)
    own = [
        path
        for path in paths
        if (not wanted or path in wanted or wanted & {p.as_posix() for p in Path(path).parents})
        and is_hand_written(Patch(path=path))
        and is_work(path)
    ]
    names = ("linguist-vendored", "linguist-generated")
    cells = git.run("check-attr", "-z", "--stdin", *names, stdin=nul_separated(own)).split(b"\0")
    return [
        path
        for path, vendored, generated in zip(own, cells[2::6], cells[5::6], strict=True)
        if not {vendored, generated} & {b"set", b"true"}
        and (vendored in (b"unset", b"false") or not is_vendored(path))
    ]


def _read(file: Path) -> bytes | None:
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > MOST_BYTES:
            return None
        return file.read_bytes()
    except OSError as error:  # passing over it would let an enforced check pass
        raise CuratorError(f"{file} cannot be read: {error.strerror}.") from None


def _code(data: bytes | None) -> bytes:
    """Empty for a binary, generated or minified file."""
    if not data or len(data) > MOST_BYTES or is_generated(data):
        return b""
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
