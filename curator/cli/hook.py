"""What hooks run. Parsed by hand: a usage error would exit 2, which blocks an agent."""

import json
import os
import select
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from curator.text.phrases import printable

_WAIT_SECONDS = 0.1
_MOST_BYTES = 1 << 20


def run_hook(folder: Path | None, arguments: Sequence[str]) -> None:
    try:
        if arguments[:1] == ["session-start"]:
            _session_start(folder, arguments)
        elif arguments[:1] == ["post-commit"]:
            from curator import Curator

            Curator(folder or ".").capture_commits()
        else:
            print("curator: the hooks are session-start and post-commit.", file=sys.stderr)
    except Exception as error:  # whatever went wrong, the user's work goes on
        print(f"curator: {printable(str(error))}", file=sys.stderr)


def _session_start(folder: Path | None, arguments: Sequence[str]) -> None:
    from curator.agents.claude_code.hooks import HOOKS
    from curator.recall.session_start import session_start_text

    event = HOOKS.read_event(_event())
    start = folder or Path(event.folder or ".")
    if not folder and not start.is_dir():
        start = Path()
    command = dict(pairwise(arguments)).get("--command", "curator")
    text = session_start_text(start, event.session, command, HOOKS.most_characters)
    print(json.dumps(HOOKS.reply(text)) if "--json" in arguments else text)


def _event() -> dict[str, str]:
    """What the agent sent, if it sent anything; an open, silent input is not waited for."""
    if not sys.stdin or sys.stdin.isatty():
        return {}
    data = b""
    try:
        while len(data) < _MOST_BYTES and select.select([sys.stdin], [], [], _WAIT_SECONDS)[0]:
            if not (more := os.read(sys.stdin.fileno(), _MOST_BYTES)):
                break
            data += more
    except OSError:  # Windows selects only on sockets
        data = sys.stdin.buffer.read(_MOST_BYTES)
    event: Any = None
    with suppress(ValueError, RecursionError):
        event = json.loads(data)
    items = event.items() if isinstance(event, dict) else ()
    return {key: value for key, value in items if isinstance(value, str)}
