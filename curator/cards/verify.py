"""Judge a card that an agent proposes. Each reason says how to mend it."""

from collections.abc import Iterator
from dataclasses import replace

from curator.cards.expressions import compiled
from curator.errors import RefusedError
from curator.model import Card
from curator.screening import find_secrets, hazard, redact
from curator.text.phrases import printable


def screened(card: Card) -> Card:
    """With personal data taken out of its rule. Raises `RefusedError` if it is not safe to keep."""
    for key, text in _texts(card):
        if secrets := find_secrets(text):
            reason = f"`{key}` holds a secret ({secrets[0].kind}). Leave the value out."
            raise RefusedError(reason, field=key)
        if printable(text) != text:
            raise RefusedError(f"`{key}` holds control or invisible characters. Remove them.")
    if danger := hazard(card.rule):
        raise RefusedError(f"`rule` {danger}. Say only what the entry teaches, or give no rule.")
    for key in ("code", "wrong", "unless"):
        for expression in getattr(card, key):
            if compiled(expression).search(b""):
                raise RefusedError(
                    f"`{key}` has `{expression}`, which matches where there is no code at all. "
                    "Make it need at least one name.",
                    field=key,
                )
    return replace(card, rule=redact(card.rule))


def _texts(card: Card) -> Iterator[tuple[str, str]]:
    yield "rule", card.rule
    yield from (("topics", " ".join(words)) for words in card.topics)
    for key in ("files", "code", "commands", "errors", "wrong", "unless"):
        yield from ((key, item) for item in getattr(card, key))
