"""Which reports each test failure has been seen in. Kept in the cache."""

from collections.abc import Collection
from contextlib import suppress

from curator.store.files import write_private
from curator.store.workspace import Workspace
from curator.text.digest import digest

_REMEMBERED = 20_000


def seen_before(
    workspace: Workspace, failures: Collection[str], report: str, remember: bool
) -> set[str]:
    """Those of the failures that another report had too."""
    file, rows = workspace.cache / "failures", []
    with suppress(OSError):
        rows = file.read_text("ascii", "ignore").splitlines()
    mark = digest(report)
    elsewhere = {row.partition(" ")[0] for row in rows if not row.endswith(mark)}
    if remember and failures:
        rows = list(dict.fromkeys([*rows, *(f"{digest(failure)} {mark}" for failure in failures)]))
        write_private(file, "".join(f"{row}\n" for row in rows[-_REMEMBERED:]).encode())
    return {failure for failure in failures if digest(failure) in elsewhere}
