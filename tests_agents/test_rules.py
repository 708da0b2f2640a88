"""Rule files reach an agent on a machine that has no curator."""

import json

import pytest
from drivers.base import call
from lessons import FOR_EDIT, PROMPT
from project import write


@pytest.mark.only("claude", "copilot")
@pytest.mark.parametrize("hooks", ["no curator", "with hooks"])
def test_a_rule_comes_once_and_only_for_a_matching_file(driver, clone, hooks):
    project = clone([driver.name])
    write(project.root / "web/page.py", "title = 1\n")
    project.commit("Add a page")
    entries = json.loads(project.run("curator", "entries", "--json"))
    [entry] = (each["id"] for each in entries if each["statement"] == FOR_EDIT)
    write(project.home / "answers.jsonl", {"entry": entry, "files": ["billing/**/*.py"]})
    project.run("curator", "refine", "--answers", project.home / "answers.jsonl")
    project.run("curator", "confirm", entry)
    project.run("curator", "install", "rules", "claude", "copilot")
    if hooks == "no curator":
        project.uninstall_curator()
    tool, key = ("Read", "file_path") if driver.name == "claude" else ("view", "path")
    reads = [
        call(tool, **{key: str(project.root / p)}) for p in ("web/page.py", "billing/invoice.py")
    ]
    agent = driver(project)

    requests = agent.run(PROMPT, [*reads, *agent.edit("billing/invoice.py", "100", "200")])[PROMPT]

    start, other, matching, *_, edited = (each.count(FOR_EDIT) for each in requests)
    assert (start, other, matching, edited) == (0, 0, 1, 1)
