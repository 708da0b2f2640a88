"""From the scrubbed turns of a coding session to its hand-off."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curator.agents.conversation import Turn
from curator.compress.handoff.choice import Chooser
from curator.compress.handoff.commands import command_notes
from curator.compress.handoff.files import changed_files
from curator.compress.handoff.note import Note
from curator.compress.handoff.page import Handoff
from curator.compress.handoff.progress import close_tasks, mark_state
from curator.compress.handoff.reading import notes_of
from curator.compress.handoff.reversals import retire_reversed
from curator.compress.handoff.sorting import sort
from curator.compress.verification import Expected, normal

_ESSENTIAL_WEIGHT = 2.0


class Session:
    def __init__(self, thread: str, turns: Sequence[Turn]) -> None:
        self._turns, notes = turns, notes_of(turns)
        sort(notes)
        self.events = [*retire_reversed(notes), *close_tasks(notes)]
        mark_state(notes)
        notes += list(command_notes(turns, notes))
        self._live = [note for note in notes if not note.retired]
        essential = _essential(self._live)
        self.expected = [Expected((n.text,), n.turn.index, n.section or "") for n in essential]
        files = changed_files(turns, notes)
        empty = Handoff(thread, turns, all_files=len(files), all_essential=essential)
        self._chooser = Chooser(empty, notes, files)

    def handoff(self, budget: int, wanted: Sequence[Expected] = ()) -> Handoff:
        """`wanted` are facts of the user's own, whose sentences go in first."""
        return self._chooser.choose(budget, dict.fromkeys(self._sources(wanted)))

    def everything_since(self, first_recent: int) -> Handoff:
        spoken = (t for t in self._turns[first_recent:] if t.role in ("user", "assistant"))
        return replace(self._chooser.everything(), recent=tuple(t for t in spoken if t.text))

    def _sources(self, wanted: Sequence[Expected]) -> Iterator[Note]:
        texts = [(note, normal(note.text)) for note in self._live[::-1]] if wanted else []
        for fact in wanted:
            for note, text in texts:
                if fact.is_in(text):
                    note.section = note.section or "work"
                    yield note
                    break


def _essential(notes: Sequence[Note]) -> tuple[Note, ...]:
    """The goal, the rules, the reversals, the state and the open tasks; each of them once."""
    latest: dict[tuple[str, frozenset[str]], Note] = {}
    for note in notes:
        framing = note.section in ("goal", "constraint", "state", "task")
        if note.section and (note.essential or (framing and note.weight >= _ESSENTIAL_WEIGHT)):
            if repeated := latest.get((note.section, note.words)):
                repeated.essential, repeated.weight = False, 0
            note.essential, latest[note.section, note.words] = True, note
    return tuple(latest.values())
