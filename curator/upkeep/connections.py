"""Whether the hooks that are installed for an agent can run, and are this version's."""

import json
import os
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from curator.agents import AGENTS
from curator.agents.json_text import JsonText
from curator.agents.settings import our_lines
from curator.agents.setups import SETUPS, plugin_command
from curator.errors import RefusedError
from curator.memory.agent_files import has_hooks_for
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.text.regions import BOM
from curator.upkeep.setup.hooks import setup_changes
from curator.upkeep.setup.workflow import is_on_lasting_path

_TIMEOUT = re.compile(r'"timeout\w*"\s*:\s*\d+')  # a person may choose their own
_STRICT_JSON = ("claude", "codex", "copilot")  # with a comment in the file, they run no hook
_OFF_SWITCHES = {("disableAllHooks",): True, ("hooksConfig", "enabled"): False}


class Fault(NamedTuple):
    message: str
    remedy: str
    disconnects: bool = True


def faults_by_agent(workspace: Workspace, called: set[str]) -> dict[str, Fault | None]:
    """The worst fault of each agent that has hooks here. `called` ran a hook lately."""
    installed = (name for name in AGENTS if has_hooks_for(workspace, name))
    return {name: next(_faults(workspace, name, name in called), None) for name in installed}


def _faults(workspace: Workspace, agent: str, was_called: bool) -> Iterator[Fault]:
    hooks, *others = SETUPS[agent].files
    text = workspace.read_text(hooks.path)
    lines = sorted(our_lines(text), key=lambda line: " hook session-start" not in line)
    words = shlex.split(lines[0].rpartition(" hook ")[0]) if lines else plugin_command(text)
    words = [word for word in words if word != "--offline"]
    if not words:
        return
    try:
        changes = setup_changes(workspace, [agent], words, left_out=[f.path for f in others])
    except RefusedError as error:
        yield Fault(f"{agent} cannot read its hooks: {error}", "Then run `curator health` again.")
        return
    yield from _hindrances(workspace, agent, text, words[0], was_called)
    new = next((decode(c.path, c.after) for c in changes if c.path == hooks.path), text)
    option = f" --command {shlex.quote(shlex.join(words))}" if words != ["curator"] else ""
    remedy = f"Write it afresh with `curator install hooks {agent}{option}`."
    if not lines and "export default" not in text:
        if hooks.is_edited(text):
            remedy = f"It has been edited, so move it away. {remedy}"
        message = f"{hooks.path} is out of date: OpenCode 2 does not load it."
        yield Fault(message, remedy, disconnects=not was_called)
    elif old := [line for line in lines if line not in our_lines(new)]:
        number = text.count("\n", 0, max(text.find(old[0].partition(" --")[0]), 0)) + 1
        message = f"{hooks.path}:{number}: this hook line is out of date: {old[0]}"
        yield Fault(message, remedy, disconnects=" --agent " not in old[0])
    elif _TIMEOUT.sub("", new).split() != _TIMEOUT.sub("", text).split():
        message = f"{hooks.path} is out of date: it lacks some of this version's hooks."
        yield Fault(message, remedy, disconnects=False)


def _hindrances(
    workspace: Workspace, agent: str, text: str, program: str, was_called: bool
) -> Iterator[Fault]:
    path = SETUPS[agent].files[0].path
    if os.environ.get("CURATOR_HOOKS", "").lower() == "off":
        yield Fault(f"CURATOR_HOOKS=off silences the hooks of {agent}.", "Unset it.")
    if agent in _STRICT_JSON:
        try:
            json.loads(text.removeprefix(BOM))
        except json.JSONDecodeError as error:
            message = f"{path}:{error.lineno}: {agent} reads only strict JSON, so it runs no hook."
            yield Fault(message, "Take comments and trailing commas out.")
    if path.endswith(".json"):
        settings = JsonText(text)
        for keys, off in _OFF_SWITCHES.items():
            parent = settings.get(keys[:-1])
            if isinstance(parent, dict) and parent.get(keys[-1]) is off:
                yield Fault(f"{path} turns every hook off.", f"Remove `{'.'.join(keys)}` from it.")
    # An agent's PATH need not be this one, so a hook that has run settles it.
    place = str(workspace.root / program) if "/" in program else program
    if not was_called and not is_on_lasting_path(place):
        yield Fault(
            f"The hooks in {path} start `{program}`, which is not on PATH.",
            "Install it with `uv tool install` or `pipx install`, or name another with "
            "`curator install hooks --command`.",
        )
