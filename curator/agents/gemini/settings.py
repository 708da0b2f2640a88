"""The files that set Gemini CLI up."""

from curator.agents.events import Kind
from curator.agents.gemini.hooks import EVENTS, TOOLS
from curator.agents.json_settings import edit_servers, grouped_hooks, json_file
from curator.agents.settings import Setup
from curator.agents.skill import SHARED_SKILL

_MATCHERS: dict[Kind, str] = {
    "before-tool": "|".join(TOOLS.shell),
    "after-tool": "|".join(TOOLS.shell + TOOLS.read + TOOLS.edit),
}
_edit_hooks = grouped_hooks("gemini", EVENTS, _MATCHERS, per_second=1000)

SETUP = Setup(
    (json_file(".gemini/settings.json", _edit_hooks, edit_servers),),
    skills=(SHARED_SKILL,),
    signs=(".gemini", "GEMINI.md"),
    session_end=json_file(
        ".gemini/settings.json",
        grouped_hooks("gemini", {"session-end": "SessionEnd"}, {}, per_second=1000),
    ),
)
