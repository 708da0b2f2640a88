"""All that is particular to one coding agent. To add one, add its folder and a line here."""

from curator.agents import claude_code, codex

AGENTS = {agent.name: agent for agent in (claude_code.AGENT, codex.AGENT)}
TRANSCRIPT_FORMATS = [agent.transcripts for agent in AGENTS.values() if agent.transcripts]
