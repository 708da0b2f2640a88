"""Tell from a command's output that it was called wrongly, as against finding a fault in code."""

import re
from typing import Literal, NamedTuple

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
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
_STATUS = re.compile(r"(?i)(?:error: )?exit (?:code|status):? \d+")
_LABEL = re.compile(
    r"(?i)^(?:(?:\(eval\)|\S*sh):(?: ?(?:line )?\d+:)? "
    r"|(?:(?!parse|syntax)\w+:? )?(?:error|fatal|err!):? )+"
)
_HEAD, _TAIL = 4_000, 2_000  # characters. A program that is called wrongly stops early
_LINES_IF_HIDDEN = 4


class UsageError(NamedTuple):
    fault: Fault
    message: str  # its line, without a label such as "error:"
    lines: list[str]  # that line and those after it


def usage_error(output: str, failed: bool) -> UsageError | None:
    """A pipe can hide that a command failed. Then the output must open with the complaint."""
    ends = output if len(output) < _HEAD + _TAIL else f"{output[:_HEAD]}\n{output[-_TAIL:]}"
    ends = _COLOUR.sub("", ends)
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
