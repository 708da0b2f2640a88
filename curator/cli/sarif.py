"""The findings of `lint` as SARIF 2.1.0, for code scanning and editors."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from importlib.metadata import version
from typing import TYPE_CHECKING
from urllib.parse import quote

if TYPE_CHECKING:
    from curator.results import LintFinding

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def sarif_log(findings: Sequence["LintFinding"]) -> dict[str, object]:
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
