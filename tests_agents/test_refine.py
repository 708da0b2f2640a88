"""`refine --agent`, with each agent's real program."""

import json

import isolation
import lessons
import pytest
from project import write

from curator.agents.headless import OPENING

RULE = "Keep amounts as integer cents."


def refine(agent, reply):
    """The requests that the model got. The status and the messages are left in `said`."""
    project = agent.project
    (project.bin / agent.name).symlink_to(agent.executable)
    command = [
        "/bin/sh",
        "-c",
        f"curator refine --agent {agent.name} >../said 2>&1; echo $? >>../said",
    ]
    requests = isolation.run(command, {OPENING: reply}, project.root, agent.environment)
    said = (project.root.parent / "said").read_text()
    print(said)
    return requests[OPENING], said


def offered(request):
    """Gemini sends an empty group of tools. Codex puts some among the messages."""
    tools = [tool for tool in request.get("tools") or () if tool != {"functionDeclarations": []}]
    extra = [item for item in request.get("input", ()) if item.get("type") == "additional_tools"]
    return tools + [tool for item in extra for tool in item["tools"]]


def test_an_agent_answers_without_tools_hooks_or_instructions(driver, clone):
    project = clone(lessons.EVERY_AGENT, instruction_files=driver.instruction_files)
    agent = driver(project)
    questions = json.loads(project.run("curator", "refine", "--json"))["questions"]
    answers = [
        {"entry": each["entry"]}
        | ({"rule": RULE, "code": ["amount"]} if "cents" in each["text"] else {"same_as": []})
        for each in questions
    ]
    write(project.root / "CLAUDE.local.md", "Mention giraffes.")
    head = project.run("git", "rev-parse", "HEAD")

    [request], said = refine(agent, "\n".join(map(json.dumps, answers)))

    assert said.endswith("\n0\n")
    assert offered(request) == []
    assert "giraffes" not in json.dumps(request) and "curator:begin" not in json.dumps(request)
    assert project.run("git", "rev-parse", "HEAD^") == head
    [card] = (project.root / "memory/cards").iterdir()
    assert RULE in card.read_text() and f"by: {agent.name}" in card.read_text()


@pytest.mark.only("claude", "gemini")
def test_a_missing_login_is_explained(driver, clone):
    agent = driver(clone([driver.name]))
    agent.environment = {k: v for k, v in agent.environment.items() if not k.endswith("_KEY")}
    requests, said = refine(agent, "{}")
    assert requests == [] and said.endswith("\n1\n")
    assert "is logged in" in said and "Nothing was changed" in said
