"""The commands that a lesson with no card names, other than as the thing to do."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.recall.triggers.filing import (
    WITH_SUBCOMMANDS,
    added_marks,
    command_triggers,
    commands_in,
)
from curator.recall.triggers.match_commands import CommandTrigger
from curator.shell.commands import Command, long_flags
from curator.text.advice import advises
from curator.text.lazy import regex
from curator.text.negations import PROHIBITION_PATTERN, sides
from curator.text.phrases import word_set
from curator.text.sentences import sentences

PROGRAMS = WITH_SUBCOMMANDS | word_set("""
    npx node python pytest tox mypy black isort flake8 pylint jest vitest mocha eslint prettier tsc
    biome gradle gradlew mvn mvnw rspec rubocop phpunit cmake ninja xcodebuild docker-compose
    apt-get pip3 python3 psql mysql redis-cli sqlite3 pg_dump curl wget rsync scp ssh sed rm chmod
    chown sudo killall pkill kill ansible-playbook gofmt golangci-lint cypress webpack vite grep
""")
# In prose these are commands only with a subcommand or a flag.
_ALSO_WORDS = word_set("""
    go make black bundle gem mix pod swift dart fly kill node python rails ninja turbo expo
    aws heroku vercel firebase supabase airflow ssh mysql flutter git
""")
# These open a line of code, though it has the shape of a command.
_KEYWORDS = word_set("async await class const def function new raise return throw var yield")
_LOOKING = word_set("status diff log show branch ls list get ps")
_SUBCOMMANDS = word_set("""
    add am amend analyze apply audit autoremove bisect blame branch build cache check checkout
    cherry-pick ci clean clippy clone commit compose config create delete deploy destroy dev diff
    down downgrade drain drop edit exec fetch fix flush fmt format freeze gc generate get image
    import init install lint lock login makemigrations merge migrate mod mv namespace new plan pr
    prune pub publish pull push rebase refresh release remove reset restart restore revert revision
    rm rollback rollout run s3 scale seed serve start stash stop submodule switch sync system
    tag taint test tidy uninstall up update upgrade vendor vet volume worktree db
""")
_OPTION = r"--?[A-Za-z][\w=-]*|[A-Z][A-Z0-9_]+=\w+"
_PROGRAM = "|".join(map(re.escape, sorted(PROGRAMS, key=len, reverse=True)))
_ARGUMENT = "|".join([_OPTION, r"\d+", *sorted(_SUBCOMMANDS)])
# In backticks, or else an option, a script, or a known program with what plainly belongs to it.
_NAMED = regex(
    r"`([^`]+)`|(?<![\w./-])"
    rf"({_OPTION}|\./[\w/-]+|(?:{_PROGRAM})(?: (?:{_ARGUMENT})\b)*)(?![\w/'-]|\.\w)"
)
# Only these words, right before a command, can have it denied. Doubt ends in a note.
_FORBIDS = regex(
    rf"(?i)(?:\b(?!stop){PROHIBITION_PATTERN}|instead of|rather than|(?:,| and) not)"
    r"(?: ever)?(?: use| run| call| pass| using| running)? $"
)
_TURNS_BACK = regex(r"\b(?:without|forget|but|than)\b")  # a second negation
_OCCASION = regex(r"(?i)\b(?:before|after|when|if)\b")
_DEMANDS = regex(r"(?i)\b(?:always|must|needs?|without)\b")
_CLAUSE_END = regex(r"[,;:]\s|\s[—–]\s")
# Git's commands, as people say them.
_SPOKEN = (
    (r"(?i)\b(?:git )?force[- ]push\b", "`git push --force`"),
    (r"(?i)(?<=never |don't |o not )push(?= (?:\w+ )?to `?(?:main|master))", "`git push`"),
    (
        r"(?i)(?<=never |don't |o not )(?:commit with|use) `?--no-verify`?",
        "`git commit --no-verify`",
    ),
)
_BRANCH = regex(r"\bto (?:the )?`?(main|master|develop|trunk)\b")


class _Mention(NamedTuple):
    text: str
    sentence: str
    is_forbidden: bool
    is_unwanted: bool
    is_advised: bool
    comes_second: bool  # something must be done before it


def guessed_commands(point: str) -> Iterator[tuple[str, CommandTrigger]]:
    point = point.replace("’", "'")
    for spoken, typed in _SPOKEN:
        point = re.sub(spoken, typed, point)
    found = [m for line in point.splitlines() for s in sentences(line) for m in _mentions(s)]
    options = [m for m in found if re.match(_OPTION, m.text) and not _is_command(m.text)]
    named = [(m, c) for m in found if _is_command(m.text) for c in commands_in(m.text)[-1:]]
    has_warning = any(mention.is_unwanted for mention, _ in named)
    for mention, command in named:
        if has_warning and not mention.is_unwanted:  # then the others are the remedy
            continue
        needed, unwanted = _marks(command, mention, options, named)
        text = " ".join([mention.text, *unwanted[:1]])
        if mention.is_advised and not (needed or unwanted):
            if not command.marks or not _is_habit(mention.sentence):
                continue
            text, needed = " ".join([command.program, *command.words[:1]]), command.marks
        elif not (needed or unwanted or _is_distinctive(command, mention)):
            continue
        advised = [c for m, c in named if m.is_advised and m is not mention]
        for key, trigger in command_triggers(text, "", is_captured=False):
            yield key, _limited(trigger._replace(unless_marks=needed), mention, command, advised)


def named_commands(markdown: str) -> Iterator[str]:
    """All that may be a command, quoted or not."""
    for found in _NAMED.finditer(markdown):
        text = " ".join((found[1] or found[2]).split()).removeprefix("$ ")
        if found[2] not in _ALSO_WORDS and _is_command(text):
            yield text


def _mentions(sentence: str) -> Iterator[_Mention]:
    # "Stop the stack with `make stop`" forbids nothing.
    against = "" if re.match(r"Stop (?!\w+ing)", sentence) else sides(sentence)[1]
    for found in _NAMED.finditer(sentence):
        text, before = (found[1] or found[2]).removeprefix("$ "), sentence[: found.start()]
        if found[2] in _ALSO_WORDS:
            continue
        lead = _CLAUSE_END.split(before)[-1].removeprefix("so ")
        is_forbidden = bool(_FORBIDS.search(before))
        is_unwanted = is_forbidden or (found[0].lower() in against and not _TURNS_BACK.search(lead))
        is_order = advises(f"{lead} it") if lead else before.endswith(": ") and advises(before)
        is_advised = is_order and not is_unwanted and not _OCCASION.search(lead.split("`")[-1])
        comes_second = is_order and lead.endswith(" before ")
        yield _Mention(text, sentence, is_forbidden, is_unwanted, is_advised, comes_second)


def _is_command(text: str) -> bool:
    """As against a name, a message or a line of code."""
    first, _, rest = re.sub(r"^(?:[A-Z_]+=\S* )+", "", text).partition(" ")
    if first in PROGRAMS or re.fullmatch(r"\./[\w/-]+|[\w./-]+\.sh|bin/\w+", first):
        return True
    if first in _KEYWORDS:
        return False
    return bool(re.fullmatch(r"[a-z][\w-]+", first) and re.fullmatch(r"[\w-][\w ./:=-]*", rest))


def _marks(
    command: Command,
    mention: _Mention,
    options: list[_Mention],
    named: list[tuple[_Mention, Command]],
) -> tuple[list[str], list[str]]:
    """What the command lacks to follow the lesson, and the options that it is warned off."""
    needed, unwanted = [], []
    for option in options:
        name, equals, _ = option.text.split()[0].partition("=")
        is_told_with = f" with {option.text}" in option.sentence.replace("`", "")
        if option.is_unwanted or (is_told_with and not advises(option.sentence)):
            unwanted.append(option.text)
        elif name.startswith("-"):
            needed += long_flags(command.program, command.words, [name])
        else:
            needed.append(name + equals)
    for said, other in named:
        if said is not mention and not said.is_unwanted:
            needed += added_marks(command, other)
    own = {*command.marks, command.spelling_mark}
    return [mark for mark in needed if mark not in own], unwanted


def _is_habit(sentence: str) -> bool:
    return bool(_DEMANDS.search(sentence)) and not _OCCASION.search(sentence)


def _is_distinctive(command: Command, mention: _Mention) -> bool:
    """Whether to speak whenever it is run."""
    is_everyday = _LOOKING.issuperset(command.words) and not command.marks
    return mention.is_unwanted or not is_everyday or "/" in mention.text


def _limited(
    trigger: CommandTrigger, mention: _Mention, command: Command, advised: list[Command]
) -> CommandTrigger:
    is_demanded = bool(trigger.unless_marks) and _is_habit(mention.sentence)
    branch = _BRANCH.search(mention.sentence) if command.words[:1] == ["push"] else None
    # A line that also runs what is advised follows the lesson.
    answers = [c for c in advised if c.program != command.program or c.words > command.words]
    return trigger._replace(
        score=trigger.score - (1 if mention.is_unwanted else 2),
        forbids=mention.is_forbidden
        or mention.comes_second
        or (is_demanded and not mention.is_advised),
        branch=branch[1] if branch else "",
        unless_run=[[c.program, *c.words] for c in answers if not mention.is_forbidden],
        reason=trigger.reason.replace("is about", "warns of", int(mention.is_unwanted)),
    )
