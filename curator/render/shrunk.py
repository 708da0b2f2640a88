"""The region of a shrunk journal: a line for each of its best archived lessons."""

from collections.abc import Sequence

from curator.model import Pattern
from curator.render import escape
from curator.render.region import BEGIN, END
from curator.text.phrases import counted


def render_region(lines: Sequence[tuple[str, Pattern]], archived: int) -> str:
    """With no heading, which would claim what the journal's tool writes below the region."""
    bullets = "".join(f"- {escape.block(text)}{_count(pattern)}\n" for text, pattern in lines)
    lead = f"**Earlier lessons**\n\n{bullets}\n" if lines else ""
    moved = counted(archived, "earlier entry")
    return (
        f"{BEGIN}\n\n{lead}_{moved} moved to `archive/`, word for word. "
        'To find one, run `curator recall --task "…"` or `curator search …`. '
        f"Write new ones outside this block._\n\n{END}\n"
    )


def _count(pattern: Pattern) -> str:
    return f" ({len(pattern.sessions)}x)" if len(pattern.sessions) > 1 else ""
