"""A sentence of a coding session, and the part of the hand-off that it belongs to."""

from dataclasses import dataclass, field
from typing import Literal

from curator.agents.conversation import Turn
from curator.compress.analysis.model import Event
from curator.compress.handoff.terms import names_in, words_in

Section = Literal["goal", "constraint", "decision", "problem", "work", "state", "task"]
LONGEST_LEAD = 90  # characters


@dataclass(slots=True, eq=False)
class Note:
    turn: Turn
    text: str
    exchange: int  # a person's turn and the replies to it share a number
    place: int  # in the whole session
    heading: str = ""  # the title or lead-in that it stands under
    listed: bool = False
    pasted: bool = False  # the error line of a pasted log
    lead: str = ""  # shown before it: the question that it answers, or the words over its list
    section: Section | None = None  # none for small talk and narration
    weight: float = 0.0
    essential: bool = False  # the self-check fails without it
    retired: bool = False
    words: frozenset[str] = field(init=False)
    names: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.reword(self.text)

    def reword(self, text: str) -> None:
        self.text, self.words, self.names = text, words_in(text), names_in(text)

    def end(self, how: Literal["changed", "closed"], reason: str, by: "Note") -> Event:
        """Retire it, and give the line for the audit log."""
        self.retired = True
        return Event(
            turn=by.turn.index,
            event=how,
            reason=reason,
            old=self.text,
            new=by.text,
            old_turn=self.turn.index,
        )

    @property
    def by_user(self) -> bool:
        return self.turn.role == "user"

    @property
    def shown(self) -> str:
        return f"{self.lead} {self.text}".lstrip()
