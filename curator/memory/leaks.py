"""Find and redact secrets in a stored file, whatever its format."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import msgspec

from curator.errors import RefusedError
from curator.journal import secrets_in
from curator.screening import find_secrets, redact
from curator.screening.findings import allowed
from curator.store import cold, layout
from curator.store.cache import Cache
from curator.store.ledger import Page
from curator.store.records import Record
from curator.store.workspace import Workspace

_JSON_STRING = re.compile(r'("(?:[^"\\\n]++|\\.)*+")')
_PROSE_FIELDS = frozenset({"statement", "notes", "why", "category", "contexts"})


class Leak(NamedTuple):
    path: str
    line: int
    kind: str
    value: str


def leaks_in(path: str, content: bytes) -> list[Leak]:
    # UTF-16, as PowerShell writes it, is ASCII with zeros in between.
    text = content.replace(b"\0", b"").decode(errors="replace")
    if cold.holds_items(path):
        with suppress(RefusedError):
            text = cold.text_of(path, content)
    if not is_own_json(path):
        return [Leak(path, s.line, s.kind, text[s.start : s.end]) for s in secrets_in(text)]
    if not find_secrets("\n".join(dict.fromkeys(_pieces(text)))):
        return []
    return [
        Leak(path, number, kind, piece[start:end])
        for number, line in enumerate(text.split("\n"), 1)
        for piece in _pieces(line)
        for start, end, kind in find_secrets(piece)
    ]


def is_own_json(path: str) -> bool:
    """Its strings are screened one by one: a field called `key` is no label."""
    return path.startswith((f"{layout.LEDGER}/", f"{layout.LOGS}/"))


def cleaned_json(text: str, clean: Callable[[str], str]) -> str:
    written = _JSON_STRING.split(text)
    for index, piece in enumerate(_pieces(text)):
        if len(piece) > 5 and (new := clean(piece)) != piece:
            written[index] = json.dumps(new, ensure_ascii=False) if index % 2 else new
    return "".join(written)


def _pieces(text: str) -> Iterator[str]:
    """What stands between strings, and the strings decoded, in turn."""
    for index, piece in enumerate(_JSON_STRING.split(text)):
        if index % 2 and "\\" in piece:
            try:
                yield json.loads(piece)
            except ValueError:
                yield piece
        else:
            yield piece[1:-1] if index % 2 else piece


def without_secrets(workspace: Workspace, pages: Sequence[Page]) -> list[Page]:
    """An earlier version may have recorded a secret that it did not recognise."""
    cache = Cache(workspace.cache / "ledger-secrets", bool)

    def leaks(page: Page) -> bool:
        content = workspace.read(page.path) or b""
        return cache.get(str(allowed()), content, lambda: bool(leaks_in(page.path, content)))

    screened = [
        p._replace(records=list(map(_redacted, p.records))) if leaks(p) else p for p in pages
    ]
    cache.save()
    return screened


def _redacted(record: Record) -> Record:
    changed: dict[str, object] = {}
    for name in _PROSE_FIELDS.intersection(record.__struct_fields__):
        if value := getattr(record, name):
            changed[name] = redact(value) if isinstance(value, str) else tuple(map(redact, value))
    return msgspec.structs.replace(record, **changed) if changed else record
