"""How much a person's prompt sounds like a standing rule, and which sentence states it."""

import re

from curator.text.fences import in_code
from curator.text.sentences import sentences

_LASTING = re.compile(
    r"\b(?:always|never|from now on|going forward|in (?:the )?future|next time|as a rule"
    r"|i (?:\w+ )?(?:told|asked) you|why did ?n['’]?t you|i prefer|stop \w+ing|instead of)\b",
    re.IGNORECASE,
)


def said_rule(prompt: str) -> tuple[str, float]:
    """The sentence that is most like a rule, and a score from 0 to 1."""
    lines = prompt.splitlines()
    for line, is_code in zip(lines, in_code(lines), strict=True):
        for sentence in () if is_code else sentences(line):
            if _LASTING.search(sentence):
                return sentence, 0.6
    return "", 0.0
