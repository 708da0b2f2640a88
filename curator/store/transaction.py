"""Apply changes and commit them, or leave everything as it was.

A journal is written first. Each replaced file lives on as a hard link until the end, which
makes rolling back a rename (possible on a full disk) and catches text that an agent appends
to the old file in the last moment. Without hard links it is renamed aside instead.
Whoever next takes the lock settles an abandoned journal.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import filelock
import msgspec

from curator.errors import CuratorError, TransientError
from curator.git.commit import (
    IndexLockedError,
    commit,
    require_unlocked,
    sync_index,
    sync_index_late,
    take_back,
)
from curator.git.history import any_message_has
from curator.git.run import GitError
from curator.model import Change
from curator.store.workspace import Workspace
from curator.text.markup import normal_form

_WAIT_SECONDS = 600
TRAILER = "Curator-Run"


class _SavedChange(msgspec.Struct, frozen=True):
    """A `Change` as a journal stores it. An upgrade may find an older release's journal."""

    path: str
    before: bytes | None
    after: bytes | None
    may_grow: bool = msgspec.field(default=False, name="inbox")


class Journal(msgspec.Struct, frozen=True):
    run: str
    head: str | None
    changes: list[_SavedChange]
    staged: list[str]
    new_folders: list[str]


@contextmanager
def locked(workspace: Workspace, waiting: Callable[[], None]) -> Iterator[None]:
    workspace.private.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(workspace.private / "lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        waiting()
        try:
            lock.acquire(timeout=_WAIT_SECONDS)
        except filelock.Timeout as error:
            raise CuratorError("Another curator is still at work here. Try again later.") from error
    try:
        _settle(workspace)
        yield
    finally:
        lock.release()


def recover(workspace: Workspace) -> None:
    """For commands that only read: settle an interrupted run, but wait for no live one."""
    if _journal_file(workspace).exists() and os.access(workspace.private, os.W_OK):
        busy = filelock.Timeout, IndexLockedError
        with suppress(*busy), filelock.FileLock(workspace.private / "lock", timeout=5):
            _settle(workspace)


def transact(
    workspace: Workspace,
    run: str,
    changes: Sequence[Change],
    verify: Callable[[], None],
    message: str | None,
    also: Mapping[str, bytes | None],
) -> None:
    """Under the lock: write, verify and, given a message, commit along with `also`."""
    if message is not None:
        require_unlocked(workspace.git)
    changes = [replace(change, path=workspace.real_path(change.path)) for change in changes]
    staged = {**also, **{change.path: change.after for change in changes if change.commit}}
    # Text lands in its new file before it leaves the old one.
    ordered = sorted((_refreshed(workspace, change) for change in changes), key=_shrinkage)
    parents = {parent for change in changes for parent in Path(change.path).parents}
    new_folders = sorted(str(p) for p in parents if not (workspace.root / p).exists())
    saved = [_SavedChange(c.path, c.before, c.after, c.may_grow) for c in ordered]
    journal = Journal(run, workspace.git.head(), saved, list(staged), new_folders)
    scratch = _scratch(workspace)
    try:
        scratch.mkdir()
        # Synced before the rename, unlike `write_atomically`: it must outlive a power cut.
        temporary = workspace.private / "journal.new"
        _write(temporary, msgspec.msgpack.encode(journal))
        temporary.replace(_journal_file(workspace))
        for number, change in enumerate(ordered):
            _apply(workspace.root / change.path, change, scratch / str(number))
        _read_back(workspace, ordered)
        verify()
        if message is None:
            _finish(workspace, journal)
        else:
            message = f"{message.rstrip()}\n\n{TRAILER}: {run}\n"
            commit(workspace.git, staged, message, workspace.private / "index", workspace.read)
            _sync_or_take_back(workspace, journal)
    except BaseException:
        _settle(workspace)
        raise
    # It is done. What cannot be tidied now, the next command will.
    with suppress(OSError):
        if message is not None:
            _finish(workspace, journal)
        shutil.rmtree(scratch)


def _sync_or_take_back(workspace: Workspace, journal: Journal) -> None:
    try:
        sync_index(workspace.git, journal.staged, journal.head)
    except (IndexLockedError, GitError, OSError):
        take_back(workspace.git, journal.head)
        raise


def _shrinkage(change: Change) -> tuple[bool, int]:
    """Sorts new files first, then those that grow, then those that lose most."""
    return change.before is not None, len(change.before or b"") - len(change.after or b"")


def _refreshed(workspace: Workspace, change: Change) -> Change:
    """Carry over what was appended while the plan was made."""
    now = workspace.read(change.path)
    if now == change.before:
        return change
    late = _appended(change, change.before, now)
    if late is None:
        raise _changed_meanwhile(change)
    return replace(change, before=now, after=(change.after or b"") + late)


def _appended(change: Change, known: bytes | None, now: bytes | None) -> bytes | None:
    """What was added to the end of `known`, or None if the file changed in another way."""
    if now == known:
        return b""
    if change.may_grow and now is not None and now.startswith(known or b""):
        return now[len(known or b"") :]
    return None


def _changed_meanwhile(change: Change) -> TransientError:
    return TransientError(f"{change.path} was edited while curator worked. Run it again.")


def _apply(file: Path, change: Change, old: Path) -> None:
    new = old.with_suffix(".new")
    if change.after is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        _write(new, change.after)
    if change.before is None:
        try:
            os.link(new, file)  # unlike a rename, never replaces a file that has just appeared
        except FileExistsError as error:
            raise _changed_meanwhile(change) from error
        except OSError:  # no hard links here, as on FAT and some network drives
            _write(old.with_suffix(".copy"), change.after or b"")
            if file.exists():
                raise _changed_meanwhile(change) from None
            old.with_suffix(".copy").replace(file)
        return
    if _appended(change, change.before, _content(file)) is None:
        raise _changed_meanwhile(change)
    if change.after is None:
        file.replace(old)
    else:
        shutil.copymode(file, new)
        try:
            os.link(file, old)
        except OSError:
            file.replace(old)  # it is missing for a moment; after a crash the journal puts it back
        new.replace(file)


def _read_back(workspace: Workspace, changes: Sequence[Change]) -> None:
    for change in changes:
        if _appended(change, change.after, workspace.read(change.path)) is None:
            raise TransientError(f"{change.path} did not read back as it was written. Try again.")


def _settle(workspace: Workspace) -> None:
    """Finish the journal's run if its commit was made, and roll it back if not."""
    journal = _read_journal(workspace)
    if journal:
        if _was_committed(workspace, journal):
            sync_index_late(workspace.git, journal.staged, partial(_replaced, workspace, journal))
        else:
            _roll_back(workspace, journal)
        _finish(workspace, journal)
    shutil.rmtree(_scratch(workspace), ignore_errors=True)


def _replaced(workspace: Workspace, journal: Journal, path: str) -> bytes:
    """A file's text before the journal's run, on disk and in git."""
    on_disk = next((change.before for change in journal.changes if change.path == path), None)
    in_git = workspace.git.content(path, journal.head) if journal.head else None
    return b"\n".join(filter(None, (on_disk, in_git)))


def _read_journal(workspace: Workspace) -> Journal | None:
    file, scratch = _journal_file(workspace), _scratch(workspace)
    saved = _content(file)
    try:
        return None if saved is None else msgspec.msgpack.decode(saved, type=Journal)
    except ValueError as error:
        kept = None
        if scratch.is_dir() and any(scratch.iterdir()):
            kept = shutil.move(scratch, tempfile.mkdtemp(prefix="kept-", dir=workspace.private))
        file.unlink()
        if not kept:
            return None
        raise CuratorError(
            "A run was interrupted, and its journal is damaged, so it cannot be rolled back. The "
            f"files that it replaced are kept in {kept}. Look at `git status`, then try again."
        ) from error


def _was_committed(workspace: Workspace, journal: Journal) -> bool:
    since = f"{journal.head}..HEAD" if journal.head else "HEAD"
    return any_message_has(workspace.git, f"{TRAILER}: {journal.run}", since)


def _applied(workspace: Workspace, journal: Journal) -> Iterator[tuple[Path, Change, Path]]:
    """The changes that reached the work tree, last first, each with its old file."""
    for number, saved in reversed(list(enumerate(journal.changes))):
        change = Change(saved.path, saved.before, saved.after, saved.may_grow)
        file, old = workspace.root / change.path, _scratch(workspace) / str(number)
        if change.before is None:
            new = old.with_suffix(".new")
            if not (new.exists() and file.exists()):
                continue
            is_ours = new.samefile(file) or file.read_bytes().startswith(change.after or b"")
            if is_ours or not change.may_grow:
                yield file, change, old
        elif old.exists() and not (file.exists() and old.samefile(file)):
            yield file, change, old


def _roll_back(workspace: Workspace, journal: Journal) -> None:
    applied = list(_applied(workspace, journal))
    if any(_was_edited(change, _content(file)) for file, change, _ in applied):
        return  # someone has built on the new files, so they stay, and the next run commits them
    if _user_committed(workspace, journal, [change for _, change, _ in applied]):
        return  # taking them back now would look like the user's own deletion
    for file, change, old in applied:
        late = _appended(change, change.after, _content(file)) or b""
        if change.before is not None:
            _append(old, late)
            old.replace(file)
        elif late:
            _write(old.with_suffix(".late"), late)
            old.with_suffix(".late").replace(file)
        else:
            file.unlink()
    for folder in reversed(journal.new_folders):
        with suppress(OSError):
            (workspace.root / folder).rmdir()


def _user_committed(workspace: Workspace, journal: Journal, applied: Sequence[Change]) -> bool:
    git = workspace.git
    if git.head() == journal.head:
        return False
    return any(c.after is not None and git.content(c.path) == c.after for c in applied)


def _was_edited(change: Change, now: bytes | None) -> bool:
    """A formatter in a commit hook does not count."""
    if now is None or _appended(change, change.after, now) is not None:
        return False
    found, written = (data.decode(errors="replace") for data in (now, change.after or b""))
    return normal_form(found) != normal_form(written)


def _finish(workspace: Workspace, journal: Journal) -> None:
    for file, change, old in _applied(workspace, journal):
        if change.before is not None:
            _append(file, _appended(change, change.before, _content(old)) or b"")
    _journal_file(workspace).unlink()


def _append(file: Path, text: bytes) -> None:
    # Settling can itself be interrupted and repeated, so the text may be there already.
    if text and text not in (_content(file) or b""):
        _write(file, text, "ab")


def _write(file: Path, content: bytes, mode: str = "wb") -> None:
    with file.open(mode) as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _content(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return None


def _journal_file(workspace: Workspace) -> Path:
    return workspace.private / "journal"


def _scratch(workspace: Workspace) -> Path:
    """Links and renames need it to be on the work tree's own file system."""
    if workspace.private.stat().st_dev == workspace.root.stat().st_dev:
        return workspace.private / "scratch"
    return workspace.root / ".curator-scratch"
