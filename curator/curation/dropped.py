"""Tell an entry that a file lost from one that was edited, reworded or moved."""

import re
from collections.abc import Iterable, Iterator, Sequence

from curator.curation import entry_edits
from curator.matching.near_copies import UNSPACED
from curator.model import ParsedEntry

_WORD = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")
_PHRASE = 3  # words
_STANDS = 0.6  # of an entry's phrases, found in one text
_REWORDED = 0.55  # of their stems, shared with an entry that came as it went
_RETITLED = 0.3  # is enough under the same heading

Phrase = tuple[str, ...]


def dropped(
    before: Sequence[ParsedEntry], after: Sequence[ParsedEntry], text: str
) -> list[ParsedEntry]:
    """The entries that one change took out of a file, leaving nothing in their place.

    `text` is the file afterwards. An entry that was struck out or retired is still in it.
    """
    old, new = {w.key: w for w in before}, {w.key: w for w in after}
    gone = [written for key, written in old.items() if key not in new]
    came = [written for key, written in new.items() if key not in old]
    gone = without_standing(gone, [text])
    return [written for written in gone if not any(_rewords(other, written) for other in came)]


def without_standing(entries: Sequence[ParsedEntry], texts: Iterable[str]) -> list[ParsedEntry]:
    """Leaves out the entries whose words, or most of them, are in one of the texts."""
    left = [(written, set(_phrases(written.prose))) for written in entries]
    for text in texts:
        if not left:
            break
        sizes = {len(phrase) for _, own in left for phrase in own}
        wanted = {phrase for _, own in left for phrase in own}
        there = {phrase for size in sizes for phrase in _phrases(text, size) if phrase in wanted}
        left = [(written, own) for written, own in left if not _mostly(own, there)]
    return [written for written, _ in left]


def last_wordings(newest_first: Iterable[ParsedEntry]) -> list[ParsedEntry]:
    """One of each entry that was lost several times, in slightly different words."""
    kept: list[ParsedEntry] = []
    sittings: dict[str, list[set[Phrase]]] = {}
    for written in newest_first:
        own = set(_phrases(written.prose))
        others = sittings.setdefault(entry_edits.signature(written), [])
        if not any(_mostly(own, other) for other in others):
            others.append(own)
            kept.append(written)
    return kept


def _rewords(new: ParsedEntry, old: ParsedEntry) -> bool:
    if entry_edits.signature(new) != entry_edits.signature(old):
        return False  # another day's entry, however alike
    ours, theirs = _stems(new.prose), _stems(old.prose)
    same_title = _title(new) and _title(new) == _title(old)
    needed = _RETITLED if same_title or old.session else _REWORDED
    return 2 * len(ours & theirs) >= needed * max(len(ours) + len(theirs), 1)


def _title(written: ParsedEntry) -> list[str]:
    first = written.text.partition("\n")[0]
    return _WORD.findall(first.casefold()) if first.startswith("#") else []


def _stems(text: str) -> set[str]:
    """Short words are mostly grammar, which any two lessons share."""
    return {w[:5] for w in _WORD.findall(text.casefold()) if len(w) > 3 or not w.isascii()}


def _phrases(text: str, size: int = _PHRASE) -> Iterator[Phrase]:
    words = _WORD.findall(text.casefold())
    return zip(*(words[n:] for n in range(min(size, len(words)))), strict=False)


def _mostly(own: set[Phrase], there: set[Phrase]) -> bool:
    return len(own & there) >= _STANDS * len(own)
