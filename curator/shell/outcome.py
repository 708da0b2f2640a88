"""Whether a shell line failed, where its exit status is missing or hidden by a pipe."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from curator.shell.commands import Command, working

# These print text that was there already, so an error in it is not their own.
_READERS = (
    *("cat", "bat", "head", "tail", "less", "more", "nl", "sed", "awk", "grep", "egrep", "fgrep"),
    *("rg", "ag", "jq", "yq", "diff", "ls", "find", "tree", "man", "sort", "uniq", "cut", "wc"),
)
_READING = {"git": {"log", "show", "diff", "grep", "blame", "status"}, "gh": {"view", "diff"}}
_LISTING = {"list", "ls", "get", "ps", "search", "api", "branch", "tag"}
_LEVEL_KEYS = ("level", "severity", "lvl", "levelname", "log.level", "@l")
_ERROR_KEYS = ("error", "errors", "err", "exception")
_BAD_LEVELS = ("err", "fatal", "crit", "panic", "severe", "alert", "emerg", "50", "60")
# Patterns stay as text, because compiling those that an event does not need would slow every hook.
# Words that programs report errors with, but not in a path or a count of none.
_ERROR = (
    r"(?i)(?<!\b0 )(?<!\bno )(?<![\w/-])"
    r"(?:\w*(?:error|exception)|fail(?:ed|ure)?|fatal|panic(?:ked)?"
    r"|traceback|err!|usage:|abort(?:ed)?|cannot|can't|could not|unable to|not found|no such"
    r"|denied|refused|rejected|timed out|invalid|unknown|unrecognized|unexpected|segmentation fault"
    r"|(?-i:E[A-Z]{5,}))(?![\w/-]|\.\w|\"?[=:] ?(?:0|null|nil|<nil>|none|false|\"\")(?:[ ,}]|$))"
    r"|(?:错误|錯誤|失败|失敗|エラー|오류|ошибка|fehler)[:：](?!\s*0\b)"
)
# A line that gives its own level, or a test that passed.
_HEALTHY = r"[\W\dTZ]*(?:INFO|DEBUG|TRACE|PASS(?:ED)?)\b|\s*(?:[✓✔]|ok \d)|.*\blevel=(?:info|debug)"


def has_failed(commands: Sequence[Command], output: str, failed: bool | None) -> bool:
    """`failed` is what the exit status says. A pipeline has only that of its last program."""
    is_hidden = failed is None or any(each.step.then.startswith("|") for each in commands)
    if failed or not is_hidden or not output:
        return bool(failed)
    programs = working(commands)
    lines = output.strip().splitlines()
    names = tuple(f"{each.program}: " for each in programs)
    if any(line.startswith(names) and re.search(_ERROR, line) for line in lines):
        return True
    makers = [each for each in programs if not _reads(each)]
    if not makers:
        return False
    if (verdict := _record_fails(output)) is not None:
        return verdict
    filtered = {each.step.fed_by for each in programs if each.program in ("jq", "yq")}
    is_listing = all(each.step in filtered or _lists(each) for each in makers)
    return any(_line_fails(line, number, is_listing) for number, line in enumerate(lines))


def _reads(command: Command) -> bool:
    subcommands = command.words[: command.subcommand_within + (command.program == "gh")]
    return command.program in _READERS or bool(
        _READING.get(command.program, set()) & {*subcommands}
    )


def _lists(command: Command) -> bool:
    """As in `kubectl get pods` and `gh pr list`; but `go get` fetches, and `api` may be a name."""
    first = command.words[: command.subcommand_within]
    is_listing = _LISTING & {*first} or {"list", "ls"} & {*command.words[: len(first) + 1]}
    return bool(is_listing) and command.program not in ("go", "pytest", "make")


def _line_fails(line: str, number: int, is_listing: bool) -> bool:
    verdict = _record_fails(line)
    if verdict is not None:
        return verdict
    if is_listing:  # its rows may say anything; an error comes in their place
        return number == 0 and bool(re.match(_ERROR, line))
    return bool(re.search(_ERROR, line)) and not re.match(_HEALTHY, line)


def _record_fails(text: str) -> bool | None:
    """By the fields of a JSON record, which may follow a log's prefix. None if it is no record."""
    start = 0 if text.lstrip().startswith("[") and text.rstrip().endswith("]") else text.find("{")
    if start < 0 or not text.rstrip().endswith(("}", "]")) or "\n" in text[:start].strip():
        return None
    with suppress(ValueError, RecursionError):
        value = json.loads(text[start:])
        records = value if isinstance(value, list) else [value]
        fails = any(_says_error(record) for record in records if isinstance(record, dict))
        return fails or bool(re.search(_ERROR, text[:start]))
    return None


def _says_error(record: dict[str, object]) -> bool:
    fields = {key.lower(): value for key, value in record.items()}
    if level := next(filter(None, map(fields.get, _LEVEL_KEYS)), None):
        return str(level).lower().startswith(_BAD_LEVELS)
    status = str(fields.get("status")).lower()
    return any(map(fields.get, _ERROR_KEYS)) or status.startswith(("err", "fail"))
