"""What reaches the model in one session of work. Each agent runs it once for each set-up."""

from types import SimpleNamespace

import lessons
import pytest
from lessons import FOR_EDIT, FOR_FAILURE, FOR_PROMPT, FOR_SUBAGENT, PATTERN, PINNED, PROMPT, TASK


@pytest.fixture(scope="module", params=["alone", "with-every-agent"])
def session(request, driver, clone):
    """`after[step]` is the first request that the model got after that step."""
    if request.param == "alone":
        project = clone([driver.name], instruction_files=driver.instruction_files)
    else:
        files = ["claude", "gemini", "copilot", "cursor"]
        project = clone(lessons.EVERY_AGENT, instruction_files=files)
    agent = driver(project)
    steps = {
        "prompt": [],
        "ordinary command": [agent.shell("git status --short")],
        "edit": agent.edit("billing/invoice.py", "total = 100", "total = 99.5"),
        "failure": [agent.shell("dbtool upgrade")],
        "denial": [agent.shell("dbtool reset")],
        "retry": [agent.shell("dbtool reset")],
        "second failure": [agent.shell("dbtool upgrade")],
        "subagent": agent.delegate(TASK),
        "search": [agent.mcp("search", query="tooltips opacity")],
    }
    calls = [call for step in steps.values() for call in step]
    work = [agent.shell("dbtool upgrade"), agent.shell("touch subagent.done")]
    requests = agent.run(PROMPT, calls, subagents={TASK: work})
    after, done = {}, 0
    for name, step in steps.items():
        done += len(step)
        after[name] = requests[PROMPT][done]
    return SimpleNamespace(agent=agent, root=project.root, after=after, subagent=requests[TASK])


def test_a_lesson_comes_with_the_prompt(session):
    assert session.after["prompt"].count(FOR_PROMPT) == 1


def test_a_lesson_comes_with_the_edit(session):
    assert (session.root / "billing/invoice.py").read_text() == "total = 99.5\n"
    assert session.after["ordinary command"].count(FOR_EDIT) == 0
    assert session.after["edit"].count(FOR_EDIT) == 1


def test_a_lesson_comes_with_the_failure(session):
    assert session.after["edit"].count(FOR_FAILURE) == 0
    assert session.after["failure"].count(FOR_FAILURE) == 1


def test_an_unrelated_lesson_stays_away(session):
    assert session.after["subagent"].count(lessons.UNRELATED) == 0


def test_the_summary_comes_once(session):
    assert session.after["prompt"].count(PATTERN) == 1
    assert session.after["prompt"].count(PINNED) == 1


def test_nothing_is_said_twice(session):
    said = (PATTERN, FOR_PROMPT, FOR_EDIT, FOR_FAILURE)
    assert [session.after["second failure"].count(each) for each in said] == [1, 1, 1, 1]


def test_a_pinned_lesson_denies_its_command_once(session):
    assert session.after["denial"].count(PINNED) == session.after["failure"].count(PINNED) + 1
    assert session.after["denial"].count("All tables were emptied") == 0
    assert session.after["retry"].count("All tables were emptied") > 0
    assert (session.root / "resets.log").read_text() == "reset\n"


def test_a_subagent_gets_the_summary_once(session):
    assert session.subagent[-1].count(PATTERN) == 1


@pytest.mark.only("claude", "codex", "copilot", "opencode")  # Gemini does not mark its calls
def test_a_subagent_gets_a_lesson_that_its_parent_had(session):
    assert session.subagent[0].count(FOR_FAILURE) == 0
    assert session.subagent[-1].count(FOR_FAILURE) == 1


@pytest.mark.only("copilot", "opencode")  # the others send no event for the task as a prompt
def test_a_subagent_gets_the_lesson_for_its_task(session):
    assert session.subagent[-1].count(FOR_SUBAGENT) == 1
    assert session.subagent[-1].count(lessons.UNRELATED) == 0


def test_the_mcp_server_answers(session):
    assert session.after["search"].count(lessons.UNRELATED) > 0
