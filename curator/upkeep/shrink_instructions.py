"""Move out of an instruction file the lessons that agents will be told when they apply."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from curator.agents import hooks_of
from curator.agents.loading import agents_in_use, when_loaded
from curator.archive.shrink import tokens_in
from curator.archive.shrink.choice import is_lesson, parts_of
from curator.archive.source_edits import cut, without, without_footers
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.agent_files import has_hooks_for
from curator.memory.attention import showable
from curator.memory.state import PendingState
from curator.memory.summary import scoped_lessons
from curator.model import Card, Change, ParsedEntry, Pattern, Shrunk
from curator.recall.session_start import has_loaded
from curator.recall.triggers.guess_commands import named_commands
from curator.results import KeptLesson
from curator.store.records import Confirm
from curator.text.fences import in_code
from curator.text.markup import mask_code
from curator.text.regions import outside_region
from curator.upkeep.connections import faults_by_agent

_IMPORT = re.compile(r"(?:^|\s)@[\w./~-]+")
# Such as the `</rules>` that the reader takes for the end of the bullet above it.
_TAG_LINE = re.compile(r"(?m)^\s*(?:</?[A-Za-z][^<>\n]*>|<!--.*|.*-->)\s*$")
_HEADING = re.compile(r"\s*(#{1,6})\s")
_INNER_HEADING = re.compile(r"\S\s*\n {0,3}#{1,6}\s")
_UNKNOWN = "unknown"  # whichever agent reads a file that none of the known ones loads


class Outcome(NamedTuple):
    shrunk: Shrunk
    kept: list[KeptLesson]
    loaded_by: list[str]  # the agents that load the file in every session


def shrink_instructions(pending: PendingState, paths: Sequence[str]) -> dict[str, Outcome]:
    """Records the lessons that leave as confirmed. The caller plans the files' changes."""
    outcomes = {path: _File(pending, path, paths).shrink() for path in paths}
    leaving = {path: o.shrunk.leaving for path, o in outcomes.items() if o.shrunk.leaving}
    if leaving:
        _as_moved(pending, leaving)
    return outcomes


def _as_moved(pending: PendingState, leaving: Mapping[str, Sequence[ParsedEntry]]) -> None:
    """A lesson is promoted, and enters rule files, only once no instruction file has it."""
    ledger, files = pending.ledger, pending.files
    gone = [(path, written.key) for path, entries in leaving.items() for written in entries]
    patterns = dict.fromkeys(ledger.pattern_of(ledger.ids[key]) for _, key in gone)
    pending.record([Confirm(id_, moved=True) for id_ in patterns])

    def moved(written: ParsedEntry) -> ParsedEntry:
        holders = (path for path in written.instruction_files if (path, written.key) not in gone)
        return replace(written, instruction_files=tuple(holders))

    pending.files = replace(
        files,
        found=[(moved(written), location) for written, location in files.found],
        # A file changes once in a commit, so the summary's region in it waits for the next run.
        agent_files=[file for file in files.agent_files if file.path not in leaving],
    )
    pending.amend_cards(files.cards)  # which derives the entries again


class _File:
    def __init__(self, pending: PendingState, path: str, together: Sequence[str]) -> None:
        self.together = together  # the files that are being shrunk
        self.pending, self.path, self.workspace = pending, path, pending.context.workspace
        self.content = pending.files.contents[path]
        self.entries = without_footers(pending.files.parsed[path].entries)
        self.shown = {entry.id for _, entry in showable(pending.ledger, pending.memory)}

    def shrink(self) -> Outcome:
        self._require_shareable()
        kept = {
            part.entry.start: self._kept(part.entry, reason)
            for part in parts_of(self.content, self.entries, range(0))
            if part.entry
            if (reason := self._obstacle(part.entry) if is_lesson(part) else "reference")
        }
        free = [written for written in self.entries if written.start not in kept]
        rest = outside_region(self.path, without(self.content, free).decode())
        rest = " ".join(rest.split())
        by_rule_files = self._rule_readers(free)
        for written in free:
            if not all(_names(rest, command) for command in named_commands(written.text)):
                kept[written.start] = self._kept(written, "command")
            elif losers := self._losers(
                written, by_rule_files.get(self._pattern(written).id, set())
            ):
                kept[written.start] = self._kept(written, "agents", losers)
        leaving = self._separable([w for w in free if w.start not in kept])
        kept |= {w.start: self._kept(w, "layout") for w in free if w not in leaving} | kept
        after = without(self.content, leaving)
        change = Change(self.path, self.content, after, may_grow=True)
        return Outcome(
            Shrunk(change, leaving, tokens_in(self.content), tokens_in(after), True),
            [kept[start] for start in sorted(kept)],
            [agent for agent in self._readers if self._always_loads(agent, self.path)],
        )

    def _require_shareable(self) -> None:
        if self.path in self.pending.files.secrets:
            reason = "it holds a secret, which must not spread to the archive. Take that out first."
            raise RefusedError(reason, path=self.path)
        if self.workspace.git.head() and self.workspace.git.dirty([self.path]):
            raise RefusedError("it has uncommitted edits. Commit them first.", path=self.path)

    def _pattern(self, written: ParsedEntry) -> Pattern:
        ledger = self.pending.ledger
        return self.pending.memory.patterns[ledger.pattern_of(ledger.ids[written.key])]

    def _cards(self, written: ParsedEntry) -> Sequence[Card]:
        return self.pending.entries[self.pending.ledger.ids[written.key]].cards

    def _kept(self, written: ParsedEntry, reason: str, agents: Sequence[str] = ()) -> KeptLesson:
        return KeptLesson(
            entry=self.pending.ledger.ids[written.key],
            statement=written.statement,
            line=written.line,
            reason=reason,
            agents=list(agents),
        )

    def _obstacle(self, written: ParsedEntry) -> str | None:
        """What keeps it in the file, whichever agents read that."""
        ledger, pattern = self.pending.ledger, self._pattern(written)
        entry = self.pending.entries[ledger.ids[written.key]]
        if not entry.is_lesson or _holds_structure(
            written.text, self.content[written.end :].decode()
        ):
            return "reference"
        if written.fields.files:
            return "scoped"
        if not entry.cards and entry.id not in ledger.answers:
            return "unanswered"
        if pattern.is_habit or not (entry.cards and all(card.has_triggers for card in entry.cards)):
            return "habit"
        if any(in_code(written.text.splitlines(), max_indent=len(written.text))):
            return "command"
        # Moving confirms it, which must not settle a conflict or accept an agent's report.
        is_open = pattern.conflicts or pattern.reported or pattern.pinned
        is_muted = ledger.about(pattern.id).muted
        is_trusted = all(map(ledger.trusts, pattern.entries))
        if is_open or is_muted or not is_trusted or entry.id not in self.shown:
            return "held"
        return None

    def _separable(self, wanted: Sequence[ParsedEntry]) -> list[ParsedEntry]:
        """Those without which the rest of the file still reads as it did."""

        def is_sound(leaving: Sequence[ParsedEntry]) -> bool:
            return isinstance(cut(self.pending.files, self.path, leaving), Change)

        if not wanted or is_sound(wanted):
            return list(wanted)
        leaving: list[ParsedEntry] = []
        for written in wanted:
            leaving += [written] if is_sound([*leaving, written]) else []
        return leaving

    def _rule_readers(self, leaving: Sequence[ParsedEntry]) -> dict[str, set[str]]:
        """By lesson, the agents whose rule files would hold all of it, found by trying the move."""
        if not (leaving and self.pending.ledger.rule_agents):
            return {}
        trial = PendingState(self.pending.context, self.pending.files)
        trial.record(self.pending.records)
        _as_moved(trial, {self.path: leaving})
        trial.record(steps.promote(trial))
        scoped = scoped_lessons(trial)
        found: dict[str, set[str]] = {}
        for rule in scoped.rules:
            readers = scoped.files.readers(rule.globs, in_every_clone=True)
            found.setdefault(rule.line.pattern or "", readers).intersection_update(
                readers if rule.is_covered else ()
            )
        unscoped = (w for w in leaving if not all(card.files for card in self._cards(w)))
        return found | {self._pattern(written).id: set() for written in unscoped}

    def _losers(self, written: ParsedEntry, by_rule_files: set[str]) -> list[str]:
        """The agents that load it now, and would have no way left to get it."""
        if not self._readers:
            return [_UNKNOWN]
        entry = self.pending.entries[self.pending.ledger.ids[written.key]]
        others = [path for path in entry.written.instruction_files if path not in self.together]
        return [
            agent
            for agent in self._readers
            if agent not in by_rule_files
            if not any(self._always_loads(agent, path) for path in others)
            if not all(self._reaches(agent, card) for card in self._cards(written))
        ]

    def _reaches(self, agent: str, card: Card) -> bool:
        if agent not in self._hooked:
            return False
        needs_prompt = not any((card.files, card.code, card.commands, card.errors, card.wrong))
        return not needs_prompt or "prompt" in hooks_of(agent).events

    @cached_property
    def _hooked(self) -> set[str]:
        """Whether curator is on this PATH says nothing of an agent's, so that is not asked."""
        installed = {a for a in self._readers if has_hooks_for(self.workspace, a)}
        faults = faults_by_agent(self.workspace, called=installed)
        return {a for a in installed if not ((fault := faults[a]) and fault.disconnects)}

    @cached_property
    def _readers(self) -> list[str]:
        """The repository's agents that load the file, at the start or later."""
        folder, _, name = self.path.rpartition("/")
        root = self.workspace.root
        return [
            agent
            for agent in sorted({*agents_in_use(root), *self.pending.ledger.rule_agents})
            if has_loaded(root, hooks_of(agent), self.path, file=self.path)
            # Codex loads a nested file only when it is started in that folder.
            or (folder and when_loaded(agent, name, "", lambda p: (root / folder / p).exists()))
        ]

    def _always_loads(self, agent: str, path: str) -> bool:
        return has_loaded(self.workspace.root, hooks_of(agent), path, file="")


def _holds_structure(text: str, below: str) -> bool:
    """A heading may leave as a lesson's title, unless it is a main one or has subsections."""
    title, following = _HEADING.match(text), _HEADING.match(below)
    if title and (len(title[1]) <= 2 or (following and len(following[1]) > len(title[1]))):
        return True
    prose = mask_code(text)
    return any(each.search(prose) for each in (_IMPORT, _TAG_LINE, _INNER_HEADING))


def _names(text: str, command: str) -> bool:
    """Whether the text gives that very command, and not only a longer one."""
    return bool(re.search(rf"(?<![\w/-]){re.escape(command)}(?![\w:/-]| -)", text))
