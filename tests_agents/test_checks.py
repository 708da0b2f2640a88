"""A check warns of an edit, an enforced one refuses it, and the stop finds what the shell wrote."""

import json

from project import write

from curator.agents.events import STOP_HEADING

WARNS = "Keep fees in integer cents, since floats drift"
REFUSES = "Parse rates with the decimal module, since evaluating text runs it"
FILE = "billing/invoice.py"


def test_checks_reach_the_model(driver, clone):
    project = clone([driver.name], instruction_files=driver.instruction_files)
    checks = {WARNS: "wrong: ['float\\(']", REFUSES: "wrong: ['eval\\(']\nenforce: true"}
    for rule in checks:
        project.run("curator", "add", rule, "--session", "six")
    for entry in json.loads(project.run("curator", "entries", "--json")):
        if check := checks.get(entry["statement"]):
            card = f"---\nentry: {entry['id']}\n{check}\n---\n"
            write(project.root / f"memory/cards/{entry['id']}.md", card)
    project.commit("Add checks")
    agent, prompt = driver(project), "Carry on"
    refused = agent.edit(FILE, "total = 100", "total = eval(text)")
    warned = agent.edit(FILE, "total = 100", "total = float(text)")
    shell = agent.shell("echo 'fee = float(text)' > billing/fee.py")

    requests = agent.run(prompt, [*refused, *warned, shell])[prompt]

    assert (project.root / FILE).read_text() == "total = float(text)\n"
    after_refusal, after_warning = requests[len(refused)], requests[len(refused + warned)]
    assert REFUSES in after_refusal and f"at {FILE}:1)" in after_refusal
    assert WARNS not in after_refusal
    assert after_warning.count(WARNS) == 1 and f"at {FILE}:1 seems" in after_warning
    stops = requests[len(refused + warned) + 2 :]
    assert len(stops) == (driver.name != "opencode")  # it has no stop that takes a reply
    assert all(STOP_HEADING in each and "at billing/fee.py:1" in each for each in stops)
