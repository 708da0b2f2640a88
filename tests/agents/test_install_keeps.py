"""`install` and `init` leave other people's hooks, edits, comments and layout as they are."""

import json
import random
import tomllib
from pathlib import Path

import pytest

from curator.agents.json_text import JsonText
from curator.agents.settings import has_hooks
from curator.agents.setups import INSTALLED_FILES
from curator.errors import RefusedError

CLAUDE = ".claude/settings.json"
SKILL, PLUGIN = ".claude/skills/curator/SKILL.md", ".opencode/plugins/curator.js"
WORKFLOW = ".github/workflows/curator.yml"
SOURCE = "git+https://git.example/curator@v2"
RELEASED = Path(__file__).with_name("released")
FOREIGN = [
    "guardrail hook pre-tool --agent claude",
    "guardrail hook prompt --agent claude 2>/dev/null || true",
    "guardrail hook session-end --agent claude",
    "guardrail hook session-start --command curator",
    "data-curator hook session-start",
    "/srv/curator/bin/notify hook session-start",
    "./audit.sh && curator hook session-start --agent claude",
    "curator hook session-start --agent claude --command curator && ./audit.sh",
]


def group(*lines):
    return {"hooks": [{"type": "command", "command": line} for line in lines]}


def written(value, rng, end, depth=0):
    """JSON as people type it: any spacing, with comments and trailing commas."""
    if not isinstance(value, dict | list):
        return "1e+5" if value == 1e5 else json.dumps(value, ensure_ascii=rng.random() < 0.5)

    def gap():
        line = end + "\t" * depth
        return rng.choice(["", " ", line, line, f' // é, "{rng.random()}"}}{line}', "/* ], */"])

    names = [f'"{name}": ' for name in value] if isinstance(value, dict) else [""] * len(value)
    values = value.values() if isinstance(value, dict) else value
    members = [
        gap() + name + written(each, rng, end, depth + 1)
        for name, each in zip(names, values, strict=True)
    ]
    inside = ",".join(members) + ("," if members and rng.random() < 0.2 else "") + gap()
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


@pytest.mark.parametrize("path", [path for path in INSTALLED_FILES if path.endswith(".json")])
def test_every_other_byte_of_the_settings_stays(path):
    rng, edit = random.Random(path), INSTALLED_FILES[path].edit
    for _ in range(25):
        events = rng.sample(["SessionStart", "sessionStart", "PreToolUse", "Stop"], 2)
        optional = {
            "hooks": {event: [group(rng.choice(FOREIGN)), group("a", "b")] for event in events},
            "mcpServers": {"docs": {"command": "docs"}},
            "mcp": {"docs": {}},
            "misc": ["https://example.com/a//b", "/* ü */", 1e5, None, []],
        }
        theirs = {"model": "m", "version": 1} | dict(rng.sample(list(optional.items()), 3))
        end = rng.choice(["\n", "\r\n"])
        text = rng.choice(["", "\ufeff", f"// Ours{end}"]) + written(theirs, rng, end) + end
        installed = edit(text, ["curator"])
        remaining = iter(installed)
        assert all(character in remaining for character in text)
        assert JsonText(installed).value == json.loads(edit(json.dumps(theirs), ["curator"]))
        assert installed != text and edit(installed, ["curator"]) == installed
        assert edit(edit(installed, ["uv", "run", "curator"]), None) == text


def test_comments_among_curators_own_entries_stay():
    text = '{"mcpServers": {"curator": {\n  // why\n  "command": "old", "args": [/* how */]}}}'
    for command in (["curator"], None):
        text = INSTALLED_FILES[".mcp.json"].edit(text, command)
        assert "// why" in text and "/* how */" in text
    assert JsonText(text).value == {"mcpServers": {}}


@pytest.mark.parametrize(
    "text", ['{"a": ', "[]", "{,}", '{"a": NaN}', '{"hooks": 3}', '{"hooks": {"PreToolUse": {}}}']
)
def test_broken_settings_are_refused(text):
    with pytest.raises(RefusedError, match=r"settings\.json"):
        INSTALLED_FILES[CLAUDE].edit(text, ["curator"])


def test_every_other_byte_of_the_toml_stays():
    rng, edit = random.Random(1), INSTALLED_FILES[".codex/config.toml"].edit
    tables = ["[mcp_servers.a]\nx='a' # a", "# On b\n[mcp_servers.b]", "# On c\n[c]\ny = [ 1,2 ]"]
    for _ in range(30):
        parts = ["model='m'", *rng.sample(tables, rng.randrange(4))]
        text = ("\n\n".join(parts) + "\n").replace("\n", rng.choice(["\n", "\r\n"]))
        installed = edit(text, ["old"])
        assert installed.startswith(text) and edit(installed, None) == text
        later = installed + "\n# On d\n[d]\n"
        assert edit(later, ["new"]) == later.replace('"old"', '"new"')
        assert "# On d\n[d]\n" in edit(later, None)
        assert "curator" not in tomllib.loads(edit(later, None)).get("mcp_servers", {})


def test_other_tools_hooks_stay(repo):
    assert not has_hooks(json.dumps(FOREIGN))
    ours = "curator hook prompt --agent claude 2>/dev/null || true"
    hooks = {name: [group(*FOREIGN)] for name in ("SessionStart", "SessionEnd")}
    repo.commit(CLAUDE, json.dumps({"hooks": hooks | {"UserPromptSubmit": [group(ours, "a")]}}))
    repo.ok("install", "hooks", "claude", "--command", "./tool")
    assert "./tool hook prompt" in repo.read(CLAUDE) and ours not in repo.read(CLAUDE)
    assert json.loads(repo.read(CLAUDE))["hooks"]["SessionEnd"] == hooks["SessionEnd"]


def test_hooks_with_any_command_are_known_again(repo):
    text = json.dumps({"hooks": {"UserPromptSubmit": [group(*FOREIGN)]}})
    repo.commit(CLAUDE, text)
    repo.ok("install", "hooks", "claude", "--command", "uvx 'a tool'", "--capture-sessions")
    repo.ok("install", "hooks", "claude", "--command", "./other")
    assert "a tool" not in repo.read(CLAUDE) and "other hook session-end" in repo.read(CLAUDE)
    repo.ok("install", "hooks", "claude", "--uninstall")
    assert repo.read(CLAUDE) == text


def test_a_line_between_the_git_hooks_markers_stays(repo):
    repo.ok("install", "hooks", "git")
    hook = repo.root / ".git/hooks/post-commit"
    hook.write_text(hook.read_text().replace("# curator:end", "true theirs\n# curator:end"))
    repo.ok("install", "hooks", "git", "--command", "true")
    repo.ok("install", "hooks", "git", "--uninstall")
    assert hook.read_text() == "#!/bin/sh\ntrue theirs\n"


@pytest.mark.parametrize(
    ("path", "release", "words"),
    [
        (SKILL, "skill-0.2.0", ["hooks", "claude"]),
        (PLUGIN, "plugin-0.2.0", ["hooks", "opencode"]),
        (WORKFLOW, "workflow-0.1.0", ["workflow", "--from", SOURCE]),
        (WORKFLOW, "workflow-0.2.0", ["workflow", "--from", SOURCE]),
    ],
)
def test_a_file_is_upgraded_unless_it_was_edited(repo, path, release, words):
    old = (RELEASED / f"{release}.txt").read_text("utf-8")
    repo.commit(path, old.replace("\n", "\r\n"))
    repo.ok("install", *words)
    new = repo.read(path)
    assert "checksum" in new
    for text, save in ((old, repo.commit), (new, repo.write)):
        save(path, f"{text}# Ours\n")
        for more in ([], ["--uninstall"]):
            outcome = repo.call("install", *words, *more)
            assert "has been edited" in " ".join((outcome.out + outcome.err).split())
            assert repo.read(path) == f"{text}# Ours\n"


def test_the_workflow_needs_a_source_and_an_old_wheel_goes(repo):
    wheel = ".github/curator/wisdom_curator-0.2.0-py3-none-any.whl"
    repo.write(wheel, "wheel")
    repo.commit(WORKFLOW, (RELEASED / "workflow-0.2.0.txt").read_text("utf-8"))
    refused = repo.call("install", "workflow")
    assert refused.code == 2 and "--from" in refused.err and wheel in repo.files()
    repo.ok("install", "workflow", "--from", SOURCE)
    assert wheel not in repo.files() and repo.status() == ""
