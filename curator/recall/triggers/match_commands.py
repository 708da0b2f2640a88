"""The lessons about a command that an agent runs."""

from collections.abc import Iterator
from typing import NamedTuple

from curator.recall.index import RecallIndex
from curator.recall.query import Match
from curator.shell.commands import Command, parse

DIRECT = "run directly"  # the mark of a command that no runner, such as `uv run`, starts
_RUNNERS = ("npx", "bunx", "uvx", "pnpm", "yarn", "bun")  # the others have two words


class CommandTrigger(NamedTuple):
    words: list[str]  # the command must have these too
    marks: list[str]
    unless_marks: list[str]  # a command with all of these follows the lesson
    unless_run: list[list[str]]  # so does a line that also runs one of these: program and words
    branch: str  # a push that names another branch is not meant
    score: float
    forbids: bool
    reason: str


def command_key(program: str, subcommand: str) -> str:
    return f"command {program} {subcommand}"


def match_commands(index: RecallIndex, line: str) -> Iterator[Match]:
    commands = parse(line)
    for command in commands:
        subcommands = ["", *command.words[: command.subcommand_within]]
        for _, row, detail in index.triggers(command_key(command.program, s) for s in subcommands):
            trigger = CommandTrigger(*detail)
            if _is_named(trigger, command) and not _is_followed(trigger, command, commands):
                is_sure = trigger.forbids and trigger.branch in ("", *_branches(command))
                yield Match(row, trigger.score, trigger.reason, is_sure)


def _is_named(trigger: CommandTrigger, command: Command) -> bool:
    branches = _branches(command)
    if trigger.branch and branches and trigger.branch not in branches:
        return False
    # `rm -r web/dist/*` has the word dist.
    paths = [f"/{word}/" for word in command.words]
    has_words = all(any(f"/{word}/" in path for path in paths) for word in trigger.words)
    has_runner = any(" " in mark or mark in _RUNNERS for mark in command.marks)
    marks = {*command.marks, command.spelling_mark, "" if has_runner else DIRECT}
    return has_words and set(trigger.marks) <= marks


def _is_followed(trigger: CommandTrigger, command: Command, line: list[Command]) -> bool:
    if {"--help", "--version", "--dry-run"} & (set(command.marks) - set(trigger.marks)):
        return True
    marks = {*command.marks, command.spelling_mark}
    if trigger.unless_marks and marks.issuperset(trigger.unless_marks):
        return True
    return any(
        other.program == program and set(words) <= set(other.words)
        for program, *words in trigger.unless_run
        for other in line
    )


def _branches(push: Command) -> list[str]:
    after_remote = push.words[push.subcommand_within + 1 :]
    return [word.rpartition(":")[2] for word in after_remote if word != "HEAD"]
