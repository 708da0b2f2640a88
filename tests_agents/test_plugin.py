"""The plugin, installed from this repository's marketplace by Claude Code's own commands."""

import isolation
import pytest
from lessons import FOR_EDIT, FOR_PROMPT, PATTERN, PROMPT, UNRELATED
from project import CHECKOUT, Project, write

pytestmark = pytest.mark.only("claude")
SKILL, HOW_TO_RECORD = (
    "Look up and record this repository",
    "that a later session should know, record",
)


def with_plugin(agent):
    for words in (["marketplace", "add", CHECKOUT], ["install", "curator@curator"]):
        command = [agent.executable, "plugin", *words]
        isolation.run(command, {}, agent.project.root, agent.environment)
    return agent


def test_lessons_arrive_in_a_repository_that_was_never_set_up(driver, tmp_path):
    project = Project(tmp_path)
    write(project.root / "billing/invoice.py", "total = 100\n")
    write(project.root / "tasks/lessons.md", f"# Lessons\n\n- {FOR_EDIT}\n")
    project.commit("Start")
    agent = with_plugin(driver(project))
    server = "mcp__plugin_curator_curator"
    recall = {"name": f"{server}__recall", "input": {"files": ["billing/invoice.py"]}}
    calls = [*agent.edit("billing/invoice.py", "100", "99.5"), recall]

    first, *_, edited, asked = agent.run(PROMPT, calls, "--allowedTools", server)[PROMPT]

    assert SKILL in first
    assert [each.count(FOR_EDIT) for each in (first, edited, asked)] == [0, 1, 2]
    assert project.run("git", "status", "--porcelain") == " M billing/invoice.py\n"


def test_the_model_is_told_nothing_in_a_repository_with_no_lessons(driver, tmp_path):
    project = Project(tmp_path)
    project.commit("Start")
    agent = with_plugin(driver(project))
    last = agent.run(PROMPT, [agent.shell("git status")])[PROMPT][-1]
    assert SKILL in last
    assert HOW_TO_RECORD not in last and "The memory of this repository" not in last
    assert project.run("git", "status", "--porcelain", "--ignored") == ""


def test_nothing_comes_twice_beside_the_hooks_of_the_repository(driver, clone):
    agent = with_plugin(driver(clone(["claude"], instruction_files=None)))
    first, *_, last = agent.run(PROMPT, [agent.mcp("search", query="tooltips opacity")])[PROMPT]
    assert [first.count(text) for text in (PATTERN, FOR_PROMPT, HOW_TO_RECORD)] == [1, 1, 1]
    assert UNRELATED in last and "mcp__plugin_curator" not in last
