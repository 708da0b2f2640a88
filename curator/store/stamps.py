"""Tell cheaply whether files have changed, without reading them."""

import os
import stat
import zlib
from collections.abc import Iterable, Mapping


def stamps(paths: Iterable[str]) -> dict[str, str]:
    """By absolute path."""
    return {path: _stamp(path) for path in paths}


def are_current(known: Mapping[str, str]) -> bool:
    return all(_stamp(path) == stamp for path, stamp in known.items())


def _stamp(path: str) -> str:
    try:
        status = os.stat(path)  # noqa: PTH116 - pathlib is slow for thousands of files
        if stat.S_ISDIR(status.st_mode):
            # A folder's own time changes with every editor's temporary file; its names do not.
            names = "/".join(sorted(os.listdir(path)))  # noqa: PTH208
            return str(zlib.crc32(os.fsencode(names)))
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
