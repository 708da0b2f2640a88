"""Compare a command that failed with one that worked: what was wrong, and what to do instead."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from curator.capture.usage_errors import (
    PLUMBING,
    SIMILAR,
    Step,
    UsageError,
    bad_argument_in,
    behind_wrapper,
    has_word,
    is_flag,
    is_help,
    similarity,
    stand_in,
    steps_of,
)
from curator.text.markup import code_span
from curator.text.phrases import word_set

_NEARLY_THE_SAME = 0.7
_LONGEST_CODE = 80
# With these a command gets past a check, or does another job. Neither fixes the call.
_EVASIONS = word_set("""
    sudo --force --no-verify --insecure --break-system-packages --no-gpg-sign --admin --hard
    --help -h --version --dry-run --fix --write --verbose --debug --list
""")
_CHECKS = word_set("test check lint vet clippy typecheck")


class Fix(NamedTuple):
    subject: str  # the wrong form, or else the command that the error came from
    remedy: str  # a sentence
    is_wrong_form: bool = True  # else only the error tells a wrong call from a right one


def find_fix(error: UsageError, failed: str, worked: str) -> Fix | None:
    """None unless the second line does the first one's job, in another way."""
    old, new = steps_of(failed), steps_of(worked)
    if not old or not new or _evades(old, new):
        return None
    if error.fault in ("glob", "syntax"):
        return _rewritten(error, failed, worked)
    if error.fault in ("program", "option", "subcommand", "ignored"):
        return _for_bad_argument(error, old, new)
    for step in (step for step in old if step.name not in PLUMBING):
        twin = max(new, key=lambda other: similarity([step], [other]))
        if twin.words != step.words:
            return _adjusted(error, step, twin, worked)
    return _prepared(error, old, new)


def _evades(old: list[Step], new: list[Step]) -> bool:
    before, after = ({word for step in steps for word in step.words} for steps in (old, new))
    forces = "-f" in after - before and bool(after & {"git", "rm"})
    return forces or any(word.startswith("--force") or word in _EVASIONS for word in after - before)


def _for_bad_argument(error: UsageError, old: list[Step], new: list[Step]) -> Fix | None:
    if error.fault == "option":  # a complaint often opens with its program's name
        old = [behind_wrapper(step, error.lines[0].partition(": ")[0]) for step in old]
    for step in old:
        if bad_argument := bad_argument_in(error, step):
            if error.fault == "option":
                new = [behind_wrapper(other, step.program) for other in new]
            if step in new:
                return _prepared(error, [step], new)
            return _replaced(error, step, bad_argument, old, new)
    return None


def _replaced(
    error: UsageError, step: Step, bad_argument: str, old: list[Step], new: list[Step]
) -> Fix | None:
    """The error names a word, and the second line does without it."""
    twin = stand_in(error, step, bad_argument, old, new)
    if not twin:
        return None
    help_text = " ".join(error.lines[:6])
    head = step.head(help_text)
    if error.fault == "program":
        return _other_program(step, bad_argument, twin)
    if twin.name == step.name and has_word(twin, bad_argument) and error.fault != "subcommand":
        return None
    if error.fault == "ignored":
        return Fix(f"git add {bad_argument}", f"Leave {code_span(bad_argument)} out of the commit.")
    if error.fault == "subcommand":
        wrong = step.words[step.start : step.words.index(bad_argument, step.start + 1) + 1]
        right = _form(twin, step)
        if twin.name == step.name:
            end = twin.start + len(wrong) + (bad_argument in twin.arguments[len(wrong) - 1 :][:1])
            right = twin.words[:end]
        return Fix(" ".join(wrong), _use(right))
    is_before_subcommand = bad_argument in step.words[: step.words.index(head[-1])]
    subject = " ".join([*head[: 1 if is_before_subcommand else None], bad_argument])
    right = _form(twin, step, help_text)
    if twin.name == step.name and right == [*step.words[: step.start], *twin.head(help_text)]:
        return Fix(subject, f"Leave {code_span(bad_argument)} out.", is_flag(bad_argument))
    return Fix(subject, _use(right), is_flag(bad_argument))


def _other_program(step: Step, missing: str, twin: Step) -> Fix | None:
    start, count = twin.words[: twin.start + 1], len(step.arguments)
    if start == step.words[: step.start + 1]:
        return None  # it has been installed since
    if twin.name == step.name:
        is_wrapper = twin.start == 0 < step.start
        return Fix(missing, f"Leave {code_span(missing)} out." if is_wrapper else _use(start))
    right = _form(twin, step)
    if missing in twin.arguments and missing not in right:
        right = twin.words[: twin.words.index(missing) + 1]
    elif count and twin.arguments[-count:] == step.arguments:
        right = max(right, twin.words[:-count], key=len)  # all that stands in its place
    return Fix(missing, _use(right))


def _adjusted(error: UsageError, step: Step, twin: Step, worked: str) -> Fix | None:
    """The error names no word, so the two commands must be all but the same."""
    help_text = " ".join(error.lines[:6])
    head = step.head(help_text)
    subject = " ".join(head)
    if twin.name != step.name or twin.head(help_text)[1:] != head[1:]:
        return _other_subcommand(step, head, twin)
    if twin.words[: twin.start + 1] != step.words[: step.start + 1]:
        fix = Fix(subject, _use(_form(twin, step)), bool(head[1:]) or not step.start)
        return fix if twin.arguments == step.arguments else None
    if error.fault in ("module", "other"):
        if error.message and _only_adds_flags(step, twin):
            return Fix(subject, _use(_form(twin, step)), is_wrong_form=False)
        if error.fault == "module" or not error.lines[0].startswith(f"{step.name}: "):
            return None
    return _other_flags(error, step, twin, worked, help_text)


def _other_subcommand(step: Step, head: list[str], twin: Step) -> Fix | None:
    dropped = [word for word in step.words if word not in twin.words]
    is_swap = dropped == head[1:] and step.flags and not _CHECKS.intersection(head)
    if twin.name == step.name and is_swap and len(step.arguments) > len(head):
        return Fix(" ".join(step.words[step.start :]), _use(twin.words))
    return None


def _only_adds_flags(step: Step, twin: Step) -> bool:
    added = set(twin.words) - set(step.words)
    return set(step.words) <= set(twin.words) and any(map(is_flag, added)) and "-v" not in added


def _other_flags(
    error: UsageError, step: Step, twin: Step, worked: str, help_text: str
) -> Fix | None:
    subject = " ".join(step.head(help_text))
    gone = [flag for flag in step.flags if flag not in twin.flags]
    if is_help(error.message) and len(gone) == 1:
        return Fix(f"{subject} {gone[0]}", f"Leave {code_span(gone[0])} out.")
    if similarity([step], [twin]) < SIMILAR or not step.flags + twin.flags:
        return None
    is_about_flags = gone or set(twin.flags) - set(step.flags)
    right = _form(twin, step, help_text) if is_about_flags else _whole(twin, worked)
    return Fix(subject, _use(right), is_wrong_form=False)


def _prepared(error: UsageError, old: list[Step], new: list[Step]) -> Fix | None:
    """The same command works after another step, such as `cd web`."""
    main = next((step for step in old if step.name not in PLUMBING), None)
    if not main or main not in new or error.fault == "other":
        return None
    before = [step for step in new[: new.index(main)] if step not in old]
    if not before or {"install", "add", "ci", "sync"} & set(before[-1].words):
        return None  # what has been installed stays so
    first = " ".join(before[-1].words)[:_LONGEST_CODE]
    remedy = (
        "Run it in the project's top folder."
        if first == "cd ."
        else f"Run {code_span(first)} first."
    )
    return Fix(" ".join(main.head()), remedy, is_wrong_form=False)


def _rewritten(error: UsageError, failed: str, worked: str) -> Fix | None:
    """The shell, or a small language such as jq's, could not read the line."""
    old, new = (re.findall(r"\w+|[^\w\s]|\s+", line[:2_000]) for line in (failed, worked))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    steps = [step for step in steps_of(failed) if step.name not in ("cd", "echo")]
    if not steps or old == new or matcher.ratio() < _NEARLY_THE_SAME:
        return None
    near = re.search(r"near [`'](\w+)", error.message)
    if near and near[1] not in failed:  # the fault is in what the agent wraps commands in
        return None
    subject = " ".join(_blamed(steps, error.lines[0], near[1] if near else None).head())
    if error.fault == "glob":
        pattern = re.escape(error.message.rpartition(": ")[2].rpartition("=")[2])
        is_quoted = re.search(rf"{pattern}['\"]", worked)
        remedy = "Quote an argument that holds `?`, `*` or `[`."
        return Fix(subject, remedy, is_wrong_form=False) if is_quoted else None
    if len(worked) <= _LONGEST_CODE:
        return Fix(subject, _use([worked]), is_wrong_form=False)
    _, start, end, new_start, new_end = next(c for c in matcher.get_opcodes() if c[0] != "equal")
    was = " ".join("".join(old[max(start - 4, 0) : end + 8]).split())[:_LONGEST_CODE]
    now = " ".join("".join(new[max(new_start - 4, 0) : new_end + 8]).split())[:_LONGEST_CODE]
    remedy = f"It worked with {code_span(now)} in place of {code_span(was)}."
    return Fix(subject, remedy, is_wrong_form=False)


def _blamed(steps: list[Step], complaint: str, near: str | None) -> Step:
    """The step whose program the complaint names, or else the one with the word that it quotes."""
    named = [step for step in steps if re.search(rf"\b{re.escape(step.name)}\b", complaint)]
    return (named or [step for step in steps if near in step.words] or steps)[0]


def _form(step: Step, wrong: Step, help_text: str = "") -> list[str]:
    """Without the arguments that belong to one occasion."""
    new_flags = [w for w in step.arguments if is_flag(w) and w.partition("=")[0] not in wrong.flags]
    new_flags = [flag for flag in dict.fromkeys(new_flags) if not flag.endswith("=")]
    return [*step.words[: step.start], *step.head(help_text), *new_flags[:3]]


def _whole(step: Step, line: str) -> list[str]:
    """The line if it is short, since what fixed the step may be a pipe into it."""
    line = line.replace(" 2>&1", "")
    return [line] if len(line) <= _LONGEST_CODE else step.words


def _use(words: list[str]) -> str:
    return f"Use {code_span(' '.join(' '.join(words).split())[:_LONGEST_CODE])} instead."
