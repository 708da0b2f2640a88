"""A workspace as it stands, with the facts that a command has learnt so far. Writes nothing."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from curator.curation import instructions, match_facts, memory_edits
from curator.curation.ageing import Ageing
from curator.curation.author_links import AuthorLinks
from curator.curation.ledger_state import LedgerState
from curator.curation.lookup import find_pattern
from curator.curation.promotion import MemoryBuilder
from curator.curation.reconcile import entries_of, reconcile
from curator.engine.agent_files import agent_files
from curator.engine.context import Context
from curator.engine.load import load_shelf
from curator.model import Instruction, Memory, Pattern, Problem, Use
from curator.render.lines import refuse_conflict_markers
from curator.render.outline import ID, Outline, outline
from curator.store import layout
from curator.store.facts import Archived, Fact, Opened, Promoted, Reject, Rendered, Seen
from curator.store.git.run import Git, literal
from curator.store.ledger import read_ledger
from curator.store.transaction import recover
from curator.store.workspace import decode, matches

# These leave every pattern and conflict as it stands.
_BOOKKEEPING = (Archived, Opened, Rendered)


class Draft:
    def __init__(
        self, context: Context, named: Sequence[str] = (), without: Collection[str] = ()
    ) -> None:
        self.context = context
        self.today = context.today
        self.pages = [page for page in read_ledger(context.workspace) if page.path not in without]
        self.state = LedgerState(self.pages)
        self.shelf = load_shelf(context, self.state, named)
        self.facts: list[Fact] = []
        self.problems: list[Problem] = list(self.shelf.problems)
        self.alerts: list[str] = []
        self.instructions: dict[str, Instruction] = {}
        self._assembly: MemoryBuilder | None = None
        known = len(self.state.seen)
        facts = reconcile(self.state, self.shelf.found, self.shelf.readings, self.shelf.dates)
        self._edited = {
            fact.entry: old.statement
            for fact in facts
            if isinstance(fact, Seen) and (old := self.state.seen.get(fact.entry))
        }
        self.record(facts)
        self.new_entries = len(self.state.seen) - known
        self.entries = entries_of(self.state, self.shelf.found)
        self.memory_file = context.workspace.read(layout.MEMORY)
        self.outline = outline(decode(layout.MEMORY, self.memory_file))
        patterns = {self.state.pattern_of(id_) for id_ in self.entries}
        self.owners = memory_edits.owners(self.outline, self.state, patterns)
        # Without some pages, what they made MEMORY.md say would pass for a person's edit.
        rulings = () if without else memory_edits.rulings_in(self.outline, self.state, self.owners)
        self.reviewed = list(rulings)
        self.record(self.reviewed)
        if not without:
            self._reject_past_deletions()
        self.read_agent_files()

    def _reject_past_deletions(self) -> None:
        """The stamp cannot tell of a deletion once a merge has replaced it, or it is gone too."""
        git, state = self.context.workspace.git, self.state
        missing = set(memory_edits.missing(state, self.owners))
        if not missing or not (self.owners or self.outline.stamp) or not git.head():
            return
        committed = _outline_at(git, "HEAD")
        deleted = missing & memory_edits.deleted_between(committed, self.outline, state)
        for commit, ids in _removals(git, missing).items():
            before, after = _outline_at(git, f"{commit}^"), _outline_at(git, commit)
            deleted |= ids & memory_edits.deleted_between(before, after, state)
        rulings = [Reject(id_, review=True) for id_ in sorted(set(map(state.resolve, deleted)))]
        self.reviewed += rulings
        self.record(rulings)

    def read_agent_files(self, adding: Collection[str] = ()) -> None:
        self.agent_files = agent_files(self.context.workspace, adding)
        self.instructions = {
            id_: rule
            for file in reversed(self.agent_files)
            for id_, rule in file.instructions.items()
        }
        self._assembly = None

    def record(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            self.state.apply(fact, self.today)
            self.facts.append(fact)
            if not isinstance(fact, _BOOKKEEPING):
                self._assembly = None

    @property
    def memory(self) -> Memory:
        if self._assembly is None:
            needed = self.context.settings.min_sessions
            uses = [use for use in self.shelf.uses if isinstance(use, Use)]
            self._assembly = MemoryBuilder(
                self.state, self.entries, self.instructions, uses, needed, self.today
            )
        return self._assembly.memory

    def promote(self) -> list[str]:
        """Record the promotions that have been earned."""
        ready = [pattern for pattern in self.memory.patterns.values() if pattern.ready]
        assembly, ids = self._assembly, [pattern.id for pattern in ready]
        self.record(Promoted(p.id, p.lead.id, p.category, p.why) for p in ready)
        if assembly and ids:
            assembly.note_promotions(ids)
            self._assembly = assembly
        return ids

    def find(self, reference: str) -> Pattern:
        return find_pattern(reference, self.state, self.memory)

    def match(self, deadline: float | None = None) -> "Draft":
        """Judge the new entries. Models load only if there are any."""
        refuse_conflict_markers(layout.MEMORY, "".join(self.outline.lines))
        state, matcher = self.state, self.context.matcher
        self.record(match_facts.reopen(state, self.entries, self._edited, matcher))
        new = match_facts.unjudged(state, self.entries)
        fresh = [
            e for id_, e in self.entries.items() if id_ in self._edited or id_ not in state.judged
        ]
        claims = AuthorLinks(state, self.entries, self.problems)
        self.record(claims.before_matching(fresh, matcher))
        if new:
            self.record(match_facts.match(state, self.entries, new, matcher, deadline))
        if claims.any_superseding:
            self.record(claims.after_matching(self.memory, self.context.settings.min_sessions))
        self._edited = {}
        self.compare_with_instructions()
        return self

    def compare_with_instructions(self) -> None:
        if self.instructions:
            needed, matcher = self.context.settings.min_sessions, self.context.matcher
            self.record(instructions.compare(self.state, self.memory, needed, matcher))

    @cached_property
    def cuttable(self) -> set[str]:
        marked = self.context.settings.archive_sources
        paths = [p for p in self.shelf.readings if layout.is_own_source(p) or matches(p, marked)]
        # The archive is committed, so a file that git is told to ignore must not feed it;
        # nor may it spread a secret.
        return set(paths) - self.shelf.secrets.keys() - self.context.workspace.git.ignored(paths)

    def ageing(self, cutting: bool = True) -> Ageing:
        cuttable = sorted(self.cuttable) if cutting else []
        return Ageing(
            self.state, self.memory, dict.fromkeys(cuttable), self.context.settings, self.today
        )


def _outline_at(git: Git, revision: str) -> Outline:
    return outline((git.content(layout.MEMORY, revision) or b"").decode(errors="replace"))


def _removals(git: Git, ids: set[str]) -> dict[str, set[str]]:
    """The bullets that were last taken out of MEMORY.md, not put in, by the commit that did it."""
    history = ("--full-history", "--no-merges", "--topo-order", "--no-show-signature")
    patches = ("-p", "-U0", "--text", "--no-color", "--no-ext-diff", "--format=%x00%H")
    found, unseen = {}, set(ids)
    for record in git.names("log", *history, *patches, "--", *literal([layout.MEMORY])):
        commit, *lines = record.split("\n")
        added, removed = (
            {id_ for line in lines if line.startswith(sign) for id_ in ID.findall(line)}
            for sign in "+-"
        )
        if gone := unseen & removed - added:
            found[commit] = gone
        unseen -= added ^ removed
    return found


def current(context: Context, named: Sequence[str] = ()) -> Draft:
    """For commands that only read."""
    recover(context.workspace)
    return Draft(context, named)
