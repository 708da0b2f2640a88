import json

from project import write
from scripted_model import URL

from drivers.base import Driver, call

_WAIT = 30_000  # milliseconds, after which Codex goes on without a command's result

_CONFIG = """\
model_provider = "mock"

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"

# The throwaway home is in /tmp, and must be read-only as a real one is.
[sandbox_workspace_write]
exclude_slash_tmp = true

[projects."{root}"]
trust_level = "trusted"
"""


class Codex(Driver):
    """With its default model, Codex calls its tools from JavaScript: "code mode"."""

    name = "codex"
    program = ".bin/codex"
    resume = ("resume", "--last")

    def set_up(self):
        config = _CONFIG.format(url=URL, root=self.project.root)
        write(self.project.home / ".codex/config.toml", config)
        return {"MOCK_KEY": "dummy"}

    def arguments(self, prompt, flags):
        # The flag stands for the person, who would trust each of our hooks through /hooks.
        return ["exec", "--dangerously-bypass-hook-trust", "-s", "workspace-write", *flags, prompt]

    def shell(self, command):
        return _script("exec_command", {"cmd": command, "yield_time_ms": _WAIT})

    def edit(self, path, old, new):
        return [_script("apply_patch", _patch(path, old, new))]

    def delegate(self, task):
        calls = [
            call("spawn_agent", task_name="help", message=task, fork_turns="none"),
            call("wait_agent"),
        ]
        return [each | {"namespace": "collaboration"} for each in calls]

    def mcp(self, tool, **input_):
        return _script(f"mcp__curator__{tool}", input_)


class PlainCodex(Codex):
    """With a model that it does not know, Codex offers ordinary functions."""

    def arguments(self, prompt, flags):
        return super().arguments(prompt, ["-m", "mock", *flags])

    def shell(self, command):
        return call("exec_command", cmd=command, yield_time_ms=_WAIT)

    def edit(self, path, old, new):
        return [self.shell(f"apply_patch <<'EOF'\n{_patch(path, old, new)}\nEOF")]

    def delegate(self, task):
        # `wait_agent` takes an id that a script cannot know, so wait for the subagent's work.
        spawn = call("spawn_agent", message=task) | {"namespace": "multi_agent_v1"}
        return [spawn, self.shell("until [ -e subagent.done ]; do sleep 0.2; done")]

    def mcp(self, tool, **input_):
        return call(tool, **input_) | {"namespace": "mcp__curator"}


def _script(tool, input_):
    return {"name": "exec", "input": f"text(await tools.{tool}({json.dumps(input_)}))"}


def _patch(path, old, new):
    return f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch"
