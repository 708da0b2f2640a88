"""A file's lines as a list of blocks, located by markdown-it."""

import re
from functools import cache
from typing import TYPE_CHECKING

from curator.journal.echoes import set_aside
from curator.journal.lines import Block
from curator.journal.non_prose import NonProse
from curator.journal.pairs import KEY_LINE
from curator.text.dates import DATE
from curator.text.lazy import regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_OPENS = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "list_item_open": "item",
    "blockquote_open": "quote",
    "table_open": "table",
    "tr_open": "row",
}
_CLOSES = {name.replace("_open", "_close") for name in _OPENS}
_OWN_BULLET = regex(r"<!--\s*p-[0-9a-f]{6,}\s*-->|\(confirmed\s+\d+[x×]\)")
_TABLE_RULE = regex(r"\|[ :|]*-[- :|]*")
_NEARLY_MARKDOWN = regex(r"(?:(\s*)[•◦▪‣]\s?|(#{2,6})(?=[^\W\d])|(\s*)(\d{1,3})(?=[.)] ))")
# Chinese and Japanese lists have marks of their own, and no space after them.
_UNSPACED_ITEM = regex(
    r"( *)(?:[・･●](?![・･●])|[-*]\u3000|-(?=[\u3041-\u9fff])|[①-⑳]"
    r"|[(（]\d{1,2}[)）](?=[\u3041-\u9fff])"
    r"|\d{1,3}(?:[、．）](?!\d)|[.)](?=[\u3041-\u9fff])))\s*(?=\S)"
)


def blocks_of(texts: list[str], *, json_lines: bool = False) -> list[Block]:
    """The top-level blocks, in order; each item of a list is one. Blanks comments in `texts`."""
    non_prose = NonProse(texts, json_lines=json_lines)
    lifted = {block.start for block in non_prose.blocks}
    # Blank runs mean nothing to the parser and cost it time.
    prose = non_prose.prose
    kept = [n for n, line in enumerate(prose) if line or (n and prose[n - 1])]
    kept = _without_gaps_in_tables(kept, prose)
    source = "\n".join(_mended(prose, n) for n in kept)
    blocks = list(non_prose.blocks)
    for block in _tree(_parser().parse(source), kept, prose):
        if block.start not in lifted:
            blocks += _settled(block, texts)
    set_aside(blocks, texts)
    return sorted(blocks, key=lambda block: block.start)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Without HTML blocks and indented code, neither `<div>` nor a stray indent hides an entry.
    unwanted = ["inline", "text_join", "html_block", "code", "reference"]
    return MarkdownIt("commonmark").enable("table").disable(unwanted)


def _without_gaps_in_tables(kept: list[int], prose: list[str]) -> list[int]:
    """A row that was appended after a blank line still belongs to its table."""
    lines = [*(prose[n] for n in kept), "", ""]
    joined, in_table = [], False
    for place, number in enumerate(kept):
        line, following, after_that = lines[place : place + 3]
        goes_on = following.startswith("|") and not _TABLE_RULE.fullmatch(after_that)
        if in_table and not line and goes_on:
            continue
        in_table = line.startswith("|") and (in_table or bool(_TABLE_RULE.fullmatch(line)))
        joined.append(number)
    return joined


def _mended(prose: list[str], index: int) -> str:
    """The line as Markdown would have it: `•` bullets, `##Title`, a list that starts at 2."""
    line = prose[index]
    if not line.isascii() and (item := _UNSPACED_ITEM.match(line)):
        return f"{item[1]}- {line[item.end() :]}"
    found = _NEARLY_MARKDOWN.match(line)
    if not found:
        return line
    if found[2]:
        return f"{found[2]} {line[found.end() :]}"
    if not found[4]:
        return f"{found[1]}- {line[found.end() :]}"
    if index and prose[index - 1].rstrip("*_").endswith(":"):
        return f"{found[3]}{'1'.zfill(len(found[4]))}{line[found.end() :]}"
    return line


def _tree(tokens: list["Token"], kept: list[int], prose: list[str]) -> list[Block]:
    stack = [Block("file", 0, 0)]
    for token in tokens:
        if token.type == "inline":
            if stack[-1].kind == "row":
                stack[-1].children.append(Block("paragraph", 0, 0, token.content))
            else:
                stack[-1].text = token.content
        elif token.type in _CLOSES:
            stack.pop()
        elif token.map and (token.type in _OPENS or token.type in ("hr", "fence")):
            first, last = token.map[0], min(token.map[1], len(kept)) - 1
            while last > first and not prose[kept[last]]:
                last -= 1
            kind = _OPENS.get(token.type) or ("rule" if token.type == "hr" else "code")
            block = Block(kind, kept[first], kept[last] + 1, token.content)
            stack[-1].children.append(block)
            if kind == "heading":
                block.level = int(token.tag[1])
            elif kind == "item" and token.info.isdecimal():
                block.number = int(token.info)
            if token.type in _OPENS:
                stack.append(block)
    return stack[0].children


def _settled(block: Block, texts: list[str]) -> list[Block]:
    """Correct the parser where authors mean something else than Markdown does."""
    block.indented = block.kind == "paragraph" and texts[block.start].startswith(("    ", "\t"))
    if block.kind == "item" and block.children and _OWN_BULLET.search(block.children[0].text):
        block.kind = "own"
    elif (
        block.kind == "heading" and len(block.text) > 120 and re.match(r"\*\*\w+:\*\*", block.text)
    ):
        block.kind, block.level = "paragraph", 0  # prose that a formatter made a heading
    elif block.kind == "heading" and texts[block.end - 1][0] == "-" and _is_prose(block.text):
        paragraph = Block("paragraph", block.start, block.end - 1, block.text)
        return [*_settled(paragraph, texts), Block("rule", block.end - 1, block.end)]
    elif block.kind == "paragraph" and "\n" in block.text and _is_dated(block.text):
        starts = [n for n in range(block.start, block.end) if _is_dated(texts[n])]
        spans = zip(starts, [*starts[1:], block.end], strict=False)
        return [Block("paragraph", a, b, "\n".join(texts[a:b])) for a, b in spans] or [block]
    return [block]


def _is_prose(underlined: str) -> bool:
    return (
        "\n" in underlined
        or len(underlined) > 80
        or underlined.endswith((".", "。", ":"))
        or underlined.startswith("**")
        or bool(KEY_LINE.match(underlined) and not re.match(r"(?i)learning \d", underlined))
    )


def _is_dated(line: str) -> bool:
    line = line.lstrip(" [*")
    found = DATE.match(line)
    return bool(found and re.match(r"[\]*]|:| [-–—|] ", line[found.end() :]))
