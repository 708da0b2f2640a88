"""The files that set OpenCode up. It has no command hooks, so a plugin calls them."""

import json
from pathlib import Path
from string import Template

from curator.agents.events import Json
from curator.agents.json_settings import json_file, set_server
from curator.agents.opencode.hooks import EVENTS, TOOLS
from curator.agents.settings import MARK, Setup, hook_words, timeout_seconds, whole_file
from curator.agents.skill import CLAUDE_SKILL, SHARED_SKILL


def _plugin(command: list[str]) -> str:
    rows = ""
    for kind in EVENTS:
        words, timeout = hook_words(command, "opencode", kind), timeout_seconds(kind) * 1000
        rows += f'  "{kind}": {{ command: {json.dumps(words)}, timeout: {timeout} }},\n'
    return Template(Path(__file__).with_name("plugin.js").read_text("utf-8")).substitute(
        mark=MARK,
        hooks=f"{{\n{rows}}}",
        shell_tools=json.dumps(TOOLS.shell),
        file_tools=json.dumps(TOOLS.read + TOOLS.edit),
    )


def _edit_servers(settings: Json, command: list[str] | None) -> None:
    set_server(
        settings, "mcp", {"type": "local", "command": [*command, "mcp"]} if command else None
    )


SETUP = Setup(
    (
        whole_file(".opencode/plugins/curator.js", _plugin),
        json_file("opencode.json", _edit_servers),
    ),
    skills=(SHARED_SKILL, CLAUDE_SKILL),
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
)
