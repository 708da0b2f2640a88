"""What an agent tells a hook, in the same shape whichever agent it is. Every hook imports this."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]
# The names that `curator hook` takes.
Kind = Literal[
    "session-start",
    "subagent-start",
    "prompt",
    "before-tool",
    "after-tool",
    "tool-failed",
    "compact",
    "stop",
    "session-end",
]
STARTS = ("session-start", "subagent-start")
# Some agents hand the reply to a stop back as a prompt. This tells it from a person's.
STOP_HEADING = "Code that changed in this session seems to repeat mistakes from earlier work here:"
# What is in the agent's context at a start. "emptied": it was compacted or cleared. "unkept": it
# does not keep what it is told at the start, so it must be told whenever it asks.
Start = Literal["new", "resumed", "forked", "emptied", "unkept"]

_SOURCES: dict[str, Start] = {
    "resume": "resumed",
    "fork": "forked",
    "compact": "emptied",
    "clear": "emptied",
}
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path")
_NEW_KEYS = ("new_string", "newString", "new_str", "new_source", "content", "contents", "file_text")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_PATCH_KEYS = ("command", "patchText", "patch", "input")
_WHOLE_KEYS = ("content", "contents", "file_text")
_ALL_KEYS = ("replace_all", "replaceAll", "allow_multiple")
_PATCH_HEADS = ("*** Add File", "*** Update File", "*** Delete File")


class Swap(NamedTuple):
    """One text put in the place of another, each with any lines that stay around it."""

    old: str
    new: str
    everywhere: bool = False


class Edit(NamedTuple):
    """What a call does to one file. A read has no text."""

    path: str
    new: str = ""
    replaced: str = ""
    swaps: tuple[Swap, ...] = ()
    is_whole: bool = False  # `new` is all that the file will hold
    moved_from: str = ""


class ToolCall(NamedTuple):
    command: str = ""
    edits: tuple[Edit, ...] = ()
    folder: str = ""  # where the command runs, if the call names a place


class HookEvent(NamedTuple):
    kind: Kind
    session: str = ""
    subagent: str = ""  # it has a context of its own
    folder: str = ""  # where relative paths start
    project: str = ""  # where the agent was started, if it says
    start: Start = "new"
    prompt: str = ""
    call: ToolCall = ToolCall()
    output: str = ""  # of a command
    failed: bool | None = None  # None if the agent gives no exit status
    is_last_stop: bool = False  # a hook has sent the agent back once, or it was interrupted


class Tools(NamedTuple):
    """An agent's names for its tools."""

    shell: tuple[str, ...]
    read: tuple[str, ...]
    edit: tuple[str, ...]


class Hooks(NamedTuple):
    """How to understand an agent, and how to answer it."""

    agent: str
    events: Mapping[Kind, str]  # the agent's own names for those that are installed
    read_event: Callable[[Kind, Json], HookEvent | None]  # None if no answer would reach the model
    tell: Callable[[Kind, str], Json]
    deny: Callable[[str], Json]
    instruction_files: Callable[[Path], list[str]]  # those that it loads at the start
    follows_imports: bool = False  # `@path` in them
    listens_before_tool: bool = False  # else it takes only a denial then
    hears_twice: bool = False  # it runs Claude Code's hook file as well as its own
    most_characters: int = 9_500  # past 10,000, several agents cut the text
    # The name of the agent that really sent an event, where others run this one's hook file.
    sender: Callable[[Json], str | None] = lambda sent: None


def text_in(sent: Json, *keys: str) -> str:
    """The first of these fields that holds text."""
    return next((sent[key] for key in keys if sent.get(key) and isinstance(sent[key], str)), "")


def object_in(sent: Json, *keys: str) -> Json:
    """The first of these fields, as an object. Plain text is put under "input"."""
    value = next((sent[key] for key in keys if sent.get(key)), None)
    return fields(value) if isinstance(value, str | dict) else {}


def fields(arguments: object) -> Json:
    """A JSON object, which may come as text. Anything else is under "input"."""
    if isinstance(arguments, str):
        with suppress(ValueError, RecursionError):  # a patch comes as plain text
            arguments = json.loads(arguments)
    return arguments if isinstance(arguments, dict) else {"input": arguments}


def common_event(kind: Kind, sent: Json, tools: Tools) -> HookEvent:
    """From the fields that most agents name as Claude Code does."""
    return HookEvent(
        kind,
        session=text_in(sent, "session_id"),
        subagent=text_in(sent, "agent_id"),
        folder=text_in(sent, "cwd"),
        start=_SOURCES.get(text_in(sent, "source"), "new"),
        prompt=text_in(sent, "prompt"),
        call=tool_call(tools, text_in(sent, "tool_name"), object_in(sent, "tool_input")),
        is_last_stop=bool(sent.get("stop_hook_active")),
    )


def has_failed(exit_status: object) -> bool | None:
    return exit_status != 0 if isinstance(exit_status, int) else None


def tool_call(tools: Tools, name: str, arguments: Json) -> ToolCall:
    if name in tools.shell:
        folder = text_in(arguments, "workdir", "dir_path", "working_directory", "cwd")
        return ToolCall(text_in(arguments, "command"), folder=folder)
    if name in tools.read:
        return ToolCall(edits=tuple(map(Edit, _paths(arguments))))
    if name not in tools.edit:
        return ToolCall()
    patch = text_in(arguments, *_PATCH_KEYS)
    if "*** Begin Patch" in patch:
        return patch_call(patch)
    several = arguments.get("edits") or arguments.get("replacements")
    edits = [arguments, *several] if isinstance(several, list) else [arguments]
    return _by_file(
        _edit(path, edit)
        for edit in edits
        if isinstance(edit, dict)
        for path in _paths(edit) or _paths(arguments)
    )


def _edit(path: str, given: Json) -> Edit:
    new, old = text_in(given, *_NEW_KEYS), text_in(given, *_OLD_KEYS)
    if not old:
        return Edit(path, new, is_whole=bool(text_in(given, *_WHOLE_KEYS)))
    return Edit(path, new, old, (Swap(old, new, any(map(given.get, _ALL_KEYS))),))


def _paths(arguments: Json) -> list[str]:
    listed = arguments.get("files")
    paths = [text_in(arguments, *_PATH_KEYS), *(listed if isinstance(listed, list) else ())]
    return list(dict.fromkeys(path for path in paths if path and isinstance(path, str)))


def patch_call(patch: str) -> ToolCall:
    files: list[list[str]] = []
    for line in patch.replace("\r\n", "\n").split("\n"):
        if line.startswith(_PATCH_HEADS):
            files.append([line])
        elif files:
            files[-1].append(line)
    return _by_file(_patched(head, lines) for head, *lines in files)


def _patched(head: str, lines: list[str]) -> Edit:
    path, moved_from = head.partition(":")[2].strip(), ""
    hunks: list[list[str]] = [[]]
    for line in lines:
        if line.startswith("*** Move to"):
            path, moved_from = line.partition(":")[2].strip(), path
        elif line.startswith(("@@", "***")):
            hunks.append([])
        else:
            hunks[-1].append(line or " ")

    def side(its: list[str], *marks: str) -> str:
        return "\n".join(line[1:] for line in its if line.startswith(marks))

    swaps = (Swap(side(hunk, " ", "-"), side(hunk, " ", "+")) for hunk in hunks)
    changed = tuple(swap for swap in swaps if swap.old != swap.new)
    is_whole = head.startswith("*** Add")
    return Edit(path, side(lines, "+"), side(lines, "-"), changed, is_whole, moved_from)


def _by_file(edits: Iterable[Edit]) -> ToolCall:
    files: dict[str, list[Edit]] = {}
    for edit in edits:
        files.setdefault(edit.path, []).append(edit)
    joined = (
        its[-1]._replace(
            new="\n".join(edit.new for edit in its if edit.new),
            replaced="\n".join(edit.replaced for edit in its if edit.replaced),
            swaps=tuple(swap for edit in its for swap in edit.swaps),
        )
        for its in files.values()
    )
    return ToolCall(edits=tuple(joined))


def nested_context(event: str, text: str) -> Json:
    """Claude Code's reply, which several agents take. At a stop, it sends them back."""
    if event in ("Stop", "AfterAgent"):
        return {"decision": "block", "reason": text}
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def nested_denial(reason: str) -> Json:
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}


def first_found(root: Path, *paths: str) -> list[str]:
    """For an agent that loads only the first of several instruction files."""
    return [path for path in paths if (root / path).is_file()][:1]
