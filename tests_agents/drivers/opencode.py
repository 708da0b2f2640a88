import json

from project import write
from scripted_model import URL

from drivers.base import Driver, call


class OpenCode(Driver):
    name = "opencode"
    program = "opencode-linux-x64/bin/opencode"
    resume = ("--continue",)

    def set_up(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{URL}/v1", "apiKey": "dummy"},
            "models": {"m": {}},
        }
        config = {"model": "mock/m", "permission": "allow", "provider": {"mock": provider}}
        write(self.project.home / ".config/opencode/opencode.json", config)
        downloads = ("MODELS_FETCH", "AUTOUPDATE", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        return {f"OPENCODE_DISABLE_{each}": "1" for each in downloads} | {
            "npm_config_offline": "true"
        }

    def arguments(self, prompt, flags):
        return ["run", prompt, *flags]

    def shell(self, command):
        return call("bash", command=command, description="Run")

    def edit(self, path, old, new):
        return [call("edit", filePath=str(self.project.root / path), oldString=old, newString=new)]

    def delegate(self, task):
        return [call("task", description="Help", prompt=task, subagent_type="general")]

    def mcp(self, tool, **input_):
        return call(f"curator_{tool}", **input_)


class OpenCode2(OpenCode):
    program = "@opencode/cli-linux-x64/bin/opencode"

    def arguments(self, prompt, flags):
        return ["run", "--standalone", prompt, *flags]

    def shell(self, command):
        return call("shell", command=command)

    def edit(self, path, old, new):
        return [call("edit", path=path, oldString=old, newString=new)]

    def delegate(self, task):
        return [call("subagent", description="Help", prompt=task, agent="general")]

    def mcp(self, tool, **input_):
        return call("execute", code=f"return await tools.curator.{tool}({json.dumps(input_)})")
