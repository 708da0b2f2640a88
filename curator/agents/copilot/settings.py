"""The files that set Copilot up."""

from curator.agents.copilot.hooks import EVENTS
from curator.agents.events import Json, Kind
from curator.agents.json_settings import MCP_JSON, json_file, listed_hooks
from curator.agents.settings import Setup, powershell_line, shell_line, timeout_seconds
from curator.agents.skill import CLAUDE_SKILL, SHARED_SKILL

_HOOKS = ".github/hooks/curator.json"


def _entry(command: list[str], kind: Kind) -> Json:
    return {
        "type": "command",
        "bash": shell_line(command, "copilot", kind),
        "powershell": powershell_line(command, "copilot", kind),
        "timeoutSec": timeout_seconds(kind),
    }


SETUP = Setup(
    (json_file(_HOOKS, listed_hooks(EVENTS, _entry)), MCP_JSON),
    skills=(SHARED_SKILL, CLAUDE_SKILL),
    signs=(".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
    session_end=json_file(_HOOKS, listed_hooks({"session-end": "sessionEnd"}, _entry)),
    subfolder_warning=(
        f"Copilot looks for hooks at the top of the repository. Copy {_HOOKS} there, "
        "and start Copilot in this folder."
    ),
)
