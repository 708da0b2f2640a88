from project import write
from scripted_model import URL

from drivers.base import Driver, call


class Gemini(Driver):
    name = "gemini"
    program = ".bin/gemini"
    resume = ("--resume", "latest")
    instruction_files = ("gemini",)

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.project.home / ".gemini/settings.json", settings)
        return {
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def arguments(self, prompt, flags):
        return ["-m", "gemini-2.5-pro", "--approval-mode", "yolo", "-p", prompt, *flags]

    def shell(self, command):
        return call("run_shell_command", command=command)

    def edit(self, path, old, new):
        return [call("replace", file_path=path, old_string=old, new_string=new, instruction="Edit")]

    def delegate(self, task):
        return [call("invoke_agent", agent_name="generalist", prompt=task)]

    def mcp(self, tool, **input_):
        return call(f"mcp_curator_{tool}", **input_)
