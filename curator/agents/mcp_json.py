""".mcp.json, the list of MCP servers that several agents read, and whose layout others share."""

from typing import TYPE_CHECKING

from curator.agents.json_settings import json_file, set_server

if TYPE_CHECKING:
    from curator.agents.json_text import JsonText


def edit_servers(settings: "JsonText", command: list[str] | None) -> None:
    server = {"command": command[0], "args": [*command[1:], "mcp"]} if command else None
    set_server(settings, "mcpServers", server)


MCP_JSON = json_file(".mcp.json", edit_servers)
