from scripted_model import URL

from drivers.base import Driver, call


class Claude(Driver):
    name = "claude"
    program = "@anthropic-ai/claude-code-linux-x64/claude"
    resume = ("--continue",)

    def set_up(self):
        return {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def arguments(self, prompt, flags):
        tools = "Bash,Read,Edit,Agent,mcp__curator"
        return ["-p", prompt, "--allowedTools", tools, "--permission-mode", "default", *flags]

    def shell(self, command):
        return call("Bash", command=command)

    def edit(self, path, old, new):
        file = str(self.project.root / path)
        return [
            call("Read", file_path=file),
            call("Edit", file_path=file, old_string=old, new_string=new),
        ]

    def delegate(self, task):
        return [call("Agent", description="Help", prompt=task, run_in_background=False)]

    def mcp(self, tool, **input_):
        return call(f"mcp__curator__{tool}", **input_)
