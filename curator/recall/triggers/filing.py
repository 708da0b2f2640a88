"""Turn cards into the triggers that the index files. cards/match.py explains the literals."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from re import _parser  # type: ignore[attr-defined]  # RE2 does not show its syntax tree
from typing import Any, NamedTuple

from curator.cards.globs import path_patterns
from curator.cards.match import message_of, trigrams
from curator.journal.scope import within
from curator.model import Card
from curator.recall.document import Document, one_line
from curator.recall.triggers.match_commands import DIRECT, CommandTrigger, command_key
from curator.shell.commands import Command, long_flags, parse
from curator.text.advice import is_advice
from curator.text.markup import CODE_SPAN
from curator.text.negations import sides
from curator.text.phrases import shorten, word_set

_COMMONEST_FIRST = "etrsnaiolcdpum_fghvbywkxjqz"
_READ_OTHERWISE = re.compile(r"\[:|\\Q|\{,")  # by Python than by RE2
_LONG_FLAG = re.compile(r"(?<!\S)--\w[\w-]*")  # outside a code span
_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\S*(?:\.\.\.|…|[$*{])\S*|\"[^\"]*\"|'[^']*'")
# Programs whose first word says what they do.
WITH_SUBCOMMANDS = word_set("""
    git gh npm pnpm yarn bun deno pip uv poetry pipenv pdm conda cargo rustup go docker podman
    kubectl helm terraform tofu pulumi cdk aws gcloud az make just rake rails bundle gem composer
    artisan mix dotnet flutter dart pod swift brew apt apk dnf systemctl prisma alembic dbt bazel
    manage.py ruff playwright fly heroku vercel wrangler firebase supabase expo nx turbo mise
    flyway airflow dvc adb sbt fastlane
""")


class Filed(NamedTuple):
    key: str
    literal: str
    detail: object  # JSON can hold it


def file_cards(document: Document) -> Iterator[Filed]:
    is_captured = document.written.fields.source == "transcript"
    for card in document.cards:
        folder = document.written.folder
        yield from _in_files(replace(card, files=within(folder, card.files)) if folder else card)
        for topic in card.topics:
            words = [word.strip().casefold() for word in topic]
            reason = f"the task is about {_quoted(' '.join(topic))}"
            yield _filed("task", max(words, key=len), [words, reason])
        for error in card.errors:
            message = message_of(error)
            literal = max(message.words[1:] or message.words or [message.text], key=len)
            yield _filed("error", literal, [message, f"names {_quoted(error)}"])
        for text in card.commands:
            for key, trigger in command_triggers(text, document.advice, is_captured):
                forbids = trigger.forbids and _is_forbidden(text, document)
                yield Filed(key, "", trigger._replace(forbids=forbids))


def _in_files(card: Card) -> Iterator[Filed]:
    try:
        patterns = path_patterns(card.files)
    except ValueError:  # in an entry's own field; a card with such a glob is never read
        return
    for expression in card.code:
        for literal in literals(expression):
            yield _filed("code", literal, [expression, patterns])
    for expression in card.wrong:
        for literal in literals(expression):
            yield _filed("wrong", literal, [expression, patterns, card.unless])
    if card.code or card.wrong:
        return
    for glob in [glob for glob in card.files if not glob.startswith("!")] or card.files[:1]:
        own = (expression for expression, _ in path_patterns([glob]))
        found = {""} if glob.startswith("!") else {each for e in own for each in literals(e)}
        for literal in sorted(found):
            yield _filed("path", literal, [patterns, f"is about {_quoted(glob)}"])


def _filed(kind: str, literal: str, detail: object) -> Filed:
    folded = literal.encode(errors="replace").decode().casefold()
    rarest = max(sorted(trigrams(folded)), key=_rarity, default="")
    return Filed(f"{kind}:{rarest}", folded, detail)


def _rarity(letters: str) -> int:
    return sum(_COMMONEST_FIRST.find(letter) % 30 for letter in letters)  # -1 is the rarest


@lru_cache(maxsize=1 << 12)
def literals(expression: str) -> list[str]:
    """Every match holds one of these, in some letter case. The empty one if none is known."""
    if _READ_OTHERWISE.search(expression):
        return [""]
    try:
        with warnings.catch_warnings(action="ignore"):
            return _literals(_parser.parse(expression))
    except (re.error, RecursionError, OverflowError):  # syntax that only RE2 has
        return [""]


def _literals(parts: Iterable[tuple[Any, Any]]) -> list[str]:
    choices: list[list[str]] = []
    run = ""
    for kind, value in parts:
        if kind is _parser.LITERAL and chr(value) not in "\r\n":
            run += chr(value)
            continue
        if kind is _parser.BRANCH:
            # The parser lifts what all the branches begin with out of them.
            lifted = [(_parser.LITERAL, ord(letter)) for letter in run]
            choices.append([each for branch in value[1] for each in _literals([*lifted, *branch])])
        elif kind is _parser.SUBPATTERN or (kind is _parser.MAX_REPEAT and value[0]):
            choices.append(_literals(value[-1]))
        choices.append([run])
        run = ""
    return max([*choices, [run]], key=lambda choice: min(map(len, choice)))


def command_triggers(
    text: str, rule: str, is_captured: bool
) -> Iterator[tuple[str, CommandTrigger]]:
    """For a card's command, with its key. A form that `rule` advises is left alone."""
    whole = commands_in(text)[-1:]
    # Of a pipe only the start can be looked for, and that is too little to deny a command.
    for command in whole or parse(text)[:1]:
        # How a tool is fetched does not change what it does.
        marks = [m for m in command.marks if m[0] == "-" or m[-1] == "=" or m == "sudo"]
        marks = marks if marks or command.words else command.marks
        if is_captured and not command.marks:  # `python` was missing, but `uv run python` is not
            marks = [command.spelling_mark, DIRECT]
        trigger = CommandTrigger(
            words=command.words,
            marks=marks,
            unless_marks=_advised_marks(command, rule),
            unless_run=[],
            branch="",
            score=4 + min(len(command.words) + len(marks), 4) / 20,  # the more exact comes first
            forbids=bool(whole),
            reason=f"is about {_quoted(text)}",
        )
        has_subcommand = command.program in WITH_SUBCOMMANDS and command.words
        subcommand = command.words[: command.subcommand_within][-1] if has_subcommand else ""
        yield command_key(command.program, subcommand), trigger


def commands_in(text: str) -> list[Command]:
    """Without placeholders. Of wrapped ones, the innermost."""
    parts = re.split(r"&&|;", _PLACEHOLDER.sub(" ", text))
    parsed = (parse(part) for part in parts if "|" not in part)
    return [found[-1] for found in parsed if found and found[-1].program[:1].isalnum()]


def _advised_marks(command: Command, rule: str) -> list[str]:
    """The flags, variables, wrapper or spelling that the rule adds to the command."""
    wanted = sides(rule)[0] if is_advice(rule) else ""
    marks = long_flags(command.program, command.words, _LONG_FLAG.findall(wanted))
    for span in CODE_SPAN.finditer(rule):
        code = span[0].strip("`")
        if span[0].lower() not in wanted:
            continue
        if code.startswith("-"):
            flags = [word.partition("=")[0] for word in code.split() if word.startswith("-")]
            marks += long_flags(command.program, command.words, flags)
        marks += (mark for other in commands_in(code) for mark in added_marks(command, other))
    return [mark for mark in marks if mark not in command.marks]


def added_marks(command: Command, other: Command) -> list[str]:
    """The other's marks and spelling, if it is a fuller form of the command."""
    if other.program != command.program or not set(command.words) <= set(other.words):
        return []
    return other.marks + [other.spelling_mark] * (other.spelling != command.spelling)


def _is_forbidden(command: str, document: Document) -> bool:
    """By the entry itself, which is what a person confirms. A card alone never denies a command."""
    written = document.written
    return command in written.fields.commands or command.lower() in sides(written.statement)[1]


@lru_cache(maxsize=1 << 12)
def _quoted(text: str) -> str:
    """A few of the lesson's own words, fit to be shown in a reason."""
    return f"`{shorten(one_line(text).replace('`', ''), 48)}`"
