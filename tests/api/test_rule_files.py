"""`install rules`: confirmed lessons in each agent's own rule files."""

import json
import re

import pytest
import yaml
from hook_samples import Session, camel_tool, tool
from support import INBOX, MEMORY, SUMMARY, entry, occurrences, prepared

CENTS, ROUND = "Store money as integer cents", "Round refunds half to even"
UTC, ALT = "Write timestamps in UTC", "Give every image an alt text"
ONCE, NEW = "Paginate the ledger export", "Ask before changing a tax rate"
BILLING = ["billing/**/*.py"]
CLAUDE, CURSOR, COPILOT = ".claude/rules", ".cursor/rules", ".github/instructions"


def answer(repo, *cards):
    ids = {each["statement"]: each["id"] for each in repo.ask("entries")}
    rows = (json.dumps({"entry": ids[words], **keys}) for words, keys in cards)
    file = repo.root.parent / "answers.jsonl"
    file.write_text("\n".join(rows))
    assert not repo.ask("refine", "--answers", str(file))["refused"]


def holding(repo, folder, words):
    files = sorted((repo.root / folder).glob("*"))
    return [f"{folder}/{file.name}" for file in files if words in file.read_text()]


def delete(repo, path, words):
    repo.write(path, re.sub(rf"(?m)^- {words}.*\n", "", repo.read(path)))


@prepared
def team(repo):
    repo.write("billing/invoice.py", "total = 1\n")
    confirmed = "".join(map(occurrences, (CENTS, ROUND, UTC, ALT)))
    repo.commit(INBOX, confirmed + entry(ONCE, "s1"))
    repo.run()
    web = {"files": ["*.{jsx,tsx}", "/static/", "!**/stories/**"]}
    answer(repo, *((each, {"files": BILLING}) for each in (CENTS, ROUND, ONCE)), (ALT, web))
    repo.ok("install", "rules", "claude")


def test_each_agent_gets_confirmed_lessons_by_glob_in_its_own_format(team):
    team.ok("install", "rules", "cursor", "copilot")
    matter = {}
    for folder in (CLAUDE, CURSOR, COPILOT):
        assert len(holding(team, folder, CENTS)) == 1
        assert holding(team, folder, CENTS) == holding(team, folder, ROUND)
        assert not holding(team, folder, UTC) and not holding(team, folder, ONCE)
        [path] = holding(team, folder, f"{ALT} (not in `**/stories/**`)")
        matter[folder] = team.read(path).split("---\n")[1]
    globs = ["**/*.jsx", "**/*.tsx", "static/**"]
    claude = yaml.safe_load(matter[CLAUDE])
    assert claude["paths"] == globs and claude["applyTo"].startswith("none/")
    assert matter[CURSOR] == f"globs: {','.join(globs)}\nalwaysApply: false\n"
    assert yaml.safe_load(matter[COPILOT]) == {"applyTo": ",".join(globs)}
    reach = team.ask("health")["reach"]
    assert (reach["in_rule_files"], reach["agents"]) == (3, ["claude", "cursor", "copilot"])
    before = team.files()
    assert team.run()["new_entries"] == 0
    assert team.files() == before and not team.status()


@pytest.mark.parametrize("sign", [".codex/config.toml", "AGENTS.md"])
def test_the_summary_yields_only_while_every_agent_in_use_reads_rule_files(team, sign):
    team.commit(".gitignore", ".gemini/\n")
    team.write(".gemini/settings.json", "{}")
    team.ok("pin", team.pattern(ROUND)["id"])
    assert [each in team.read(SUMMARY) for each in (CENTS, UTC, ROUND)] == [False, True, True]
    team.commit(sign, "# Tide tables\n")
    team.ok("install", "agents")
    assert CENTS in team.read(SUMMARY) and holding(team, CLAUDE, CENTS)


def test_ignored_rule_files_are_not_committed_and_leave_the_summary_whole(team):
    team.commit(".gitignore", ".cursor/\n")
    assert any("git ignores" in each for each in team.ask("install", "rules", "cursor")["alerts"])
    assert holding(team, CURSOR, CENTS) and not team.git("ls-files", ".cursor")
    assert CENTS in team.read(SUMMARY)


def test_decisions_answers_and_undo_keep_the_files_current(team):
    before = team.files()
    team.ok("reject", team.pattern(ALT)["id"])
    assert not holding(team, CLAUDE, "jsx")
    team.ok("undo")
    assert team.files() == before
    team.ok("confirm", team.pattern(ONCE)["id"])
    answer(team, (ROUND, {"files": ["refunds/**"]}))
    assert holding(team, CLAUDE, ONCE) == holding(team, CLAUDE, CENTS)
    assert holding(team, CLAUDE, ROUND) == holding(team, CLAUDE, "refunds/**")
    before = team.files()
    for command in (("install", "rules", "--uninstall"), ("uninstall", "--yes")):
        team.ok(*command)
        assert not holding(team, CLAUDE, "")
        team.ok("undo")
        assert team.files() == before and not team.status()


@pytest.mark.parametrize("command", [("undo",), ("uninstall", "--yes")])
def test_taking_them_out_lasts(team, command):
    team.ok(*command)
    team.run()
    assert not holding(team, CLAUDE, "") and CENTS in team.read(SUMMARY)


def test_edits_are_decisions(team):
    team.ok("install", "rules", "cursor")
    [billing], [web] = holding(team, CLAUDE, CENTS), holding(team, CLAUDE, ALT)
    delete(team, web, ALT)
    team.replace(billing, f"{CENTS}\n", f"{CENTS}, never floats\n- {NEW}\n")
    team.write(billing, "\ufeff" + team.read(billing).replace("\n", "\r\n"))
    team.run()
    assert not (team.root / web).exists() and not holding(team, CURSOR, ALT)
    assert ALT not in team.read(MEMORY)
    assert "never floats" in team.read(MEMORY) and holding(team, CURSOR, "never floats")
    assert NEW in team.read(billing).partition("curator:end")[2] and NEW not in team.read(SUMMARY)
    team.ok("install", "rules", "--uninstall")
    assert holding(team, CLAUDE, "") == holding(team, CLAUDE, NEW) == [billing]
    assert BILLING[0] in team.read(billing) and CENTS not in team.read(billing)


def test_a_deleted_file_a_moved_line_and_edited_globs_reject_nothing(team):
    [billing], [web] = holding(team, CLAUDE, CENTS), holding(team, CLAUDE, ALT)
    delete(team, billing, CENTS)
    team.replace(web, f"- {ALT}", f"- {CENTS}\n- {ALT}")
    team.replace(billing, BILLING[0], "billing/api/*.py")
    team.commit()
    team.run()
    assert holding(team, CLAUDE, CENTS) == holding(team, CLAUDE, "billing/api/") == [billing]
    assert CENTS in team.read(SUMMARY)  # the file no longer covers it
    (team.root / web).unlink()
    assert any("put back" in each for each in team.run()["alerts"])
    assert holding(team, CLAUDE, ALT) == [web]


def test_each_rule_of_a_write_up_has_its_own_globs_and_is_deleted_alone(team):
    logs = "Write log timestamps in UTC."
    answer(team, (UTC, {"rule": UTC, "files": ["db/**"]}), (UTC, {"rule": logs, "files": ["log/"]}))
    stated = team.pattern("timestamps")["statement"]
    further = logs if stated == UTC else UTC
    [path] = holding(team, CLAUDE, further)
    delete(team, path, further)
    team.run()
    assert holding(team, CLAUDE, stated) and not holding(team, CLAUDE, further)


def test_somebody_elses_file_of_the_same_name_stays(team):
    [path] = holding(team, CLAUDE, CENTS)
    team.commit(path, "Ours\n")
    team.run()
    assert team.read(path) == "Ours\n" and len(holding(team, CLAUDE, CENTS)) == 1


def test_a_glob_cannot_break_out_of_the_front_matter(team):
    answer(team, (UTC, {"files": ['a,b/"c"\nalwaysApply: true/*.py']}))
    team.ok("install", "rules", "cursor")
    [path] = holding(team, CURSOR, UTC)
    assert team.read(path).splitlines()[1:4] == [
        "globs: a?b/?c??alwaysApply??true/*.py",
        "alwaysApply: false",
        "---",
    ]


def test_two_branches_changes_of_one_file_merge(team):
    team.git("checkout", "-qb", "side")
    team.ok("confirm", team.pattern(ONCE)["id"])
    team.git("checkout", "-q", "-")
    answer(team, (UTC, {"files": BILLING}))
    team.git("merge", "--no-edit", "side", check=False)
    team.run()
    team.commit()
    team.run()
    [path] = holding(team, CLAUDE, CENTS)
    assert all(team.read(path).count(each) == 1 for each in (CENTS, ROUND, ONCE, UTC))


@pytest.mark.parametrize(("agent", "is_told"), [("claude", 0), ("copilot", 0), ("gemini", 1)])
def test_hooks_do_not_repeat_the_agents_rule_files(team, agent, is_told):
    path = str(team.root / "billing/invoice.py")
    edit = {
        "claude": tool("Edit", file_path=path, old_string="1", new_string="2"),
        "copilot": camel_tool("edit", path=path, old_str="1", new_str="2"),
        "gemini": tool("replace", file_path=path, old_string="1", new_string="2"),
    }
    told = Session(team, agent).told("after-tool", **edit[agent])
    assert ONCE in told and told.count(CENTS) == is_told


def test_an_unknown_agent_and_a_file_in_the_way_are_refused(team):
    team.commit(".cursor", "")
    for name, reason in (("codex", "Choose from"), ("cursor", "need a folder")):
        done = team.call("install", "rules", name)
        assert done.code == 2 and reason in done.err
