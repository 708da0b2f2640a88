"""Gemini CLI."""

from curator.agents.base import Agent, InstructionFile

AGENT = Agent(
    "gemini",
    has_transcripts=True,
    session_variable="GEMINI_SESSION_ID",
    shell_variables=("GEMINI_CLI",),
    instructions=InstructionFile("GEMINI.md", has_imports=True),
)
