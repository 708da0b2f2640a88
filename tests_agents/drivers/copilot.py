from project import write
from scripted_model import URL

from drivers.base import Driver, call


class Copilot(Driver):
    name = "copilot"
    program = "@github/copilot-linux-x64/copilot"
    resume = ("--continue",)

    def set_up(self):
        config = {"trustedFolders": [str(self.project.root)]}
        write(self.project.home / ".copilot/config.json", config)
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{URL}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock",
            "COPILOT_AUTO_UPDATE": "false",
        }

    def arguments(self, prompt, flags):
        return ["--allow-all-tools", "-p", prompt, *flags]

    def shell(self, command):
        return call("bash", command=command, description="Run")

    def edit(self, path, old, new):
        return [call("edit", path=str(self.project.root / path), old_str=old, new_str=new)]

    def delegate(self, task):
        kind = {"agent_type": "general-purpose", "mode": "sync"}
        return [call("task", name="help", description="Help", prompt=task, **kind)]

    def mcp(self, tool, **input_):
        return call(f"curator-{tool}", **input_)
