"""Find the commands and flags in a sentence, and what the sentence says of each."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from curator.recall.triggers.programs import ALSO_WORDS, PROGRAMS, SUBCOMMANDS, WITH_SUBCOMMANDS


class Role(Enum):
    FORBIDDEN = auto()  # "never run X"
    HARMFUL = auto()  # "X wipes the table"
    ADVISED = auto()  # "use X"
    OCCASION = auto()  # "before X", "X needs ..."
    NAMED = auto()


WARNINGS = (Role.FORBIDDEN, Role.HARMFUL)


class Mention(NamedTuple):
    text: str
    role: Role
    is_code: bool  # in backticks
    before: str  # the sentence up to here

    @property
    def is_option(self) -> bool:
        """A flag or a variable, with no program."""
        return bool(_OPTION.match(self.text))


_OPTION = re.compile(r"--?[A-Za-z]|[A-Z][A-Z0-9_]+=\S*$")
_PIECE = re.compile(r"`([^`]+)`|((?:\./|--?)?\w(?:[\w./:=@+'-]*[\w/])?)")
_COMMAND = re.compile(r"(?:\$ )?(?:[A-Z_0-9]+=\S* )*([a-z./~][\w./@+-]*)(?: [^=(){}:].*)?$")
_PROGRAM = re.compile(r"[a-z][a-z0-9.-]*[a-z0-9]$(?<!\.[a-z]{2})(?<!\.[a-z]{3})(?<!\.[a-z]{4})")
_PATH_OF_PROGRAM = re.compile(r"(?:\./|(?:\S*/)?(?:\.?bin|scripts?|tools)/)\S*\w$|\S+\.sh$")
_SCRIPT = re.compile(r"\./[\w/-]+$|[\w./-]+\.sh$")

# Words that may stand between a cue and the command: "never EVER RUN A BARE x".
_FILLER = r"""(?:\s+(?:ever|just|use|using|run|running|call|calling|invoke|do|doing|try|a|an|the|
    bare|plain|raw|global|system|with|via|through|to|pass|passing|add|adding|set|setting|you|we|
    reach\ for|command|any|be|every|each|your|flag))*\s*$"""
_NOT = r"never|not|\w+n't|dont|avoid|stop|no|no\ longer|nobody\ should|forbid|ban"


def _ending(cues: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{cues}){_FILLER}", re.IGNORECASE | re.VERBOSE)


_FORBIDS = _ending(
    rf"""{_NOT}|instead\ of|rather\ than|over|in\ place\ of|replace[sd]?|away\ from|off
    |(?:never|not|\w+n't|avoid)\ (?:[\w-]+\ ){{1,4}}(?:with|using|via|through|by\ running)
    |(?:switched|moved|migrated)\ from"""
)
_REMINDS = _ending(r"(?:never|not|\w+n't)\ (?:forget|skip|omit)|without")
_OCCASION = _ending(r"before|after|when|whenever|while|during|if|once|until|every|each|for|on")
_ADVISES = _ending(
    r"""uses?|using|run|prefer|call|via|through|with|try|always|pass|add|set|needs?|requires?
    |include|export|give\ it|specify
    |stick\ to|(?:switch|move|migrate)d?\ to|only|do|then|by\ running|is"""
)
_ARTICLE = re.compile(r"(?i)\b(?:an?|the)\s+$")
_TO = re.compile(r"\bto\s+$")
_JOINS = re.compile(r"\s*(?:,|/|,?\s*(?:or|and|nor))\s*$")
_OUTDATED = re.compile(r"\b(?:system|global|bare|plain|globally installed)\s+$", re.IGNORECASE)
_NEEDS = re.compile(r"\s*(?:\w+ )?(?:needs?|requires?|must|should|has to|without|only)\b(?! n)")
_HELPS = re.compile(
    r"\s*(?:instead\b(?! of)|fixe[sd]|solve[sd]|works\b|is (?:the \w+|fine|safe|faster|enough))"
)
_BANNED = re.compile(
    r"\s*(?:is|are|must|should) (?:banned|forbidden|off.limits|not allowed|(?:never|not) be)"
)
_HARMS = re.compile(
    r"""(?:\s+(?!(?:to|so|for|because|when|if)\b)[^\s,;:]+){0,4}?\s+
    (?:break|broke|fail|hang|hung|wipe|delete|destroy|drop|remove
    |overwr[io]te|clobber|corrupt|crash|lose|lost|leak|leave|left|skip|ignore|miss|kill|erase|nuke
    |discard|rewr[io]te|picks?\ up|sweeps?\ (?:up|in)|times?\ out|runs?\ out
    |silently|too|deprecated|unsafe
    |dangerous|slow|wrong|empties|resets|truncate
    |(?:does|will|do|can|is)\ ?not|\w+n't)(?:s|es|d|ed|n|ped)?\b""",
    re.VERBOSE,
)
# Git's commands, as people say them.
_MAY_BE_SPOKEN = re.compile("ush|ommit|mend|ebase")  # only saves time
_SPOKEN = (
    (re.compile(r"(?i)\b(?:git )?force[- ]push(?:e[sd]|ing)?\b"), "`git push --force`"),
    (
        re.compile(r"(?i)(?<=never |don't |o not )push(?= (?:\w+ )?to (?:main|master))"),
        "`git push`",
    ),
    (re.compile(r"(?i)(?<=never |don't |o not )(amend|commit)(?= with\b)"), "`git commit`"),
    (re.compile(r"(?i)(?<=never |don't |o not )amend\b"), "`git commit --amend`"),
    (re.compile(r"(?i)(?<=never |don't |o not )rebase\b"), "`git rebase`"),
)
_SPOKEN_OCCASION = re.compile(
    r"(?i)\b((?:before|when) (?:you |every |each |any )?)(push|commit)(?:t?ing)?\b"
)
_CODE = re.compile(r"(`[^`]*`)")


def mentions_in(sentence: str) -> list[Mention]:
    if _MAY_BE_SPOKEN.search(sentence):
        sentence = _spelled_out(sentence)
    found: list[Mention] = []
    last_end = 0
    for start, end, text, is_code in _spans(sentence):
        before = sentence[:start].replace("*", "")
        role = _role(before[-80:], sentence[end:])
        if found and role in (Role.NAMED, Role.HARMFUL) and _JOINS.match(sentence[last_end:start]):
            is_listed = found[-1].role in (Role.FORBIDDEN, Role.ADVISED)
            # "Never X or Y" is a list, but "Instead of X, Y does it" is not.
            if is_listed and (sentence[last_end:start].strip() != "," or " or " in sentence[end:]):
                role = found[-1].role
        found.append(Mention(text, role, is_code, before))
        last_end = end
    return [mention for mention in found if not _is_only_prose(mention)]


def _spelled_out(sentence: str) -> str:
    parts = _CODE.split(sentence)
    for n in range(0, len(parts), 2):
        for spoken, command in _SPOKEN:
            parts[n] = spoken.sub(command, parts[n])
        if len(parts) > 1:  # only beside a command to run; much else is done "before pushing"
            parts[n] = _SPOKEN_OCCASION.sub(r"\1`git \2`", parts[n])
    return "".join(parts)


def _role(before: str, after: str) -> Role:
    if _REMINDS.search(before):
        return Role.ADVISED
    if _FORBIDS.search(before) or _BANNED.match(after):
        return (
            Role.OCCASION if re.search(r"\b(?:without|unless|until)\b", after) else Role.FORBIDDEN
        )
    if _OCCASION.search(before):
        return Role.OCCASION
    if _OUTDATED.search(before):
        return Role.HARMFUL
    if _ADVISES.search(before) or _HELPS.match(after):
        return Role.ADVISED
    if _NEEDS.match(after) or _TO.search(before):
        return Role.OCCASION
    return Role.HARMFUL if _HARMS.match(after) else Role.NAMED


def _spans(sentence: str) -> Iterator[tuple[int, int, str, bool]]:
    pieces = list(_PIECE.finditer(sentence))
    taken = 0
    for n, piece in enumerate(pieces):
        if piece.start() < taken:
            continue
        if piece[1]:
            if _OPTION.match(piece[1]) or _is_command(piece[1]):
                yield piece.start(), piece.end(), piece[1].removeprefix("$ "), True
        elif _OPTION.match(piece[2]) or _SCRIPT.match(piece[2]):
            yield piece.start(), piece.end(), piece[2], False
        elif piece[2].lower() in PROGRAMS:
            taken = _end_of_command(sentence, pieces[n : n + 8])
            is_bare = taken == piece.end()
            if not is_bare or piece[2].lower() not in ALSO_WORDS or piece[2] == "black":
                yield piece.start(), taken, sentence[piece.start() : taken], False


def _is_command(code: str) -> bool:
    """As against an identifier or the name of a file."""
    found = _COMMAND.match(code)
    if not found:
        return False
    has_arguments = found.end(1) < len(code)
    return bool(
        found[1] in PROGRAMS
        or _PATH_OF_PROGRAM.match(found[1])
        or _PROGRAM.match(found[1])
        or (has_arguments and " -" in code)
    )


def _is_only_prose(mention: Mention) -> bool:
    """Such as "Terraform state" and "the git commit", unless the sentence has more to say."""
    if mention.is_code or mention.is_option or " -" in mention.text:
        return False
    if (
        mention.role is not Role.FORBIDDEN
        and _ARTICLE.search(mention.before)
        and " " in mention.text
    ):
        return True
    first = mention.text.split()[0]
    is_doubtful = first[0].isupper() or first in ALSO_WORDS - {"git", "black"}
    if is_doubtful and mention.role is Role.ADVISED:
        return first[0].isupper() and first != mention.text
    return is_doubtful and mention.role is Role.NAMED


def _end_of_command(sentence: str, pieces: list[re.Match[str]]) -> int:
    """Without backticks, a command goes on while its words are subcommands or flags."""
    last, *rest = pieces
    takes_subcommand = last[0].lower() in WITH_SUBCOMMANDS or last[0].lower() == "docker-compose"
    for piece in rest:
        word = piece[2] or ""
        is_subcommand = takes_subcommand and (word in SUBCOMMANDS or ":" in word)
        is_next = sentence[last.end() : piece.start()] == " "
        if not is_next or not (is_subcommand or word.startswith("-") or word.isdigit()):
            break
        takes_subcommand = is_subcommand
        last = piece
    return last.end()
