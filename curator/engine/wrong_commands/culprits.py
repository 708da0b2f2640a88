"""Find the word that an error complains of, and the command that later does without it."""

import re
from difflib import SequenceMatcher

from curator.engine.wrong_commands.steps import PLUMBING, SIMILAR, Step, is_flag, likeness
from curator.recall.triggers.programs import rivals
from curator.sources.usage_errors import UsageError


def behind_wrapper(step: Step, program: str) -> Step:
    """Without a wrapper that the shell parser does not know, such as `command`."""
    is_wrapped = program != step.program and program in step.arguments[:2]
    return Step(step.words[step.words.index(program) :], 0) if is_wrapped else step


def culprit_in(error: UsageError, step: Step) -> str | None:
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
    # getopt and git leave the dashes out, and a letter may stand among others, as in `-oP`.
    bare = re.findall(r"(?:-- ['‘]?|[`'‘\"])(\w[\w-]*)", error.message)
    named |= {f"-{name}" if len(name) == 1 else f"--{name}" for name in bare}
    letters = [f"-{x}" for flag in step.flags if re.fullmatch(r"-\w{2,4}", flag) for x in flag[1:]]
    whole = {flag: flag for flag in step.flags} | {flag[:2]: flag for flag in step.flags[::-1]}
    spelt = (flag for flag in [*step.flags, *letters] if flag in named)
    values = (v for word in step.arguments for v in word.split(",") if v in named)
    return next(spelt, None) or next(
        (whole[name] for name in sorted(named) if is_flag(name) and name in whole),
        next(values, None) if "field" in error.message else None,
    )


def has_word(step: Step, culprit: str) -> bool:
    if is_flag(culprit):
        is_letter = len(culprit) == 2
        short = [flag for flag in step.flags if is_letter and re.fullmatch(r"-\w{2,4}", flag)]
        return culprit in step.flags or any(culprit[1] in flag for flag in short)
    return any(f"/{culprit}/" in f"/{word.replace(',', '/')}/" for word in step.arguments)


def stand_in(
    error: UsageError, step: Step, culprit: str, old: list[Step], new: list[Step]
) -> Step | None:
    """The step of the second line that does the failed one's job."""
    rest = step._replace(words=[word for word in step.words if word != culprit])
    fresh = [other for other in new if other not in old]
    for other in sorted(fresh, key=lambda other: -likeness([step], [other])):
        is_like = likeness([rest], [other]) >= SIMILAR
        if other.name != step.name:
            is_new = other.name not in PLUMBING.union(each.name for each in old)
            is_rival = other.name in rivals(step.name) and step.words[-1] in other.arguments
            is_wrapped = error.fault == "program" and other.arguments[-1:] == step.arguments[-1:]
            is_wrapped = is_wrapped and culprit in other.arguments
            fits = is_rival or is_wrapped or likeness([rest], [other]) > SIMILAR
            fits = fits or (is_new and len(old) > 1 and likeness(old, new) >= SIMILAR)
        elif error.fault == "program":
            fits = other.arguments[:1] == step.arguments[:1]
        elif error.fault == "subcommand":
            fits = _is_other_name(step, culprit, other)
        else:
            subcommands = step.head()[1:]
            is_same = other.head()[1 : len(subcommands) + 1] == subcommands
            fits = is_same and (bool(subcommands) or is_like)
        if fits:
            return other
    return None


def _is_other_name(step: Step, culprit: str, other: Step) -> bool:
    """Another subcommand or script must be named like the unknown one, or get its arguments."""
    place = step.arguments.index(culprit)
    name, given = "".join(other.arguments[place : place + 1]), step.arguments[place + 1 :]
    if not name or name == culprit or other.arguments[:place] != step.arguments[:place]:
        return False
    is_named_alike = culprit in name or SequenceMatcher(None, culprit, name).ratio() > SIMILAR
    return is_named_alike or (bool(given) and other.arguments[-len(given) :] == given)
