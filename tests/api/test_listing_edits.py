"""Edits of the summary and of the agents' regions are a person's decisions."""

import re

import pytest
from support import INBOX, MEMORY, SUMMARY, occurrences, prepared

AGENTS = "AGENTS.md"
CENTS, UTC = "Store money as integer cents", "Write timestamps in UTC"
OWN, TIDE = "Tag releases from main only", "Never call the tide service from unit tests"
NEW = "Ask before any release on a Friday"


@prepared
def team(repo):
    repo.write(MEMORY, f"# Memory\n\n- {OWN}\n")
    repo.commit(INBOX, occurrences(CENTS) + occurrences(UTC))
    repo.ok("add", TIDE, "--correction", "--session", "s9")
    repo.ok("install", "agents")


def delete(repo, path, words):
    repo.write(path, re.sub(rf"(?m)^- {words}.*\n", "", repo.read(path)))


@pytest.mark.parametrize("path", [AGENTS, SUMMARY])
def test_added_deleted_and_reworded_lines_last(team, path):
    delete(team, path, OWN)
    delete(team, path, UTC)
    team.replace(path, "tide service", "tide gateway")
    team.replace(path, f"- {CENTS}\n", f"- {CENTS}\n- {NEW}\n\n```sh\nmake ship\n```\n")
    team.write(path, team.read(path).replace("\n- ", "\n* ").replace("\n", "\r\n"))
    assert "UTC" not in team.ok("recall", "--task", "write timestamps in UTC")
    assert any(NEW in alert for alert in team.run()["alerts"])
    for text in map(team.read, (AGENTS, SUMMARY)):
        assert NEW in text and CENTS in text and text.count("tide gateway") == 1
        assert OWN not in text and UTC not in text and "tide service" not in text
    assert "make ship" in team.read(MEMORY) and OWN not in team.read(MEMORY)
    assert "tide" not in team.read(MEMORY)
    before = team.files()
    team.run()
    assert team.files() == before


def test_an_emptied_region_decides_nothing(team):
    team.commit(AGENTS, re.sub(r"(?m)^- .*\n", "", team.read(AGENTS)))
    team.run()
    assert all(rule in team.read(AGENTS) for rule in (CENTS, UTC, OWN, TIDE))


def test_one_side_of_a_conflict_decides_nothing(team):
    team.git("checkout", "-qb", "side")
    team.replace(AGENTS, "### Patterns\n\n", f"### Patterns\n\n- {NEW}\n")
    team.commit()
    team.git("checkout", "-q", "-")
    team.append(occurrences("Close file handles after reading"))
    team.run()
    team.git("merge", "-X", "theirs", "--no-edit", "side")
    assert "handles" not in team.read(AGENTS)
    team.run()
    assert "handles" in team.read(AGENTS) and NEW in team.read(AGENTS)


def test_without_a_stamp_the_last_written_version_is_the_base(team):
    team.write(AGENTS, re.sub(r"<!-- curator:lines.*\n", "", team.read(AGENTS)))
    delete(team, AGENTS, UTC)
    team.replace(AGENTS, f"- {OWN}\n", f"- {OWN}\n- {NEW}\n")
    team.commit()
    team.run()
    assert NEW in team.read(MEMORY) and UTC not in team.read(MEMORY)
    assert "tide" not in team.read(MEMORY) and TIDE in team.read(AGENTS)


def test_text_from_an_ignored_file_stays_in_it(team):
    team.commit(".gitignore", "GEMINI.md\n")
    team.ok("install", "agents", "gemini")
    team.replace("GEMINI.md", f"- {OWN}\n", f"- {OWN}\n- {NEW}\n")
    team.run()
    assert team.read("GEMINI.md").count(NEW) == 1 and NEW not in team.git("log", "-p")


def test_uninstalling_keeps_an_added_rule(team):
    team.replace(AGENTS, f"- {OWN}\n", f"- {OWN}\n- {NEW}\n")
    team.ok("install", "agents", "--uninstall")
    assert NEW in team.read(MEMORY) and AGENTS not in team.files()


def test_a_replacement_in_every_file_rejects_nothing(team):
    for path in (INBOX, AGENTS, SUMMARY):
        team.replace(path, "integer cents", "integer pence")
    team.run()
    assert team.pattern("integer pence")["status"] == "confirmed"
    assert all("integer pence" in team.read(path) for path in (AGENTS, SUMMARY, MEMORY))
