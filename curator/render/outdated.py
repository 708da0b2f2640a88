"""The note beside a lesson that cites what the repository has lost."""

import re
from collections.abc import Sequence

from curator.results import Citation

LABEL = "May be outdated"
_MOST_NAMES = 3
_PLAIN_PATH = re.compile(r"[\w./@+-]{1,120}")  # any other file name could pass for an instruction


def is_gone(name: str) -> str:
    return f"`{name}` is no longer in the repository"


def outdated_note(citations: Sequence[Citation]) -> str:
    """Without its label, and empty if nothing is gone."""
    clauses = [is_gone(cited.path) + _successor(cited) for cited in citations[:_MOST_NAMES]]
    rest = len(citations) - _MOST_NAMES
    return "; ".join(clauses) + (f"; and {rest} more" if rest > 0 else "")


def _successor(cited: Citation) -> str:
    return f", see `{cited.moved_to}`" if _PLAIN_PATH.fullmatch(cited.moved_to or "") else ""


def fate(cited: Citation) -> str:
    """What became of it, to follow "which"."""
    if cited.kind == "identifier":
        return "is no longer in the repository"
    return f"is now {cited.moved_to}" if cited.moved_to else "was deleted"
