"""Claude Code."""

from curator.agents.base import Agent
from curator.agents.claude_code import transcript

AGENT = Agent("claude", transcripts=transcript)
