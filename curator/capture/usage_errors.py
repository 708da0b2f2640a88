"""Tell from a command's output that it was called wrongly, and which argument was bad."""

import re
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal, NamedTuple

from curator.recall.triggers.programs import (
    EVERYDAY,
    PROGRAMS,
    SUBCOMMANDS,
    WITH_SUBCOMMANDS,
    rivals,
)
from curator.recall.triggers.shell import parse, split
from curator.text.phrases import word_set

Fault = Literal[
    "program",  # it is not there, or cannot be started
    "option",
    "subcommand",  # or script, task or target
    "ignored",  # a path that git ignores
    "folder",
    "module",  # which the runner cannot find
    "glob",
    "syntax",
    "usage",
    "other",  # an error that does not say whose fault it is
]

_UNKNOWN = r"(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such)"
_TASK = r"(?:sub-?command|command|script|task|target|recipe|goal|lifecycle phase|operation|verb)"
# The first that fits a line names the fault.
_WORDINGS: dict[Fault, str] = {
    "program": r"command not found|^\S*sh: (?:\d+: )?\S+: not found|bad interpreter"
    r"|is not recognized as (?:an internal|the name|a name)|failed to spawn"
    r"|^(?:\S*sh|env|\(eval\)):.*(?:no such file or directory|permission denied)",
    "option": rf"{_UNKNOWN} (?:\w+ )?(?:option|flag|argument|switch|parameter|primary|predicate)"
    r"|flag provided but not defined|wasn't expected|option \S+ does not exist"
    r"|(?:option|flag) \S+ (?:is )?(?:not recognized|unknown|not supported|no longer|was removed)"
    r"|parameter cannot be found|unknown json field",
    "syntax": r"^(?:\S*sh|\(eval\)|jq|yq|sed|awk|grep|rg):.*"
    r"(?:(?:parse|syntax) error|bad substitution|invalid|unterminated|extra characters)"
    r"|^failed to parse \w+ expression",
    "subcommand": rf"{_UNKNOWN} {_TASK}|is not an? \S+ command|invalid choice|missing script"
    rf"|{_TASK} \S+ (?:was )?(?:not found|is not defined|does not exist)|{_TASK} not found"
    rf"|no {_TASK} (?:named )?\S+ found|no rule to make target|don't know how to build"
    rf"|does not contain {_TASK}|(?:could not|couldn't|cannot) find (?:a )?{_TASK}",
    "ignored": r"paths are ignored by",
    "folder": r"not a git repository|no configuration file provided|no makefile found"
    r"|there is no pom|cannot find main module|does not contain (?:main module|a gradle build)"
    r"|(?:could ?n[o']t (?:find|locate|read)|no|enoent).{0,60}"
    r"(?:package\.json|cargo\.toml|pyproject\.toml|gemfile|composer\.json|pubspec\.yaml|mix\.exs)"
    r"|go\.mod file not found|can't open file",
    "module": r"no module named|cannot find (?:module|package)|cannot load such file"
    r"|externally.managed.environment|build constraints exclude",
    "glob": r"^(?:\S*sh|\(eval\)):.*no matches found",
    "usage": r"^usage:|arguments? (?:is|are) required|required (?:argument|option|flag)"
    r"|missing (?:required )?(?:argument|operand|option)|requires (?:an? |at least )"
    r"\w* ?(?:arg|val)"
    r"|must be (?:provided|specified|given|run|used)|must (?:provide|specify)|mutually exclusive"
    r"|cannot be used (?:with|together)|too (?:many|few) arguments|accepts .{0,12}\d+ arg"
    r"|invalid (?:value|request)|(?:is|are) not trusted|not a (?:tty|terminal)",
    "other": r"^\W*(?:[\w.-]+:? )?(?:error|fatal|err!)|^[\w.-]+: (?:cannot|can't|unable to)\b",
}
_FAULTS = {fault: re.compile(wording, re.IGNORECASE) for fault, wording in _WORDINGS.items()}
_TESTS_FAILED = re.compile(
    r"(?m)^\W*(?:FAIL|--- FAIL|not ok)\b|\b[1-9]\d* (?:fail(?:ed|ing|ures?)?|problems?)\b"
    r"|AssertionError|^CONFLICT"
)
_IN_SOURCE = re.compile(r"\S+\.\w+[:(]\d+[:,]\d+")  # a compiler's complaint of the code
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STATUS = re.compile(r"(?i)(?:error: )?exit (?:code|status):? \d+")
_LABEL = re.compile(
    r"(?i)^(?:(?:\(eval\)|\S*sh):(?: ?(?:line )?\d+:)? "
    r"|(?:(?!parse|syntax)\w+:? )?(?:error|fatal|err!):? )+"
)
_HEAD, _TAIL = 4_000, 2_000  # characters. A program that is called wrongly stops early
_LINES_IF_HIDDEN = 4
# They shape the output of the command that matters, or look around.
PLUMBING = word_set("cd echo printf head tail grep wc sort tee true ls pwd which type export sleep")
# Subcommands that have subcommands of their own.
_GROUPS = word_set("""
    run compose pip mod tool pr issue repo release workflow stash remote worktree submodule
    container image volume network config
""")
SIMILAR = 0.5  # as `similarity` measures it
_NAME = re.compile(r"[a-z][\w:-]*")
_MOST_STEPS, _MOST_WORDS = 30, 200


class UsageError(NamedTuple):
    fault: Fault
    message: str  # its line, without a label such as "error:"
    lines: list[str]  # that line and those after it


def usage_error(output: str, failed: bool) -> UsageError | None:
    """A pipe can hide that a command failed. Then the output must open with the complaint."""
    ends = output if len(output) < _HEAD + _TAIL else f"{output[:_HEAD]}\n{output[-_TAIL:]}"
    ends = COLOUR.sub("", ends)
    lines = [line.strip()[:400] for line in ends.splitlines()]
    lines = [line for line in lines if line and not _STATUS.fullmatch(line)]
    if _TESTS_FAILED.search(ends):
        return None
    found = [
        UsageError(fault, _LABEL.sub("", line), lines[number:])
        for number, line in enumerate(lines if failed else lines[:_LINES_IF_HIDDEN])
        if (fault := _fault_in(line)) and (failed or fault not in ("usage", "other"))
    ]
    # Help text and a bare "error" say less than any other line.
    return min(found, key=lambda e: (e.fault == "other", is_help(e.message)), default=None)


def is_help(message: str) -> bool:
    return message.lower().startswith("usage:")


def _fault_in(line: str) -> Fault | None:
    if _IN_SOURCE.match(line):
        return None
    return next((fault for fault, wording in _FAULTS.items() if wording.search(line)), None)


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


def similarity(one: list[Step], other: list[Step]) -> float:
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


def behind_wrapper(step: Step, program: str) -> Step:
    """Without a wrapper that the shell parser does not know, such as `command`."""
    is_wrapped = program != step.program and program in step.arguments[:2]
    return Step(step.words[step.words.index(program) :], 0) if is_wrapped else step


def bad_argument_in(error: UsageError, step: Step) -> str | None:
    """The word of the command that the error complains of."""
    if error.fault == "ignored":
        paths = [line for line in error.lines[1:] if any(line in w for w in step.arguments)]
        return paths[0] if paths and "add" in step.arguments else None
    named = {word.strip(".:") for word in re.findall(r"[\w./:@+-]+", error.message)}
    if error.fault == "program":
        return next((w for w in (step.words[0], step.program) if w in named), None)
    if error.fault == "subcommand":
        operands = [word for word in step.arguments if not is_flag(word)]
        return next((word for word in operands[:3] if word in named), None)
    return _bad_flag(error.message, named, step) or _bad_field(error.message, named, step)


def _bad_flag(message: str, named: set[str], step: Step) -> str | None:
    # getopt and git leave the dashes out, and a letter may stand among others, as in `-oP`.
    bare = re.findall(r"(?:-- ['‘]?|[`'‘\"])(\w[\w-]*)", message)
    named = named | {f"-{name}" if len(name) == 1 else f"--{name}" for name in bare}
    letters = [f"-{x}" for flag in step.flags if re.fullmatch(r"-\w{2,4}", flag) for x in flag[1:]]
    whole = {flag: flag for flag in step.flags} | {flag[:2]: flag for flag in step.flags[::-1]}
    spelt = [flag for flag in [*step.flags, *letters] if flag in named]
    begun = [whole[name] for name in sorted(named) if is_flag(name) and name in whole]
    return next(iter(spelt + begun), None)


def _bad_field(message: str, named: set[str], step: Step) -> str | None:
    """One of a list such as `--json name,size`."""
    values = (value for word in step.arguments for value in word.split(",") if value in named)
    return next(values, None) if "field" in message else None


def has_word(step: Step, bad_argument: str) -> bool:
    if is_flag(bad_argument):
        is_letter = len(bad_argument) == 2
        short = [flag for flag in step.flags if is_letter and re.fullmatch(r"-\w{2,4}", flag)]
        return bad_argument in step.flags or any(bad_argument[1] in flag for flag in short)
    return any(f"/{bad_argument}/" in f"/{word.replace(',', '/')}/" for word in step.arguments)


def stand_in(
    error: UsageError, step: Step, bad_argument: str, old: list[Step], new: list[Step]
) -> Step | None:
    """The step of the second line that does the failed one's job."""
    rest = step._replace(words=[word for word in step.words if word != bad_argument])
    fresh = [other for other in new if other not in old]
    for other in sorted(fresh, key=lambda other: -similarity([step], [other])):
        is_like = similarity([rest], [other]) >= SIMILAR
        if other.name != step.name:
            fits = _is_other_program(error, step, bad_argument, other) or (
                similarity([rest], [other]) > SIMILAR or _is_new_step(other, old, new)
            )
        elif error.fault == "program":
            fits = other.arguments[:1] == step.arguments[:1]
        elif error.fault == "subcommand":
            fits = _is_other_name(step, bad_argument, other)
        else:
            subcommands = step.head()[1:]
            is_same = other.head()[1 : len(subcommands) + 1] == subcommands
            fits = is_same and (bool(subcommands) or is_like)
        if fits:
            return other
    return None


def _is_other_program(error: UsageError, step: Step, bad_argument: str, other: Step) -> bool:
    """An alternative to the failed program, or one that runs it, on the same arguments."""
    if other.name in rivals(step.name) and step.words[-1] in other.arguments:
        return True
    is_wrapped = error.fault == "program" and bad_argument in other.arguments
    return is_wrapped and other.arguments[-1:] == step.arguments[-1:]


def _is_new_step(step: Step, old: list[Step], new: list[Step]) -> bool:
    """Whether a longer line is much as it was, but for this program."""
    is_new = step.name not in PLUMBING.union(each.name for each in old)
    return is_new and len(old) > 1 and similarity(old, new) >= SIMILAR


def _is_other_name(step: Step, bad_argument: str, other: Step) -> bool:
    """Another subcommand or script must be named like the unknown one, or get its arguments."""
    place = step.arguments.index(bad_argument)
    name, given = "".join(other.arguments[place : place + 1]), step.arguments[place + 1 :]
    if not name or name == bad_argument or other.arguments[:place] != step.arguments[:place]:
        return False
    is_named_alike = (
        bad_argument in name or SequenceMatcher(None, bad_argument, name).ratio() > SIMILAR
    )
    return is_named_alike or (bool(given) and other.arguments[-len(given) :] == given)
