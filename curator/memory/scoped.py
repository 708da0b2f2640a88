"""Which lessons go into rule files, under which globs, and which of them leave the summary."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from curator.agents.loading import RULE_FOLDERS, SIGNS
from curator.cards.globs import expanded
from curator.journal.scope import within
from curator.memory.ledger_state import EVERYWHERE
from curator.memory.rule_files import Globs, RuleFiles
from curator.memory.state import PendingState
from curator.memory.summary_file import PATTERNS, Line, mark_of
from curator.model import Card, Pattern
from curator.text import escape
from curator.text.regions import outside_region

_EVERY_FILE = {"**", "**/*", "**/**", "**/*.*"}
# What would end a glob or the front matter for one of the agents. `?` matches it all the same.
_UNSAFE = re.compile(r"[^\w*?/.\[\]\\@+()$~-]")


class ScopedRule(NamedTuple):
    rule: str  # a lesson's statement, or a further rule of a long write-up
    line: Line
    globs: Globs
    is_covered: bool  # it applies to no file outside these globs
    is_enough: bool  # nor to a command or every session, so the summary can do without it


class Scoped:
    """The confirmed lessons that name their files. Empty unless rule files are installed."""

    def __init__(self, pending: PendingState, words: Callable[[Pattern], str]) -> None:
        self.pending, self._words = pending, words
        agents = [name for name in RULE_FOLDERS if name in pending.ledger.rule_agents]
        lessons = [p for p in pending.memory.patterns.values() if p.promoted] if agents else []
        lessons = [p for p in lessons if not p.instruction_files]  # agents load those already
        lessons.sort(key=lambda pattern: (pattern.promoted, pattern.id))
        self.rules = [rule for pattern in lessons for rule in self._rules_of(pattern)]
        groups: dict[Globs, list[Line]] = defaultdict(list)
        for rule in self.rules:
            groups[rule.globs].append(rule.line)
        self.files = RuleFiles(pending.context.workspace, pending.rule_files, agents, groups)

    def summary(self, lines: Iterable[Line]) -> list[Line]:
        """Without the lessons that every agent in use gets from rule files."""
        enough = [rule for rule in self.rules if rule.is_enough]
        used = self._agents_in_use() if enough else set()
        groups = {rule.globs for rule in enough}
        read = {g for g in groups if used <= self.files.readers(g, in_every_clone=True)}
        leaving = {rule.line.pattern for rule in enough if rule.globs in read}
        return [line for line in lines if line.pattern not in leaving]

    def on_disk(self) -> dict[tuple[str, str], list[str]]:
        """The agents whose rule files hold a rule as it now stands, by its lesson and its words."""
        missing = {
            (globs, line)
            for path, (_, globs) in self.files.wanted.items()
            for file in [self.files.present.get(path)]
            for line in self.files.groups[globs]
            if not file or mark_of(line.text) not in file.marks
        }
        return {
            (each.line.pattern or "", each.rule): sorted(self.files.readers(each.globs))
            for each in self.rules
            if each.is_covered and (each.globs, each.line) not in missing
        }

    def _agents_in_use(self) -> set[str]:
        """By what every clone has, or each would write another summary."""
        workspace = self.pending.context.workspace
        signs = {s: name for name, its in SIGNS.items() for s in its if workspace.is_taken(s)}
        ignored = workspace.git.ignored(signs)
        used = {name for sign, name in signs.items() if sign not in ignored}
        for file in self.pending.files.agent_files:
            # It may be the only sign of Codex in the cloud.
            if file.target.path == "AGENTS.md" and outside_region(file.path, file.text).strip():
                used.add("codex")
        return used.union(self.files.agents)

    def _rules_of(self, pattern: Pattern) -> Iterator[ScopedRule]:
        muted = self.pending.ledger.about(pattern.id).muted
        for rule, cards in _cards_by_rule(pattern).items():
            globs, left_out = _scope(cards)
            is_deleted = hidden_mark(rule) in pattern.hidden_lines
            if not globs or _EVERY_FILE.intersection(globs) or EVERYWHERE in muted or is_deleted:
                continue
            text = self._words(replace(pattern, statement=rule))
            # No agent documents `!` in its globs.
            if left_out := left_out | _rooted(muted):
                text += f" (not in {', '.join(map(escape.code, sorted(left_out)))})"
            is_covered = all(card.files for card in cards)
            is_needed = pattern.pinned or any(card.commands for card in cards)
            is_enough = is_covered and rule == pattern.statement and not is_needed
            line = Line(PATTERNS, text, pattern.id, confirmed=True)
            yield ScopedRule(rule, line, globs, is_covered, is_enough)


def hidden_mark(rule: str) -> str:
    """How the ledger names a further rule that a person took out of a rule file."""
    return f"Rule:{mark_of(rule)}"


def _cards_by_rule(pattern: Pattern) -> dict[str, list[Card]]:
    """With what the entries' own fields state, as cards. A habit has none."""
    found: dict[str, list[Card]] = defaultdict(list)
    if pattern.is_habit:
        return found
    stated = pattern.card.rule if pattern.card else ""
    for entry in pattern.entries:
        written = entry.written
        if written.private or written.hazard or written.flagged or not entry.is_lesson:
            continue
        has_several = len({card.rule for card in entry.cards}) > 1
        cards = (card for card in entry.cards if card.has_triggers)
        for card in (replace(each, files=within(written.folder, each.files)) for each in cards):
            is_further = has_several and card.rule not in ("", stated)
            found[card.rule if is_further else pattern.statement].append(card)
        files, commands = written.fields.files, written.fields.commands
        if files:
            files = tuple(glob.replace("\\", "/") for glob in files)
            found[pattern.statement].append(Card(entry.id, files=files, commands=commands))
    return found


def _scope(cards: Iterable[Card]) -> tuple[Globs, set[str]]:
    """The globs of them all, and the exceptions that they all make."""
    lists = [card.files for card in cards if card.files]
    taken = _rooted(glob for files in lists for glob in files if not glob.startswith("!"))
    left_out = [_rooted(glob[1:] for glob in files if glob.startswith("!")) for files in lists]
    return tuple(sorted(taken)), set.intersection(*left_out) if lists else set()


def _rooted(globs: Iterable[str]) -> set[str]:
    """Globs as in .gitignore, as the agents write them: from the root, and naming files."""
    found = set()
    for glob in globs:
        with suppress(ValueError):  # an entry's own fields are not verified
            for line in filter(lambda each: each.strip("/"), expanded([glob])):
                path = _UNSAFE.sub("?", line.strip("/"))
                if "/" not in line.rstrip("/"):
                    path = f"**/{path}"
                name = path.rpartition("/")[2]
                if not line.endswith("/"):
                    found.add(path)
                if line.endswith("/") or not re.search(r"\*|.\.", name):  # it may be a folder
                    found.add(f"{path}/**")
    return found
