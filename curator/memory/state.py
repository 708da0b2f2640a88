"""A workspace as it was read, with the facts that a command has learnt since.

A draft does no input or output, and changes only through `record`, `amend` and `warn`.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from curator.memory import edits
from curator.memory.context import Context
from curator.memory.edits import with_hand_written
from curator.memory.ledger_state import LedgerState
from curator.memory.load import WorkspaceFiles
from curator.memory.lookup import find_pattern
from curator.memory.outline import outline
from curator.memory.promotion import MemoryBuilder
from curator.memory.reconcile import entries_of
from curator.model import Entry, Memory, Pattern, Problem
from curator.screening import differ_in_redaction
from curator.store.records import Fact, Gone, Promoted, Seen, is_from_review


class Draft:
    def __init__(self, context: Context, files: WorkspaceFiles) -> None:
        self.context = context
        self.today = context.today
        self.files = files
        self.state = LedgerState(files.pages)
        self.facts: list[Fact] = []  # not in the ledger yet
        self.problems: list[Problem] = list(files.problems)
        self.alerts: list[str] = []
        self.edited: dict[str, str] = {}  # the earlier statement of each entry that has changed
        self.decisions: list[str] = []  # what edits of the summary and the regions were taken for
        self.kept_out_of_git: dict[str, str] = {}  # text added in a region that git lacks, by file
        self._known_entries = len(self.state.seen)
        self._entries: dict[str, Entry] | None = None
        self._builder: MemoryBuilder | None = None
        self._memory: Memory | None = None
        self._unbuilt_promotions: list[str] = []

    def record(self, facts: Iterable[Fact]) -> None:
        """Apply each fact as it comes, so that a step sees the effect of its earlier ones."""
        for fact in facts:
            if isinstance(fact, Seen) and fact.entry in self.state.seen:
                old = self.state.seen[fact.entry].statement
                same_text = (fact.key or fact.entry) == self.state.text_hash(fact.entry)
                unchanged = same_text or fact.reread or differ_in_redaction(old, fact.statement)
                self.edited[fact.entry] = fact.statement if unchanged else old
            self.state.apply(fact, self.today)
            self.facts.append(fact)
            self._memory = None
            if isinstance(fact, Seen | Gone):
                self._entries = None
            if isinstance(fact, Promoted):
                self._unbuilt_promotions.append(fact.pattern)
            else:
                self._builder = None

    def amend(self, memory_text: str) -> None:
        """Go on as if MEMORY.md read so. The next plan of the memory writes it."""
        self.files = replace(self.files, outline=outline(memory_text))
        self._memory = None
        vars(self).pop("owners", None)

    def warn(self, problem: Problem | str) -> None:
        if isinstance(problem, Problem):
            self.problems.append(problem)
        else:
            self.alerts.append(problem)

    @property
    def entries(self) -> dict[str, Entry]:
        """Every entry that counts, once the facts of `steps.reconcile` are recorded."""
        if self._entries is None:
            self._entries = entries_of(self.state, self.files.found)
        return self._entries

    @property
    def memory(self) -> Memory:
        if self._builder is None:
            needed, files = self.context.settings.min_sessions, self.files
            self._builder = MemoryBuilder(
                self.state, self.entries, files.instructions, files.uses, needed, self.today
            )
        elif self._unbuilt_promotions:  # far quicker than building every pattern again
            self._builder.note_promotions(self._unbuilt_promotions)
        self._unbuilt_promotions = []
        if self._memory is None:
            self._memory = with_hand_written(
                self._builder.memory, self.files.outline, self.owners, self.state, self.today
            )
        return self._memory

    @cached_property
    def owners(self) -> dict[int, str]:
        """The pattern behind each of curator's bullets in MEMORY.md, by the bullet's line."""
        patterns = {self.state.pattern_of(id_) for id_ in self.entries}
        return edits.owners(self.files.outline, self.state, patterns)

    @property
    def new_entries(self) -> int:
        return len(self.state.seen) - self._known_entries

    @property
    def memory_edits(self) -> list[Fact]:
        """The new rulings that a person made by editing MEMORY.md."""
        return [fact for fact in self.facts if is_from_review(fact)]

    @property
    def promoted(self) -> list[str]:
        """The patterns that this command has promoted."""
        return [fact.pattern for fact in self.facts if isinstance(fact, Promoted)]

    @property
    def withdrawn(self) -> list[str]:
        """The last entry of each lesson that this command finds to be in no file any more."""
        state = self.state
        # An entry that is now read as a part of another is still in its file.
        reread = {fact.source for fact in self.facts if isinstance(fact, Seen) and fact.reread}
        gone = (state.seen[fact.entry] for fact in self.facts if isinstance(fact, Gone))
        last = {state.pattern_of(seen.entry): seen for seen in gone if seen.source not in reread}
        return [seen.entry for pattern, seen in last.items() if pattern not in self.memory.patterns]

    def find(self, reference: str) -> Pattern:
        return find_pattern(reference, self.state, self.memory)
