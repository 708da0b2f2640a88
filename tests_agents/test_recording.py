"""Lessons that the agent records, and the session that they count for."""

import json
import shlex

import lessons
import pytest

NEW = "Quote every variable in deployment scripts"


def add(lesson):
    return f"curator add {shlex.quote(lesson)}"


def new_session_files(project):
    listed = project.run("git", "ls-files", "--others", "--modified", "context/learnings")
    return [(project.root / path).read_text() for path in listed.splitlines()]


@pytest.mark.only("codex")
def test_add_and_used_work_in_the_sandbox(driver, clone):
    project = clone(["codex"])
    agent = driver(project)
    commands = {
        "git": "test -w .git",
        "home": "test -w ~",
        "add": add(NEW),
        "used": f"curator used {shlex.quote(lessons.PATTERN)}",
    }
    script = "; ".join(f"{line}; echo {name} $? >> exits.log" for name, line in commands.items())

    agent.run("Take notes", [agent.shell(script)])

    exits = (project.root / "exits.log").read_text().splitlines()
    assert exits == ["git 1", "home 1", "add 0", "used 0"]
    assert any(NEW in text for text in new_session_files(project))
    project.run("curator", "run")
    [hit, *_] = json.loads(project.run("curator", "search", lessons.PATTERN, "--json"))
    assert (hit["statement"], hit["uses"]) == (lessons.PATTERN, 1)


@pytest.mark.only("codex", "gemini", "copilot", "opencode")
def test_the_command_line_and_mcp_are_one_session(driver, clone):
    project = clone([driver.name])
    agent = driver(project)
    other = "Stop the workers before rotating the queue's keys"
    shell = agent.shell(f"{add(NEW)}; sleep 5")  # the MCP server starts in the background

    agent.run("Take notes", [shell, agent.mcp("add", text=other)])

    [recorded] = new_session_files(project)
    assert NEW in recorded and other in recorded
    assert "Tester" not in recorded  # as it would be named if the conversation were not known


@pytest.mark.only("claude")
def test_the_command_line_mcp_and_a_resume_are_one_session(driver, clone):
    project = clone(["claude"])
    agent = driver(project)
    wordings = [NEW, f"Always q{NEW[1:]}", f"{NEW}, always"]
    connect = agent.shell("sleep 5")  # the MCP server starts in the background

    calls = [agent.shell(add(wordings[0])), connect, agent.mcp("add", text=wordings[1])]
    agent.run("Take notes", calls)
    agent.run("One more", [connect, agent.mcp("add", text=wordings[2])], *agent.resume)

    [recorded] = new_session_files(project)
    assert all(wording in recorded for wording in wordings)
    project.run("curator", "run")
    assert NEW[1:] not in (project.root / "memory/MEMORY.md").read_text()

    # Two sessions that really are new do promote it.
    for _ in range(2):
        agent.run("Take notes", [agent.shell(add(NEW))])
    project.run("curator", "run")
    assert NEW[1:] in (project.root / "memory/MEMORY.md").read_text()
