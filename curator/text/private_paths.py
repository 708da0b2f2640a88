"""Take out of a text the paths that tell of one person's machine."""

import re
from collections.abc import Iterable

_NAME = r"(?:\\ |[^\s\\/'\"`:;,|&<>()])+"
_ABSOLUTE = re.compile(
    r"(?:(?<![\w.…/:*})\]-])|(?<=file://)|(?<=\s-[A-Za-z])|(?<=:)(?=/[^/]))"
    rf"(?:~\w*|\$HOME|[A-Za-z]:(?:[\\/]+Users[\\/]+[\w.-]+(?: [\w.-]+)+(?=[\\/]))?|(?=/))"
    rf"(?:[\\/]+{_NAME})+"
)
_SHARED = ("/usr/", "/bin/", "/sbin/", "/etc/", "/dev/")
_HOME = re.compile(r"(?i)[\\/](?:home|users)[\\/]+[^\\/]+$")


def without_private_paths(text: str, folders: Iterable[str]) -> str:
    """Paths within the folders become relative. Of any other, only the last name is left."""
    for folder in sorted({each.rstrip("\\/") for each in folders} - {""}, key=len, reverse=True):
        start = rf"(?<![\w.-]){re.escape(folder)}"
        text = re.sub(rf"{start}[\\/](?=[\w.])", "", text)
        text = re.sub(rf"{start}(?![\w.-])", ".", text)
    return _ABSOLUTE.sub(lambda found: _last_name(found[0]), text)


def _last_name(path: str) -> str:
    *folders, name = re.split(r"/|\\(?! )", path)
    if path.startswith(_SHARED) or folders == [""]:
        return path
    return "…" if _HOME.search(path) else f"…/{name}"
