"""Split the body of an entry into its labelled parts, and a part into sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from curator.journal.lines import Block
from curator.journal.names import CONTENT, normal, role_of
from curator.journal.pairs import DECISIVE, KEY_LINE, Pairs, yaml_pairs
from curator.text import fences
from curator.text.dates import BadValueError
from curator.text.extracts import marks_wrong, without_wrong_lines
from curator.text.lazy import regex
from curator.text.markup import CODE_SPAN, code_span, inline, plain
from curator.text.sentences import sentences

_BOLD_LABEL = regex(
    r"(?:[\u2190-\u2bff\U0001f300-\U0001faff]\ufe0f? ?)?(\*\*|__)([^*_`:：\n][^*`:：]{0,48}?)"
    r"(?:[:：]\s?\1|\1(?:\s?[:：]|\s[-–—]+(?=\s)|$))"
)
_PLAIN_LABEL = regex(
    r"(?:^|(?<=\s))[*_]?([^\W\d_][\w'’;-]{0,24}(?:\s[\w'’-]{1,16}){0,3}?)[*_]?(?::[*_]?(?=\s|$)|：)"
)
# A bold title of three words or more, with the next sentence straight after it.
_RUN_IN_TITLE = regex(r"^\*\*(?:\d+\.\s)?((?:[^*\s]+\s){2,20}[^*\s]*\w)\*\*\s(?=[A-Z][a-z]*\s)")
CALLOUT = regex(r"\\?\[!(\w+)\\?\][+-]?[ \t]*(?:([^\n]{1,60}?)[.:]?\n)?\s*")
# "L2 —", "#4:", "Rule 7." Other letters tend to be names, as in "S3: ...".
_RECORD_NUMBER = regex(
    r"^(?:(?:[LG]-?|#|(?i:lesson|learning|rule|gotcha|tip) #?)\d{1,4}(?:[:.)]| [-–—]+)"
    r"|[RP]-?\d{1,3}(?:[.)]| [-–—]+)|\d{1,3}[.)]) (?=\S)"
)
SEE_ENTRY = "(see the full entry)"  # stands for what one line cannot hold
_PROSE_ROLES = CONTENT | {"notes", "evidence", "purpose"}
_LONGEST_FOLDED_CODE = 160
_LONGEST_FOLDED_LIST = 500
_MAY_START_LEAD = regex(r"(?<=[.!?] )\S|(?<= )(?:[^\x00-\u25ff]|[A-Z]{3})")
ENDED = regex(r"""[.!?。！？]["'”’)]?$""")


class Piece(NamedTuple):
    """A paragraph or a list item as one line of plain text, or a block of code in its lines."""

    kind: str
    text: str


@dataclass(slots=True)
class Part:
    """A label and what stands under it. Text under no label has the role "body"."""

    role: str
    label: str
    pieces: list[Piece] = field(default_factory=list)
    values: list[str] = field(default_factory=list)  # as YAML or JSON gave them

    @property
    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces if piece.kind != "code"])


@lru_cache(maxsize=1024)
def labelled(text: str) -> tuple[tuple[str, str], ...]:
    """A paragraph as (label, Markdown) pairs; the label of text that has none is empty.

    Labels count in mid-line too, so that wrapping the paragraph changes nothing.
    """
    if ":" not in text and "：" not in text and "**" not in text:
        return (("", text),)
    masked = CODE_SPAN.sub(lambda span: "`" * len(span[0]), text) if "`" in text else text
    marks = [(m.start(), m.end(), m[2], True) for m in _BOLD_LABEL.finditer(masked)]
    marks += [(m.start(), m.end(), m[1], False) for m in _plain_labels(masked)]
    found, label, done, in_facts = [], "", 0, False
    for start, end, name, bold in sorted(marks):
        if start >= done and _is_label(masked, start, end, name, bold=bold, in_facts=in_facts):
            found.append((label, text[done:start].strip().removesuffix("|")))
            label, done = " ".join(name.split()), end
            in_facts = role_of(name) not in _PROSE_ROLES
    found.append((label, text[done:].strip()))
    return tuple(pair for pair in found if any(pair)) or (("", text),)


def _is_label(text: str, start: int, end: int, name: str, *, bold: bool, in_facts: bool) -> bool:
    """In a row of short fields (`in_facts`) a name is taken more readily than in prose."""
    if not role_of(name):
        return bold and in_facts
    if in_facts or (bold and text[start:end].rstrip("*_ ")[-1] in ":："):
        return True
    before = text[max(start - 4, 0) : start]
    opens = not start or "\n" in before[-1:] or before.rstrip()[-1:] in ".!?。|"
    return opens and (bold or not start or not name[0].islower())


def _plain_labels(masked: str) -> list[re.Match[str]]:
    """Before each colon, the longest run of words that is a known name."""
    found = []
    for colon in re.finditer(r"：|:(?=[*_]?(?:\s|$))", masked):
        low = max(colon.start() - 40, 0)
        for word in re.finditer(r"(?<!\S)\S", masked[low : colon.start()]):
            label = _PLAIN_LABEL.match(masked, low + word.start(), colon.end() + 1)
            if label and label.end() > colon.start() and role_of(label[1]):
                found.append(label)
                break
    return found


def lead_text(block: Block) -> str:
    """The Markdown of a paragraph, or of an item's first paragraph."""
    if block.kind == "item" and block.children:
        block = block.children[0]
    return block.text if block.kind == "paragraph" else ""


def lead_label(block: Block) -> str:
    """The known label with which a block starts, if any."""
    return labelled(lead_text(block))[0][0]


def keys_of(block: Block) -> list[str | None]:
    """The roles of the keys in a block that may be YAML."""
    if block.kind != "yaml" and not (
        block.kind == "code" and block.language in ("yaml", "yml", "")
    ):
        return []
    keys = map(KEY_LINE.match, map(str.lstrip, block.text.split("\n")))
    return [role_of(key[1]) for key in keys if key]


def is_metadata(block: Block, *, first: bool) -> bool:
    """Whether a block holds an entry's fields, as opposed to a sample of some configuration."""
    if block.kind == "yaml":
        return True
    roles = keys_of(block)
    decisive = {role for role in roles if role in DECISIVE}
    if not first:
        return len(decisive) > 1 or (bool(decisive) and all(roles))
    known = [role for role in roles if role and role not in ("title", "location", "other")]
    return bool(decisive) or 2 * len(known) > len(roles)


def _block_pairs(block: Block) -> Pairs:
    lines = block.text.split("\n")
    return yaml_pairs(lines, reflowed=block.kind == "yaml" and not lines[0])


def pair_parts(pairs: Pairs) -> list[Part]:
    parts = []
    for name, values in pairs:
        role = role_of(name) or "other"
        kind = "item" if len(values) > 1 else "text"
        if role in _PROSE_ROLES:
            pieces = [piece for value in values for piece in _prose_pieces(kind, value)]
        else:
            pieces = [Piece(kind, " ".join(value.split())) for value in values if value.strip()]
        parts.append(Part(role, name, pieces, values))
    return parts


def _prose_pieces(kind: str, value: str) -> Iterator[Piece]:
    lines = value.split("\n")
    for is_code, run in groupby(zip(fences.in_code(lines), lines, strict=True), lambda row: row[0]):
        text = "\n".join(line for _, line in run if not fences.parse(line))
        if is_code:
            yield _code_piece(text)
        elif text := plain(text) if len(lines) > 1 else inline(text):
            yield Piece(kind, text)


def _code_piece(text: str) -> Piece:
    lines = map(str.strip, without_wrong_lines(text))
    return Piece("code", "\n".join(t for t in lines if t and not t.startswith(("# ", "// "))))


def without_number(text: str) -> str:
    return _RECORD_NUMBER.sub("", text)


def parts_of(blocks: list[Block]) -> list[Part]:
    """Raises BadValueError for YAML that cannot be read and for an unclosed fence."""
    body = _Body()
    for number, block in enumerate(blocks):
        if is_metadata(block, first=not number):
            body.parts += pair_parts(_block_pairs(block))
        else:
            body.add(block, "text")
    return body.parts


class _Body:
    """Files each block under the label that is open at that point."""

    def __init__(self) -> None:
        self.parts: list[Part] = []
        self._open: Part | None = None
        self._section: Part | None = None

    def add(self, block: Block, kind: str) -> None:
        if block.kind == "unclosed":
            raise BadValueError("a code fence is never closed; add the closing ``` line")
        if block.kind == "heading":
            name = inline(block.text)
            role = role_of(re.sub(r"^\d+[.)] ", "", name)) or "details"
            self._section = self._start("other" if role == "metadata" else role, name)
        elif block.kind in ("code", "json") or self._is_indented_code(block):
            self._current().pieces.append(_code_piece(block.text))
        elif block.kind == "paragraph":
            self._paragraph(_without_callout(block.text), kind)
        elif block.kind == "row":
            cells = ", ".join(inline(cell.text) for cell in block.children)
            self._current().pieces.append(Piece("item", cells))
        else:
            around = self._open
            for child in block.children:
                self.add(child, "item" if block.kind == "item" else kind)
            if block.kind == "item" and lead_label(block):
                self._open = around if around and not around.pieces else None

    def _is_indented_code(self, block: Block) -> bool:
        """The parser takes it for a paragraph, so that a stray indent hides no entry."""
        last = self._open.pieces[-1].text if self._open and self._open.pieces else ""
        return block.indented and last.endswith(":") and not lead_label(block)

    def _paragraph(self, text: str, kind: str) -> None:
        for label, markdown in labelled(text):
            markdown = _RUN_IN_TITLE.sub(r"**\1.** ", markdown)
            if not label and kind == "item" and self._is_fact(markdown):
                label, markdown = re.split("[:：]", markdown, maxsplit=1)
                label = normal(label)
            if label:
                self._start(role_of(label) or "other", label)
            elif kind == "text" and self._open and self._open.text[-1:] not in ("", ":"):
                # A label covers its own paragraph, and what that paragraph leads into.
                self._open = None
            if value := inline(markdown):
                self._current().pieces.append(Piece("text" if label else kind, value))
                if label and self._current().role not in _PROSE_ROLES:
                    self._open = None

    def _is_fact(self, markdown: str) -> bool:
        listed = self._section and self._section.role == "other"
        return bool(listed and re.match(r"[\w* -]{1,30}[:：]", markdown))

    def _start(self, role: str, label: str) -> Part:
        self._open = Part(role, label)
        self.parts.append(self._open)
        return self._open

    def _current(self) -> Part:
        if self._open is None:
            self._open = self._section or self._start("body", "")
        return self._open


def _without_callout(text: str) -> str:
    """`[!warning] Title` and a line below it, as "Title: the line"."""
    found = CALLOUT.match(text)
    if not found:
        return text
    return f"{found[2]}: {text[found.end() :]}" if found[2] else text[found.end() :]


def sentences_of(pieces: list[Piece]) -> list[str]:
    """A sentence that ends in a colon takes in the list or the code after it, or points to it."""
    found: list[str] = []
    for kind, run in groupby(pieces, lambda piece: piece.kind):
        texts = [piece.text for piece in run]
        if kind == "item" and _leads(found):
            found[-1] += f" {_listed(texts)}"
            continue
        for text in texts:
            if kind == "code" and not (_leads(found) or (text and len(pieces) == 1)):
                continue
            first, *rest = [_shown(text)] if kind == "code" else sentences(text) or [""]
            found += [f"{found.pop()} {first}" if _leads(found) else first, *rest]
    if _leads(found):
        found[-1] += f" {SEE_ENTRY}"
    return found


def _leads(said: list[str]) -> bool:
    return bool(said) and said[-1].endswith((":", "："))


def _shown(code: str) -> str:
    """Code is never joined into one line, which would change its meaning."""
    fits = 0 < len(code) <= _LONGEST_FOLDED_CODE and "\n" not in code
    return code_span(code) if fits else SEE_ENTRY


def _listed(items: list[str]) -> str:
    text = items[0]
    for item in items[1:]:
        if len(text) + len(item) > _LONGEST_FOLDED_LIST:
            return f"{text.rstrip('.;,')}; … {SEE_ENTRY}"
        text = f"{text} {item}" if _leads([text]) else f"{text.rstrip('.;,')}; {item}"
    return text


def joined(said: list[str]) -> str:
    ended = [s if ENDED.search(s) else f"{s}." for s in said[:-1]]
    return "".join(s if s[-1] in "。！？" else f"{s} " for s in ended) + said[-1]


def without_wrong_examples(parts: list[Part]) -> list[Part]:
    """A statement is a choice of sentences, which could keep a mistake and lose its correction."""
    code = [piece for part in parts for piece in part.pieces if piece.kind == "code"]
    if not code:
        return parts
    # Whatever introduces them, the wrong way tends to come before the right one.
    long = [n for n, piece in enumerate(code) if piece.text and _shown(piece.text) == SEE_ENTRY]
    before_long = code[: max(long, default=0)]
    kept = []
    for part in parts:
        pieces: list[Piece] = []
        for before, piece in pairwise([Piece("code", ""), *part.pieces]):
            if piece.kind != "code":
                pieces.append(piece)
            elif len(code) > 1 and (lead := _wrong_lead(before)):
                rest = pieces.pop().text.removesuffix(lead).strip()
                pieces += [before._replace(text=rest)] if rest else []
            elif marks_wrong(part.label):
                continue
            else:
                # Empty code still ends the sentence that leads up to it.
                pieces.append(Piece("code", "") if piece in before_long else piece)
        kept.append(replace(part, pieces=pieces))
    return kept


def _wrong_lead(piece: Piece) -> str:
    """The end of a paragraph, if it presents the code below as the wrong way."""
    if piece.kind == "code" or marks_wrong(piece.text):
        return "" if piece.kind == "code" else piece.text
    ends = (piece.text[word.start() :] for word in _MAY_START_LEAD.finditer(piece.text))
    return next(filter(marks_wrong, ends), "")
