"""What a command did, in sentences that name lessons by their words and not by their ids."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from curator.model import Memory
from curator.render.outline import COUNT, Bullet, outline
from curator.store import facts as f
from curator.text.phrases import counted, shorten

_MOST_NAMED = 3
_SETTLED = {
    "both": "Kept both sides of the conflict, each where it applies.",
    "dismissed": "Closed the conflict as a false alarm.",
}


def quoted(statement: str) -> str:
    return f"“{shorten(statement, 100)}”"


def ruling_sentence(ruling: f.Ruling, resolve: Callable[[str], str], memory: Memory) -> str:
    """Empty where the other rulings of the same command say it all."""

    def named(id_: str) -> str:
        side = memory.patterns.get(resolve(id_)) or memory.instructions.get(id_)
        return quoted(side.statement) if side else "a lesson that is gone"

    subject = named(ruling.pattern)
    match ruling:
        case f.Confirm():
            return f"Confirmed {subject}."
        case f.Reject():
            return f"Rejected {subject}."
        case f.Supersede():
            return f"Retired {subject} in favour of {named(ruling.by)}."
        case f.Reword():
            return f"Reworded a lesson as {subject}."
        case f.Pin():
            return f"{'Pinned' if ruling.pinned else 'Unpinned'} {subject}."
        case f.Merge():
            return f"Merged two lessons into {subject}."
        case f.Split():
            return f"Split {named(ruling.into)} off {subject}."
        case f.Distinguish():
            return f"Kept {subject} apart from {named(ruling.other)}."
        case f.Resolve():
            return _SETTLED.get(ruling.outcome, "")
        case f.Refile() | f.Mute() | f.Link():
            return ""


class MemoryChange(NamedTuple):
    """The statements in which two versions of MEMORY.md differ."""

    added: list[str]
    removed: list[str]
    updated: list[str]

    def sentences(self) -> list[str]:
        said = [
            *_sentences("Added to", self.added),
            *_sentences("Removed from", self.removed),
            *_sentences("Updated in", self.updated),
        ]
        return said or ["The lessons in MEMORY.md are unchanged."]


def memory_change(before: str, after: str) -> MemoryChange:
    old, new = _bullets(before), _bullets(after)
    return MemoryChange(
        [new[id_].statement for id_ in new if id_ not in old],
        [old[id_].statement for id_ in old if id_ not in new],
        [new[id_].statement for id_ in new if id_ in old and _differ(old[id_], new[id_])],
    )


def _bullets(text: str) -> dict[str, Bullet]:
    return {bullet.id: bullet for bullet in outline(text).bullets if bullet.id}


def _differ(old: Bullet, new: Bullet) -> bool:
    def shown(bullet: Bullet) -> object:
        return bullet.mark, COUNT.findall(bullet.head.text), [part.mark for part in bullet.parts]

    return shown(old) != shown(new)


def _sentences(verb: str, statements: list[str]) -> Iterator[str]:
    if len(statements) > _MOST_NAMED:
        yield f"{verb} MEMORY.md: {counted(len(statements), 'lesson')}."
    else:
        yield from (f"{verb} MEMORY.md: {quoted(statement)}." for statement in statements)
