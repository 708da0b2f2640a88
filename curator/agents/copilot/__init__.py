"""GitHub Copilot."""

from curator.agents.base import Agent, InstructionFile

AGENT = Agent(
    "copilot",
    has_transcripts=True,
    session_variable="COPILOT_AGENT_SESSION_ID",
    instructions=InstructionFile(".github/copilot-instructions.md", soft_bytes=4_000),
)
