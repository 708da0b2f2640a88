"""Markdown as plain text, and the normal form in which texts are compared."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from curator.text.fences import backticks_for
from curator.text.lazy import regex

# Scripts written without spaces, where a formatter may break a line between any two characters.
CJK = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
CODE_SPAN = regex(r"(?<![`\\])(`{1,4})(?!`)(.{1,2000}?)(?<!`)\1(?!`)", re.S)

# Not the scanner in `fences`: ids are hashes of what this one lets through, so it can never change.
_FENCE = regex(r"[ \t>]*(`{3,}|~{3,})([^`]*)")
_LINE_MARK = regex(r"(?:[ \t]*(?:>|#{1,6}(?=\s)|[-*+](?=\s)(?: +\[[ xX]\](?=\s))?))*[ \t]*")
_NUMBERING = regex(r"(\d{1,9})[.)](?:\s|$)")
_RULE_CHARACTERS = "-=*_|: \t"
_ENTITY = regex(r"&#?\w{1,32};")

_INLINE_MARKUP = regex(r"[*\\]|~~|\]\(|&#?\w{1,32};|<\w{2,9}:|<!--|(?<![^\W_])_")
# Stars and underscores that Markdown takes for emphasis, but authors mean as they stand.
_LITERAL = regex(
    r"(?<![\w\\])__[a-z][a-z0-9_]{0,40}__(?!\w)|(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])"
    r"|(?<=\d)\*\*(?=\d)|(?<=/)\*{1,2}(?=[/.])|\*\*/\*(?!\*)"
)
_BOLDED_DUNDER = regex(r"\*\*([a-z_]{1,40})\*\*(?=\.py|\(\))")
_CJK_BOLD = regex(rf"\*\*([^*]{{0,200}}[{CJK}])\*\*")
_CJK_BREAK = regex(rf"(?<=[{CJK}])\n(?=[{CJK}])")
# Emphasis and links take a parser more than linear time; past this many marks they stay as written.
_MAX_MARKS = 400

_TOKEN = regex(
    rf"[^\W_{CJK}]+#?|[<>=&+/%^@$]|\|\||\?(?=[.?])"
    r"|(?:!|(?<!-)--?)(?=[*_]{0,4}(?:[^\W_]|[>=]))"
    r"|(?<!\S)\*\*?(?!\S)|[^\x00-\xbf\s\u2000-\u206f\u3000-\u303f\ufe0f\ufeff\uff01-\uff0f：；？]"
)
_LONE_UNDERSCORE = regex(r"(?<!\S)_(?!\S)")
_SCRIPT_TOKEN = regex(r"\d*\.\d+|\d+|[^\W\d_]+|[-<>=!&+*%]|\|\|")
# The languages whose fenced code prettier rewrites beyond spacing and quotes.
_SCRIPT = regex(
    r"(?:[mc]?[jt]sx?|javascript|typescript|json[c5]?|s?css|less|graphql|gql|html|vue)\b", re.I
)


def plain(markdown: str) -> str:
    """One line of plain text, in which code keeps its backticks and a link its address."""
    parts = []
    for language, lines in _stretches(markdown):
        if language is None:
            parts.append(inline("\n".join(_unmarked(lines))))
        elif code := " ".join(" ".join(lines).split()):
            parts.append(code_span(code))
    return " ".join(filter(None, parts))


def inline(markdown: str) -> str:
    """Like `plain`, for the inside of one paragraph: a leading `-`, `>` or `1.` is text."""
    if "\n" in markdown:
        markdown = _CJK_BREAK.sub("", "\n".join(line.strip() for line in markdown.split("\n")))
        markdown = markdown.replace("\\\n", " ")
    text = " ".join(markdown.split())
    if not _INLINE_MARKUP.search(text):
        return text
    if not _INLINE_MARKUP.search(CODE_SPAN.sub("`", text)):
        return text
    if sum(map(text.count, "*_[<")) > _MAX_MARKS:
        return text
    tokens = _parser()(outside_code(text, _protect), {"ref_links": {}})
    return " ".join(_flatten(tokens).split())


def code_span(code: str) -> str:
    """`code` between enough backticks to hold it."""
    ticks = backticks_for(code, at_least=1)
    return f"{ticks} {code} {ticks}" if len(ticks) > 1 else f"`{code}`"


def mask_code(text: str) -> str:
    """The text with each code span overwritten by letters, so that offsets stay the same."""
    return CODE_SPAN.sub(lambda span: "x" * len(span[0]), text) if "`" in text else text


def outside_code(text: str, change: Callable[[str], str]) -> str:
    """Apply `change` to all that is not in a code span."""
    parts, done = [], 0
    for span in CODE_SPAN.finditer(text):
        parts += [change(text[done : span.start()]), span[0]]
        done = span.end()
    return "".join(parts) + change(text[done:])


def normal_form(text: str) -> str:
    """The words, numbers and operators of a text, which no formatter changes.

    Ids are hashes of this form, so any change to it changes the ids in every workspace.
    """
    tokens: list[str] = []
    for language, lines in _stretches(unicodedata.normalize("NFC", text)):
        if language and _SCRIPT.match(language):
            found = _SCRIPT_TOKEN.findall("\n".join(lines).lower())
            tokens += map(_without_spare_zeros, found)
        else:
            rows = (row.replace("|", " ") if row[:1] == "|" else row for row in _unmarked(lines))
            prose = _ENTITY.sub(lambda entity: _unescaped(entity[0]), "\n".join(rows))
            prose = re.sub(r"\\(?=\W|_)", "", prose)
            tokens += _TOKEN.findall(_LONE_UNDERSCORE.sub("*", prose))
    return " ".join(tokens)


def _unescaped(text: str) -> str:
    import html  # here, since few texts have an entity

    return html.unescape(text)


def _without_spare_zeros(token: str) -> str:
    """Formatters write `.50` as `0.5`, and `1.0` as `1`."""
    if "." not in token:
        return token
    return token.strip("0").rstrip(".") or "0"


def _stretches(text: str) -> Iterator[tuple[str | None, list[str]]]:
    """Runs of lines, each with the language of its fence, or None outside a fence."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    start, opener, language = 0, "", None
    if "```" in text or "~~~" in text:
        for number, line in enumerate(lines):
            fence = _FENCE.fullmatch(line)
            if fence and fence[1].startswith(opener) and not (opener and fence[2].strip()):
                yield language, lines[start:number]
                start = number + 1
                opener, language = ("", None) if opener else (fence[1], fence[2].strip())
    yield language, lines[start:]


def _unmarked(lines: list[str]) -> Iterator[str]:
    """The lines without rules, and without the marks of headings, quotes and lists."""
    list_may_start, in_list = True, False
    for line in lines:
        if not line.strip(_RULE_CHARACTERS):
            list_may_start = True
            continue
        mark = _LINE_MARK.match(line)
        rest = line[mark.end() :] if mark else line
        marked = len(rest) < len(line.lstrip())
        # Only "1." can interrupt a paragraph; any other number there ends a wrapped sentence.
        number = _NUMBERING.match(rest)
        if number and (list_may_start or in_list or marked or number[1] == "1"):
            rest, in_list = rest[number.end() :], True
        list_may_start = line[0] == "#"
        yield rest


def _protect(text: str) -> str:
    text = _CJK_BOLD.sub(r"\1", _BOLDED_DUNDER.sub(r"__\1__", text))
    return _LITERAL.sub(lambda found: re.sub(r"[*_]", r"\\\g<0>", found[0]), text)


@cache
def _parser() -> Any:
    import mistune

    return mistune.create_markdown(renderer=None).inline


def _flatten(tokens: list[dict[str, Any]]) -> str:
    parts = []
    for token in tokens:
        kind, raw = token["type"], token.get("raw", "")
        if kind == "codespan":
            parts.append(code_span(raw))
        elif kind in ("link", "image"):
            text, url = _flatten(token["children"]), _unescaped(token["attrs"]["url"])
            parts.append(f"{text} ({url})" if text and not url.endswith(text) else text or url)
        elif "children" in token:
            parts.append(_flatten(token["children"]))
        elif kind == "text":
            parts.append(_ENTITY.sub(lambda entity: _unescaped(entity[0]), raw))
        elif not raw.startswith("<!--"):
            parts.append(raw or " ")
    return "".join(parts)
