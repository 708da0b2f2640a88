"""Use the installed curator once in each way: a hook, a run with the models, compress, MCP, HTTP.

It needs only the `mcp` and `serve` extras, and works on a copy of the example, on any system.
"""

import asyncio
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

TESTS = Path(__file__).resolve().parents[1] / "tests"
CURATOR = [sys.executable, "-m", "curator"]
LESSON = "Run TypeScript tests with tsx"


def run(repo: Path, *command: str, stdin: str = "") -> str:
    return subprocess.check_output(command, cwd=repo, input=stdin, encoding="utf-8")


def check_hook(repo: Path) -> None:
    run(repo, *CURATOR, "init", "--agent", "claude", "--agent", "opencode")
    call = {"tool_name": "Bash", "tool_input": {"command": "node --test"}}
    event = json.dumps({"session_id": "one", "cwd": str(repo), **call})
    told = run(repo, *CURATOR, "hook", "before-tool", "--agent", "claude", stdin=event)
    assert LESSON in told


def check_commands(repo: Path) -> None:
    assert LESSON in run(repo, *CURATOR, "recall", "--command", "node --test")
    run(repo, *CURATOR, "run", "--matcher", "models")
    assert LESSON in (repo / "memory/MEMORY.md").read_text(encoding="utf-8")
    run(repo, *CURATOR, "add", "Use pnpm, not npm")
    assert "pnpm" in run(repo, *CURATOR, "search", "npm install")
    run(repo, *CURATOR, "install", "hooks", "codex")
    run(repo, *CURATOR, "install", "workflow", "--from", "git+https://git.example/curator")
    run(repo, *CURATOR, "check")
    thread = repo.parent / "thread.json"
    said = "I moved to Lisbon, and my budget is two hundred euros. Call me on +44 20 7946 0958."
    thread.write_text(json.dumps([{"role": "user", "content": said}]), encoding="utf-8")
    memory = run(repo, *CURATOR, "compress", "--thread", str(thread), "--dry-run")
    assert "budget" in memory and "7946" not in memory


async def check_mcp(repo: Path) -> None:
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "curator", "mcp"], env=dict(os.environ), cwd=repo
    )
    async with Client(server) as client:
        found = await client.call_tool("search", {"query": "TypeScript tests"})
    assert LESSON in json.dumps(found.structured_content)


def check_http(repo: Path) -> None:
    command = [*CURATOR, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=repo, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            links = (re.search(r"(127\.0\.0\.1:\d+)/#token=(\S+)", line) for line in server.stdout)
            address, token = next(filter(None, links)).groups()
            connection = http.client.HTTPConnection(address, timeout=60)
            for path, expected in (("/", "<html"), ("/api/memories", LESSON)):
                connection.request("GET", path, headers={"Authorization": f"Bearer {token}"})
                assert expected in connection.getresponse().read().decode()
        finally:
            server.terminate()


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["CURATOR_HOME"] = str(Path(folder, "home"))
        os.environ["CURATOR_CACHE"] = str(Path(folder, "cache"))
        os.environ["GIT_CONFIG_GLOBAL"] = os.devnull
        os.environ.pop("CLAUDE_PROJECT_DIR", None)  # the MCP server would serve that folder
        repo = shutil.copytree(TESTS / "example", Path(folder, "repo"))
        run(repo, "git", "init", "-q")
        run(repo, "git", "config", "user.name", "Tester")
        run(repo, "git", "config", "user.email", "tester@example.com")
        run(repo, "git", "add", ".")
        run(repo, "git", "commit", "-q", "-m", "Add the example")
        check_hook(repo)
        check_commands(repo)
        asyncio.run(check_mcp(repo))
        check_http(repo)
    print("The hook, the commands, MCP and HTTP work.")


if __name__ == "__main__":
    main()
