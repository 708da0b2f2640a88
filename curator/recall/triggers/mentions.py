"""Find the commands and flags in a sentence, and what the sentence says of each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.recall.triggers.programs import (
    ALSO_WORDS,
    DATABASE_CLIENTS,
    PROGRAMS,
    SUBCOMMANDS,
    WITH_SUBCOMMANDS,
)
from curator.recall.triggers.roles import WARNINGS, Role, is_adverse, role_of
from curator.text.words import STOP_WORDS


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

_ARTICLE = re.compile(r"(?i)\b(?:an?|the)\s+$")
_JOINS = re.compile(r"\s*(?:,|/|,?\s*(?:or|and|nor))\s*$")
_ENDS_PHRASE = re.compile(
    r"(?: flag| option)?(?:\s*$|[,;.)]| (?:in|on|for|when|after|here|too|to|so|or)\b)"
)
_WORDS_AND_FLAGS = re.compile(r"[a-z][\w-]+(?: [a-z][\w-]+){0,2}(?: --?[a-zA-Z][\w=-]*)+")
_RUNS = re.compile(r"(?i)\b(?:run|ran|running|typed?) $")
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


def mentions_in(sentence: str, following: str = "") -> list[Mention]:
    if _MAY_BE_SPOKEN.search(sentence):
        sentence = _spelled_out(sentence)
    found: list[Mention] = []
    last_end = 0
    for start, end, text, is_code in _spans(sentence):
        before = sentence[:start].replace("*", "")
        role = role_of(before, sentence[end:], following)
        # A flag that follows its command, with nothing said against it, is asked for.
        is_plain_flag = (
            role is Role.NAMED and _OPTION.match(text) and _ENDS_PHRASE.match(sentence, end)
        )
        if is_plain_flag and found and _is_neutral(found[-1], sentence[last_end:start]):
            role = Role.ADVISED
        if found and role in (Role.NAMED, Role.HARMFUL) and _JOINS.match(sentence[last_end:start]):
            is_listed = found[-1].role in (Role.FORBIDDEN, Role.ADVISED)
            # "Never X or Y" is a list, but "Instead of X, Y does it" is not.
            if is_listed and (sentence[last_end:start].strip() != "," or " or " in sentence[end:]):
                role = found[-1].role
        found.append(Mention(text, role, is_code, before))
        last_end = end
    return [mention for mention in found if not _is_only_prose(mention)]


def _is_neutral(command: Mention, between: str) -> bool:
    return not command.is_option and command.role not in WARNINGS and not is_adverse(between)


def _spelled_out(sentence: str) -> str:
    parts = _CODE.split(sentence)
    for n in range(0, len(parts), 2):
        for spoken, command in _SPOKEN:
            parts[n] = spoken.sub(command, parts[n])
        if len(parts) > 1:  # only beside a command to run; much else is done "before pushing"
            parts[n] = _SPOKEN_OCCASION.sub(r"\1`git \2`", parts[n])
    return "".join(parts)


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
        elif piece[2].lower() not in PROGRAMS:
            if end := _end_of_unknown_command(sentence, piece.start()):
                taken = end
                yield piece.start(), end, sentence[piece.start() : end], False
        else:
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
    if " " in mention.text and _RUNS.search(mention.before):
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
    is_client = last[0] in DATABASE_CLIENTS
    is_run = bool(_RUNS.search(sentence[: last.start()]))
    for piece in rest:
        word = piece[2] or ""
        is_name = ":" in word or (is_run and not set(word[1:]).isdisjoint("-_."))
        is_subcommand = takes_subcommand and (word in SUBCOMMANDS or is_name)
        is_subcommand = is_subcommand or (is_client and word.isupper())
        is_next = sentence[last.end() : piece.start()] == " "
        if not is_next or not (is_subcommand or word.startswith("-") or word.isdigit()):
            break
        takes_subcommand = is_subcommand
        last = piece
    return last.end()


def _end_of_unknown_command(sentence: str, start: int) -> int:
    """In "ran restic forget --prune", the verb and the flag show a command. Else 0."""
    if not _RUNS.search(sentence[max(start - 10, 0) : start]):
        return 0
    found = _WORDS_AND_FLAGS.match(sentence, start)
    is_prose = found and not (STOP_WORDS | PROGRAMS | {"plain", "bare"}).isdisjoint(
        found[0].split()
    )
    return found.end() if found and not is_prose else 0
