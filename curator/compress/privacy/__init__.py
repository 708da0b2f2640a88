"""Replace the personal data and secrets in a conversation with stable placeholders.

`detection` finds the values that the policy takes out, and `register` numbers them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curator.compress.privacy.policy import Policy, load_policy
from curator.compress.privacy.register import Register, Value

__all__ = ["Event", "Policy", "Scrubbed", "load_policy", "scrub"]

_DROPPED = "[REMOVED]"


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
    about_code: bool = False,
) -> Scrubbed:
    """Scrub a conversation, given as the role and the text of each turn."""
    # Its patterns are slow to compile, and most commands never scrub a conversation.
    from curator.compress.privacy.detection import detect

    register = Register()
    found = []
    for (_, text), findings in zip(
        texts, detect(texts, policy, models_dir, use_model, about_code), strict=True
    ):
        found.append([(s, e, register.enter(kind, text[s:e])) for s, e, kind in findings])
    # Only now, so that a value is also masked in the turns before the one that gave it away.
    scrubbed = Scrubbed([], [])
    for turn, ((_, text), spans) in enumerate(zip(texts, found, strict=True)):
        text, events = _replaced(turn, text, [*spans, *register.mentions(text)], policy)
        scrubbed.texts.append(text)
        scrubbed.events.extend(events)
    return scrubbed


def _replaced(
    turn: int, text: str, spans: list[tuple[int, int, Value]], policy: Policy
) -> tuple[str, list[Event]]:
    pieces, events = [], []
    done = 0
    for start, end, value in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start >= done:
            action = policy.action(value.kind)
            placeholder = value.placeholder if action == "mask" else _DROPPED
            pieces += [text[done:start], placeholder]
            events.append(Event(turn, value.kind, action, placeholder))
        done = max(done, end)
    return "".join([*pieces, text[done:]]), list(dict.fromkeys(events))
