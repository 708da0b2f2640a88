"""Recognise an edited entry as the one that it replaces."""

import re
import zlib
from collections import defaultdict
from collections.abc import Collection, Sequence

from curator.model import ParsedEntry
from curator.screening import differ_in_redaction
from curator.store.facts import Seen
from curator.text.digest import digest

_SKETCH = 8
_ALIKE = 0.55
_ALIKE_IN_SESSION = 0.3  # a named session with the same date is itself strong evidence
_HIDDEN_NAME = re.compile(r"(REDACTED-.*)-[0-9a-f]{4}$")  # a scrub takes that hash away


def signature(written: ParsedEntry) -> str:
    named = _HIDDEN_NAME.sub(r"\1", written.session) if written.session else written.label
    return digest(f"{named} {written.date}", 6) if named or written.date else ""


def sketch(written: ParsedEntry) -> str:
    """The smallest hashes of its word pairs: most of them survive a small edit."""
    if len(written.prose) < 1.5 * len(written.statement):
        return ""
    words = written.prose.lower().split()
    hashes = {zlib.crc32(" ".join(words[i : i + 2]).encode()) for i in range(len(words))}
    return "".join(f"{value & 0xFFFF:04x}" for value in sorted(hashes)[:_SKETCH])


def replacements(
    new: Sequence[ParsedEntry], missing: Sequence[Seen], sources: Collection[str]
) -> dict[str, str]:
    """For each new text that is an edit, by its key, the id of the entry that it replaces."""
    lost: dict[tuple[str | None, str], list[tuple[str, set[str], set[str]]]] = defaultdict(list)
    for seen in missing:
        source = seen.source if seen.source in sources else None  # None: its file was renamed
        features = seen.entry, _trigrams(seen.statement), _pieces(seen.sketch)
        lost[source, seen.signature].append(features)
    statements = {seen.entry: seen.statement for seen in missing}
    scored = []
    for written in new if lost else ():
        mark = signature(written)
        trigrams, pieces = _trigrams(written.statement), _pieces(sketch(written))
        least = _ALIKE_IN_SESSION if written.session else _ALIKE
        for source, needed in ((written.source, least), (None, 0.8)):
            for entry, old_trigrams, old_pieces in lost.get((source, mark), ()):
                shared = len(trigrams & old_trigrams) / len(trigrams | old_trigrams)
                score = max(shared, len(pieces & old_pieces) / _SKETCH)
                if differ_in_redaction(statements[entry], written.statement):
                    score = 1  # the screening has changed, not the entry
                if score >= needed:
                    scored.append((-score, -shared, written.key, entry))
    found: dict[str, str] = {}
    taken = set()
    for _, _, key, entry in sorted(scored):
        if key not in found and entry not in taken:
            found[key] = entry
            taken.add(entry)
    return found


def _trigrams(text: str) -> set[str]:
    padded = f"  {text.casefold()} "
    return {padded[i : i + 3] for i in range(len(padded) - 2)}


def _pieces(hashes: str) -> set[str]:
    return {hashes[i : i + 4] for i in range(0, len(hashes), 4)}
