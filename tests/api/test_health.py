"""What `health` and the overview say of whether lessons reach agents."""

import os
import sys
from pathlib import Path

from support import INBOX, OLD, entry, lessons, occurrences

from curator import Curator

A, B = lessons(2)


def test_health_leads_from_an_empty_memory_to_agents_that_recall(repo, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    out, empty = repo.ok("health"), repo.ask("health")
    assert out.startswith("There is no lesson") and "of 100" not in out
    assert (empty["status"], empty["score"]) == ("warning", 0)
    assert empty["next_step"]["command"] == "curator init"
    repo.write(INBOX, occurrences(A))
    repo.run()
    assert repo.ok("health").startswith("No agent is given the 1 lesson here.")
    repo.ok(*repo.ask("health")["next_step"]["command"].split()[1:])
    assert repo.ask("health")["next_step"]["command"] == "curator refine --agent claude"
    assert "1 lesson should be recalled: curator refine" in repo.ok("init")
    Curator(repo.root).answer([{"entry": each["id"]} for each in repo.ask("entries")])
    found = repo.ask("health")
    assert (found["status"], found["next_step"]["command"]) == ("healthy", None)
    assert (found["reach"]["agents"], found["reach"]["in_summary"]) == (["claude"], 1)


def test_the_overview_has_the_figures_of_health_and_a_failed_run(repo):
    repo.commit(INBOX, occurrences(A) + entry(B, "s1", OLD))
    repo.run()
    repo.append(entry(B, "s2", OLD))
    repo.hook("pre-commit", "exit 1")
    assert repo.call("run").code == 1
    overview, health = Curator(repo.root).overview(), Curator(repo.root).health()
    assert overview.health == health and (health.patterns, health.stale) == (2, 2)
    assert health.in_memory == 1 and overview.last_run.status == "failed"
    assert health.next_step.command == "curator run"


def test_an_empty_summary_with_no_hook_reaches_nobody(repo):
    repo.commit(INBOX, entry(A, "s1"))
    repo.run()
    repo.ok("install", "agents")
    found = repo.ask("health")
    assert found["score_parts"]["reach"]["points"] == 0
    assert [alert["code"] for alert in found["alerts"]] == ["no-agents"]
    assert repo.call("health", "--strict").code == 1
    repo.ok("confirm", A)
    assert repo.ask("health")["score_parts"]["reach"]["points"] == 20
