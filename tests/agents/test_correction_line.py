"""The prompt hook asks the agent to record what looks like a correction."""

import json
import shlex

from support import INBOX, entry

CORRECTION = "no, we never build webhook URLs by hand, validate them against SSRF"


def told(repo, prompt, **fields):
    event = {"session_id": "s-1", "cwd": str(repo.root), "prompt": prompt, **fields}
    done = repo.call("hook", "prompt", "--agent", "claude", stdin=json.dumps(event))
    assert (done.code, done.err) == (0, "")
    return json.loads(done.out)["hookSpecificOutput"]["additionalContext"] if done.out else ""


def test_with_no_lessons_it_gives_one_line_whose_command_works(repo):
    line = told(repo, CORRECTION)
    assert "\n" not in line and "--correction --session s-1`" in line
    assert repo.git("status", "--porcelain") == ""
    log = repo.ask("recall", "--log")
    assert len(log["shown"]) == 1 and "webhook" not in str(log)

    command = line.split("`")[1].replace("the rule", "Never build webhook URLs by hand")
    repo.ok(*shlex.split(command)[1:])
    assert [each["session"] for each in repo.ask("entries")] == ["s-1"]


def test_each_correction_is_asked_about_once(repo):
    assert told(repo, CORRECTION)
    assert told(repo, CORRECTION) == ""
    assert told(repo, "stop adding docstrings to private functions")


def test_other_prompts_get_nothing(repo):
    assert told(repo, "add a test for the sender") == ""
    assert told(repo, "commit it but do not push") == ""
    assert told(repo, f"go on <system-reminder>\n{CORRECTION}\n</system-reminder>") == ""
    assert told(repo, CORRECTION, agent_id="explorer") == ""


def test_it_follows_a_recalled_lesson(repo):
    lesson = "Validate webhook URLs against SSRF before fetching them"
    repo.commit(INBOX, entry(lesson, "a"))
    repo.ok("recall", "--task", "anything")
    notes, line = told(repo, f"Why didn't you do this? {lesson}").rsplit("\n\n", 1)
    assert lesson in notes and "--correction" in line
