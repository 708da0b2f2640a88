"""The moment that a hook's event stands for, if it stands for one."""

import re
from pathlib import Path, PurePosixPath

from curator.agents.events import HookEvent
from curator.recall.index import RecallIndex
from curator.recall.moment import Moment, moment_of
from curator.store import layout

# Patterns stay as text, because compiling those that an event does not need would slow every hook.
# What an agent adds to a person's prompt, which can hold our own notes.
_INJECTED = r"(?s)<(hook_context|system[-_]reminder|task-notification)>.*?(?:</\1>|\Z)"
_QUOTED = r"""(?s)'[^']*'|"(?:\\.|[^"\\])*"|<<-?\s*['"]?(\w+).*?\n\s*\1\b"""
_CURATOR = r"(?:(?:uvx?|pipx|poetry|\S*python[\d.]*) (?:.* )?)?(?:\S*/)?curator(?:\s|$)"
_ASIDE = r"(?:cd|echo|printf|pwd|export|true)(?:\s|$)"
# These print text that was there already, so an error in it is not their own.
_READER = (
    r"(?:\S*/)?(?:cat|bat|head|tail|less|more|nl|sed|awk|[ef]?grep|rg|ag|jq|diff|ls|find|tree|man"
    r"|git (?:-\S+ )*(?:log|show|diff|grep|blame|status)|gh \w+ (?:view|diff|list))(?:\s|$)"
)
# Words that programs report errors with, but not in a path or a count of none.
_ERROR = (
    r"(?i)(?<!\b0 )(?<!\bno )(?<![\w/-])"
    r"(?:\w*(?:error|exception)|fail(?:ed|ure)?|fatal|panic(?:ked)?"
    r"|traceback|err!|usage:|abort(?:ed)?|cannot|can't|could not|unable to|not found|no such"
    r"|denied|refused|rejected|timed out|invalid|unknown|unrecognized|unexpected|segmentation fault"
    r"|(?-i:E[A-Z]{5,}))(?![\w/-]|\.\w)"
    r"|(?:错误|錯誤|失败|失敗|エラー|오류|ошибка|fehler)[:：](?!\s*0\b)"
)
_OWN_FILES = (
    layout.MEMORY,
    layout.SUMMARY,
    layout.SESSIONS,
    layout.INCIDENTS,
    layout.LEDGER,
    layout.DAILY_ARCHIVE,
    layout.COLD,
)
_LESSON_SUFFIXES = (".md", ".mdc", ".markdown", ".txt", ".yaml", ".yml", ".jsonl")


def moment_at(root: Path, index: RecallIndex, event: HookEvent) -> tuple[str, Moment] | None:
    """With its name in the log."""
    start, call = Path(event.folder or root), event.call
    if event.kind == "prompt":
        return "prompt", moment_of(root, start, task=typed_prompt(event))
    if call.command:
        return _command_moment(root, event)
    if event.kind != "after-tool":
        return None
    moment = moment_of(root, start, files=call.files, code=call.code)
    files = tuple(path for path in moment.files if not _holds_lessons(root, index, path))
    return ("edit" if call.code else "read", moment._replace(files=files)) if files else None


def typed_prompt(event: HookEvent) -> str:
    return re.sub(_INJECTED, " ", event.prompt)


def _command_moment(root: Path, event: HookEvent) -> tuple[str, Moment] | None:
    moment = moment_of(root, root, command=event.call.command, error=event.output)
    unquoted = re.sub(_QUOTED, "_", moment.command)
    steps = [step.strip("( \t") for step in re.split(r"&&|\|\||[;\n]", unquoted) if step.strip()]
    programs = [step for step in steps if not re.match(_ASIDE, step)]
    ours = [step for step in programs if re.match(_CURATOR, step)]
    if ours and ours == programs:
        return None
    failed = event.failed
    # A pipeline ends with the status of its last program, as in `pytest | tail`.
    if moment.error and (failed is None or (not failed and "|" in unquoted)):
        only_reads = all(re.match(_READER, step) for step in programs)
        failed = not only_reads and bool(re.search(_ERROR, moment.error))
    if failed and not ours:
        return "failure", moment
    return "command", moment._replace(error="")


def _holds_lessons(root: Path, index: RecallIndex, path: str) -> bool:
    if path.startswith(_OWN_FILES):
        return True
    return PurePosixPath(path).suffix in _LESSON_SUFFIXES and str(root / path) in index.about(
        "stamps"
    )
