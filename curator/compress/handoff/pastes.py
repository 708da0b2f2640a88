"""Tell the lines that someone wrote from the logs and code that they pasted."""

import re
from collections.abc import Sequence

from curator.text import fences
from curator.text.markup import CODE_SPAN

_DEEPEST_FENCE = 80  # columns; a fence in a nested list is indented
_MACHINE = re.compile(
    r"^\s*(?:[$%❯➜⏺⎿│├└┌╭╰✓✔✗✘×●]|>>> |\S{1,60}@\S{1,60}.{0,80}[$%#] |@@ |[-+]{3} |={3}|diff --"
    r"|\[?\d{2,4}[-:/]\d\d[-:/]\d\d|\[[\w .:/-]{2,30}\](?!\()|at \S+.*:\d+|File \".*line \d"
    r"|Traceback|npm (?:ERR|WARN|error|warn)|E {2,}|[{}\]]|\"[\w-]+\":|//|</?\w+[ >]"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?|PASS(?:ED)?|DETAIL|HINT)\b"
    r"|(?i:error|warning|fatal|hint|panic|remote|usage)(?:\[\w+\]| \w+\d)?: "
    r"|[\w.]{0,80}(?:Error|Exception|Warning)\b[:( ]\W|[\w.]{0,80}(?:Error|Exception|Warning):"
    r"|\S{1,200}\.\w{1,5}[:(]\d+[:,)]|\d+[:|]\d*\s)|[{};]\s*$|\S {4,}\S|\blevel=\w"
)
_LEAST_LETTERS = 0.6
ERROR = re.compile(r"(?i)\w*(?:error|exception)\b|\bfail(?:ed|s|ure)?\b|\bfatal\b|\bpanic\b")


def pasted(lines: Sequence[str], by_user: bool) -> list[bool]:
    """For each line. People seldom fence a log, so it is taken to run on to the next blank line."""
    found, in_log = [], False
    for line, in_code in zip(lines, fences.in_code(list(lines), _DEEPEST_FENCE), strict=True):
        machine = by_user and not in_code and _is_machine(line)
        in_log = machine or (in_log and bool(line.strip()) and not _is_talk(line))
        found.append(in_code or in_log)
    return found


def _is_machine(line: str) -> bool:
    bare = CODE_SPAN.sub("code", line[:1000]).strip()
    letters = sum(character.isalpha() or character == " " for character in bare)
    dense = len(bare) > 40 and letters < _LEAST_LETTERS * len(bare)
    return dense or bool(_MACHINE.search(bare))


def _is_talk(line: str) -> bool:
    return bool(re.search(r"(?i)\?\s*$|\b(?:i|we|let's|can you|fix (?:it|this))\b", line))
