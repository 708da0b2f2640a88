"""A ruling in words."""

from collections.abc import Callable

from curator.model import Memory
from curator.store import facts as f
from curator.text.phrases import counted, shorten

OUTCOMES = {
    "both": "both were kept",
    "deprecated": "one side was deprecated",
    "reworded": "one side was reworded",
    "dismissed": "dismissed as a false alarm",
    "lapsed": "the two no longer stand against each other",
}


def describe(ruling: f.Ruling, resolve: Callable[[str], str], memory: Memory) -> str:
    def named(id_: str) -> str:
        pattern = memory.patterns.get(resolve(id_))
        return f"{id_} ({shorten(pattern.statement, 80)})" if pattern else id_

    subject = named(ruling.pattern)
    match ruling:
        case f.Confirm():
            return f"confirmed {subject}"
        case f.Reject():
            return f"rejected {subject}"
        case f.Supersede():
            return f"superseded {subject} by {named(ruling.by)}"
        case f.Reword():
            return f"reworded {ruling.pattern} as: {ruling.statement}"
        case f.Pin():
            return f"{'pinned' if ruling.pinned else 'unpinned'} {subject}"
        case f.Refile():
            return f"filed {subject} under {ruling.category}"
        case f.Mute():
            return f"took over the {ruling.line.partition(':')[0]} line of {subject}"
        case f.Merge():
            return f"merged {ruling.pattern} into {named(ruling.into)}"
        case f.Split():
            moved = counted(len(ruling.entries), "entry")
            return f"split {moved} off {ruling.pattern} into {named(ruling.into)}"
        case f.Distinguish():
            return f"kept {subject} apart from {named(ruling.other)}"
        case f.Link():
            return f"linked {subject} with {named(ruling.other)}"
        case f.Resolve():
            return f"settled {subject} against {named(ruling.other)}: {OUTCOMES[ruling.outcome]}"
