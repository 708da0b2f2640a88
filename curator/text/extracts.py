"""Shorter forms of a text, made of its own sentences. None is cut, or parted from its limits."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from curator.text import fences
from curator.text.advice import leans_back, limits, warns
from curator.text.lazy import regex
from curator.text.markup import inline, mask_code
from curator.text.sentences import sentences

BULLETS = 5
BULLET_WIDTH = 80
_SHARE = 0.12  # of a long text that its summary may take
_LEAST_ROOM = 300
_MOST_ROOM = 2_000
_MOST_CODE = 400
_MOST_LIST = 500

_ITEM = regex(r"\s*(?:[-*+]|\d+[.)])\s+")
_LABEL = regex(r"\*\*[^*\n]{1,30}?(?::\*\*|\*\*:)")
_KEY = regex(r"\W{0,4}([A-Za-z_ ]{1,24})\W{0,2}:\W{0,2}\s*(.*)")
_SAYING = regex(r"(?i)why|reason|notes?|details|action|next.action|learning|fix|rule|issue")
_ADVICE = regex(
    r"(?i)\b(?:always|never|must|should|do not|don't|avoid|prefer|instead|use|because|cause|fix)\b"
)
_IDENTIFIER = regex(r"`|\w[_./]\w|[a-z][A-Z]")
_WORD = regex(r"\w+")
# The labels of a pair of examples. Each stands alone, so "Wrong keys are logged" has none.
_LABEL_END = r"(?: (?:this|way|code|example|pattern|approach|usage))?\W{0,2}(?:$|\s?[:：(—–]| - )"
_WRONG = regex(
    r"(?i)\W{0,8}?[❌✗✘✖🚫⛔👎]|\W{0,8}(?:wrong|bad|incorrect|broken|before|avoid|anti-?pattern|not"
    rf"|instead of|(?:don['’]t|do not|never)(?: do)?|错误|反例){_LABEL_END}"
)
_RIGHT = regex(
    r"(?i)\W{0,8}?[✅✓✔👍]|\W{0,8}(?:correct|right|good|better|fix(?:ed)?|after|do|instead|prefer"
    rf"|正确|正例){_LABEL_END}"
)
_COMMENT = regex(r"\s*(?:#|//|--|/\*|<!--)\s*(.*?)\s*(?:\*/|-->)?")
_TITLE = regex(r"\s*(?:#+ +(.+)|(?:(?:[-*+]|\d+[.)]) +)?\*\*([^*]+[^*:])\*\*(?!:))")
_LONGEST_TITLE = 120


class _Block(NamedTuple):
    kind: Literal["sentence", "code", "list"]
    text: str


def marks_wrong(label: str) -> bool:
    """Whether a line presents what follows it as the wrong way."""
    return bool(_WRONG.match(label))


def without_wrong_lines(code: str) -> Iterator[str]:
    """The lines of a code block, less those that its comments present as the wrong way."""
    is_wrong = False
    for line in code.split("\n"):
        if comment := _COMMENT.fullmatch(line[:200]):
            is_wrong = marks_wrong(comment[1]) or (is_wrong and not _RIGHT.match(comment[1]))
        if not is_wrong:
            yield line


def qualifies(sentence: str) -> bool:
    """Whether a sentence limits the one before it, which is then not true alone."""
    is_limit = leans_back(sentence) and limits(sentence)
    return is_limit or warns(sentence) or sentence.lower().lstrip("(").startswith("only ")


def title_of(text: str) -> str:
    """The heading or the bold words that an entry opens with; empty if it has no short one."""
    found = _TITLE.match(text)
    title = inline(found[1] or found[2]) if found else ""
    return title if len(title) <= _LONGEST_TITLE else ""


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
    bullets = _lines(statement)
    if not 0 < len(bullets) <= BULLETS:
        bullets = [*_lines(title_of(text)), "(Too long to shorten: `show --full`)"]
        return "\n".join(f"- {line}" for line in bullets if line)
    said = dict(enumerate(block.text for block in _blocks(text) if block.kind == "sentence"))
    chosen: dict[int, str] = {}
    for number in _ranked(statement, said):
        if len(bullets) + len(chosen) >= BULLETS:
            break
        if len(f"- {said[number]}") <= BULLET_WIDTH:
            chosen[number] = said[number]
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
    start, intro = 0, ""  # the heading or the line that introduces what comes next
    while start < len(lines):
        end, blocks = _read_block(lines, start, intro)
        yield from blocks
        if lines[start].strip():
            last = lines[end - 1]
            intro = last if end > 1 and not fences.parse(lines[start]) and _introduces(last) else ""
        start = end


def _read_block(lines: list[str], start: int, intro: str) -> tuple[int, Iterable[_Block]]:
    """Where the code, metadata or paragraph at `start` ends, and what a summary may take of it."""
    line, end = lines[start], start + 1
    if fence := fences.parse(line):
        end = (fences.closing_index(lines, start, fence) or len(lines) - 1) + 1
        inside = lines[start + 1 : end - 1]
        # YAML right under the title is the entry's metadata, not an example.
        if fence.language in ("yaml", "yml") and start < 4:
            return end, _fields(inside)
        code = [] if marks_wrong(intro) else list(without_wrong_lines("\n".join(inside)))
        shown = "\n".join([intro, line, *code, lines[end - 1]]).lstrip("\n")
        return end, [_Block("code", shown)] if code else []
    if line.strip() == "---" and _KEY.match("".join(lines[end : end + 1])):
        rules = (n for n in range(end, len(lines)) if lines[n].strip().startswith("---"))
        end = next(rules, len(lines) - 1) + 1
        return end, _fields(lines[start + 1 : end - 1])
    if not line.strip(" -*_=") or line.startswith(("#", "|", "<!--")):
        return end, []
    while end < len(lines) and _continues_paragraph(lines[end]):
        end += 1
    return end, [] if marks_wrong(intro) else _paragraph(lines[start:end], first=start == 0)


def _introduces(line: str) -> bool:
    return line.startswith("#") or line.rstrip("*_ ").endswith((":", "：")) or marks_wrong(line)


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
        said: list[str] = []
        for sentence in sentences(inline(piece)):
            said.append(f"{said.pop()} {sentence}" if said and qualifies(sentence) else sentence)
        for sentence in said:
            is_whole = len(sentence.split()) > 2 or not sentence.isascii()
            if is_whole and not sentence.endswith(":") and not marks_wrong(sentence):
                yield _Block("sentence", sentence)
