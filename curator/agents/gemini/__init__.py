"""Gemini CLI."""

from curator.agents.base import Agent
from curator.render.instruction_file import InstructionFile

AGENT = Agent("gemini", instructions=InstructionFile("GEMINI.md", has_imports=True))
