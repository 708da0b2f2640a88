"""Turn the lessons that coding agents jot down into a small, trusted memory in git.

The public API is the names in `__all__` and the results that `Curator`'s methods return.
Every module below this package is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from curator.errors import CuratorError, RefusedError

if TYPE_CHECKING:
    from curator.api import Curator

__all__ = ["Curator", "CuratorError", "RefusedError"]


def __getattr__(name: str) -> Any:
    # On demand, so that `--help` and the hooks do not pay for it.
    if name == "Curator":
        return import_module("curator.api").Curator
    raise AttributeError(f"module 'curator' has no attribute {name!r}")
