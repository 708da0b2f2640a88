"""Claude Code."""

from curator.agents.base import Agent, InstructionFile, Override

AGENT = Agent(
    "claude",
    session_variable="CLAUDE_CODE_SESSION_ID",
    shell_variables=("CLAUDECODE",),
    project_variable="CLAUDE_PROJECT_DIR",
    instructions=InstructionFile("CLAUDE.md", soft_lines=200, has_imports=True),
    override=Override(
        "CLAUDE.md", "Claude Code reads CLAUDE.md instead. Run `curator install agents claude` too."
    ),
    has_transcripts=True,
)
