"""Codex."""

from curator.agents.base import Agent
from curator.agents.codex import transcript

AGENT = Agent("codex", transcripts=transcript)
