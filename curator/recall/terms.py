"""Cut prose and code into the terms by which they are compared."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def words(text: str) -> list[str]:
    return [word.lower()[:5] for word in _WORD.findall(text) if len(word) > 2]
