"""The triggers of a wrong command that a transcript showed. They are exact: its form is known."""

from collections.abc import Iterable, Iterator

from curator.recall.triggers.extract_commands import stated_commands
from curator.recall.triggers.match_commands import DIRECT, CommandTrigger, applies, command_key
from curator.recall.triggers.passages import Sentence
from curator.recall.triggers.remedies import commands_in
from curator.recall.triggers.shell import parse

SOURCE = "transcript"


def captured_commands(texts: Iterable[str], statement: str) -> Iterator[tuple[str, CommandTrigger]]:
    for text in texts:
        for command in commands_in(text)[-1:]:
            _, trigger = next(stated_commands([text], [Sentence(statement, True)]))
            if not command.marks:  # `python` is missing, but `uv run python` is not
                trigger = trigger._replace(marks=[command.spelling_mark, DIRECT])
            subcommand = (
                command.words[0] if command.words and command.subcommand_within == 1 else ""
            )
            yield command_key(command.program, subcommand), trigger


def would_recall(wrong_form: str, statement: str, line: str) -> bool:
    """Whether a lesson with this `commands:` would be recalled for the line."""
    commands = parse(line)
    return any(
        key == command_key(command.program, subcommand) and applies(trigger, command, commands)
        for key, trigger in captured_commands([wrong_form], statement)
        for command in commands
        for subcommand in ("", *command.words[: command.subcommand_within])
    )
