"""The files that set Codex up."""

from curator.agents.codex.hooks import EVENTS, TOOLS
from curator.agents.events import Kind
from curator.agents.json_settings import grouped_hooks, json_file
from curator.agents.settings import SettingsFile, Setup
from curator.agents.skill import SHARED_SKILL
from curator.errors import RefusedError
from curator.render.lines import BOM, line_end

_CONFIG = ".codex/config.toml"
_MATCHERS: dict[Kind, str] = {
    "before-tool": "|".join(TOOLS.shell),
    "after-tool": "|".join(TOOLS.shell + TOOLS.edit),
}


def _edit_config(text: str, command: list[str] | None) -> str | None:
    import tomlkit  # slow to import, and most commands never come here
    from tomlkit.exceptions import TOMLKitError

    plain = text.removeprefix(BOM).replace("\r\n", "\n")
    try:
        config = tomlkit.parse(plain)
        before = config.unwrap()
        if command:
            server = {"command": command[0], "args": [*command[1:], "mcp"]}
            servers = config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
            if "curator" in servers:
                servers["curator"].update(server)
            else:
                servers["curator"] = server
        elif "curator" in config.get("mcp_servers", {}):
            config.get("mcp_servers", {}).pop("curator")
            if not config["mcp_servers"]:
                del config["mcp_servers"]
    except TOMLKitError as error:
        raise RefusedError(f"{error}. Correct the TOML first.", path=_CONFIG) from error
    except (AttributeError, TypeError) as error:
        reason = "`mcp_servers` is not laid out as Codex expects. Correct it."
        raise RefusedError(reason, path=_CONFIG) from error
    if config.unwrap() == before:
        return text
    new = tomlkit.dumps(config).rstrip("\n")
    # Among dotted keys, tomlkit can put the table where it takes in the settings that follow.
    if tomlkit.parse(new).unwrap() != config.unwrap():
        reason = "`mcp_servers` cannot be edited safely. Write it as `[mcp_servers.NAME]` tables."
        raise RefusedError(reason, path=_CONFIG)
    bom = BOM if text.startswith(BOM) else ""
    return bom + f"{new}\n".replace("\n", line_end(text)) if new else None


SETUP = Setup(
    (
        json_file(".codex/hooks.json", grouped_hooks("codex", EVENTS, _MATCHERS)),
        SettingsFile(_CONFIG, _edit_config),
    ),
    skills=(SHARED_SKILL,),
    signs=(".codex", "AGENTS.override.md"),
    advice="Codex runs these hooks once each person has trusted them, with /hooks",
    session_end=json_file(
        ".codex/hooks.json", grouped_hooks("codex", {"session-end": "SessionEnd"}, {})
    ),
)
