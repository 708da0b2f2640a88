"""Shorter forms of a text, made of its own sentences."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from curator.text import fences
from curator.text.markup import inline, mask_code
from curator.text.negations import NEGATIONS
from curator.text.sentences import sentences

BULLETS = 5
BULLET_WIDTH = 80
_SHARE = 0.12  # of a long text that its summary may take
_LEAST_ROOM = 300
_MOST_ROOM = 2_000
_MOST_CODE = 400
_MOST_LIST = 500

_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_LABEL = re.compile(r"\*\*[^*\n]{1,30}?(?::\*\*|\*\*:)")
_KEY = re.compile(r"\W{0,4}([A-Za-z_ ]{1,24})\W{0,2}:\W{0,2}\s*(.*)")
_SAYING = re.compile(r"(?i)why|reason|notes?|details|action|next.action|learning|fix|rule|issue")
_ADVICE = re.compile(
    r"(?i)\b(?:always|never|must|should|do not|don't|avoid|prefer|instead|use|because|cause|fix)\b"
)
_IDENTIFIER = re.compile(r"`|\w[_./]\w|[a-z][A-Z]")
_WORD = re.compile(r"\w+")
# Cutting off text with one of these could leave the opposite of what was meant.
_REVERSAL = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(NEGATIONS))}|none|cannot|unless|except|only|but|instead|rather)\b"
    r"|n['’]t\b|[不没勿别無]|ない"
)
_BREAK = re.compile(r"[,;:] | [-–—] |[，；：、]| (?=(?:because|so that|which|since) )")


class _Block(NamedTuple):
    kind: Literal["sentence", "code", "list"]
    text: str


def salience(sentence: str) -> float:
    """Advice, numbers and identifiers count; length beyond a line or two counts against."""
    score: float = min(len(_ADVICE.findall(sentence)), 2)
    if any(character.isdigit() for character in sentence):
        score += 0.6
    if _IDENTIFIER.search(sentence):
        score += 0.6
    if len(sentence) < 20 and sentence.isascii():
        score -= 1
    return score - max(len(sentence) - 160, 0) / 200


def summary_of(statement: str, text: str) -> str:
    """The statement, the best sentences in their order, two code blocks and one list at most."""
    blocks = list(_blocks(text))
    room = min(max(len(text) * _SHARE, _LEAST_ROOM), _MOST_ROOM) - len(statement)
    chosen = set()
    for kind, most, size in (("code", 2, _MOST_CODE), ("list", 1, _MOST_LIST)):
        fitting = [n for n, b in enumerate(blocks) if b.kind == kind and len(b.text) <= size]
        for number in sorted(fitting, key=lambda n: -salience(blocks[n].text[:160]))[:most]:
            chosen.add(number)
            room -= len(blocks[number].text) / 2
    said = {n: block.text for n, block in enumerate(blocks) if block.kind == "sentence"}
    for count, number in enumerate(_ranked(statement, said)):
        if len(said[number]) <= room or (count == 0 and len(said[number]) < _LEAST_ROOM):
            chosen.add(number)
            room -= len(said[number])
    summary = "\n".join([statement, *(blocks[number].text for number in sorted(chosen))])
    return summary if len(summary) < len(text) else text


def bullets_of(statement: str, text: str) -> str:
    """At most five bullets of 80 characters, the statement first."""
    bullets = _wrapped(statement)
    said = dict(enumerate(block.text for block in _blocks(text) if block.kind == "sentence"))
    chosen: dict[int, str] = {}
    for number in _ranked(statement, said):
        if len(bullets) + len(chosen) >= BULLETS:
            break
        if short := _shortened(said[number]):
            chosen[number] = short
    return "\n".join(f"- {line}" for line in [*bullets, *(chosen[n] for n in sorted(chosen))])


def _ranked(statement: str, said: dict[int, str]) -> Iterator[int]:
    """Best first, passing over those that repeat an earlier one."""
    edges = {min(said, default=0), max(said, default=0)}
    earlier = [set(_WORD.findall(statement.lower()))]
    # The first sentence tends to set the scene, and the last to conclude.
    scores = {n: salience(text) + (0.8 if n in edges else 0) for n, text in said.items()}
    for number in sorted(said, key=lambda n: -scores[n])[:60]:
        terms = set(_WORD.findall(said[number].lower()))
        if all(len(terms & other) < 0.7 * len(terms) for other in earlier):
            earlier.append(terms)
            yield number


def _shortened(sentence: str) -> str | None:
    """The sentence, or its opening clauses if the rest cannot turn their meaning."""
    width = BULLET_WIDTH - len("- ")
    if len(sentence) <= width:
        return sentence
    masked = mask_code(sentence)
    cut = max((m.start() for m in _BREAK.finditer(masked, 0, width)), default=0)
    head = masked[:cut]
    leads_up = re.match(r"(?i)(?:when|if|while|after|before|because|in|on|for|with)\b", head)
    if cut < width / 2 or leads_up or head.count("(") != head.count(")"):
        return None
    return None if _REVERSAL.search(sentence, cut) else f"{sentence[:cut]}…"


def _wrapped(statement: str) -> list[str]:
    """The statement over as many bullets as it needs; nothing if it cannot be had whole."""
    said = sentences(statement)
    for count in range(len(said), 0, -1):
        if _REVERSAL.search(" ".join(said[count:])):
            break
        lines = _lines(" ".join(said[:count]))
        if lines and len(lines) <= BULLETS:
            return lines
    return [_shortened(statement) or "(Too long to shorten: `show --full`)"]


def _lines(text: str) -> list[str]:
    width = BULLET_WIDTH - len("- ……")
    masked = mask_code(text)
    lines: list[str] = []
    start, lead = 0, ""
    while len(text) - start > width + 1:
        end = masked.rfind(" ", start + 1, start + width + 1)
        if end < 0 and masked[start : start + width + 1].isascii():
            return []  # one piece of code is wider than a bullet
        end = start + width if end < 0 else end
        lines.append(f"{lead}{text[start:end].strip()}…")
        start, lead = end, "…"
    return [*lines, f"{lead}{text[start:].strip()}"]


def _blocks(text: str) -> Iterator[_Block]:
    lines = text.split("\n")
    number = 0
    while number < len(lines):
        line, end = lines[number], number + 1
        if fence := fences.parse(line):
            end = (fences.closing_index(lines, number, fence) or len(lines) - 1) + 1
            # YAML right under the title is the entry's metadata, not an example.
            if fence.language in ("yaml", "yml") and number < 4:
                yield from _fields(lines[number + 1 : end - 1])
            else:
                yield _Block("code", "\n".join(lines[number:end]))
        elif line.strip() == "---" and _KEY.match("".join(lines[end : end + 1])):
            rules = (n for n in range(end, len(lines)) if lines[n].strip().startswith("---"))
            end = next(rules, len(lines) - 1) + 1
            yield from _fields(lines[number + 1 : end - 1])
        elif line.strip(" -*_=") and not line.startswith(("#", "|", "<!--")):
            while end < len(lines) and _continues_paragraph(lines[end]):
                end += 1
            yield from _paragraph(lines[number:end], first=number == 0)
        number = end


def _continues_paragraph(line: str) -> bool:
    return bool(line.strip()) and not line.lstrip().startswith("#") and not fences.parse(line)


def _fields(lines: Sequence[str]) -> Iterator[_Block]:
    """Of an entry's metadata, only the values that say something."""
    saying = False
    for line in lines:
        key = None if line[:1].isspace() else _KEY.match(line)
        saying = bool(_SAYING.fullmatch(key[1])) if key else saying
        value = (key[2] if key else line).strip(" |>'\"")
        yield from (_Block("sentence", sentence) for sentence in sentences(value) if saying)


def _paragraph(lines: Sequence[str], first: bool) -> Iterator[_Block]:
    items = [n for n, line in enumerate(lines) if _ITEM.match(line)]
    if len(items) > 1 and not first and not _LABEL.search(lines[items[0]]):
        # With the line that leads up to it, which may say "do not".
        yield _Block("list", "\n".join(lines))
        return
    joined = " ".join(
        _ITEM.sub("\0", line, count=1) if n in items else line for n, line in enumerate(lines)
    )
    for piece in re.split(f"\0|{_LABEL.pattern}", joined):
        for sentence in sentences(inline(piece)):
            if not sentence.endswith(":") and (len(sentence.split()) > 2 or not sentence.isascii()):
                yield _Block("sentence", sentence)
