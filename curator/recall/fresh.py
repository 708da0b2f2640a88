"""The index that a hook answers from: brought up to date if it can be, in the time that there is.

Run as a program, this brings a workspace's index up to date.
"""

import sys
import time
from contextlib import closing, suppress
from pathlib import Path

from curator.recall.index import RecallIndex, index_if_current, index_time, open_index, today
from curator.store.local import writable_folder

_WAIT_SECONDS = 1.7  # so that the whole hook takes two at most
_LOOK_SECONDS = 0.02
_LEAST_PATCHED = 300  # rows. A smaller index is rebuilt about as quickly as it is patched


def fresh_index(root: Path, whole: bool = False) -> RecallIndex | None:
    """If the update takes too long, the old one without the lessons that may have changed.

    With `whole`, a patched index is worth waiting to be rebuilt.
    """
    deadline = time.monotonic() + _WAIT_SECONDS
    if index := _ready(root, whole):
        return index
    with suppress(OSError):
        if writable_folder(root):
            _update_apart(root, whole, deadline)
    index = open_index(root)
    return index.without_changed(today()) if index else None


def _ready(root: Path, whole: bool) -> RecallIndex | None:
    index = index_if_current(root)
    if index and whole and index.is_partial:
        index.close()
        return None
    return index


def _is_ready(root: Path, whole: bool) -> bool:
    if index := _ready(root, whole):
        index.close()
    return bool(index)


def _update_apart(root: Path, whole: bool, deadline: float) -> None:
    """In a process of its own, which goes on when the hook has stopped waiting."""
    import subprocess

    before, nowhere = index_time(root), subprocess.DEVNULL
    # -P, or a folder of the project's that is named curator would be run instead.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(root)],
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(_LOOK_SECONDS)
        if (now := index_time(root)) != before:
            before = now
            if _is_ready(root, whole):
                return


def update(root: Path) -> None:
    """Where another process is at the same step for long, this leaves the work to it."""
    from filelock import FileLock, Timeout

    folder = writable_folder(root)
    if not folder:
        return
    # The imports wait too, so that a process with nothing to do does not slow the one that works.
    with suppress(Exception), FileLock(folder / "patch.lock", _WAIT_SECONDS):  # a rebuild follows
        if _is_large(root) and not _is_ready(root, whole=False):
            from curator.recall.patch import patch_index

            patch_index(root)
    with suppress(Timeout), FileLock(folder / "rebuild.lock", _WAIT_SECONDS):
        if not _is_ready(root, whole=True):
            from curator.memory.context import open_context
            from curator.recall.build import rebuild_index

            rebuild_index(open_context(root)).close()


def _is_large(root: Path) -> bool:
    index = open_index(root)
    if not index:
        return False
    with closing(index):
        return index.size() >= _LEAST_PATCHED


if __name__ == "__main__":
    import gc

    gc.set_threshold(500_000)  # as in cli/main.py
    update(Path(sys.argv[1]))
    gc.freeze()
