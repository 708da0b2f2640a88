"""Cursor."""

from curator.agents.base import Agent, InstructionFile

AGENT = Agent(
    "cursor",
    shell_variables=("CURSOR_AGENT",),
    instructions=InstructionFile(
        ".cursor/rules/curator.mdc",
        opening="---\ndescription: Lessons confirmed in this repository\nalwaysApply: true\n---\n",
    ),
)
