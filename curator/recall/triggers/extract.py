"""The commands, errors and paths that a lesson names."""

from collections.abc import Iterable, Iterator

from curator.model import ParsedEntry
from curator.recall.triggers.extract_commands import named_commands, stated_commands
from curator.recall.triggers.extract_errors import quoted_errors, stated_errors
from curator.recall.triggers.extract_files import cited_files, stated_files
from curator.recall.triggers.match_commands import DIRECT, CommandTrigger, applies, command_key
from curator.recall.triggers.passages import Sentence, sentences_of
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


def triggers_of(statement: str, written: ParsedEntry) -> Iterator[tuple[str, object]]:
    """Each with the key that it is filed under, and a detail that JSON can hold.

    Commands and files that an author states take the place of what the wording suggests.
    """
    sentences, fields = sentences_of(statement, written), written.fields
    if fields.source == SOURCE and (fields.commands or fields.errors):
        # Its wording names the right form too, and its fields were chosen to leave that alone.
        yield from captured_commands(fields.commands, statement)
        yield from stated_errors(fields.errors)
        return
    if fields.commands:
        yield from stated_commands(fields.commands, sentences)
    else:
        yield from named_commands(sentences)
    yield from stated_files(fields.files) if fields.files else cited_files(sentences)
    yield from stated_errors(fields.errors)
    yield from quoted_errors(sentences, written.text)
