"""Entries whose title is a line in bold instead of a heading."""

import re

from curator.sources.journal.block import Block
from curator.sources.journal.names import names_many_lessons, role_of, section_kind
from curator.sources.journal.parts import lead_label, lead_text
from curator.text.advice import is_claim, length
from curator.text.dates import DATE
from curator.text.markup import inline, mask_code

_BOLD_LINE = re.compile(r"\*\*((?:(?!\*\*).)+)\*\*\.?[ \\]*(?=\n|\Z)", re.S)
_FIELD = re.compile(r"\*\*[^*]{1,40}(?:[:：]\*\*|\*\*[:：])")


def bold_title(block: Block) -> str:
    """The bold line that opens a paragraph, unless it only names a field, a section or a topic."""
    if block.kind != "paragraph" or not block.text.startswith("**"):
        return ""
    found = _BOLD_LINE.match(mask_code(block.text))
    title = inline(block.text[: found.end(1) + 2]) if found else ""
    is_label = title.endswith((":", "：")) or role_of(title) or section_kind(title) == "lessons"
    return title if not is_label and (length(title) > 4 or is_claim(title)) else ""


def is_title_alone(block: Block) -> bool:
    return bool(bold_title(block) and _BOLD_LINE.fullmatch(mask_code(block.text)))


def adds_to_title(block: Block, before: Block) -> bool:
    """Whether a block goes on with the entry that a bold title began."""
    if block.kind not in ("paragraph", "item"):
        return block.kind in ("quote", "table", "echo")
    text, label = lead_text(block), lead_label(block)
    if label:
        return not names_many_lessons(label)
    if DATE.match(text.lstrip("*[(")):
        return False
    if block.kind == "item":
        return before.kind == "item" or inline(lead_text(before)).endswith((":", "："))
    # Any other bold opening is the next entry's.
    return not text.startswith("**") or bool(_FIELD.match(text))
