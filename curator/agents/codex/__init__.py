"""Codex."""

from curator.agents.base import Agent, InstructionFile, Override

# Most agents read this file. The limit is Codex's, which is the strictest.
AGENTS_MD = InstructionFile("AGENTS.md", hard_bytes=32 * 1024)

AGENT = Agent(
    "codex",
    session_variable="CODEX_SESSION_ID",
    shell_variables=("CODEX_THREAD_ID", "CODEX_SANDBOX"),
    override=Override(
        "AGENTS.override.md",
        "Codex reads AGENTS.override.md instead of AGENTS.md while that file exists.",
    ),
    has_transcripts=True,
)
