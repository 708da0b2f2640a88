"""What the tests need of each agent."""

import json
import os
from pathlib import Path

import isolation
from project import CHECKOUT

PROGRAMS = Path(os.environ.get("AGENT_PROGRAMS", CHECKOUT / ".venv/programs/agents"))


class Driver:
    """A driver sets an agent up, and words tool calls as that agent's model would.

    Each has `set_up()`, which gives the agent's environment; `arguments(prompt, flags)`;
    `shell(command)` and `mcp(tool, **input)`, which give a call; and `edit(path, old, new)` and
    `delegate(task)`, which give a list of calls.
    """

    name: str  # as `curator install hooks` knows it
    program: str  # within the agent's node_modules
    resume: tuple[str, ...]  # the flags that go on with the last session
    instruction_files = ()  # what `curator install agents` must write beside AGENTS.md

    def __init__(self, project):
        self.project = project
        self.environment = project.environment | self.set_up()

    @property
    def executable(self):
        program = PROGRAMS / self.name / "node_modules" / self.program
        assert program.exists(), f"Install and test it with `bash .ci/agents {self.name}`."
        return program

    def run(self, prompt, calls, *flags, subagents=None):
        """One turn. Gives the text of the model's requests for the prompt and for each task."""
        if (self.project.bin / "curator").exists():
            # A hook waits only so long for its index, which on a busy machine is too short.
            self.project.run("curator", "recall", "--task", prompt)
        scripts = {prompt: calls} | (subagents or {})
        command = [self.executable, *self.arguments(prompt, flags)]
        requests = isolation.run(command, scripts, self.project.root, self.environment)
        (self.project.root.parent / "requests.json").write_text(json.dumps(requests, indent=1))
        return {key: [json.dumps(each) for each in sent] for key, sent in requests.items()}


def call(name, /, **input_):
    return {"name": name, "input": input_}
