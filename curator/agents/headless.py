"""Get one answer from an agent's own program, with no tools, hooks or repository.

tests_agents/test_refine.py checks what each program then offers its model.
"""

import json
import re
import tempfile
import tomllib
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from curator.agents.logs import agent_home
from curator.agents.process import ProgramError, locate, run_program, words_of
from curator.errors import RefusedError

# Starts every prompt, so that a saved transcript of it is not taken for a person's session.
OPENING = "This request comes from `curator refine`."
_TIMEOUT = 600.0  # seconds for one reply
_ROLE = "You answer questions about a repository in JSON Lines."


class _Call(NamedTuple):
    """No word holds users' text, a path or a quote, which Windows' `.cmd` launchers would spoil."""

    words: list[str]
    reply: Callable[[str], str] = str  # the model's text, from the program's output
    variables: Mapping[str, str] = {}
    files: Mapping[str, str] = {}  # to write in the folder where it runs


def _claude() -> _Call:
    # Not --bare, which ignores a subscription's login.
    flags = "-p --safe-mode --tools= --strict-mcp-config --no-session-persistence"
    return _Call([*flags.split(), "--system-prompt", _ROLE])


def _codex() -> _Call:
    features = (
        "hooks shell_tool unified_exec view_image multi_agent goals sleep_tool apps plugins "
        "image_generation browser_use computer_use tool_suggest unbounded_connection_retries"
    )
    # As settings, since --disable fails on a feature that this version does not know.
    settings = [f"features.{name}=false" for name in features.split()]
    settings += ["web_search=disabled", "agents.enabled=false", "model_catalog_json=models.json"]
    settings += ["tools.experimental_request_user_input.enabled=false"]
    # One by one, since --ignore-user-config would drop the user's provider too.
    with suppress(OSError, ValueError):
        config = (agent_home("CODEX_HOME", ".codex") / "config.toml").read_text("utf-8-sig")
        servers = tomllib.loads(config).get("mcp_servers", ())
        settings += [f"mcp_servers.{name}.enabled=false" for name in servers]
    flags = "exec --ephemeral --skip-git-repo-check -s read-only"
    words = [*flags.split(), *(word for each in settings for word in ("-c", each)), "-"]
    return _Call(words, files={"models.json": _codex_models()})


def _codex_models() -> str:
    """Its catalogue of models gives each some tools that no setting takes away."""
    catalogue = next(_objects_in(run_program(["codex", "debug", "models"], "", 60)), {})
    bare = dict.fromkeys(("apply_patch_tool_type", "tool_mode", "multi_agent_version"))
    bare |= {"experimental_supported_tools": [], "supports_search_tool": False}
    return json.dumps({"models": [model | bare for model in catalogue.get("models", ())]})


def _gemini() -> _Call:
    # Not plan mode, which a headless run can leave for one that allows everything.
    flags = "-o json --skip-trust --policy deny.toml -e none --allowed-mcp-server-names none"
    files = {
        "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
        ".gemini/settings.json": json.dumps({"hooksConfig": {"enabled": False}}),
    }
    return _Call(flags.split(), _gemini_reply, {"GEMINI_CLI_TRUST_WORKSPACE": "true"}, files)


def _gemini_reply(output: str) -> str:
    return "".join(str(each.get("response", "")) for each in _objects_in(output)) or output


def _copilot() -> _Call:
    flags = "-s --available-tools none --no-custom-instructions --disable-builtin-mcps"
    return _Call([*flags.split(), "--no-ask-user"])


def _opencode() -> _Call:
    is_first = run_program(["opencode", "--version"], "", 60).startswith(("0.", "1."))
    flags = "run --format json --agent curator --title curator"
    agent = {"mode": "primary", "prompt": _ROLE, "permission": {"*": "deny"}}
    config = {"agent": {"curator": agent}} | (
        {} if is_first else {"plugins": ["-opencode.tool.skill"]}
    )
    variables = {"OPENCODE_CONFIG_CONTENT": json.dumps(config)}
    words = [*flags.split(), "--pure" if is_first else "--standalone"]
    return _Call(words, _opencode_reply, variables)


def _opencode_reply(output: str) -> str:
    parts = [event.get("part", {}) for event in _objects_in(output) if event.get("type") == "text"]
    return "\n".join(part.get("text", "") for part in parts) or output


class Program(NamedTuple):
    title: str
    call: Callable[[], _Call]
    package: str  # on npm, at the version that is tested
    secret: str  # the variable that logs it in where nobody can


PROGRAMS = {
    "claude": Program(
        "Claude Code", _claude, "@anthropic-ai/claude-code@2.1.358", "ANTHROPIC_API_KEY"
    ),
    "codex": Program("Codex", _codex, "@openai/codex@0.177.3", "CODEX_API_KEY"),
    "gemini": Program("Gemini CLI", _gemini, "@google/gemini-cli@0.72.0", "GEMINI_API_KEY"),
    "copilot": Program("Copilot CLI", _copilot, "@github/copilot@1.0.102", "COPILOT_GITHUB_TOKEN"),
    "opencode": Program("OpenCode", _opencode, "opencode-ai@1.19.5", "OPENCODE_API_KEY"),
}


def program_of(agent: str) -> Program:
    if agent not in PROGRAMS:
        raise RefusedError(f"curator cannot run `{agent}`. Choose from {', '.join(PROGRAMS)}.")
    return PROGRAMS[agent]


class Respondent(NamedTuple):
    name: str  # signs the cards
    title: str
    remedy: str  # for when it fails
    ask: Callable[[str], str]


def respondent_for(
    agent: str | None, command: str | None, folder: Path, timeout: float | None
) -> Respondent:
    if agent and not command:
        return agent_respondent(agent, timeout or _TIMEOUT)
    if command and not agent:
        return _command_respondent(command, folder, timeout or _TIMEOUT)
    raise RefusedError("Give either an agent or a command.")


def agent_respondent(agent: str, timeout: float = _TIMEOUT) -> Respondent:
    program = program_of(agent)
    remedy = (
        f"Check that `{agent}` starts and is logged in, or set {program.secret}. "
        "If it is only slow, raise --timeout."
    )
    ask = partial(_ask_agent, agent, cache(program.call), timeout)
    return Respondent(agent, program.title, remedy, ask)


def _command_respondent(command: str, folder: Path, timeout: float) -> Respondent:
    """It is known by its program alone, since its arguments may hold a key."""
    words = words_of(command)
    name = Path(words[0]).stem
    remedy = (
        "It must read the prompt on standard input, and print JSON Lines. "
        "If it is only slow, raise --timeout."
    )
    ask = partial(run_program, words, timeout=timeout, folder=folder)
    return Respondent(name, f"`{name}`", remedy, ask)


def _ask_agent(agent: str, make_call: Callable[[], _Call], timeout: float, prompt: str) -> str:
    if not locate(agent):
        raise ProgramError(f"it is not installed, or `{agent}` is not on PATH.")
    call = make_call()
    with tempfile.TemporaryDirectory(prefix="curator-refine-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        for path, text in call.files.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        variables = {"PWD": name, **call.variables}  # OpenCode trusts PWD over its real folder
        return call.reply(run_program([agent, *call.words], prompt, timeout, folder, variables))


def _objects_in(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects, whatever prose, fences or torn lines lie between."""
    decoder, end = json.JSONDecoder(), 0
    for start in re.finditer(r"\{\s*\"", text):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = decoder.raw_decode(text, start.start())
                yield found
