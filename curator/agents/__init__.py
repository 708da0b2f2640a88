"""All that is particular to one coding agent. To add one, add its folder and list it here."""

from curator.agents import claude_code, codex, copilot, cursor, gemini
from curator.agents.mcp_json import MCP_JSON

AGENTS = {
    agent.name: agent
    for agent in (claude_code.AGENT, codex.AGENT, cursor.AGENT, copilot.AGENT, gemini.AGENT)
}

# By the names that `install agents` takes.
INSTRUCTION_FILES = {"agents": codex.AGENTS_MD} | {
    name: agent.instructions for name, agent in AGENTS.items() if agent.instructions
}
# By the names that `install hooks` takes.
SETTINGS_FILES = {name: agent.hooks.settings for name, agent in AGENTS.items() if agent.hooks} | {
    "mcp": MCP_JSON
}
TRANSCRIPT_FORMATS = [agent.transcripts for agent in AGENTS.values() if agent.transcripts]
