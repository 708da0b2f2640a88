"""What an agent is told when its session starts. Kept light: it runs at every start."""

import re
from pathlib import Path

from curator.store import layout
from curator.store.workspace import Workspace, find_root
from curator.text.phrases import printable

_MOST_CHARACTERS = 9_500  # past 10,000, Claude Code shows only a preview


def greeting(folder: Path, session: str | None, command: str) -> str:
    content = Workspace(find_root(folder)).read(layout.SUMMARY, 4 * _MOST_CHARACTERS) or b""
    summary = printable(content.decode("utf-8-sig", "replace"))
    if len(summary) > _MOST_CHARACTERS:
        summary = summary[: summary.rfind("\n", 0, _MOST_CHARACTERS) + 1]
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", session or "").strip("-.")[:100]
    option = f" --session {name}" if name else ""
    how = (
        "When you learn something that a later session should know, record it: "
        f'`{command} add "what to do" --why "the reason"{option}`'
    )
    return f"{summary.rstrip()}\n\n{how}".lstrip()
