"""The statements of a conversation that are worth knowing in the next one."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.conversations import phrasing
from curator.conversations.analysis import Analysis, cues
from curator.conversations.analysis.model import Sentence
from curator.conversations.turns import Conversation, Turn
from curator.text.rule_cues import is_for_now
from curator.text.said_rules import WORTH_OFFERING, said_rule, stands_alone, without_reminder
from curator.text.typed_prose import typed_sentences


class SaidRule(NamedTuple):
    turn: Turn
    statement: str  # the person's own sentences, whole and not yet redacted
    score: float  # from 0 to 1


def rules_in(conversation: Conversation) -> list[SaidRule]:
    """The person's turns that seem to state a standing rule, in the order that they were said."""
    typed = (turn for turn in conversation.turns if turn.role == "user")
    said = (SaidRule(turn, *said_rule(turn.text)) for turn in typed)
    return [rule for rule in said if rule.score >= WORTH_OFFERING]


def lasting(analysis: Analysis, is_coding: bool) -> Iterator[tuple[str, Sentence]]:
    """The user's rules and preferences that can be saved as they were said, with no review."""
    typed = {t.index: " ".join(typed_sentences(t.text)) for t in analysis.turns if t.role == "user"}
    for sentence in analysis.sentences:
        # A placeholder means nothing outside this conversation.
        is_masked = any(phrase.sort == "masked" for phrase in sentence.phrases)
        if sentence.retired or not sentence.by_user or is_masked or is_for_now(sentence.text):
            continue
        was_typed = " ".join(sentence.text.split()) in typed.get(sentence.turn.index, "")
        is_rule = was_typed and stands_alone(sentence.text)
        if not is_coding:  # a booking is full of "I'd rather" and "before you book"
            is_reminder = without_reminder(sentence.text) != sentence.text
            is_rule = (is_rule and is_reminder) or _is_taste(sentence)
        if is_rule:
            text = without_reminder(phrasing.statement(sentence))
            # Nor does a day, unless it only tells when the rule was said before.
            if not any(phrase.sort == "day" and phrase.text in text for phrase in sentence.phrases):
                yield text[:1].upper() + text[1:], sentence


def _is_taste(sentence: Sentence) -> bool:
    """A preference in everyday talk. Among a coding session's orders, these cues mislead."""
    if sentence.kind in ("detail", "task", "person"):
        return False
    corrects = sentence.kind == "decision" and cues.DECLINES.match(sentence.turn.text)
    return bool(corrects or sentence.kind == "preference" or cues.LASTING.search(sentence.text))
