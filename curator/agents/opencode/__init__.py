"""OpenCode."""

from curator.agents.base import Agent

AGENT = Agent("opencode", has_transcripts=True, shell_variables=("OPENCODE",))
