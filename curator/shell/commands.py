"""The commands that a shell line runs, seen through wrappers and with their flags in one form."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from curator.shell.syntax import Step, steps

_MOST_COMMANDS = 60
_MOST_WORDS = 200
_MOST_NESTING = 3

_ASIDES = ("", "cd", "echo", "printf", "pwd", "export", "true")
_SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "fish"))
_KEYWORDS = frozenset(("if", "then", "elif", "else", "while", "until", "do", "!", "{", "}"))
# Programs that run another, each with those of its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g",
    "env": "-u -C",
    "time": "",
    "timeout": "-s -k",
    "nohup": "",
    "nice": "-n",
    "exec": "",
    "command": "-v -V",  # these only look the program up
    "xargs": "-n -I -P -L -d",
    "watch": "-n",
    "npx": "-p --package",
    "bunx": "",
    "uvx": "--from --with --python",
    "npm exec": "",
    "pnpm exec": "",
    "pnpm dlx": "",
    "yarn dlx": "",
    "uv run": "--with --python -p --project --directory --group --extra --package --env-file",
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "pipx run": "",
    "conda run": "-n -p",
    "bundle exec": "",
    "python -m": "",
}
_SAME_PROGRAM = {"py": "python", "py.test": "pytest", "gmake": "make"}
_SCRIPT_RUNNERS = frozenset(("npm", "pnpm", "yarn", "bun"))
# `yarn jest` runs jest.
_TOOLS = frozenset(("jest", "vitest", "tsc", "eslint", "prettier", "prisma", "playwright", "next"))
_SAME_SUBCOMMAND = {"i": "install", "t": "test", "up": "update", "rm": "remove"}
_INTERPRETERS = _SHELLS | {"python", "node", "ruby", "php", "perl", "tsx", "source", "."}
# With these, `-race` is one flag and not four.
_ONE_DASH = frozenset(
    ("go", "terraform", "tofu", "find", "java", "xcodebuild", "ffmpeg", "openssl", "gcc", "clang")
)
_LONG_FLAGS = {
    "git push": {"-f": "--force", "-u": "--set-upstream", "-d": "--delete"},
    "git add": {"-A": "--all", "-f": "--force", "-p": "--patch", "-u": "--update"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-s": "--signoff", "-m": "--message"},
    "git pull": {"-r": "--rebase"},
    "git": {"-f": "--force", "-i": "--interactive"},
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    "chmod": {"-R": "--recursive"},
    "sed": {"-i": "--in-place"},
    "curl": {"-k": "--insecure", "-f": "--fail", "-L": "--location"},
    "docker": {"-v": "--volumes", "-a": "--all", "-d": "--detach", "-t": "--tag"},
    "kubectl": {"-n": "--namespace", "-A": "--all-namespaces", "-f": "--filename"},
    "helm": {"-n": "--namespace", "-f": "--values"},
    "pip": {"-U": "--upgrade", "-e": "--editable", "-r": "--requirement"},
    "npm": {"-g": "--global", "-D": "--save-dev", "-f": "--force", "-E": "--save-exact"},
    "pnpm": {"-g": "--global", "-D": "--save-dev", "-r": "--recursive", "-F": "--filter"},
    "apt": {"-y": "--yes"},
    "make": {"-j": "--jobs"},
    "cargo": {"-p": "--package", "-r": "--release"},
    "pytest": {"-x": "--exitfirst", "-n": "--numprocesses"},
    "jest": {"-u": "--updateSnapshot", "-i": "--runInBand"},
    "vitest": {"-u": "--update"},
}


class Command(NamedTuple):
    """`sudo A=1 git -C x push -f` has the words x and push, and the marks sudo, A=, -C, --force."""

    program: str  # without its folder
    words: list[str]  # subcommands, operands and the values of flags
    marks: list[str]  # flags in their long form, variables that are set, and wrappers
    subcommand_within: int  # among so many first words, since those before may be values of flags
    spelling: str  # of the program: python3, bin/rails, docker-compose
    arguments: list[str]  # as the program gets them
    step: Step  # which a wrapper shares with what it runs

    @property
    def spelling_mark(self) -> str:
        return f"as {self.spelling}"


@lru_cache(maxsize=8)  # a hook asks for one line's triggers, files and outcome
def parse(line: str, nesting: int = 0, folder: str = "") -> list[Command]:
    found: list[Command] = []
    for step in steps(line, folder):
        found += _unwrap(step, nesting)
        if len(found) >= _MOST_COMMANDS:
            break
    return found[:_MOST_COMMANDS]


def working(commands: Sequence[Command]) -> list[Command]:
    """Of each step the innermost command, less such as `cd` and `echo`."""
    innermost = {command.step: command for command in commands}
    return [command for command in innermost.values() if command.program not in _ASIDES]


def _script(program: str, words: list[str], step: Step) -> str:
    """The text that a shell is given to run."""
    if program == "eval":
        return " ".join(words)
    if program not in _SHELLS:
        return ""
    for flag, word in pairwise(words):
        if flag.startswith("-") and flag[1:].isalpha() and "c" in flag:
            return word
    options = _after_options(words, ["-o", "-eo", "-euo", "-euxo"])
    return step.given() if "-n" not in words and ("-s" in words or not options) else ""


def _unwrap(step: Step, nesting: int) -> Iterator[Command]:
    """The command as it was typed, then each one that it runs in turn."""
    words = step.words[:_MOST_WORDS] or [""]  # `> file` has no program
    marks: list[str] = []
    while words:
        first, *words = words
        name, equals, _ = first.partition("=")
        if equals and name.isidentifier():
            marks.append(f"{name}=")
            continue
        if first in _KEYWORDS:
            continue
        program = _program_of(first)
        if nesting < _MOST_NESTING and (script := _script(program, words, step)):
            yield from parse(script, nesting + 1, step.folder)
            # What is left of the shell is its redirections and its pipe.
            yield from [_command("", [], [], step)] if step.redirects or step.then == "|" else []
            return
        yield _command(first, words, marks, step)
        wrapper = program if program in _WRAPPERS else " ".join([program, *words[:1]])
        if wrapper in _WRAPPERS:
            words = _after_options(words[wrapper.count(" ") :], _WRAPPERS[wrapper].split())
            marks.append(wrapper)
        elif program in _INTERPRETERS and words and not words[0].startswith("-"):
            continue  # the script is a program too
        elif program in _SCRIPT_RUNNERS - {"npm"} and words and words[0] in _TOOLS:
            marks.append(program)
        else:
            return


def _after_options(words: list[str], with_value: list[str]) -> list[str]:
    start = 0
    while start < len(words) and (words[start].startswith("-") or words[start][:1].isdigit()):
        start += 2 if words[start] in with_value else 1
    return words[start:]


def _program_of(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower().partition("@")[0]
    for suffix in (".exe", ".cmd", ".bat"):
        name = name.removesuffix(suffix)
    if name.rstrip("0123456789.") in ("python", "pip"):
        return name.rstrip("0123456789.")
    return "apt" if name == "apt-get" else _SAME_PROGRAM.get(name, name)


def _command(typed: str, arguments: list[str], marks: list[str], step: Step) -> Command:
    program = _program_of(typed)
    if program == "docker-compose":
        program, arguments = "docker", ["compose", *arguments]
    words: list[str] = []
    flags: list[str] = []
    within, follows_flag = 0, False
    for argument in arguments:
        is_flag = argument.startswith(("-", "+")) and len(argument) > 1
        if is_flag:
            flag, _, value = argument.partition("=")
            flags.append(flag)
            words += [value] if value else []
        else:
            words.append(argument.removeprefix("./").rstrip("/") or argument)
            if not within and not follows_flag:
                within = len(words)
        follows_flag = is_flag and "=" not in argument and not argument.startswith("+")
    if program in _SCRIPT_RUNNERS and words:
        if words[0] == "run" and len(words) > 1:  # `npm run test` is `npm test`
            del words[0]
        words[0] = _SAME_SUBCOMMAND.get(words[0], words[0])
    within = within or len(words)
    marks = marks + long_flags(program, words[:within], flags)
    return Command(program, words, marks, within, typed.removeprefix("./"), arguments, step)


def long_flags(program: str, subcommands: list[str], flags: list[str]) -> list[str]:
    """Short flags one by one, each in its long form if that is known."""
    known = dict(_LONG_FLAGS.get(program, {}))
    for subcommand in subcommands:
        known |= _LONG_FLAGS.get(f"{program} {subcommand}", {})
    found = []
    for flag in flags:
        letters = flag[1:].rstrip("0123456789").partition(".")[0]  # -j8, -i.bak
        is_short = flag[0] == "-" and letters.isalpha() and len(letters) < 5
        found += [f"-{x}" for x in letters] if is_short and program not in _ONE_DASH else [flag]
    return [known.get(flag, flag) for flag in found if flag != "--"]
