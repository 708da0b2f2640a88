"""What `install hooks` writes for each agent, by the names that it takes."""

import json
import re
from contextlib import suppress
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from curator.agents import claude_code, codex, copilot, cursor, gemini, opencode
from curator.agents.events import Json, Kind, Tools
from curator.agents.json_settings import (
    edit_servers,
    grouped_hooks,
    json_file,
    listed_hooks,
    mcp_server,
    set_server,
)
from curator.agents.settings import (
    CHECKSUM,
    MARK,
    SettingsFile,
    Setup,
    hook_words,
    powershell_line,
    shell_line,
    timeout_seconds,
    whole_file,
)
from curator.agents.skill import CLAUDE_SKILL, SHARED_SKILL

if TYPE_CHECKING:
    from curator.agents.json_text import JsonText

_MCP_JSON = json_file(".mcp.json", edit_servers)
_CODEX_CONFIG = ".codex/config.toml"
_COPILOT_HOOKS = ".github/hooks/curator.json"
_RELEASED_PLUGIN = "1589c381dd48"  # 0.2.0
_PLUGIN_START = r'command: \[(.+?), "hook", "session-start"'
_SESSION_END: dict[Kind, str] = {"session-end": "SessionEnd"}


def _matchers(tools: Tools, mcp: str = "") -> dict[Kind, str]:
    """The tools that each hook is called for.

    `mcp` starts the names of curator's own tools, where only a hook can tell whose call it is.
    """
    recording = (f"{mcp}add", f"{mcp}mark_used") if mcp else ()
    shell, every = "|".join(tools.shell), "|".join(tools.shell + tools.read + tools.edit)
    changing = "|".join(tools.shell + tools.edit + recording)
    return {"before-tool": changing, "after-tool": every, "tool-failed": shell}


def _edit_codex_config(text: str, command: list[str] | None) -> str | None:
    from curator.agents.codex.config import with_server  # tomlkit is slow to import

    return with_server(_CODEX_CONFIG, text, mcp_server(command))


def _cursor_hook(command: list[str], kind: Kind) -> Json:
    matchers = _matchers(cursor.TOOLS, "MCP:")
    matcher = {"matcher": matchers[kind]} if kind in matchers else {}
    line = shell_line(command, "cursor", kind)
    return {"command": line, **matcher, "timeout": timeout_seconds(kind)}


def _copilot_hook(command: list[str], kind: Kind) -> Json:
    return {
        "type": "command",
        "bash": shell_line(command, "copilot", kind),
        "powershell": powershell_line(command, "copilot", kind),
        "timeoutSec": timeout_seconds(kind),
    }


def _plugin(command: list[str]) -> str:
    """OpenCode has no command hooks, so a plugin calls them."""
    rows = ""
    for kind in opencode.EVENTS:
        words, timeout = hook_words(command, "opencode", kind), timeout_seconds(kind) * 1000
        rows += f'  "{kind}": {{ command: {json.dumps(words)}, timeout: {timeout} }},\n'
    source = Path(opencode.__file__).with_name("plugin.js").read_text("utf-8")
    return Template(source).substitute(
        mark=MARK,
        checksum=CHECKSUM,
        hooks=f"{{\n{rows}}}",
        shell_tools=json.dumps(opencode.TOOLS.shell),
        read_tools=json.dumps(opencode.TOOLS.read),
        edit_tools=json.dumps(opencode.TOOLS.edit),
    )


def plugin_command(text: str) -> list[str]:
    """The command that starts curator in a plugin. Empty if a person has changed that."""
    start = re.search(_PLUGIN_START, text)
    with suppress(ValueError):
        return list(map(str, json.loads(f"[{start[1]}]"))) if start else []
    return []


def _plugin_template(text: str) -> str:
    start = re.search(_PLUGIN_START, text)
    if not start:
        return text
    offline = start[1].replace('"uvx"', '"uvx", "--offline"', 1)
    for program in (start[1], offline):
        text = text.replace(f'[{program}, "hook"', '["hook"')
    return re.sub(r', "--command", ".*"\]', "]", text)


def _edit_opencode_servers(settings: "JsonText", command: list[str] | None) -> None:
    set_server(
        settings, "mcp", {"type": "local", "command": [*command, "mcp"]} if command else None
    )


SETUPS = {
    "claude": Setup(
        (
            json_file(
                ".claude/settings.json",
                grouped_hooks("claude", claude_code.EVENTS, _matchers(claude_code.TOOLS)),
            ),
            _MCP_JSON,
        ),
        skills=(CLAUDE_SKILL,),
        by_default=True,
        session_end=json_file(".claude/settings.json", grouped_hooks("claude", _SESSION_END, {})),
    ),
    "codex": Setup(
        (
            json_file(
                ".codex/hooks.json", grouped_hooks("codex", codex.EVENTS, _matchers(codex.TOOLS))
            ),
            SettingsFile(_CODEX_CONFIG, _edit_codex_config),
        ),
        skills=(SHARED_SKILL,),
        advice="Codex runs these hooks once each person has trusted them, with /hooks",
        session_end=json_file(".codex/hooks.json", grouped_hooks("codex", _SESSION_END, {})),
    ),
    "cursor": Setup(
        (
            json_file(".cursor/hooks.json", listed_hooks(cursor.EVENTS, _cursor_hook)),
            json_file(".cursor/mcp.json", edit_servers),
        ),
        skills=(SHARED_SKILL, CLAUDE_SKILL),
    ),
    "copilot": Setup(
        (json_file(_COPILOT_HOOKS, listed_hooks(copilot.EVENTS, _copilot_hook)), _MCP_JSON),
        skills=(SHARED_SKILL, CLAUDE_SKILL),
        session_end=json_file(
            _COPILOT_HOOKS, listed_hooks({"session-end": "sessionEnd"}, _copilot_hook)
        ),
        subfolder_warning=(
            f"Copilot looks for hooks at the top of the repository. Copy {_COPILOT_HOOKS} there, "
            "and start Copilot in this folder."
        ),
    ),
    "gemini": Setup(
        (
            json_file(
                ".gemini/settings.json",
                grouped_hooks(
                    "gemini",
                    gemini.EVENTS,
                    _matchers(gemini.TOOLS, "mcp_curator_"),
                    per_second=1000,
                ),
                edit_servers,
            ),
        ),
        skills=(SHARED_SKILL,),
        session_end=json_file(
            ".gemini/settings.json", grouped_hooks("gemini", _SESSION_END, {}, per_second=1000)
        ),
    ),
    "opencode": Setup(
        (
            whole_file(".opencode/plugins/curator.js", _plugin, _plugin_template, _RELEASED_PLUGIN),
            json_file("opencode.json", _edit_opencode_servers),
        ),
        skills=(SHARED_SKILL, CLAUDE_SKILL),
    ),
    "mcp": Setup((_MCP_JSON,), by_default=True),
}
# Files that go by a second name when they have comments.
COMMENTED = {"opencode.json": json_file("opencode.jsonc", _edit_opencode_servers)}
INSTALLED_FILES = {
    file.path: file for setup in SETUPS.values() for file in (*setup.files, *setup.skills)
} | {file.path: file for file in COMMENTED.values()}
