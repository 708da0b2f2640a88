"""The simple commands of a shell line, and the short forms by which a lesson names them."""

import re
from itertools import takewhile
from typing import NamedTuple

from curator.recall.triggers.programs import EVERYDAY, PROGRAMS, SUBCOMMANDS, WITH_SUBCOMMANDS
from curator.recall.triggers.shell import parse, split
from curator.text.word_lists import word_set

# They shape the output of the command that matters, or look around.
PLUMBING = word_set("cd echo printf head tail grep wc sort tee true ls pwd which type export sleep")
# Subcommands that have subcommands of their own.
_GROUPS = word_set("""
    run compose pip mod tool pr issue repo release workflow stash remote worktree submodule
    container image volume network config
""")
SIMILAR = 0.5  # as `likeness` measures it
_NAME = re.compile(r"[a-z][\w:-]*")
_MOST_STEPS, _MOST_WORDS = 30, 200


class Step(NamedTuple):
    words: list[str]
    start: int  # of the program, after the variables and wrappers

    @property
    def program(self) -> str:
        return self.words[self.start]

    @property
    def name(self) -> str:
        """The same for `python`, `python3` and `.venv/bin/python`."""
        return self.program.rpartition("/")[2].rstrip("0123456789.")

    @property
    def arguments(self) -> list[str]:
        return self.words[self.start + 1 :]

    @property
    def flags(self) -> list[str]:
        return [word.partition("=")[0] for word in self.arguments if is_flag(word)]

    def head(self, help_text: str = "") -> list[str]:
        """The program and its subcommands. Its help may tell of more of them."""
        head, arguments = [self.program], self.arguments
        while self.name in WITH_SUBCOMMANDS and arguments and is_flag(arguments[0]):
            has_value = "=" not in arguments[0] and not SUBCOMMANDS.intersection(arguments[1:2])
            arguments = arguments[1 + has_value :]  # as in `git -C web status`
        for word in takewhile(_NAME.fullmatch, arguments):
            if not self._takes(head, word) and f"{' '.join(head)} {word} " not in help_text:
                break
            head.append(word)
        return head

    def _takes(self, head: list[str], word: str) -> bool:
        """Whether the word is one more subcommand."""
        if self.name not in EVERYDAY | PROGRAMS:
            return len(head) < 3  # a project's own tool mostly has one or two
        if len(head) > 1:
            return head[-1] in _GROUPS
        return self.name in WITH_SUBCOMMANDS or (self.name not in EVERYDAY and word in SUBCOMMANDS)


def steps_of(line: str) -> list[Step]:
    found = [words[:_MOST_WORDS] for words in split(line) if words][:_MOST_STEPS]
    return [Step(words, _start(words)) for words in found]


def has_all(old: list[Step], new: list[Step]) -> bool:
    """Whether the second line runs, unchanged, each command of the first that matters."""
    return all(step in new for step in old if step.name not in PLUMBING) and (
        any(step.name not in PLUMBING for step in old) or old == new
    )


def is_flag(word: str) -> bool:
    return bool(re.match(r"--?[A-Za-z]", word))


def likeness(one: list[Step], other: list[Step]) -> float:
    """The share of their words that two commands have in common, from 0 to 1."""
    first, second = (
        {part for step in steps for word in step.words for part in word.split()}
        for steps in (one, other)
    )
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _start(words: list[str]) -> int:
    run = parse(" ".join(word if len(word.split()) == 1 else "x" for word in words))
    # The first of the most wrapped, so that `uv run python x.py` is about python.
    inner = max(
        run, key=lambda c: sum(m[0].isalpha() and m[-1] != "=" for m in c.marks), default=None
    )
    spelling = inner.spelling if inner else ""
    return next((n for n, word in enumerate(words) if word.removeprefix("./") == spelling), 0)
