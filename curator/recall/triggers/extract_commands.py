"""The commands that a lesson is about, and how to tell that a command already follows it."""

import re
from collections.abc import Iterable, Iterator

from curator.recall.triggers.match_commands import CommandTrigger, command_key
from curator.recall.triggers.mentions import Mention, Role, mentions_in
from curator.recall.triggers.passages import Sentence, quoted
from curator.recall.triggers.programs import EVERYDAY, LOOKING, PROGRAMS, WITH_SUBCOMMANDS, rivals
from curator.recall.triggers.shell import Command, long_flags, parse

_Found = Iterator[tuple[str, CommandTrigger]]

_PLACEHOLDER = re.compile(r"<[^<>]*>|\[[^\[\]]*\]|\S*(?:\.\.\.|…|[$*{])\S*|\"[^\"]*\"|'[^']*'")
_CONDITION = re.compile(r"(?i)\b(?:if|when|means|to (?:fix|debug|see|find|check)|errors?|fails?)\b")
_BRANCH = re.compile(r"\b(?:to|on|onto|origin) (?:the )?`?(main|master|develop|trunk)\b(?!`? or)")


def stated_commands(commands: Iterable[str]) -> _Found:
    for text in commands:
        for command in _commands(text):
            yield _trigger(command, 4, f"is about {quoted(text)}", forbids=True)


def named_commands(sentences: list[Sentence]) -> _Found:
    mentions = [(sentence, mentions_in(sentence.text)) for sentence in sentences]
    central = [m for sentence, found in mentions if sentence.is_central for m in found]
    has_triggers = False
    for sentence, found in mentions:
        beside = central if sentence.is_central else found
        for mention in found:
            if mention.role is not Role.ADVISED and not mention.is_option:
                for trigger in _warned(mention, sentence, beside):
                    has_triggers = True
                    yield trigger
    for sentence, found in mentions:
        if sentence.is_central and not has_triggers:
            yield from _implied(sentence, found)


def _commands(text: str) -> list[Command]:
    """Of a command with wrappers, the innermost."""
    parts = re.split(r"&&|;", _PLACEHOLDER.sub(" ", text))
    # The halves of a pipe are harmless alone.
    return [found[-1] for part in parts if "|" not in part and (found := parse(part))]


def _warned(mention: Mention, sentence: Sentence, beside: list[Mention]) -> _Found:
    commands = _commands(mention.text)
    if len(commands) != 1:
        return
    command, role = commands[0], mention.role
    advised = [c for m in beside if m.role is Role.ADVISED for c in _commands(m.text)]
    needed = _options(command, beside, wanted=True)
    unwanted = _options(command, beside, wanted=False)
    if unwanted and not command.marks:
        command, role = command._replace(marks=unwanted[:1]), Role.FORBIDDEN
    for other in advised:
        if other.program == command.program and set(command.words) <= set(other.words):
            needed += [mark for mark in other.marks if mark not in command.marks]
    needed += [wrapper for m in beside if m.role is Role.ADVISED for wrapper in _wrapper(m.text)]
    has_rival = any(other.program in rivals(command.program) for other in advised)
    if not _is_telling(command, mention, role, sentence, bool(needed) or has_rival):
        return
    is_warning = role in (Role.FORBIDDEN, Role.HARMFUL)
    # A warning is answered by a longer form of the command, an occasion by any advised command.
    unless = [
        [other.program, *other.words]
        for other in advised
        if (other.program, other.words) != (command.program, command.words)
        and not (other.program == command.program and set(other.words) < set(command.words))
        and (not is_warning or _extends(other, command))
    ]
    score = 3.0 if is_warning or needed else 2.0 if role is Role.OCCASION else 1.5
    key, trigger = _trigger(
        command,
        score if sentence.is_central else score - 1.2,
        f"{'warns of' if is_warning else 'is about'} {quoted(mention.text)}",
        forbids=sentence.is_central and (is_warning or bool(needed)),
    )
    branch = _BRANCH.search(sentence.text)
    if branch and key == command_key("git", "push"):
        trigger = trigger._replace(branch=branch[1], words=[])
    yield key, trigger._replace(unless_marks=needed, unless_run=unless)


def _extends(longer: Command, command: Command) -> bool:
    return longer.program == command.program and set(command.words) < set(longer.words)


def _is_telling(
    command: Command, mention: Mention, role: Role, sentence: Sentence, has_remedy: bool
) -> bool:
    """Whether to speak each time this command is run."""
    is_bare = not command.words and not command.marks
    is_looking = command.program in WITH_SUBCOMMANDS and set(command.words) <= LOOKING
    if not sentence.is_central:
        is_warning = role is Role.FORBIDDEN or (role is not Role.NAMED and has_remedy)
        return is_warning and not is_bare and mention.is_code
    if role is Role.FORBIDDEN or has_remedy:
        return not is_bare or command.program not in EVERYDAY or role is Role.FORBIDDEN
    if is_bare:
        is_general = command.program in EVERYDAY | WITH_SUBCOMMANDS
        is_named = mention.is_code or mention.text.endswith(".sh")
        return is_named and not is_general
    return bool(command.marks) or not is_looking or role is Role.HARMFUL


def _options(command: Command, mentions: list[Mention], wanted: bool) -> list[str]:
    """The flags and variables that the lesson asks for, or those that it warns of."""
    marks = []
    for mention in mentions:
        if not mention.is_option:
            continue
        if _is_unwanted(mention, mentions) != wanted:
            words = mention.text.split()
            flags = [word.partition("=")[0] for word in words if word.startswith("-")]
            marks += long_flags(command.program, command.words, flags)
            marks += [] if flags else [f"{mention.text.partition('=')[0]}="]
    return marks


def _is_unwanted(option: Mention, beside: list[Mention]) -> bool:
    if option.role in (Role.FORBIDDEN, Role.HARMFUL):
        return True
    # "X with --flag wipes it", "never run X with --flag"
    earlier = beside[: beside.index(option)][-1:]
    is_warned = any(mention.role in (Role.FORBIDDEN, Role.HARMFUL) for mention in earlier)
    return is_warned and bool(re.search(r"\bwith (?:the )?$", option.before))


def _wrapper(text: str) -> list[str]:
    """If the text is only a wrapper, such as `bundle exec`."""
    inner = parse(f"{_PLACEHOLDER.sub(' ', text)} x")[-1:]
    return [mark for command in inner if command.program == "x" for mark in command.marks[-1:]]


def _implied(sentence: Sentence, mentions: list[Mention]) -> _Found:
    """A lesson that only says how to do it right is about the other ways."""
    for mention in mentions:
        if mention.is_option and mention.text == "--no-verify" and mention.role is not Role.ADVISED:
            for subcommand in ("commit", "push"):
                command = Command("git", [subcommand], [mention.text], 1)
                yield _trigger(command, 3, "warns of `--no-verify`", forbids=True)
        if mention.role is not Role.ADVISED or mention.is_option:
            continue
        for command in _commands(mention.text)[:1]:
            yield from _other_ways(command, mention, sentence, mentions)


def _other_ways(
    command: Command, mention: Mention, sentence: Sentence, beside: list[Mention]
) -> _Found:
    reason = f"asks for {quoted(mention.text)}"
    if unwanted := _options(command, beside, wanted=False):
        yield _trigger(command._replace(marks=unwanted[:1]), 3, reason, forbids=True)
        return
    options = _options(command, beside, wanted=True)
    options += [wrapper for m in beside if m is not mention for wrapper in _wrapper(m.text)]
    if _CONDITION.search(sentence.text) and not options:
        return  # a remedy, not a habit
    needed = command.marks + options
    subcommand = command.words[:1] if command.program in WITH_SUBCOMMANDS else []
    is_general = command.program in EVERYDAY and set(subcommand) <= LOOKING
    if needed and not is_general and not _wrapper(mention.text):
        key, trigger = _trigger(command._replace(words=subcommand, marks=[]), 2, reason)
        yield key, trigger._replace(unless_marks=needed)
    if command.program in PROGRAMS and (not subcommand or subcommand[0] in ("add", "install")):
        named = {other.program for m in beside for other in _commands(m.text)}
        for rival in sorted(rivals(command.program) - named):
            for words in [["add"], ["install"]] if subcommand else [[]]:
                yield _trigger(Command(rival, words, [], 1), 2, reason)


def _trigger(
    command: Command, score: float, reason: str, forbids: bool = False
) -> tuple[str, CommandTrigger]:
    has_subcommand = command.program in WITH_SUBCOMMANDS and command.words
    subcommand = command.words[command.subcommand_within - 1] if has_subcommand else ""
    # How a tool is fetched does not change what it does.
    marks = [mark for mark in command.marks if mark.startswith("-") or mark == "sudo"]
    if not command.words and not marks:
        marks = command.marks
    score += min(len(command.words) + len(marks), 4) / 20  # the more exact comes first
    trigger = CommandTrigger(command.words, marks, [], [], "", score, forbids, reason)
    return command_key(command.program, subcommand), trigger
