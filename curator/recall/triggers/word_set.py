"""Write a long list of words as running text."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
