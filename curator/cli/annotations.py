"""Findings for other programs: GitHub's workflow commands, and SARIF 2.1.0 for code scanning."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple
from urllib.parse import quote

from curator.text.phrases import printable

if TYPE_CHECKING:
    from curator.results import LintFinding

_MOST = 10  # GitHub drops the rest of a step's without a word
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


class Annotation(NamedTuple):
    level: Literal["error", "warning", "notice"]
    path: str
    line: int
    lesson: str  # its id
    message: str


def print_annotations(annotations: Iterable[Annotation], command: str) -> None:
    """Errors first, then each lesson once before any comes twice. `command` lists them all."""
    turns: Counter[str] = Counter()

    def rank(each: Annotation) -> tuple[bool, int]:
        turns[each.lesson] += 1
        return each.level != "error", turns[each.lesson]

    ranked = sorted(annotations, key=rank)
    for level, path, line, lesson, message in ranked[:_MOST]:
        title = _property(f"Lesson {lesson}")
        print(f"::{level} file={_property(path)},line={line},title={title}::{_message(message)}")
    if len(ranked) > _MOST:
        print(f"And {len(ranked) - _MOST:,} more, which GitHub would not show. Run `{command}`.")


def _message(text: str) -> str:
    """A line break would start a command of its own."""
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _property(text: str) -> str:
    return _message(text).replace(":", "%3A").replace(",", "%2C")


def sarif_log(findings: Sequence["LintFinding"]) -> dict[str, object]:
    from importlib.metadata import version  # slow, and every command imports this module

    rules = {f.id: {"id": f.id, "shortDescription": {"text": f.statement}} for f in findings}
    copies: Counter[tuple[str, str]] = Counter()
    results = []
    for each in findings:
        copies[each.path, each.fingerprint] += 1
        fingerprint = f"{each.fingerprint}:{copies[each.path, each.fingerprint]}"
        place = {
            "artifactLocation": {"uri": quote(os.fsencode(each.path)), "uriBaseId": "%SRCROOT%"},
            "region": {"startLine": each.line, "startColumn": each.column},
        }
        results.append(
            {
                "ruleId": each.id,
                "level": "error" if each.enforced else "warning",
                "message": {"text": _plain(each.statement)},
                "locations": [{"physicalLocation": place}],
                "partialFingerprints": {"primaryLocationLineHash": fingerprint},
            }
        )
    driver = {"name": "curator", "version": version("wisdom-curator"), "rules": [*rules.values()]}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _plain(text: str) -> str:
    """In a message, `{0}` is a placeholder and `[text](address)` a link."""
    return re.sub(r"[\[\]]", r"\\\g<0>", re.sub(r"[{}]", r"\g<0>\g<0>", text))
