"""`curator pr` against a bare remote and a stand-in `gh`, and the workflow that calls it."""

import json
import os
import re
import subprocess
import sys
from datetime import date

import pytest
import yaml
from support import (
    INBOX,
    MEMORY,
    OLD,
    PROJECT,
    SUMMARY,
    Repo,
    entry,
    later,
    lessons,
    occurrences,
    program,
)

from curator.git.github import GitHub
from curator.upkeep.pull_request_body import proposals_in
from curator.upkeep.setup.workflow import BRANCH, PATH, render_workflow

A, B, C, *MORE = lessons(20)


def step(workflow, name):
    steps = yaml.safe_load(workflow)["jobs"]["curate"]["steps"]
    return next(each for each in steps if each.get("name") == name)


class Team:
    def __init__(self, repo, state):
        self.dev, self.state, self.nights = repo, state, 0
        self.remote = Repo(repo.root.parent / "remote.git")
        repo.git("init", "-q", "--bare", "-b", "main", str(self.remote.root))
        repo.git("remote", "add", "origin", self.remote.root.as_uri())

    def push(self, text):
        self.dev.append(text)
        self.dev.commit()
        self.dev.git("push", "-q", "origin", "main")

    def fresh(self, *options):
        self.nights += 1
        self.remote.today = self.dev.today
        return self.remote.clone(f"clone{self.nights}", *options)

    def night(self, *arguments):
        runner = self.fresh()
        done = runner.ask("pr", *arguments)
        assert runner.status() == "" and runner.git("branch", "--show-current") == "main\n"
        return done

    def requests(self):
        return json.loads(self.state.read_text())

    def end(self, state):
        *earlier, last = self.requests()
        self.state.write_text(json.dumps([*earlier, last | {"state": state}]))

    def squash(self):
        self.dev.git("fetch", "-q")
        self.dev.git("merge", "--squash", f"origin/{BRANCH}")
        self.push("")
        self.end("MERGED")

    def proposed(self, path):
        return self.remote.git("show", f"{BRANCH}:{path}")


@pytest.fixture
def team(repo, tmp_path, monkeypatch):
    gh = tmp_path / "bin/gh"
    gh.parent.mkdir()
    gh.write_text(f'#!/bin/sh\nexec {sys.executable} -S {PROJECT}/tests/stand_in_gh.py "$@"\n')
    gh.chmod(0o755)
    (tmp_path / "gh.json").write_text("[]")
    monkeypatch.setenv("PATH", f"{gh.parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("STAND_IN_GH", str(tmp_path / "gh.json"))
    return Team(repo, tmp_path / "gh.json")


def test_a_pull_request_stays_current_for_two_weeks(team):
    team.push(occurrences(A) + occurrences(B) + occurrences(C, date=OLD))
    assert team.night()["action"] == "opened"
    reviewer = team.fresh("-b", BRANCH)
    reviewer.delete_bullet(A)
    reviewer.append("\nA reviewer's note.\n", MEMORY)
    reviewer.commit()
    reviewer.git("push", "-q")
    assert team.night()["action"] == "updated" and A not in team.proposed(SUMMARY)
    assert team.night()["action"] == "none"
    for day, text in zip((2, 3, 8, 14), MORE[:4], strict=True):
        team.dev.today = later(day)
        team.push(occurrences(text, date=later(day)) + entry(A, f"again{day}", later(day)))
        assert team.night()["action"] == "updated" and text in team.proposed(SUMMARY)
    (request,) = team.requests()
    assert "Promoted (6)" in request["body"] and "rejected" in request["body"]
    team.squash()
    assert team.night()["action"] == "none"
    main = team.fresh()
    main.ok("check")
    assert A not in main.read(MEMORY) and "A reviewer's note." in main.read(MEMORY)
    assert len(main.ask("entries")) == 9 + 4 * 4 and C not in main.read(INBOX)
    team.push(occurrences(MORE[-1]))
    assert team.night()["action"] == "opened" and "Promoted (1)" in team.requests()[1]["body"]


def test_a_pull_request_names_a_lesson_whose_code_has_gone(team):
    team.dev.write("laps.py", "def sum_laps(): ...\n")
    team.push(occurrences("Add up times with `sum_laps` only"))
    team.night()
    team.squash()
    team.dev.write("laps.py", "def total(): ...\n")
    team.push("")
    assert team.night()["action"] == "opened"
    note = "`sum_laps` is no longer in the repository"
    assert note in team.requests()[-1]["body"] and note in team.proposed(MEMORY)


def test_edits_on_both_branches_last(team):
    team.push(occurrences(A) + occurrences(B))
    team.night()
    team.squash()
    team.push(occurrences(C) + occurrences(MORE[0]) + entry(A, "s4") + entry(B, "s4"))
    team.night()
    reviewer = team.fresh("-b", BRANCH)
    reviewer.delete_bullet(MORE[0])
    reviewer.append("  - A reviewer's remark\n", MEMORY)
    reviewer.commit()
    reviewer.git("push", "-q")
    team.dev.delete_bullet(A)
    team.dev.replace(MEMORY, B, "Reworded on main")
    team.push("")
    team.night()
    memory = team.proposed(MEMORY)
    assert [text in memory for text in (A, MORE[0], C, "reviewer's remark")] == [
        False,
        False,
        True,
        True,
    ]
    assert "**Reworded on main** (confirmed 4x)" in memory and memory.count("Evidence") == 2


def test_a_reviewers_text_outlasts_whatever_the_default_branch_did(team):
    team.dev.write("AGENTS.md", "# Guide\n\nBuild with make.\n")
    team.push(occurrences(A) + entry(B, "s1"))
    team.dev.run()
    team.dev.ok("install", "agents")
    team.push(entry(C, "s1"))
    team.night()
    reviewer = team.fresh("-b", BRANCH)
    for repo, who, lesson in ((reviewer, "reviewer", MORE[0]), (team.dev, "developer", MORE[1])):
        repo.replace(INBOX, B, f"{B}, says the {who}")
        repo.append(entry(lesson, who))
        repo.replace("AGENTS.md", "with make", f"as the {who} does")
        repo.replace("AGENTS.md", f"- {A}", f"- Ask the {who} before a release\n- {A}")
        repo.commit()
        repo.git("push", "-q", "origin", "HEAD")
    assert team.night()["action"] == "updated"
    inbox, guide, memory = map(team.proposed, (INBOX, "AGENTS.md", MEMORY))
    assert MORE[0] in inbox and MORE[1] in inbox and "<<<<<<<" not in inbox + guide + memory
    for who in ("reviewer", "developer"):
        assert f"says the {who}" in inbox and f"as the {who} does" in guide
        assert f"Ask the {who}" in memory


def test_closed_proposals_wait_for_new_evidence(team):
    team.push(occurrences(A, date=OLD) + occurrences(B))
    team.night()
    team.end("CLOSED")
    team.remote.git("branch", "-D", BRANCH)
    team.push(entry(C, "s1"))
    assert team.night()["action"] == "none"
    team.push(entry(B, "s4"))
    assert team.night()["action"] == "opened"
    assert (
        B in team.proposed(MEMORY) and A not in team.proposed(MEMORY) and A in team.proposed(INBOX)
    )
    team.squash()
    assert team.night()["action"] == "none"


def test_the_body_fits_and_neither_mentions_nor_closes(team, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    active = "Ask @org/team, which fixes #12, closes org/repo#3 and GH-4: https://github.com/o/r/issues/5"
    team.push(
        occurrences(active) + "".join(occurrences(f"{t}, " * 8 + "done") for t in lessons(250, 3))
    )
    team.night()
    body = team.requests()[0]["body"]
    assert "Ask `@org/team`" in body and " more\n" in body and "How to review" in body
    assert not re.search(r"@\w|#\d|GH-\d|issues/", re.sub(r"`[^`]*`", "", body))
    assert "patterns_confirmed: 251" in (tmp_path / "summary").read_text()


def test_a_dry_run_pushes_nothing_and_direct_pushes_every_run(team):
    team.push(occurrences(A))
    assert A in team.night("--dry-run")["body"] and BRANCH not in team.remote.git("branch")
    team.night("--direct")
    team.night("--direct")
    assert len(team.fresh().ask("history")) == 2 and team.requests() == []


def test_an_agent_writes_cards_at_night_and_its_failure_stops_nothing(team, tmp_path):
    claude = tmp_path / "bin/claude"
    stand_in = PROJECT / "tests/refine/stand_in_agent.py"
    claude.write_text(f"#!/bin/sh\nexec {sys.executable} -S {stand_in} {tmp_path}\n")
    claude.chmod(0o755)
    (tmp_path / "script").write_text("logged-out")
    team.push(occurrences(A))
    first = team.night("--agent", "claude")
    assert first["action"] == "opened" and "Please log in" in first["report"]["alerts"][0]
    second = team.night("--agent", "claude")
    assert second["action"] == "updated" and "### Cards that an agent wrote" in second["body"]
    assert "memory/cards/" in team.remote.git("ls-tree", "-r", BRANCH)


def test_the_workflow_gives_an_agent_its_secret(repo):
    repo.ok("install", "workflow", "--from", "git+https://git.example/c@v1", "--agent", "codex")
    curate = step(repo.read(PATH), "Curate")
    assert curate["run"].endswith("--agent codex")
    assert curate["env"]["CODEX_API_KEY"] == "${{ secrets.CODEX_API_KEY }}"
    package = step(repo.read(PATH), "Install Codex")["run"].split()[-1]
    assert f"={package}\n" in (PROJECT / ".ci/agents").read_text()


def test_a_private_sources_token_goes_to_its_host_alone(repo):
    said = repo.ok("install", "workflow", "--from", "git+https://git.example/c@v1")
    subprocess.run([program("actionlint"), PATH], cwd=repo.root, check=True)
    variables = step(repo.read(PATH), "Install curator")["env"]
    assert "CURATOR_SOURCE_TOKEN" in said and "CURATOR_SOURCE_TOKEN" in variables["TOKEN"]
    variables |= {"TOKEN": "dummy", "GIT_TERMINAL_PROMPT": "0", "GIT_ASKPASS": ""}
    for host in ("git.example", "other.example"):
        asked, fill = f"url=https://{host}/c\n".encode(), ["git", "credential", "fill"]
        done = subprocess.run(fill, input=asked, env=os.environ | variables, capture_output=True)
        assert (b"password=dummy" in done.stdout) == (host == "git.example")


def test_every_action_is_pinned_to_a_commit():
    texts = [path.read_text() for path in (PROJECT / PATH).parent.iterdir()]
    versions = re.findall(r"uses: \S+@(\S+)", "".join(texts))
    assert versions and all(re.fullmatch("[0-9a-f]{40}", each) for each in versions)


@pytest.mark.parametrize(
    "address",
    [
        "https://me:dummy@github.example/org/repo.git",
        "https://github.example/org/repo/",
        "git@github.example:org/repo.git",
        "ssh://git@github.example:2222/org/repo",
        "work:org/repo",
    ],
)
def test_gh_is_told_which_repository_is_meant(team, tmp_path, address):
    ssh = tmp_path / "bin/ssh"
    ssh.write_text('#!/bin/sh\n[ "$1" = -G ] && echo user git && echo hostname github.example\n')
    ssh.chmod(0o755)
    team.push(entry(A, "s"))
    github = GitHub(team.dev.root, address)
    github.create("main", "base", "Title", "Body")
    assert team.requests()[0]["repo"] == "github.example/org/repo"
    assert github.latest("main", "base").body == "Body"


def test_the_proposals_are_found_whatever_is_added_around_them():
    mark = "<!-- curator:proposals {} -->\r\n".format
    assert proposals_in(f"{mark('aa')}Text\n{mark('bb cc')}\nA bot's summary") == {"bb", "cc"}


def test_without_gh_a_dry_run_still_prints_the_body(team, tmp_path, monkeypatch):
    team.push(occurrences(A))
    (tmp_path / "bin/gh").unlink()
    (tmp_path / "bin/git").symlink_to(program("git"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert "### Promoted (1)" in team.dev.ok("pr", "--dry-run")
    assert "without review" in team.dev.call("pr").err


def test_the_body_names_a_weak_match(team, weak_match):
    team.push(weak_match)
    assert "It rests on a weak match (67%)" in team.night("--dry-run")["body"]


def test_our_own_workflow_is_the_one_that_users_get():
    ours = (PROJECT / PATH).read_text()
    pinned_on = date.fromisoformat(step(ours, "Install curator")["env"]["UV_EXCLUDE_NEWER"][:10])
    assert ours == render_workflow(".", False, pinned_on)


def test_installing_again_pins_an_older_workflow_and_undo_takes_that_back(repo):
    older = (PROJECT / "tests/agents/released/workflow-0.1.0.txt").read_text()
    repo.append(older, PATH)
    repo.commit()
    repo.today = later(3)
    repo.ok("install", "workflow", "--from", "git+https://git.example/curator@v1")
    assert (
        step(repo.read(PATH), "Install curator")["env"]["UV_EXCLUDE_NEWER"]
        == f"{later(3)}T00:00:00Z"
    )
    repo.ok("undo")
    assert repo.read(PATH) == older


def test_the_model_caches_key_changes_only_with_the_models(tmp_path):
    script = step(render_workflow(".", False, date(2026, 1, 1)), "List the models")["run"]
    output = tmp_path / "output"
    variables = os.environ | {"HOME": str(tmp_path), "GITHUB_OUTPUT": str(output)}
    for folder in ("a/snapshots/1/config", "a/logs/today", "b/snapshots/1/config"):
        (tmp_path / ".cache/huggingface/hub" / folder).mkdir(parents=True)
        subprocess.run(["bash", "-e", "-c", script], env=variables, check=True)
    first, same_models, one_more = output.read_text().splitlines()
    assert first == same_models != one_more


def test_a_push_refused_for_its_workflow_changes_gets_a_hint(team):
    team.push(occurrences(A))
    hook = team.remote.root / "hooks/pre-receive"
    said = "refusing to allow a GitHub App to create or update workflow ci.yml"
    hook.write_text(f"#!/bin/sh\necho {said}\nexit 1\n")
    hook.chmod(0o755)
    refused = team.fresh().call("pr")
    assert refused.code == 1 and "may write workflows" in " ".join(refused.err.split())


@pytest.mark.parametrize("options", [[], ["--direct"]])
def test_the_installed_workflow_is_valid_and_its_source_is_there(repo, options):
    repo.commit("tools/curator/pyproject.toml", "")
    repo.ok("install", "workflow", "--from", "./tools/curator", *options)
    job = yaml.safe_load(repo.read(PATH))["jobs"]["curate"]
    assert ("pull-requests" in job["permissions"]) == (not options) and repo.status() == ""
    assert step(repo.read(PATH), "Install curator")["env"]["SOURCE"] == "./tools/curator"
    assert repo.call("install", "workflow", "--from", "wisdom-curator").code == 2
    subprocess.run([program("actionlint"), PATH], cwd=repo.root, check=True)
    repo.ok("install", "workflow", "--uninstall")
    assert not any(name.startswith(".github") for name in repo.files())


def test_the_body_says_how_likely_each_match_is(team):
    alike = entry("Pin each Docker base image to its digest so builds repeat", "s3")
    team.push(occurrences(A) + occurrences("Pin the Docker base image by digest", 2) + alike)
    body = team.night("--dry-run")["body"]
    assert re.search(r"\n  \d\d% likely: `curator merge p-\w+ p-\w+`", body)


def test_a_reported_correction_is_listed_for_a_decision(team):
    team.push(entry(A, "s", correction="true"))
    team.night()
    (request,) = team.requests()
    assert A in request["body"].partition("caveats that an agent reported")[2]
