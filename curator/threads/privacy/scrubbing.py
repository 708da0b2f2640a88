"""Find the values in every turn, number them, and replace each mention."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curator.text.findings import Finding, merged
from curator.text.screening import find_personal, find_secrets
from curator.threads.privacy.policy import Policy
from curator.threads.privacy.register import Register, Value

DROPPED = "[REMOVED]"


@dataclass(frozen=True, slots=True)
class Event:
    """A value was masked or dropped. Nothing here is derived from the value itself."""

    turn: int
    kind: str
    action: str
    placeholder: str


@dataclass(frozen=True, slots=True)
class Scrubbed:
    texts: list[str]
    events: list[Event]


def scrub(
    texts: Sequence[tuple[str, str]],
    policy: Policy,
    models_dir: Path | None,
    use_model: bool = True,
) -> Scrubbed:
    """Scrub a conversation, given as the role and the text of each turn."""
    register = Register()
    found = []
    for _, text in texts:
        findings = merged(f for f in _findings(text) if policy.action(f.kind) != "keep")
        found.append([(s, e, register.enter(kind, text[s:e])) for s, e, kind in findings])
    # Only now, so that a value is also masked in the turns before the one that gave it away.
    scrubbed = Scrubbed([], [])
    for turn, ((_, text), spans) in enumerate(zip(texts, found, strict=True)):
        text, events = _replaced(turn, text, [*spans, *register.mentions(text)], policy)
        scrubbed.texts.append(text)
        scrubbed.events.extend(events)
    return scrubbed


def _findings(text: str) -> list[Finding]:
    secrets = [finding._replace(kind="secret") for finding in find_secrets(text)]
    return secrets + [f._replace(kind=f.kind.lower()) for f in find_personal(text)]


def _replaced(
    turn: int, text: str, spans: list[tuple[int, int, Value]], policy: Policy
) -> tuple[str, list[Event]]:
    pieces, events = [], []
    done = 0
    for start, end, value in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            action = policy.action(value.kind)
            placeholder = value.placeholder if action == "mask" else DROPPED
            pieces += [text[done:start], placeholder]
            events.append(Event(turn, value.kind, action, placeholder))
        done = max(done, end)
    return "".join([*pieces, text[done:]]), list(dict.fromkeys(events))
