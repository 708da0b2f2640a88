"""The index that a hook answers from: brought up to date if it can be, in the time that there is.

Run as a program, this brings a workspace's index up to date.
"""

import json
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from curator.recall.index import Patch, RecallIndex, index_if_current, open_index, today
from curator.store.local import are_current, writable_folder

if TYPE_CHECKING:
    from subprocess import Popen

_WAIT_SECONDS = 1.6  # so that the whole hook takes two at most
_PATCH_SECONDS = 1.0  # after which no further piece of work is begun
_LEAST_LARGE = 300  # rows. The rebuild of a smaller index is worth waiting for


def fresh_index(root: Path, whole: bool = False) -> RecallIndex | None:
    """Until a rebuild is done, the old one with a patch. `whole` waits for the rebuild."""
    began = time.monotonic()
    if index := index_if_current(root):
        return index
    folder, index = writable_folder(root), open_index(root)
    is_large = bool(index and index.size() >= _LEAST_LARGE)
    # A rebuild that nobody waits for starts last, so as not to slow the patch.
    is_awaited = whole or not is_large
    process = _update_apart(root) if folder and is_awaited else None
    patch = _patch(index, folder, began + _PATCH_SECONDS) if index else None
    if folder and not is_awaited:
        process = _update_apart(root)
    if index and patch and not is_awaited:
        index.apply(patch)
        return index
    built = index and index.about("built")
    if index:
        index.close()  # or Windows could not replace it
    if process:
        from subprocess import TimeoutExpired

        with suppress(TimeoutExpired):
            process.wait(began + _WAIT_SECONDS - time.monotonic())
    return index_if_current(root) or (_reopened(root, built, patch) if patch else None)


def _reopened(root: Path, built: object, patch: Patch) -> RecallIndex | None:
    index = open_index(root)
    if not index or index.about("built") != built:  # the patch is for the rows of another
        return None
    index.apply(patch)
    return index


def _patch(index: RecallIndex, folder: Path | None, deadline: float) -> Patch | None:
    """It is kept, so that only the first hook after a change reads that change."""
    if not index.is_for(today()):
        return None
    made_for, file = [index.about("built"), today()], folder and folder / "patch.json"
    with suppress(OSError, ValueError, TypeError):
        kept_for, stamps, kept = json.loads(file.read_bytes() if file else b"")
        if kept_for == made_for and are_current(stamps):
            return Patch(*kept)
    patch = None
    with suppress(Exception):  # the rebuild reports what is wrong with a file
        from curator.recall.patch import make_patch
        from curator.store.files import write_atomically

        patch, stamps = make_patch(index, deadline)
        if file and patch and time.monotonic() < deadline:
            write_atomically(file, json.dumps([made_for, stamps, patch]).encode(), 0o600)
    return patch


def _update_apart(root: Path) -> "Popen[bytes] | None":
    return start_apart(__name__, str(root))


def start_apart(module: str, *arguments: str) -> "Popen[bytes] | None":
    """In a process of its own, which goes on when the hook has answered."""
    import subprocess

    nowhere = subprocess.DEVNULL
    with suppress(OSError):
        # -P, or a folder of the project's that is named curator would be run instead.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=nowhere,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    return None


def update(root: Path) -> None:
    """Where another process is at it for long, this leaves the work to it."""
    from filelock import FileLock, Timeout

    folder = writable_folder(root)
    if not folder:
        return
    # The imports wait too, so that a process with nothing to do does not slow the one that works.
    with suppress(Timeout), FileLock(folder / "rebuild.lock", _WAIT_SECONDS):
        if index := index_if_current(root):
            index.close()
        else:
            from curator.memory.context import open_context
            from curator.recall.build import rebuild_index

            rebuild_index(open_context(root)).close()


if __name__ == "__main__":
    import gc

    gc.set_threshold(500_000)  # as in cli/main.py
    update(Path(sys.argv[1]))
    gc.freeze()
