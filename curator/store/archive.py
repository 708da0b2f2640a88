"""Archive files: each entry word for word in a code fence, under a line that says what it is.

The fence keeps formatters off the text, and keeps the text from forging an item.
"""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from curator.model import Feedback
from curator.store.files import decode
from curator.store.ledger import damaged, require_known_format
from curator.text.digest import digest
from curator.text.fences import backticks_for
from curator.text.markup import normal_form

FORMAT = 2  # which added the rest of a shrunk journal; a file without one is still format 1
FILES = ("archive/learnings/[0-9]*/*/*.md", "archive/assets/[0-9]*/*/*.md")

_TITLE = "# Archived entries"
_HEADER = re.compile(r"\ufeff?<!-- curator:archive format=(\d{1,9}) -->")
_LABEL = re.compile(r"^<!-- curator:entry (.*) -->\r?$", re.MULTILINE)
_FENCE = re.compile(r"^(`{3,})text\r?\n", re.MULTILINE)


class ArchivedItem(msgspec.Struct, frozen=True, omit_defaults=True):
    """An entry, a daily log or the rest of a journal, with what its surroundings said of it."""

    id: str
    source: str
    day: dt.date
    archived: dt.date
    reason: str
    text: str = ""
    context: str = ""
    date: dt.date | None = None
    session: str | None = None
    label: str | None = None
    feedback: Feedback | None = None
    unterminated: bool = False  # its last line had no line end

    @property
    def is_daily_log(self) -> bool:
        return self.id.startswith("d-")

    @property
    def is_rest(self) -> bool:
        """A journal as it was before a shrink, without the entries that were archived then."""
        return self.id.startswith("r-")

    @property
    def is_entry(self) -> bool:
        return not self.is_daily_log and not self.is_rest


class Filed(NamedTuple):
    item: ArchivedItem
    line: int  # of its text
    start: int
    end: int


def fingerprint(text: str) -> str:
    return digest(normal_form(text))


def compose(items: Sequence[ArchivedItem]) -> bytes:
    number = FORMAT if any(item.is_rest for item in items) else 1
    header = f"<!-- curator:archive format={number} -->\n\n{_TITLE}\n"
    return (header + "".join(map(_compose_item, items))).encode()


def is_empty(text: str) -> bool:
    """Whether all its items have been taken out."""
    return _HEADER.sub("", text).split() in ([], _TITLE.split())


def _compose_item(item: ArchivedItem) -> str:
    open_ended = not item.text.endswith("\n")
    body = f"{item.text}\n" if open_ended else item.text
    details = msgspec.structs.replace(item, text="", unterminated=open_ended)
    # A `-->` in a value would end the comment.
    label = msgspec.json.encode(details).decode().replace(">", r"\u003e")
    fence = backticks_for(item.text)
    return (
        f"\n<!-- curator:entry {label} -->\n\n`{item.id}`: {item.reason}.\n\n"
        f"{fence}text\n{body}{fence}\n"
    )


def parse(path: str, content: bytes) -> Iterator[Filed]:
    """The items of a file; none if the file is not curator's."""
    text = decode(path, content)
    if header := _HEADER.match(text):
        require_known_format(path, int(header[1]), FORMAT)
    position, line = 0, 1
    while label := _LABEL.search(text, position):
        opening = _FENCE.search(text, label.end())
        closing = opening and re.compile(rf"^{opening[1]}\r?$\n?", re.M).search(text, opening.end())
        here = line + text.count("\n", position, label.start())
        if not opening or not closing:
            raise damaged(path, here, "an entry's code fence is missing")
        try:
            item = msgspec.json.decode(label[1], type=ArchivedItem)
        except msgspec.DecodeError as error:
            raise damaged(path, here, error) from error
        body = text[opening.end() : closing.start()]
        item = msgspec.structs.replace(item, text=body[:-1] if item.unterminated else body)
        first = here + text.count("\n", label.start(), opening.end())
        yield Filed(item, first, max(label.start() - 1, position), closing.end())
        line += text.count("\n", position, closing.end())
        position = closing.end()


def rewritten(path: str, content: bytes, change: Callable[[str], str]) -> bytes:
    """An archive file with all that its items quote changed."""
    text = decode(path, content)
    # From the end, so that the earlier offsets hold.
    for filed in reversed(list(parse(path, content))):
        item = changed(filed.item, change)
        if item != filed.item:
            text = text[: filed.start] + _compose_item(item) + text[filed.end :]
    return text.encode()


def has_header(content: bytes) -> bool:
    return bool(_HEADER.match(content.decode(errors="replace")))


def holds_items(path: str) -> bool:
    return path.startswith(("archive/learnings/", "archive/assets/"))


def changed(item: ArchivedItem, change: Callable[[str], str]) -> ArchivedItem:
    return msgspec.structs.replace(item, text=change(item.text), context=change(item.context))


def log_id(source: str) -> str:
    return f"d-{digest(source)}"


def log_day(source: str) -> dt.date | None:
    try:
        return dt.date.fromisoformat(source.rpartition("/")[2][:10])
    except ValueError:
        return None
