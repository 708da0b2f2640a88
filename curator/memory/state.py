"""A workspace as it was read, with the records that a command has learnt since.

A pending state does no input or output, and changes only through `record`, `amend` and `warn`.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

from curator.memory import edits
from curator.memory.agent_files import AgentFile
from curator.memory.card_files import with_cards
from curator.memory.context import Context
from curator.memory.edits import with_hand_written
from curator.memory.ledger_state import LedgerState
from curator.memory.load import WorkspaceFiles
from curator.memory.lookup import find_pattern
from curator.memory.outline import outline
from curator.memory.promotion import MemoryBuilder
from curator.memory.reconcile import entries_of
from curator.memory.rule_files import read_rule_files
from curator.model import Card, Entry, Memory, Pattern, Problem
from curator.screening import differ_in_redaction
from curator.store.records import Answered, Gone, Promoted, Record, Reword, Seen, is_from_review


class PendingState:
    def __init__(self, context: Context, files: WorkspaceFiles) -> None:
        self.context = context
        self.today = context.today
        self.files = files
        self.ledger = LedgerState(files.pages)
        self.rule_files = read_rule_files(context.workspace)
        self.records: list[Record] = []  # not in the ledger yet
        self.problems: list[Problem] = list(files.problems)
        self.alerts: list[str] = []
        self.edited: dict[str, str] = {}  # the earlier statement of each entry that has changed
        self.decisions: list[str] = []  # what edits of the summary and the regions were taken for
        # By file: text that was added in a region, and stays in that file, below it.
        self.kept_out_of_git: dict[str, str] = {}
        self._known_entries = len(self.ledger.seen)
        self._entries: dict[str, Entry] | None = None
        self._builder: MemoryBuilder | None = None
        self._memory: Memory | None = None
        self._unbuilt_promotions: list[str] = []

    def record(self, records: Iterable[Record]) -> None:
        """Apply each record as it comes, so that a step sees the effect of its earlier ones."""
        for record in records:
            if isinstance(record, Seen) and record.entry in self.ledger.seen:
                old = self.ledger.seen[record.entry].statement
                same_text = (record.key or record.entry) == self.ledger.text_hash(record.entry)
                unchanged = same_text or record.reread or differ_in_redaction(old, record.statement)
                self.edited[record.entry] = record.statement if unchanged else old
            self.ledger.apply(record, self.today)
            self.records.append(record)
            self._memory = None
            if isinstance(record, Seen | Gone | Answered):
                self._entries = None
            if isinstance(record, Promoted):
                self._unbuilt_promotions.append(record.pattern)
            else:
                self._builder = None

    def amend(self, memory_text: str) -> None:
        """Go on as if MEMORY.md read so. The next plan of the memory writes it."""
        self.files = replace(self.files, outline=outline(memory_text))
        self._memory = None
        vars(self).pop("owners", None)

    def amend_cards(self, cards: dict[str, Card]) -> None:
        """Go on as if these were the cards, by file. The caller plans the files' changes."""
        self.files = replace(self.files, cards=cards)
        self._entries = self._builder = self._memory = None

    def warn(self, problem: Problem | str) -> None:
        if isinstance(problem, Problem):
            self.problems.append(problem)
        else:
            self.alerts.append(problem)

    @property
    def entries(self) -> dict[str, Entry]:
        """Every entry that counts, once the records of `steps.reconcile` are recorded."""
        if self._entries is None:
            entries = entries_of(self.ledger, self.files.found)
            left_out = self.files.left_out_cards
            cards = {path: c for path, c in self.files.cards.items() if path not in left_out}
            self._entries = with_cards(entries, cards, self.ledger)
        return self._entries

    @property
    def memory(self) -> Memory:
        if self._builder is None:
            needed, files = self.context.settings.min_sessions, self.files
            self._builder = MemoryBuilder(
                self.ledger, self.entries, files.instructions, files.uses, needed, self.today
            )
        elif self._unbuilt_promotions:  # far quicker than building every pattern again
            self._builder.note_promotions(self._unbuilt_promotions)
        self._unbuilt_promotions = []
        if self._memory is None:
            self._memory = with_hand_written(
                self._builder.memory, self.files.outline, self.owners, self.ledger, self.today
            )
        return self._memory

    @cached_property
    def owners(self) -> dict[int, str]:
        """The pattern behind each of curator's bullets in MEMORY.md, by the bullet's line."""
        patterns = {self.ledger.pattern_of(id_) for id_ in self.entries}
        return edits.owners(self.files.outline, self.ledger, patterns)

    @property
    def region_files(self) -> list[AgentFile]:
        """The instruction files with the summary, and the rule files."""
        return [*self.files.agent_files, *self.rule_files]

    @property
    def new_entries(self) -> int:
        return len(self.ledger.seen) - self._known_entries

    @property
    def memory_edits(self) -> list[Record]:
        """The new decisions that a person made by editing MEMORY.md."""
        return [record for record in self.records if is_from_review(record)]

    @property
    def promoted(self) -> list[str]:
        """The patterns that this command has promoted."""
        return [record.pattern for record in self.records if isinstance(record, Promoted)]

    @property
    def withdrawn(self) -> list[str]:
        """The last entry of each lesson that this command finds to be in no file any more."""
        state = self.ledger
        # An entry that is now read as a part of another is still in its file.
        reread = {
            record.source for record in self.records if isinstance(record, Seen) and record.reread
        }
        gone = (state.seen[record.entry] for record in self.records if isinstance(record, Gone))
        last = {state.pattern_of(seen.entry): seen for seen in gone if seen.source not in reread}
        return [seen.entry for pattern, seen in last.items() if pattern not in self.memory.patterns]

    def wordings(self) -> dict[str, str]:
        """Each statement that a pattern has ever had, with the pattern's id."""
        found = {}
        stored = (record for page in self.files.pages for record in page.records)
        for record in (*stored, *self.records):
            if isinstance(record, Seen):
                found[record.statement] = self.ledger.pattern_of(record.entry)
            elif isinstance(record, Reword):
                found[record.statement] = self.ledger.resolve(record.pattern)
        return found

    def find(self, reference: str) -> Pattern:
        return find_pattern(reference, self.ledger, self.memory)
