"""Repositories and machines that have only a part of the set-up."""

import lessons
import pytest
from lessons import FOR_PROMPT, PATTERN, PROMPT


def test_hooks_alone_bring_the_summary_once_even_after_a_resume(driver, clone):
    agent = driver(clone([driver.name], instruction_files=None))
    [first] = agent.run(PROMPT, [])[PROMPT]
    assert (first.count(PATTERN), first.count(FOR_PROMPT)) == (1, 1)

    again = "Go on with the delivery of webhook events to URLs"
    [resumed] = agent.run(again, [], *agent.resume)[again]
    if driver.name == "gemini" and PROMPT not in resumed:
        pytest.xfail("A headless resume drops the turn that begins with a start hook's reply.")
    assert PROMPT in resumed
    assert resumed.count(PATTERN) == 1
    assert resumed.count(FOR_PROMPT) <= 1  # Copilot drops it, if it came with the start


def test_a_teammate_without_curator_can_work(driver, clone):
    project = clone(lessons.EVERY_AGENT, instruction_files=driver.instruction_files)
    project.uninstall_curator()
    agent = driver(project)
    edit = agent.edit("billing/invoice.py", "total = 100", "total = 200")

    last = agent.run(PROMPT, [agent.shell("dbtool reset"), *edit])[PROMPT][-1]

    assert (project.root / "resets.log").read_text() == "reset\n"
    assert (project.root / "billing/invoice.py").read_text() == "total = 200\n"
    assert last.count(PATTERN) == 1  # from the instruction file
    assert last.count("curator: not found") + last.count("curator: command not found") == 0
