"""The files that set OpenCode up. It has no command hooks, so a plugin calls them."""

import json
import re
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from curator.agents.json_settings import json_file, set_server
from curator.agents.opencode.hooks import EVENTS, TOOLS
from curator.agents.settings import CHECKSUM, MARK, Setup, hook_words, timeout_seconds, whole_file
from curator.agents.skill import CLAUDE_SKILL, SHARED_SKILL

if TYPE_CHECKING:
    from curator.agents.json_text import JsonText

_RELEASED = "1589c381dd48"  # 0.2.0


def _plugin(command: list[str]) -> str:
    rows = ""
    for kind in EVENTS:
        words, timeout = hook_words(command, "opencode", kind), timeout_seconds(kind) * 1000
        rows += f'  "{kind}": {{ command: {json.dumps(words)}, timeout: {timeout} }},\n'
    return Template(Path(__file__).with_name("plugin.js").read_text("utf-8")).substitute(
        mark=MARK,
        checksum=CHECKSUM,
        hooks=f"{{\n{rows}}}",
        shell_tools=json.dumps(TOOLS.shell),
        file_tools=json.dumps(TOOLS.read + TOOLS.edit),
    )


def _template(text: str) -> str:
    start = re.search(r'command: \[(.+?), "hook", "session-start"', text)
    if not start:
        return text
    offline = start[1].replace('"uvx"', '"uvx", "--offline"', 1)
    for program in (start[1], offline):
        text = text.replace(f'[{program}, "hook"', '["hook"')
    return re.sub(r', "--command", ".*"\]', "]", text)


def _edit_servers(settings: "JsonText", command: list[str] | None) -> None:
    set_server(
        settings, "mcp", {"type": "local", "command": [*command, "mcp"]} if command else None
    )


SETUP = Setup(
    (
        whole_file(".opencode/plugins/curator.js", _plugin, _template, _RELEASED),
        json_file("opencode.json", _edit_servers),
    ),
    skills=(SHARED_SKILL, CLAUDE_SKILL),
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
)
