"""The sentences that a person wrote in a prompt, without what they pasted into it."""

import re
from collections.abc import Iterator

from curator.text.fences import in_code
from curator.text.sentences import sentences

# People put their own words before or after a long paste, so only the ends are read.
_MOST_AT_EACH_END = 3000
_MOST_SCANNED = 50_000  # at each end, for the fences of code blocks
_LONGEST_SENTENCE = 500
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) +")
_PASTED_LINE = re.compile(
    r"""(?:[>$#|❯⏺⎿✓✗⨯│{}<+]|//|/\*|at \S+ \(|File "|\[?\d+[-:/]\d\d|\[[\w :.-]+\] )"""
    r"|(?:\w*(?:Error|Exception|Warning)|error|warning|fatal|hint|npm \w+!?)(?:\[\w+\])?:"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?|E)\b[: ]|\S+:\d+[: ]|.*[{};]$"
)


def typed_sentences(prompt: str) -> Iterator[str]:
    """Leaves out code blocks, quoted replies, headings, and lines of logs or code."""
    if len(prompt) > 2 * _MOST_SCANNED:
        prompt = f"{prompt[:_MOST_SCANNED]}\n{prompt[-_MOST_SCANNED:]}"
    lines = [line for line in prompt.lstrip("\ufeff").splitlines() if line.strip()]
    end, size = 0, sum(map(len, lines))
    for line, is_code in zip(lines, in_code(lines), strict=True):
        start, end = end, end + len(line)
        if is_code or _MOST_AT_EACH_END < start < size - _MOST_AT_EACH_END:
            continue
        text = _LIST_MARK.sub("", " ".join(line[:_MOST_AT_EACH_END].split()))
        if not _PASTED_LINE.match(text):
            yield from filter(_is_prose, sentences(text))


def _is_prose(sentence: str) -> bool:
    letters = sum(character.isalpha() or character == " " for character in sentence)
    return len(sentence) <= _LONGEST_SENTENCE and letters >= 0.7 * len(sentence)
