"""Write long lists of words and phrases as running text."""

import re


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def cue(pattern: str) -> re.Pattern[str]:
    """In any letter case, with either apostrophe or none."""
    return re.compile(pattern.replace("'", "['’]?"), re.IGNORECASE)
