"""What has been chosen for a hand-off, as memory.md and as the snapshot's tiers."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from curator.agents.conversation import Turn
from curator.compress.entities import Attribute, Entity
from curator.compress.handoff.note import Note, Section
from curator.compress.layout import Part, latest_turns, section, title
from curator.text.digest import digest
from curator.text.escape import block, code
from curator.text.phrases import counted

_TITLES: dict[Section, str] = {
    "goal": "Goal",
    "constraint": "Constraints",
    "decision": "Decisions, oldest first",
    "work": "Work done and findings, oldest first",
    "problem": "Tried and failed, with causes and fixes",
    "state": "Present state",
    "task": "What is left",
}
_ENTITY_TYPES = {"goal": "task", "task": "task", "constraint": "constraint", "decision": "decision"}
_FEW_FILES = 8
_LONG_LINE = 300  # characters


@dataclass(frozen=True)
class Handoff:
    thread: str
    turns: Sequence[Turn]
    notes: tuple[Note, ...] = ()
    files: tuple[str, ...] = ()
    all_files: int = 0
    all_essential: tuple[Note, ...] = ()
    recent: tuple[Turn, ...] = ()  # only in a resumed hand-off
    written_summary: tuple[Part, ...] | None = None  # by an outside judge

    def _under(self, name: Section) -> list[Note]:
        return sorted((n for n in self.notes if n.section == name), key=lambda note: note.place)

    @cached_property
    def summary(self) -> list[Part]:
        if self.written_summary is not None:
            return list(self.written_summary)
        return _parts(self._under("work"), usually_user=False)

    @property
    def entities(self) -> list[Entity]:
        notes = sorted(self.notes, key=lambda note: note.place)
        return [_entity(note) for note in notes if note.section in _ENTITY_TYPES]

    @cached_property
    def text(self) -> str:
        return "\n".join(self._blocks())

    def _blocks(self) -> Iterator[str]:
        yield title("Hand-off", self.thread, self.turns)
        kept = set(self.notes)
        for name, heading in _TITLES.items():
            usually_user = name in ("goal", "constraint", "decision")
            parts = self.summary if name == "work" else _parts(self._under(name), usually_user)
            lines = [block(part.text) for part in parts]
            if more := sum(n.section == name and n not in kept for n in self.all_essential):
                lines.append(f"({more:,} more left out)")
            yield from section(heading, lines)
            if name == "decision":
                yield from section("Files changed", list(self._file_lines()))
        yield from latest_turns(self.recent)

    def _file_lines(self) -> Iterator[str]:
        if len(self.files) > _FEW_FILES:  # each folder is then named once
            ordered = sorted(self.files, key=posixpath.split)
            for folder, group in groupby(ordered, posixpath.dirname):
                paths = list(group)
                names = ", ".join(map(posixpath.basename, paths))
                yield code(f"{folder}/{{{names}}}" if folder and paths[1:] else ", ".join(paths))
        elif self.files:
            yield ", ".join(map(code, sorted(self.files)))
        if self.all_files > len(self.files):
            yield f"({counted(self.all_files - len(self.files), 'more file')} left out)"


def _parts(notes: Iterable[Note], usually_user: bool) -> list[Part]:
    """A line for each exchange. The speaker is named where the heading would mislead."""
    parts = []
    for said in _lines(notes):
        text, by_user, lead = "", usually_user, ""
        for note in said:
            if note.lead and text.endswith(note.lead[:-1]):  # its list's own first line
                text, lead = f"{text}:", note.lead
            if text:
                text += " " if text[-1] in ".!?:" else "; "
            if note.by_user != by_user:
                text += "User: " if note.by_user else "Agent: "
            text += note.text if note.lead == lead else note.shown
            by_user, lead = note.by_user, note.lead
        parts.append(Part(said[0].turn.index, said[-1].turn.index, text))
    return parts


def _lines(notes: Iterable[Note]) -> list[list[Note]]:
    lines: list[list[Note]] = []
    for note in notes:
        line = lines[-1] if lines else []
        alone = note.essential and note.section in ("constraint", "task", "state")
        full = sum(len(each.text) for each in line) > _LONG_LINE
        new_list = line and line[-1].listed and line[-1].lead not in ("", note.lead)
        if line and line[0].exchange == note.exchange and not (alone or full or new_list):
            line.append(note)
        else:
            lines.append([note])
    return lines


def _entity(note: Note) -> Entity:
    kind, index = _ENTITY_TYPES[note.section or "task"], note.turn.index
    return Entity(
        id=f"{kind}-{digest(f'{note.place} {note.text}', 8)}",
        type=kind,
        name=note.shown,
        text=note.shown,
        status="open" if note.section == "task" else "active",
        attributes=[Attribute(note.section or "", note.text, index, None, False)],
        source_turn=index,
        turns=[index],
        trust_score=1.0 if note.by_user else 0.8,
        last_updated=note.turn.time,
    )
