"""Tell a file that is as curator wrote it from one that a person has edited since."""

import re
from collections.abc import Collection

from curator.render.lines import BOM
from curator.text.digest import digest

CHECKSUM = "checksum 000000000000"  # a template holds this once, and `with_checksum` fills it in


def with_checksum(text: str) -> str:
    return text.replace(CHECKSUM, f"checksum {_hash(text)}", 1)


def is_unedited(text: str, template: str, released: Collection[str]) -> bool:
    """Releases up to 0.2.0 wrote no checksum, so their files are known by `released`.

    Those are hashes of their `template`: the text without what the user's options put in it.
    """
    blank = re.sub(r"checksum [0-9a-f]{12}", CHECKSUM, text, count=1)
    return f"checksum {_hash(blank)}" in text or _hash(template) in released


def _hash(text: str) -> str:
    """Saving a file with other line ends or a BOM is no edit."""
    return digest(text.removeprefix(BOM).replace("\r\n", "\n").rstrip("\n"))
