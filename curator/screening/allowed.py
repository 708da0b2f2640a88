"""The values that a person has declared to be no secrets, known by their hashes.

Text is redacted in many places, most of them far from the settings. So the list is set once, when
a workspace is opened or read, and holds for that thread or task.
"""

import hashlib
from collections.abc import Iterable
from contextvars import ContextVar

_hashes: ContextVar[frozenset[str]] = ContextVar("not_secrets", default=frozenset())


def value_hash(value: str) -> str:
    """Of the whole value, however it is wrapped, quoted or escaped."""
    bare = "".join(value.replace("\\n", "").replace("\\r", "").split())
    bare = bare.translate(dict.fromkeys(map(ord, "\\>\"'")))
    return hashlib.sha256(bare.encode(errors="replace")).hexdigest()[:16]


def allow(hashes: Iterable[str]) -> None:
    """Use this list from now on, in place of the last."""
    _hashes.set(frozenset(hashes))


def allowed() -> list[str]:
    """What a cache of screened text must have in its key."""
    return sorted(_hashes.get())


def is_allowed(value: str) -> bool:
    hashes = _hashes.get()
    return bool(hashes) and value_hash(value) in hashes
