"""Write the Claude Code plugin's hooks, MCP server and skill, from what `install hooks` writes."""

from pathlib import Path

from curator.agents.setups import SETUPS

FOLDER = Path(__file__).resolve().parent.parent / "plugin"


def plugin_files() -> dict[str, str]:
    claude = SETUPS["claude"]
    hooks, server, skill = (file.edit("", ["curator"]) for file in (*claude.files, *claude.skills))
    return {
        "hooks/hooks.json": hooks.replace(" --agent claude", " --agent claude --plugin"),
        ".mcp.json": server,
        "skills/curator/SKILL.md": skill,
    }


if __name__ == "__main__":
    for path, text in plugin_files().items():
        (FOLDER / path).parent.mkdir(parents=True, exist_ok=True)
        (FOLDER / path).write_text(text, encoding="utf-8", newline="\n")
