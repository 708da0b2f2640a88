"""Screen text for secrets, personal data and hazards, and redact it. Needs no model."""

import re
from collections.abc import Iterable

from curator.screening.findings import Finding, compiled, merged
from curator.screening.hazards import claims_privilege, hazard
from curator.screening.personal import find_account_numbers, find_personal
from curator.screening.secrets import find_credentials

__all__ = [
    "Finding",
    "claims_privilege",
    "differ_in_redaction",
    "find_credentials",
    "find_personal",
    "find_secrets",
    "hazard",
    "redact",
]

# Taking one value out can uncover its neighbour; real text settles in the second pass.
_MAX_PASSES = 5


def find_secrets(text: str) -> list[Finding]:
    """What must never be committed, in order and without overlap."""
    return merged(find_credentials(text) + find_account_numbers(text))


def redact(text: str, findings: Iterable[Finding] | None = None) -> str:
    """Replace the findings (by default all secrets and personal data), keeping every line end."""
    if findings is not None:
        return _replaced(text, findings)
    for _ in range(_MAX_PASSES):
        found = find_credentials(text) + find_personal(text)
        if not found:
            break
        text = _replaced(text, found)
    return text


def differ_in_redaction(old: str, new: str) -> bool:
    """Whether `new` is `old` with values in the place of its placeholders."""
    if "REDACTED-" not in old:
        return False
    kept = compiled(r"REDACTED(?:-[a-z]+)+").split(old)
    # Atomic groups, so that a text of many placeholders takes no longer than its length.
    pattern = "".join(rf"(?>\S+?{re.escape(part)})" if part else r"\S+" for part in kept[1:])
    return bool(re.fullmatch(re.escape(kept[0]) + pattern, new))


def _replaced(text: str, findings: Iterable[Finding]) -> str:
    pieces = []
    done = 0
    for start, end, kind in merged(findings):
        placeholder = "REDACTED-" + "-".join(kind.lower().split())
        # Each line of a key keeps its indentation, so that a YAML block or a quote stays whole.
        pieces += [text[done:start], compiled(r"[^\s>][^\r\n]*").sub(placeholder, text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])
