"""The statements of a conversation that are worth knowing in the next one."""

from collections.abc import Iterator

from curator.conversations import phrasing
from curator.conversations.analysis import Analysis, cues
from curator.conversations.analysis.model import Sentence


def lasting(analysis: Analysis) -> Iterator[tuple[str, Sentence]]:
    """The user's standing rules, preferences and corrections, in their own words."""
    for sentence in analysis.sentences:
        if (
            sentence.retired
            or not sentence.by_user
            or sentence.kind in ("detail", "task", "person")
        ):
            continue
        # A date or a placeholder means nothing outside this conversation.
        if any(phrase.sort in ("day", "masked") for phrase in sentence.phrases):
            continue
        corrects = sentence.kind == "decision" and cues.DECLINES.match(sentence.turn.text)
        if corrects or sentence.kind == "preference" or cues.LASTING.search(sentence.text):
            text = phrasing.statement(sentence)
            yield text[:1].upper() + text[1:], sentence
