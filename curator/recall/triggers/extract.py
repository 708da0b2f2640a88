"""The commands, errors and paths that a lesson names."""

from collections.abc import Iterator

from curator.model import ParsedEntry
from curator.recall.triggers.captured import SOURCE, captured_commands
from curator.recall.triggers.extract_commands import named_commands, stated_commands
from curator.recall.triggers.extract_errors import quoted_errors, stated_errors
from curator.recall.triggers.extract_files import cited_files, stated_files
from curator.recall.triggers.passages import sentences_of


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
