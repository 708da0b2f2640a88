"""The statements of a conversation that are worth knowing in the next one."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.conversations import phrasing
from curator.conversations.analysis import Analysis, cues
from curator.conversations.analysis.model import Sentence
from curator.conversations.turns import Conversation, Turn
from curator.text.said_rules import said_rule

_WORTH_OFFERING = 0.5


class SaidRule(NamedTuple):
    turn: Turn
    statement: str  # the person's own sentences, whole and not yet redacted
    score: float  # from 0 to 1


def rules_in(conversation: Conversation) -> list[SaidRule]:
    """The person's turns that seem to state a standing rule, in the order that they were said."""
    typed = (turn for turn in conversation.turns if turn.role == "user")
    said = (SaidRule(turn, *said_rule(turn.text)) for turn in typed)
    return [rule for rule in said if rule.score >= _WORTH_OFFERING]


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
