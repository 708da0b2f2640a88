"""Search, across tiers and scopes."""

import os
from pathlib import Path

from support import INBOX, OLD, Repo, entry, lessons, occurrences

from curator import Curator
from curator.text.tokens import count_tokens

PIN = "Pin the Docker base image by digest"


def statements(repo, *arguments):
    return [hit["statement"] for hit in repo.ask("search", *arguments)]


def test_meaning_finds_what_shares_no_word(repo, real_models):
    repo.write(INBOX, entry("Store money as integer cents", "a") + entry(PIN, "b"))
    assert statements(repo, "currency rounding") == ["Store money as integer cents"]
    assert statements(repo, "prices") == ["Store money as integer cents"]
    assert statements(repo, "the best route to the base of a mountain") == []


def test_filters_and_what_is_left_out(repo):
    repo.write(
        INBOX,
        entry(PIN, "a", tags="[Docker]", confidence="validated")
        + entry("Prune the Docker cache weekly", "b", OLD),
    )
    repo.append(entry("Run Docker as root", "c", feedback="c"))
    assert len(statements(repo, "docker")) == 2 and len(statements(repo, "docker", "--all")) == 3
    for option in (["--tag", "docker"], ["--confidence", "validated"], ["--tier", "recent"]):
        assert statements(repo, "docker", *option) == [PIN]
    assert statements(repo, "docker", "--scope", "team") == statements(repo, "zebra") == []


def test_a_budget_covers_all_that_is_printed(repo):
    repo.write(INBOX, "".join(entry(text, "s", body="Why: " + text * 9) for text in lessons(20)))
    for budget in (60, 400):
        assert (
            budget / 2
            < count_tokens(repo.ok("search", "check fails", "--budget", budget))
            <= budget
        )


def test_reads_sway_only_this_machines_ranking(repo):
    repo.write(INBOX, entry("Cache the zebra index", "a") + entry("Cache the zebra table", "b"))
    repo.run()
    assert "index" in statements(repo, "cache zebra")[0]
    for _ in range(5):
        repo.ok("search", "table")
    assert "table" in statements(repo, "cache zebra")[0] and repo.status() == ""
    assert "index" in statements(repo.clone("elsewhere"), "cache zebra")[0]


def test_other_scopes_are_read_and_the_projects_own_wins(repo, tmp_path, monkeypatch):
    team = Repo.create(tmp_path / "team")
    team.write(INBOX, occurrences("Never squash the commits") + entry("Sign all the commits", "t"))
    Repo(Path(os.environ["CURATOR_HOME"]) / "global").write(INBOX, entry("Keep commits small", "g"))
    monkeypatch.setenv("CURATOR_TEAM", str(team.root))
    repo.write(INBOX, entry("Always squash the commits", "p"))
    assert {(hit["scope"], hit["statement"]) for hit in repo.ask("search", "commits")} == {
        ("project", "Always squash the commits"),
        ("team", "Sign all the commits"),
        ("global", "Keep commits small"),
    }


def test_a_kept_instance_sees_new_entries(repo):
    curator = Curator(repo.root)
    assert curator.search("docker") == []
    repo.append(entry(PIN, "a"))
    assert [hit.statement for hit in curator.search("docker")] == [PIN]
