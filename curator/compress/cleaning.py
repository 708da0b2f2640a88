"""Take out of the turns what may not be remembered: private values, paths and hostile claims."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from curator.agents.conversation import Conversation, Turn
from curator.compress import privacy
from curator.compress.model import Event, words_in
from curator.compress.verification import Expected
from curator.screening import claims_privilege, hazard
from curator.text.phrases import printable
from curator.text.sentences import sentences

BLOCKED = "[BLOCKED]"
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

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_HOME = re.compile(r"(?<![\w./])(?:/Users|/home|[A-Za-z]:[/\\]Users)[/\\][\w.-]+")


@dataclass(frozen=True, slots=True)
class Cleaned:
    thread_id: str
    turns: list[Turn]
    given: list[Expected]
    events: list[Event]


def clean(
    thread: Conversation,
    given: Sequence[Expected],
    policy: privacy.Policy,
    models: Path | None,
    use_model: bool,
    coding: bool,
) -> Cleaned:
    turns = _with_relative_paths(thread) if coding else list(thread.turns)
    # One pass over every text that can reach an output, so that all share the placeholders.
    others = [thread.id, *(file for turn in turns for file in turn.files)]
    others += (turn.command.line for turn in turns if turn.command)
    others += (form for fact in given for form in fact.forms)
    texts = [*((turn.role, turn.text) for turn in turns), *(("tool", text) for text in others)]
    scrubbed = privacy.scrub(texts, policy, models, use_model, coding)
    safe = map(printable, scrubbed.texts)
    turns = [replace(turn, text=next(safe)) for turn in turns]
    thread_id = next(safe)
    turns = [replace(t, files=tuple(next(safe) for _ in t.files)) for t in turns]
    turns = [replace(t, command=t.command and replace(t.command, line=next(safe))) for t in turns]
    facts = [replace(fact, forms=tuple(next(safe) for _ in fact.forms)) for fact in given]
    turns, blocked = _block(turns)
    return Cleaned(thread_id, turns, facts, [*_masked(scrubbed.events, len(turns)), *blocked])


def _masked(events: Sequence[privacy.Event], turns: int) -> list[Event]:
    return [
        Event(turn=e.turn, event="scrubbed", reason=f"{e.kind}: {e.action}", new=e.placeholder)
        for e in events
        if e.turn < turns
    ]


def _with_relative_paths(thread: Conversation) -> list[Turn]:
    folder = _slashed(thread.folder).rstrip("/") or _common_folder(thread.turns)
    inside = re.compile(r"(?<![\w.])" + r"[/\\]".join(map(re.escape, folder.split("/"))) + r"[/\\]")

    def relative(text: str) -> str:
        return _HOME.sub("~", inside.sub("", text) if folder else text)

    return [
        replace(
            t,
            text=relative(t.text),
            files=tuple(relative(_slashed(file)) for file in t.files),
            command=t.command and replace(t.command, line=relative(t.command.line)),
        )
        for t in thread.turns
    ]


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _common_folder(turns: Sequence[Turn]) -> str:
    """For a log that does not say where the agent worked."""
    paths = [_slashed(file) for turn in turns for file in turn.files]
    folders = [posixpath.dirname(path).split("/") for path in paths if _ABSOLUTE.match(path)]
    common = []
    for parts in zip(*folders, strict=False):
        if len(set(parts)) > 1:
            break
        common.append(parts[0])
    return "/".join(common)


def _block(turns: Sequence[Turn]) -> tuple[list[Turn], list[Event]]:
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
            gone = (part for part in sentences(turn.text) if part not in text) if reasons else ()
            claimed = set(words_in(" ".join(gone)))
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
    if claimed and (_RANK.search(text) or len(claimed & words_in(text)) >= _ECHO * len(claimed)):
        return "repeats a blocked claim"
    return None
