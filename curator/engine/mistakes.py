"""Find a lesson's mistake in past sessions: the failure that it names, or the same correction."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from curator.engine.said_rules import grouped, rule_index
from curator.model import ParsedEntry, Pattern
from curator.recall.triggers.captured import SOURCE, captured_commands
from curator.recall.triggers.error_words import plain, tokens
from curator.recall.triggers.extract_commands import stated_commands
from curator.recall.triggers.extract_errors import stated_errors
from curator.recall.triggers.match_commands import applies, command_key
from curator.recall.triggers.match_errors import is_quoted
from curator.recall.triggers.passages import sentences_of
from curator.recall.triggers.shell import Command, parse
from curator.store.past_sessions import Failure, PastSession, Place

Found = dict[PastSession, list[Place]]


class _Run(NamedTuple):
    session: PastSession
    failure: Failure
    commands: list[Command]
    log: list[str]


class Mistakes:
    def __init__(
        self, sessions: Sequence[PastSession], settled: Mapping[str, str], ids: Mapping[str, str]
    ) -> None:
        """`ids` gives the lasting id of an entry that was edited since it was worded."""
        self._sessions = sessions
        groups = grouped(sessions)
        self._sayings = [saying for group in groups for saying in group.sayings]
        self._said = rule_index(saying.said.statement for saying in self._sayings)
        self._worded = {
            ids.get(entry, entry): group for group in groups for entry in group.outcomes(settled)
        }

    def of(self, pattern: Pattern) -> Found:
        statements = {pattern.statement, *(entry.written.statement for entry in pattern.entries)}
        found = self.corrections(statements, [entry.id for entry in pattern.entries])
        for entry in pattern.entries:
            for run in self._failures(entry.written):
                found.setdefault(run.session, []).append(run.failure.place)
        return {session: list(set(places)) for session, places in found.items()}

    def corrections(self, statements: Iterable[str], entries: Collection[str] = ()) -> Found:
        sayings = [self._sayings[n] for text in statements for n in self._said.same_as(text)]
        sayings += (s for id_ in entries if id_ in self._worded for s in self._worded[id_].sayings)
        found: Found = {}
        for saying in sayings:
            found.setdefault(saying.session, []).append(saying.said.place)
        return found

    def _failures(self, written: ParsedEntry) -> list[_Run]:
        """Only by what its author stated: a guess from the wording is too weak to judge it by."""
        fields = written.fields
        if not (fields.commands or fields.errors):
            return []
        commands = list(
            captured_commands(fields.commands, written.statement)
            if fields.source == SOURCE
            else stated_commands(fields.commands, sentences_of(written.statement, written))
        )
        errors = [trigger.words for _, trigger in stated_errors(fields.errors)]
        if not errors:
            return [
                run
                for key, trigger in commands
                for run, command in self._by_command.get(key, ())
                if run.failure.failed and applies(trigger, command, run.commands)
            ]
        # The error tells which failure it is, so the command's operands may differ.
        named = [run for key, _ in commands for run, _ in self._by_command.get(key, ())]
        runs = named if commands else self._runs
        return [run for run in runs if any(is_quoted(words, run.log) for words in errors)]

    @cached_property
    def _runs(self) -> list[_Run]:
        return [
            _Run(session, f, parse(f.command), [word.lower() for word in tokens(plain(f.output))])
            for session in self._sessions
            for f in session.failures.values()
        ]

    @cached_property
    def _by_command(self) -> dict[str, list[tuple[_Run, Command]]]:
        found = defaultdict(list)
        for run in self._runs:
            for command in run.commands:
                for subcommand in ("", *command.words[: command.subcommand_within]):
                    found[command_key(command.program, subcommand)].append((run, command))
        return found
