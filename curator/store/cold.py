"""Cold files: archived items as compressed JSON. The same items give the same bytes."""

import datetime as dt
import gzip
import io
import re
import zlib
from collections.abc import Callable, Sequence

import msgspec

from curator.store import layout
from curator.store.archive import ArchivedItem
from curator.store.ledger import damaged, require_known_format
from curator.text.digest import digest

FORMAT = 1
FILES = f"{layout.COLD}/*.json.gz"
_MOST_BYTES = 256 * 2**20
_HEADER = re.compile(rb'\{"format":\d+,"records":\[\{"id":"[de]-[0-9a-f]{12}"')


class _Version(msgspec.Struct):
    format: int


class _Pack(_Version):
    items: list[ArchivedItem] = msgspec.field(name="records")


def holds_items(path: str) -> bool:
    return path.startswith(f"{layout.COLD}/")


def has_header(start: bytes) -> bool:
    """Whether a file that starts with these bytes is a cold file."""
    try:
        return bool(_HEADER.match(zlib.decompressobj(wbits=31).decompress(start, 64)))  # 31: gzip
    except zlib.error:
        return False


def compose(items: Sequence[ArchivedItem]) -> bytes:
    ordered = sorted(items, key=lambda item: (item.day, item.id, item.text))
    packed = io.BytesIO()
    # Unlike `gzip.compress`, this writes the same header on every system.
    with gzip.GzipFile(fileobj=packed, mode="wb", mtime=0) as stream:
        stream.write(msgspec.json.encode(_Pack(FORMAT, ordered)))
    return packed.getvalue()


def name_for(month: dt.date, content: bytes, is_taken: Callable[[str], bool]) -> str:
    first = f"{layout.COLD}/{month:%Y-%m}.json.gz"
    return further_name(first, content) if is_taken(first) else first


def further_name(first: str, content: bytes) -> str:
    return first.replace(".json.gz", f"-{digest(content, 8)}.json.gz")


def parse(path: str, content: bytes) -> list[ArchivedItem]:
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            data = stream.read(_MOST_BYTES)
        require_known_format(path, msgspec.json.decode(data, type=_Version).format, FORMAT)
        return msgspec.json.decode(data, type=_Pack).items
    except (OSError, EOFError, zlib.error, ValueError) as error:
        raise damaged(path, 1, error) from error


def text_of(path: str, content: bytes) -> str:
    """All that its items quote, to be searched."""
    return "\n".join(item.context + item.text for item in parse(path, content))
