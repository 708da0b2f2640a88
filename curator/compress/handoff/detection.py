"""Tell a coding session from any other conversation by its structure."""

import re
from collections.abc import Sequence

from curator.agents.conversation import Turn
from curator.compress.handoff.terms import CODE

_FEWEST_TURNS = 3
_LEAST_SHARE = 0.06
# These have the shape of code, and turn up in talk of any kind.
_EVERYDAY = re.compile(
    r"(?i)https?://\S+|(?<![\w.+-])[\w.+-]{1,64}@[\w.-]+|\.(?:com|org|net|pdf|jpe?g|docx?|xlsx?)\b"
)


def is_coding(turns: Sequence[Turn]) -> bool:
    """Tools changed files or ran commands, or a fair share of the turns hold code or paths."""
    if any(turn.files or turn.command for turn in turns):
        return True
    spoken = [turn.text for turn in turns if turn.role in ("user", "assistant") and turn.text]
    marked = sum("```" in text or bool(CODE.search(_EVERYDAY.sub(" ", text))) for text in spoken)
    return marked >= max(_FEWEST_TURNS, _LEAST_SHARE * len(spoken))
