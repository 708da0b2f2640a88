"""What the index is told of one lesson. A hook may import this, so it knows no ledger."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from curator.cards.expressions import PathPatterns
from curator.cards.globs import path_patterns
from curator.git.diff import Anchor
from curator.model import Card, ParsedEntry
from curator.recall.query import Lesson
from curator.screening import redact
from curator.text.markers import defused
from curator.text.phrases import printable
from curator.text.tokens import Rarity, rarity
from curator.text.words import ROUTINE, is_pair, words

MOST_TOKENS = 230  # of one statement, so that its note always fits a reply
_TOPIC_WORDS, _TOPIC_RARITY = 2, 0.9


class Document(NamedTuple):
    """A lesson with all that it can be found by."""

    lesson: Lesson
    advice: str  # its statement, without the conditions
    written: ParsedEntry
    anchor: Anchor | None
    cards: tuple[Card, ...] = ()  # those that recall it
    needs: tuple[str, ...] = ()  # the patterns that its note may quote


def stated(id_: str, written: ParsedEntry, cards: Sequence[Card]) -> list[Card]:
    """The entry's own fields, as a card. Files that a card repeats only limit that card's code."""
    fields = written.fields
    # A rule file's globs cover all its lessons alike, so a card knows better when one applies.
    is_narrowed = written.instruction_files and any(c.has_triggers or c.always for c in cards)
    files = () if is_narrowed or any(c.files == fields.files for c in cards) else fields.files
    files = tuple(glob.replace("\\", "/") for glob in files)
    card = Card(id_, files=files, commands=fields.commands, errors=fields.errors)
    return [card] if card.has_triggers else []


def outside(written: ParsedEntry) -> PathPatterns:
    """The files for which it does not hold, as `Lesson.muted_in` takes them."""
    with suppress(ValueError):
        own = path_patterns(written.fields.files if written.instruction_files else ())
        if not any(is_in for _, is_in in own):
            own = [(f"^{re.escape(written.folder)}", True)] if written.folder else []
        return [("", True), *((expression, not is_in) for expression, is_in in own)] if own else []
    return []


def rules_of(
    advice: str,
    own: list[Card],
    cards: Sequence[Card],
    is_habit: bool,
    enforced: Collection[Card] = (),
) -> Iterator[tuple[str, tuple[Card, ...]]]:
    """What is said for an entry, and on which cards. `own` is what its fields state."""
    by_rule = {advice: own}
    has_several = len({card.rule for card in cards}) > 1
    for card in cards:
        if card.has_triggers and not card.always and card not in enforced:
            by_rule.setdefault((has_several and card.rule) or advice, []).append(card)
    # With no triggers they are guessed, unless a card has said that nothing can signal it.
    is_settled = is_habit or any(card.has_triggers for card in cards)
    return ((rule, tuple(its)) for rule, its in by_rule.items() if its or not is_settled)


def topics_of(advice: str, written: ParsedEntry, rarity: Rarity = rarity) -> list[str]:
    """The uncommon words that a lesson opens with, repeats or is tagged with: its subject."""
    own = words(advice)
    named = dict(islice(own.items(), _TOPIC_WORDS)) | words(" ".join(written.fields.tags))
    if any(map(is_pair, own)):  # among Chinese characters, a Latin word is a name
        named |= {stem: word for stem, word in own.items() if word.isascii()}
    # Chinese joins whole sentences with commas.
    said = [words(sentence) for sentence in re.split(r"\. |[。，；]", written.prose)]
    counts = Counter(stem for sentence in said for stem in sentence)
    named |= {stem: word for each in said for stem, word in each.items() if counts[stem] > 1}
    uncommon = (word for stem, word in named.items() if stem not in ROUTINE)
    return [word for word in uncommon if rarity(word) >= _TOPIC_RARITY]


@lru_cache(maxsize=1 << 12)  # most entries share their file's name
def one_line(text: str) -> str:
    """So that no lesson can pass for another note, or for the words of an agent's own program."""
    return defused(" ".join(printable(redact(text)).split()))
