"""Choose which of a pattern's entries speaks for it."""

import re
from collections import Counter
from collections.abc import Sequence

from curator.model import Entry
from curator.text.advice import is_advice

_STORY = re.compile(r"\b(?:I|my|was|were|had|got|did|didn't)\b|^\w+ed\b|\bagain\b")
_DEPENDENT = re.compile(r"^(?:this|that|it|also|same)\b|\b(?:these|those)\b|:$|→|->", re.IGNORECASE)
_WORD = re.compile(r"\w{3,}")
_COMFORTABLE = range(25, 160)


def clearest(entries: Sequence[Entry]) -> Entry:
    """Advice over a story, whole over terse, and the words that the others use too."""
    # A machine's capture must not be promoted on the strength of what others wrote.
    entries = [e for e in entries if e.written.fields.confidence != "auto"] or entries
    if len(entries) == 1:
        return entries[0]
    vocabulary = {e.id: set(_WORD.findall(e.written.statement.lower())) for e in entries}
    usage = Counter(word for words in vocabulary.values() for word in words)

    def clarity(entry: Entry) -> float:
        statement, words = entry.written.statement, vocabulary[entry.id]
        repeats = sum(map(usage.__getitem__, words)) - len(words)
        shared = repeats / (len(entries) - 1) / max(len(words), 1)
        length = len(statement)
        excess = max(_COMFORTABLE.start - length, 0) / 25 + max(length - _COMFORTABLE.stop, 0) / 200
        return (
            2 * shared
            + 0.6 * is_advice(statement)
            - 0.6 * bool(_STORY.search(statement))
            - 0.5 * bool(_DEPENDENT.search(statement))
            + 0.5 * (entry.written.rollup or entry.written.fields.confidence == "validated")
            - excess
        )

    return max(entries, key=clarity)
