"""What hooks run. Parsed by hand: a usage error would exit 2, which blocks an agent."""

import json
import os
import select
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import cast, get_args

from curator.agents import FOLDERS, hooks_of
from curator.agents.events import STARTS, HookEvent, Hooks, Json, Kind, text_in
from curator.recall import respond
from curator.recall.index import Opening, open_index
from curator.store.local import find_root, is_set_up

_RELEASED_AGENT = "claude"  # the one that `hook session-start` answers when none is named
_WAIT_SECONDS = 5.0
_WAIT_SECONDS_BY_HAND = 0.5  # with no agent named, there may be no event to wait for
_MOST_BYTES = 16 << 20


def run_hook(folder: Path | None, arguments: Sequence[str]) -> None:
    name = arguments[0] if arguments else ""
    options = dict(pairwise(arguments))
    try:
        if name == "post-commit":
            from curator import Curator

            Curator(folder or ".").capture_commits()
        elif name == "session-end":
            _capture_later(folder, _read_input(_WAIT_SECONDS_BY_HAND))
        elif name in get_args(Kind) and options.get("--agent", _RELEASED_AGENT) in FOLDERS:
            _answer(folder, cast(Kind, name), options, "--json" in arguments)
        else:
            print("curator: there is no such hook. See `curator hook --help`.", file=sys.stderr)
    except Exception as error:  # whatever went wrong, the user's work goes on
        from curator.text.phrases import printable

        if "--agent" not in options or os.isatty(2):
            print(f"curator: {printable(str(error))}", file=sys.stderr)


def _capture_later(folder: Path | None, sent: Json) -> None:
    """In a process of its own, which the agent does not wait for."""
    import subprocess

    from curator.store.workspace import Workspace
    from curator.upkeep.setup import session_capture

    project = os.environ.get("CLAUDE_PROJECT_DIR", "")
    root = _root(folder, HookEvent("session-end", folder=text_in(sent, "cwd"), project=project))
    if session_capture.is_on(Workspace(root)):
        # -P, or a folder of the project's that is named curator would be run instead.
        words = [sys.executable, "-P", "-m", "curator", "-C", str(root), "capture", "transcripts"]
        nowhere = subprocess.DEVNULL
        subprocess.Popen(
            words, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True
        )


def _answer(folder: Path | None, kind: Kind, options: dict[str, str], as_json: bool) -> None:
    agent = options.get("--agent")
    sent = _read_input(_WAIT_SECONDS if agent else _WAIT_SECONDS_BY_HAND)
    hooks = hooks_of(agent or _RELEASED_AGENT)
    sender = hooks.sender(sent)
    if sender:
        hooks = hooks_of(sender)
    event = hooks.read_event(kind, sent) if kind in hooks.events else None
    if not event:
        return
    is_plain = kind == "session-start" and not (agent or sender)
    if is_plain:
        event = event._replace(start="unkept")
        if not sent:  # a person or a script is asking, and has loaded no file
            hooks = hooks._replace(instruction_files=lambda root: [])
    reply = _reply(_root(folder, event), hooks, event, options.get("--command", "curator"))
    if is_plain and not as_json:
        print(reply.text)
    elif reply.text:
        print(json.dumps(hooks.deny(reply.text) if reply.denies else hooks.tell(kind, reply.text)))


def _reply(root: Path, hooks: Hooks, event: HookEvent, command: str) -> respond.Reply:
    if event.kind == "session-start" and hooks.agent == "claude":
        from curator.agents.claude_code import current_session

        current_session.note(root, event.session)
    if event.kind in STARTS:
        start = respond.respond_to_start(root, hooks, event, _opening(root), command)
        if not event.prompt:
            return start
        notes = _reply(root, hooks, event._replace(kind="prompt"), command)
        return respond.Reply(f"{start.text}\n\n{notes.text}".strip())
    if event.kind == "compact":
        respond.forget(root, event)
        return respond.Reply()
    index = open_index(root) if event.prompt or any(event.call) else None
    reply = respond.respond(root, hooks, event, index) if index else respond.Reply()
    if event.kind == "prompt" and (line := respond.ask_to_record(root, hooks, event, command)):
        return respond.Reply(f"{reply.text}\n\n{line}".strip())
    return reply


def _opening(root: Path) -> Opening:
    """Also brings the index up to date for the session's other hooks."""
    from curator.cli.quick import current_index

    try:
        return current_index(root).opening()
    except Exception:  # the stored summary is still worth giving
        return Opening()


def _root(chosen: Path | None, event: HookEvent) -> Path:
    """The workspace where the agent started or, if that is none, the one that it is now in."""
    if chosen:
        return find_root(chosen)
    folders = [Path(name) for name in (event.project, event.folder) if name and Path(name).is_dir()]
    roots = [find_root(folder) for folder in folders or [Path()]]
    return next(filter(is_set_up, roots), roots[0])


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
