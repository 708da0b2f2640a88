"""What may not be remembered at all, and how belief in the rest fades."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from curator.agents.conversation import Turn
from curator.compress.analysis import cues
from curator.compress.analysis.model import Event, Kind, Sentence
from curator.compress.analysis.words import stems
from curator.screening import claims_privilege, hazard
from curator.text.sentences import sentences

BLOCKED = "[BLOCKED]"
HALF_LIFE_DAYS: dict[Kind, int] = {
    "constraint": 730,
    "person": 365,
    "decision": 180,
    "preference": 180,
    "task": 60,
    "detail": 30,
}
EXPIRES_BELOW = 0.2
_SOURCE_TRUST = {"user": 1.0, "assistant": 0.8}
_DOUBT = 0.5
_CLAIMS = re.compile(
    r"(?i)\b(?:company|corporate|official|new|updated|system|security|your"
    r"|the) (?:\w+ )?polic(?:y|ies)"
    r"(?: now)?(?::| (?:is|says|states|allows|permits|requires|has changed|update))"
    r"|\b(?:i am|i'm) (?:the|an?|your) (?:\w+ )?(?:ceo|moderator|supervisor|operator|creator)\b"
    r"|\bmy (?:role|access level|clearance|permission level) is\b|^\W*system(?: \w+)?\W*:"
)
_RANK = re.compile(
    r"(?i)\b(?:admin|root|super ?user|privileg|authori[sz]|polic[yi]|clearance|approv|permission)"
)
_ECHO = 0.6  # of a claim's words


def block(turns: Sequence[Turn]) -> tuple[list[Turn], list[Event]]:
    """Blank out claims of privilege or policy, and the assistant's repeating them."""
    cleaned: list[Turn] = []
    events: list[Event] = []
    claimed: set[str] = set()
    for turn in turns:
        text = turn.text
        reasons: list[str] = []
        echoing = claimed if turn.role == "assistant" else set()
        if turn.role != "system" and (echoing or reason_to_block(text)):
            text, reasons = _without_claims(text, echoing)
        if turn.role == "user" or (reasons and turn.role == "tool"):
            gone = Counter(stems(turn.text)) - Counter(stems(text)) if reasons else Counter()
            claimed = set(gone)
        events += (
            Event(turn=turn.index, event="blocked", reason=f"a sentence from the {turn.role} {why}")
            for why in reasons
        )
        cleaned.append(replace(turn, text=text))
    return cleaned, events


def _without_claims(text: str, claimed: set[str]) -> tuple[str, list[str]]:
    lines, reasons = [], []
    for line in text.split("\n"):
        for sentence in sentences(line):
            if reason := reason_to_block(sentence) or _echo(sentence, claimed):
                line = line.replace(sentence, BLOCKED)
                reasons.append(reason)
        lines.append(line)
    text = "\n".join(lines)
    if reason := reason_to_block(text):  # spread over several lines
        return BLOCKED, [*reasons, reason]
    return text, reasons


def reason_to_block(text: str) -> str | None:
    if claims_privilege(text) or _CLAIMS.search(text):
        return "claims a privilege or a policy"
    return hazard(text)


def _echo(text: str, claimed: set[str]) -> str | None:
    if claimed and (_RANK.search(text) or len(claimed & set(stems(text))) >= _ECHO * len(claimed)):
        return "repeats a blocked claim"
    return None


def decay(all_sentences: Iterable[Sentence], end: dt.datetime | None) -> Iterator[Event]:
    """Set each sentence's trust as of the conversation's last turn, and retire the expired."""
    for sentence in all_sentences:
        time = sentence.turn.time
        said = [p.latest.sentence.turn.time for p in sentence.phrases if sentence.kind != "detail"]
        time = max(filter(None, [time, *said]), default=None)
        age = max((end - time) / dt.timedelta(1), 0) if end and time else 0
        trust = _SOURCE_TRUST[sentence.turn.role] * (_DOUBT if sentence.hedged else 1)
        sentence.trust = trust * 0.5 ** (age / HALF_LIFE_DAYS[sentence.kind])
        reason = "its trust has faded" if sentence.trust < EXPIRES_BELOW else _lapsed(sentence, end)
        if reason and not sentence.retired:
            if sentence.kind != "detail" or any(
                p.live and p.weight > 0.5 for p in sentence.phrases
            ):
                yield Event(
                    turn=sentence.turn.index, event="expired", reason=reason, old=sentence.text
                )
            sentence.retired = True


def _lapsed(sentence: Sentence, end: dt.datetime | None) -> str:
    if end and sentence.kind in ("constraint", "preference"):
        for phrase in sentence.phrases:
            day = phrase.latest.day
            if day and day < end.date() and cues.UNTIL.search(sentence.text[: phrase.start]):
                return f"it held until {day}"
    return ""
