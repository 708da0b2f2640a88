"""What a lesson asks of a command: flags, variables, a wrapper or another spelling."""

import re

from curator.recall.triggers.mentions import Mention
from curator.recall.triggers.roles import WARNINGS, Role
from curator.recall.triggers.shell import Command, long_flags, parse

_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\S*(?:\.\.\.|…|[$*{])\S*|\"[^\"]*\"|'[^']*'")
_WITH = re.compile(r"\bwith (?:the )?$")


def commands_in(text: str) -> list[Command]:
    """Those of a lesson's example, without placeholders. Of wrapped ones, the innermost."""
    parts = re.split(r"&&|;", _PLACEHOLDER.sub(" ", text))
    # The halves of a pipe are harmless alone.
    parsed = (parse(part) for part in parts if "|" not in part)
    return [found[-1] for found in parsed if found and found[-1].program[:1].isalnum()]


def advised_commands(mentions: list[Mention]) -> list[Command]:
    return [c for m in mentions if m.role is Role.ADVISED for c in commands_in(m.text)]


def needed_marks(command: Command, mentions: list[Mention]) -> list[str]:
    """What the command lacks to follow the lesson."""
    marks = option_marks(command, mentions, wanted=True) + wrapper_marks(mentions)
    # A longer form that the lesson names without a warning is its answer, however it is worded.
    unwarned = (m for m in mentions if m.role in (Role.ADVISED, Role.NAMED) and not m.is_option)
    for other in (c for mention in unwarned for c in commands_in(mention.text)):
        if other.program == command.program and set(command.words) <= set(other.words):
            marks += other.marks
            marks += [other.spelling_mark] if other.spelling != command.spelling else []
    return [mark for mark in marks if mark not in command.marks]


def option_marks(command: Command, mentions: list[Mention], wanted: bool) -> list[str]:
    """The flags and variables, named apart from the command, that are asked for or warned of."""
    marks = []
    for n, mention in enumerate(mentions):
        if not mention.is_option:
            continue
        # As in "never run X with --flag".
        is_part_of_warning = n and mentions[n - 1].role in WARNINGS and _WITH.search(mention.before)
        is_unwanted = mention.role in WARNINGS or is_part_of_warning
        is_wanted = mention.role is Role.ADVISED and not is_unwanted
        if is_wanted if wanted else is_unwanted:
            names = [word.partition("=")[0] for word in mention.text.split()]
            flags = [name for name in names if name.startswith("-")]
            marks += long_flags(command.program, command.words, flags) or [f"{names[0]}="]
    return marks


def wrapper_marks(mentions: list[Mention]) -> list[str]:
    """The wrappers that are advised on their own, such as `bundle exec`."""
    texts = (m.text for m in mentions if m.role is Role.ADVISED and not m.is_option)
    inner = (command for text in texts for command in commands_in(f"{text} x"))
    return [mark for command in inner if command.program == "x" for mark in command.marks[-1:]]
