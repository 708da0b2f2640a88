"""What hooks run. `agents` reads the event and words the reply, and `recall` decides it."""

import json
import os
import select
import sys
from contextlib import suppress
from pathlib import Path
from typing import cast, get_args

from curator.agents import FOLDERS, hooks_of
from curator.agents.current_session import note_session
from curator.agents.events import HookEvent, Hooks, Json, Kind
from curator.recall.fresh import start_apart
from curator.recall.respond import reply_to
from curator.store.local import find_root, is_set_up

_WAIT_SECONDS = 5.0
_WAIT_SECONDS_AT_END = 0.5  # an agent that is closing waits only briefly
_MOST_BYTES = 16 << 20


def run_hook(folder: Path | None, name: str, agent: str, command: str, plugin: bool) -> None:
    """`command` is how the agent is told to start curator."""
    if os.environ.get("CURATOR_HOOKS", "").lower() == "off":
        return
    try:
        if name == "post-commit":
            from curator.api import Curator

            Curator(folder or ".").capture_commits()
        elif name not in get_args(Kind):
            print("curator: there is no such hook. See `curator hook --help`.", file=sys.stderr)
        elif agent not in FOLDERS:
            remedy = "Run `curator install hooks` to write it again."
            print(f"curator: this hook names no known agent. {remedy}", file=sys.stderr)
        elif name == "session-end":
            _capture_later(folder, hooks_of(agent))
        else:
            _answer(folder, cast(Kind, name), hooks_of(agent), command, plugin)
    except Exception as error:  # whatever went wrong, the user's work goes on
        from curator.text.phrases import printable

        if not agent or os.isatty(2):
            print(f"curator: {printable(str(error))}", file=sys.stderr)


def _answer(folder: Path | None, kind: Kind, hooks: Hooks, command: str, plugin: bool) -> None:
    sent = _read_input(_WAIT_SECONDS)
    if sender := hooks.sender(sent):
        hooks = hooks_of(sender)
    event = hooks.read_event(kind, sent) if kind in hooks.events else None
    if not event:
        return
    started = _root(folder, event)
    root = started if folder else _followed(started, event)
    if plugin:
        from curator.cli.plugin import plugin_speaks

        if not plugin_speaks(root, event):
            return
    if kind in ("session-start", "prompt", "before-tool"):
        for each in {started, root}:  # an MCP server stays where the agent started
            note_session(each, hooks.agent, event.session)
    reply = reply_to(root, hooks, event, command)
    if reply.text:
        print(json.dumps(hooks.deny(reply.text) if reply.denies else hooks.tell(kind, reply.text)))


def _capture_later(folder: Path | None, hooks: Hooks) -> None:
    """In a process of its own, which the agent does not wait for."""
    from curator.store.workspace import Workspace

    event = hooks.read_event("session-end", _read_input(_WAIT_SECONDS_AT_END))
    root = _root(folder, event or HookEvent("session-end"))
    if Workspace(root).capture_mark.exists():
        start_apart("curator", "-C", str(root), "capture", "transcripts")


def _root(chosen: Path | None, event: HookEvent) -> Path:
    """The workspace where the agent started or, if that is none, the one that it is now in."""
    if chosen:
        return find_root(chosen)
    folders = [Path(name) for name in (event.project, event.folder) if name and Path(name).is_dir()]
    roots = [find_root(folder) for folder in folders or [Path()]]
    return next(filter(is_set_up, roots), roots[0])


def _followed(root: Path, event: HookEvent) -> Path:
    """The same workspace in another worktree, if the agent works in one."""
    file = event.call.edits[0].path if event.call.edits else ""
    place = Path(event.folder or root, file).resolve()
    ours, theirs = _checkout(root), _checkout(place)
    if not ours or not theirs or ours == theirs or _repository(ours) != _repository(theirs):
        return root
    there = theirs / root.relative_to(ours)
    return there if is_set_up(there) or not is_set_up(root) else root


def _checkout(place: Path) -> Path | None:
    return next((each for each in (place, *place.parents) if os.path.lexists(each / ".git")), None)


def _repository(checkout: Path) -> Path:
    """What worktrees share. Read from git's files, since starting git would slow every hook."""
    folder = checkout / ".git"
    with suppress(OSError):
        if folder.is_file():
            folder = checkout / os.fsdecode(folder.read_bytes()).removeprefix("gitdir:").strip()
            folder /= os.fsdecode((folder / "commondir").read_bytes()).strip()
    return folder.resolve()


def _read_input(seconds: float) -> Json:
    """What the agent sent. It need not close the input, and may be slow to write."""
    if not sys.stdin or sys.stdin.isatty():
        return {}
    data = bytearray()
    try:
        while len(data) < _MOST_BYTES and select.select([sys.stdin], [], [], seconds)[0]:
            more = os.read(sys.stdin.fileno(), 1 << 16)
            if not more:
                break
            data += more
            if more.rstrip().endswith(b"}") and (sent := _parse(data)):
                return sent
    except OSError:  # Windows selects only on sockets
        data += sys.stdin.buffer.read(_MOST_BYTES)
    return _parse(data)


def _parse(data: bytearray) -> Json:
    with suppress(ValueError, RecursionError):
        sent = json.loads(data.decode("utf-8-sig", "replace"))
        if isinstance(sent, dict):
            return sent
    return {}
