"""What `install hooks` writes, by the names that it takes."""

from importlib import import_module

from curator.agents import FOLDERS
from curator.agents.json_settings import MCP_JSON
from curator.agents.settings import Setup

SETUPS: dict[str, Setup] = {
    name: import_module(f"curator.agents.{folder}.settings").SETUP
    for name, folder in FOLDERS.items()
} | {"mcp": Setup((MCP_JSON,), by_default=True)}

INSTALLED_FILES = {
    file.path: file for setup in SETUPS.values() for file in (*setup.files, *setup.skills)
}
