"""OpenCode."""

from curator.agents.base import Agent

AGENT = Agent("opencode")
