"""What an agent is told when its session starts. Kept light: it runs at every start."""

import re
from pathlib import Path

from curator.store import layout
from curator.store.local import find_root
from curator.store.workspace import Workspace
from curator.text.phrases import printable


def session_start_text(
    folder: Path, session: str | None, command: str, most_characters: int
) -> str:
    content = Workspace(find_root(folder)).read(layout.SUMMARY, 4 * most_characters) or b""
    summary = printable(content.decode("utf-8-sig", "replace"))
    if len(summary) > most_characters:
        summary = summary[: summary.rfind("\n", 0, most_characters) + 1]
    name = re.sub(r"[^A-Za-z0-9_.-]+", "-", session or "").strip("-.")[:100]
    option = f" --session {name}" if name else ""
    how = (
        "When you learn something that a later session should know, record it: "
        f'`{command} add "what to do" --why "the reason"{option}`'
    )
    return f"{summary.rstrip()}\n\n{how}".lstrip()
