"""What search has returned on this machine. It sways only that search."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

from curator.store.files import write_atomically
from curator.store.workspace import Workspace

_RECENT = 2_000


def recent_reads(workspace: Workspace) -> Counter[str]:
    try:
        return Counter((workspace.cache / "reads").read_text("ascii", "ignore").split()[-_RECENT:])
    except OSError:
        return Counter()


def count_reads(workspace: Workspace, ids: Iterable[str]) -> None:
    file = workspace.cache / "reads"
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with file.open("a") as stream:
            stream.writelines(f"{id_}\n" for id_ in ids)
        if file.stat().st_size > _RECENT * 100:
            recent = file.read_bytes().splitlines(keepends=True)[-_RECENT:]
            write_atomically(file, b"".join(recent))
