"""The commands that a lesson is about, and how to tell that a command already follows it."""

import re
from collections.abc import Iterable, Iterator

from curator.recall.triggers.match_commands import CommandTrigger, command_key, in_use_key
from curator.recall.triggers.mentions import Mention, mentions_in
from curator.recall.triggers.passages import Sentence, quoted
from curator.recall.triggers.programs import (
    EVERYDAY,
    INSTALLERS,
    INSTALLING,
    LOOKING,
    PROGRAMS,
    WITH_SUBCOMMANDS,
    rivals,
)
from curator.recall.triggers.remedies import (
    advised_commands,
    commands_in,
    needed_marks,
    option_marks,
    wrapper_marks,
)
from curator.recall.triggers.roles import WARNINGS, Role
from curator.recall.triggers.shell import Command, parse
from curator.text.advice import is_advice

_Found = Iterator[tuple[str, CommandTrigger]]

# Advice for one occasion, which other runs of the command need not follow.
_CONDITION = re.compile(
    r"(?i)\b(?:if|when|means|to (?:fix|debug|see|find|check|run|list|get)|errors?|fail\w*|single"
    r"|just one|can|fixed|restored|after)\b"
)
_DEMAND = re.compile(r"(?i)\b(?:always|must|needs?|requires?|without|never|has to|pass|or it)\b")
_BRANCH = re.compile(r"\b(?:to|on|onto|origin) (?:the )?`?(main|master|develop|trunk)\b(?!`? or)")


def stated_commands(texts: Iterable[str], sentences: list[Sentence]) -> _Found:
    mentions = [m for text, is_central in sentences if is_central for m in mentions_in(text)]
    for text in texts:
        whole = commands_in(text)[-1:]
        # Of a pipe only the start can be looked for, and that is too little to deny a command.
        for command in whole or parse(text)[:1]:
            key, trigger = _trigger(command, 4, f"is about {quoted(text)}", forbids=bool(whole))
            yield key, trigger._replace(unless_marks=needed_marks(command, mentions))


def named_commands(sentences: list[Sentence]) -> Iterator[tuple[str, CommandTrigger | None]]:
    following = [sentence.text for sentence in sentences[1:]]
    mentions = {
        sentence: mentions_in(sentence.text, after)
        for sentence, after in zip(sentences, [*following, ""], strict=False)
    }
    central = [m for sentence, found in mentions.items() if sentence.is_central for m in found]
    triggers = [
        trigger
        for sentence, found in mentions.items()
        for mention in found
        if mention.role is not Role.ADVISED and not mention.is_option
        for trigger in _named(mention, sentence, central if sentence.is_central else found)
    ]
    yield from triggers
    for sentence, found in mentions.items():
        if sentence.is_central and not triggers:
            yield from _implied(sentence, found)
    for mention in central:
        for command in commands_in(mention.text):
            if mention.role not in WARNINGS and rivals(command.program):
                yield in_use_key(command.program), None


def _named(mention: Mention, sentence: Sentence, beside: list[Mention]) -> _Found:
    commands = commands_in(mention.text)
    if len(commands) != 1:
        return
    command, role = commands[0], mention.role
    unwanted = option_marks(command, beside, wanted=False)
    if unwanted and not command.marks:
        command, role = command._replace(marks=unwanted[:1]), Role.FORBIDDEN
    advised = advised_commands(beside)
    needed = needed_marks(command, beside)
    has_rival = any(other.program in rivals(command.program) for other in advised)
    if not _is_distinctive(
        command, mention._replace(role=role), sentence, bool(needed) or has_rival
    ):
        return
    is_warning = role in WARNINGS
    is_demanded = is_warning or bool(needed and _DEMAND.search(sentence.text))
    # A lesson that also asks for this very command has been misread, or has a condition.
    is_asked_for = any(_is_same(other, command) for other in advised)
    score, forbids = _strength(mention._replace(role=role), sentence, is_demanded, is_asked_for)
    reason = f"{'warns of' if is_warning else 'is about'} {quoted(mention.text)}"
    key, trigger = _trigger(command, score, reason, forbids)
    branch = _BRANCH.search(sentence.text)
    if branch and key == command_key("git", "push"):
        trigger = trigger._replace(branch=branch[1], words=[])
    answers = [[c.program, *c.words] for c in advised if _answers(c, command, is_warning)]
    yield key, trigger._replace(unless_marks=needed, unless_run=answers)


def _strength(
    mention: Mention, sentence: Sentence, is_demanded: bool, is_asked_for: bool
) -> tuple[float, bool]:
    """A trigger's score, and whether it may deny the command."""
    is_sure, is_occasion = is_demanded and not is_asked_for, mention.role is Role.OCCASION
    score = 3.0 if is_sure else 2.0 if is_occasion else 1.5
    if not sentence.is_central:
        return score - 1.3, False
    # "Do X before `Y`" comes too late once Y has run.
    must_come_first = is_occasion and not is_asked_for and _orders_a_step(mention, sentence)
    return score, is_sure or must_come_first


def _orders_a_step(mention: Mention, sentence: Sentence) -> bool:
    """Whether the sentence is an order to do something before the command."""
    says_before = re.search(r"(?i)\b(?:before|prior to)\b[^,;.]*$", mention.before)
    return bool(says_before) and is_advice(sentence.text)


def _is_same(one: Command, other: Command) -> bool:
    return (one.spelling, one.words, one.marks) == (other.spelling, other.words, other.marks)


def _answers(advised: Command, command: Command, is_warning: bool) -> bool:
    """A warning is answered by a longer form of the command, an occasion by any other command."""
    is_same_program = advised.program == command.program
    if is_warning:
        return is_same_program and set(command.words) < set(advised.words)
    return not (is_same_program and set(advised.words) <= set(command.words))


def _is_distinctive(
    command: Command, mention: Mention, sentence: Sentence, has_remedy: bool
) -> bool:
    """Whether to speak whenever this command is run."""
    is_bare = not command.words and not command.marks
    if not sentence.is_central:
        is_warning = mention.role is Role.FORBIDDEN or (
            mention.role is not Role.NAMED and has_remedy
        )
        return is_warning and not is_bare and mention.is_code
    if mention.role is Role.FORBIDDEN:
        return True
    if is_bare:
        return _is_distinctive_program(command.program, mention, has_remedy)
    is_looking = command.program in WITH_SUBCOMMANDS and set(command.words) <= LOOKING
    return has_remedy or bool(command.marks) or not is_looking or mention.role is Role.HARMFUL


def _is_distinctive_program(program: str, mention: Mention, has_remedy: bool) -> bool:
    if program in EVERYDAY | WITH_SUBCOMMANDS:
        return has_remedy and (mention.is_code or mention.role is not Role.NAMED)
    is_script = "/" in mention.text or mention.text.endswith(".sh")
    is_known = program in PROGRAMS and mention.is_code
    return has_remedy or is_script or is_known or (mention.is_code and mention.role in WARNINGS)


def _implied(sentence: Sentence, mentions: list[Mention]) -> _Found:
    """A lesson that only says how to do it right is about the other ways."""
    for mention in mentions:
        if mention.text == "--no-verify" and mention.role in WARNINGS:
            for subcommand in ("commit", "push"):
                command = Command("git", [subcommand], [mention.text], 1)
                yield _trigger(command, 3, "warns of `--no-verify`", forbids=True)
        elif mention.role is Role.ADVISED:
            for command in commands_in(mention.text)[:1]:
                reason = f"asks for {quoted(mention.text)}"
                yield from _other_forms(command, reason, sentence, mentions)
                if not _CONDITION.search(sentence.text):
                    yield from _other_programs(command, reason)


def _other_forms(
    command: Command, reason: str, sentence: Sentence, beside: list[Mention]
) -> _Found:
    if unwanted := option_marks(command, beside, wanted=False):
        yield _trigger(command._replace(marks=unwanted[:1]), 3, reason, forbids=True)
        return
    if command.program in ("uv", "poetry", "bundle") and command.words in (["run"], ["exec"]):
        return  # a wrapper with nothing to wrap
    apart = option_marks(command, beside, wanted=True) + wrapper_marks(beside)
    if _CONDITION.search(sentence.text) and not (apart and _DEMAND.search(sentence.text)):
        return
    needed = [mark for mark in command.marks + apart if not mark.startswith(("--force", "npx"))]
    if "/" in command.spelling and command.program in PROGRAMS - {"gradlew", "mvnw"}:
        needed.append(command.spelling_mark)
    words = command.words[: 2 if apart else 1] if command.program in WITH_SUBCOMMANDS else []
    words += command.words[1:2] if words == ["compose"] else []
    if needed and not (command.program in EVERYDAY - {"python"} and set(words) <= LOOKING):
        key, trigger = _trigger(Command(command.program, words, [], 1), 2, reason)
        yield key, trigger._replace(unless_marks=needed)


def _other_programs(command: Command, reason: str) -> _Found:
    if command.program in WITH_SUBCOMMANDS and not set(command.words[:1]) <= INSTALLING:
        return
    for rival in sorted(rivals(command.program)):
        for words in [[word] for word in sorted(INSTALLING)] if rival in INSTALLERS else [[]]:
            key, trigger = _trigger(Command(rival, words, [], 1), 2, reason)
            yield key, trigger._replace(is_guess=True)


def _trigger(
    command: Command, score: float, reason: str, forbids: bool = False
) -> tuple[str, CommandTrigger]:
    has_subcommand = command.program in WITH_SUBCOMMANDS and command.words
    subcommand = command.words[: command.subcommand_within][-1] if has_subcommand else ""
    # How a tool is fetched does not change what it does.
    marks = [m for m in command.marks if m[0] == "-" or m[-1] == "=" or m == "sudo"]
    if not command.words and not marks:
        marks = command.marks
    score += min(len(command.words) + len(marks), 4) / 20  # the more exact comes first
    trigger = CommandTrigger(command.words, marks, [], [], "", score, forbids, False, reason)
    return command_key(command.program, subcommand), trigger
