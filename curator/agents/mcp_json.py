""".mcp.json, the list of MCP servers that several agents read."""

from curator.agents.base import Json, SettingsFile
from curator.agents.json_settings import drop_if_empty


def _edit(settings: Json, command: list[str] | None) -> None:
    servers = settings.setdefault("mcpServers", {})
    if command:
        servers.setdefault("curator", {}).update(command=command[0], args=[*command[1:], "mcp"])
    else:
        servers.pop("curator", None)
    drop_if_empty(settings, "mcpServers")


MCP_JSON = SettingsFile(".mcp.json", _edit)
