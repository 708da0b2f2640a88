"""Checks on an agent's edits, and at its stop."""

import json
import os

import pytest
from hook_samples import Session, camel_tool, tool
from support import INBOX, entry

from curator.agents import FOLDERS, hooks_of
from curator.agents.events import STOP_HEADING
from curator.cards.card import card_of, render_card
from curator.recall.respond import reply_to

RULE = "Keep money in integer cents"
FILE = "src/cart.py"
OLD = "import shop\n\ntotal = float(price)\ntax = int(price)\n"
BAD = "fee = float(price_of_delivery)\n"


def teach(repo, **keys):
    repo.commit(FILE, OLD)
    repo.commit(INBOX, entry(RULE, "s"))
    (found,) = repo.ask("entries")
    card = {"entry": found["id"], "wrong": [r"\bfloat\(price"], "unless": ["for_display"], **keys}
    repo.commit("memory/cards/money.md", render_card(card_of(card)).decode())
    repo.ok("recall", "--task", "anything")
    return repo


def hook(repo, kind, agent="claude", **fields):
    """In this process, which is quicker."""
    hooks = hooks_of(agent)
    event = hooks.read_event(kind, json.loads(Session(repo, agent).event(**fields)))
    return reply_to(repo.root, hooks, event, "curator").text


def patch(*lines):
    return tool("apply_patch", command="\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


def edit(agent, old, new):
    return {
        "claude": tool("Edit", file_path=FILE, old_string=old, new_string=new),
        "codex": patch(f"*** Update File: {FILE}", "@@", f"-{old}", f"+{new}"),
        "gemini": tool("replace", file_path=FILE, old_string=old, new_string=new),
        "copilot": camel_tool("edit", path=FILE, old_str=old, new_str=new),
        "cursor": tool("Write", file_path=FILE, content=OLD.replace(old, new)),
        "opencode": tool("edit", filePath=FILE, oldString=old, newString=new),
    }[agent]


def make(repo, call, result, agent="claude", path=FILE, announced=True):
    assert not announced or hook(repo, "before-tool", agent, **call) == ""
    repo.write(path, result)
    return hook(repo, "after-tool", agent, **call)


def test_a_violation_is_told_each_time_that_it_is_written(repo):
    teach(repo)
    for agent in FOLDERS:
        for announced in (True, False):
            repo.write(FILE, OLD)
            call, result = (
                edit(agent, "tax = int(price)", "tax = float(price)"),
                OLD.replace("int", "float"),
            )
            told = make(repo, call, result, agent, announced=announced)
            assert RULE in told and f"at {FILE}:4 seems" in told, agent
        if agent in ("copilot", "cursor"):  # the same event, through Claude Code's hook file
            assert hook(repo, "after-tool", agent, **call) == ""


def test_gitattributes_say_which_files_are_checked(repo):
    repo.write(".gitattributes", "gen/** linguist-generated\nvendor/ours.py -linguist-vendored\n")
    teach(repo, enforce=True)
    hook(repo, "session-start")
    paths = ["gen/a.py", "vendor/a.py", "vendor/ours.py"]
    for path in paths:
        call = tool("Write", file_path=path, content=BAD)
        before = hook(repo, "before-tool", **call)
        repo.write(path, BAD)
        after = hook(repo, "after-tool", **call)
        assert (path in before) == (path in after) == (path == "vendor/ours.py")
    stop = hook(repo, "stop")
    assert [path for path in paths if path in stop] == ["vendor/ours.py"]


def test_only_new_code_is_blamed(repo):
    teach(repo)
    swap = {"old_string": "import shop", "new_string": "total = float(price)"}
    moved = patch(f"*** Update File: {FILE}", "*** Move to: b.py", "@@", "-import shop", "+pass")
    start = OLD + BAD  # the last line is not committed

    def swapped(old, new, line):
        return edit("claude", old, new), start.replace(old, new), line

    for call, result, line in [
        (tool("Write", file_path=FILE, content=f"# Cart\r\n{start}"), f"# Cart\n{start}", 0),
        (tool("Write", file_path=FILE, content=BAD + start), BAD + start, 1),
        swapped("total = float(price)", "  total = float(price)", 0),
        swapped("int(", "float(", 4),
        swapped("int(price)", "for_display(float(price))", 0),
        swapped("int(price)", "float(price)  # curator: ignore", 0),
        (tool("MultiEdit", file_path=FILE, edits=[swap]), start.replace(*swap.values()), 1),
    ]:
        repo.write(FILE, start.replace("\n", "\r\n"))
        told = make(repo, call, result)
        assert f"at {FILE}:{line} seems" in told if line else told == "", result
    repo.write(FILE, OLD)
    assert make(repo, moved, OLD.replace("import shop", "pass"), "codex", "b.py") == ""
    for path in ["new.py", "vendor/new.py", "new.min.py", "NOTES.md"]:
        told = make(repo, patch(f"*** Add File: {path}", f"+{BAD.strip()}"), BAD, "codex", path)
        assert (f"at {path}:1 seems" in told) == (path == "new.py")


def test_an_enforced_check_refuses_the_edit_every_time(repo):
    teach(repo, enforce=True)
    for agent in FOLDERS:
        session, call = Session(repo, agent), edit(agent, "tax = int(price)", BAD.strip())
        assert RULE in hook(repo, "before-tool", agent, **call)
        reason = session.samples.denial(session.send("before-tool", **call))
        assert RULE in reason and f"at {FILE}:4)" in reason
        assert hook(repo, "before-tool", agent, **edit(agent, "import shop", "import os")) == ""


@pytest.mark.parametrize(
    ("agent", "key", "again"),
    [
        ("claude", "reason", {"stop_hook_active": True}),
        ("copilot", "reason", {"stop_hook_active": True}),
        ("cursor", "followup_message", {"loop_count": 1}),
    ],
)
def test_a_stop_gives_what_the_session_wrote_once(repo, agent, key, again):
    teach(repo)
    repo.write("theirs.py", BAD)
    hook(repo, "session-start", agent)
    repo.append("x = 1\n", "theirs.py")
    repo.append(BAD, FILE)
    repo.git("commit", "-qm", "Add a fee", "--date=now", FILE)
    repo.write("new.py", BAD)
    told = Session(repo, agent).send("stop")[key]
    assert RULE in told and f"at new.py:1, {FILE}:5)" in told
    assert hook(repo, "prompt", agent, prompt=f"No, never do that. {told}") == ""
    hook(repo, "compact", agent)
    assert hook(repo, "stop", agent) == ""
    repo.write("more.py", BAD)
    assert hook(repo, "stop", agent, **again) == ""


def test_a_stop_does_not_blame_others_and_never_loops(repo):
    teach(repo)
    repo.write("early.py", BAD)
    assert hook(repo, "stop") == ""  # nothing is known of its start
    hook(repo, "session-start")
    repo.write("pulled.py", BAD)
    repo.git("add", "pulled.py")
    repo.git("commit", "-qm", "Theirs", "--date=2020-01-01T00:00:00")
    (repo.root / FILE).rename(repo.root / "moved.py")
    assert hook(repo, "stop") == ""
    repo.write("between.py", "due = float(price * days)\n")
    written = (repo.root / "between.py").stat().st_mtime - 0.03
    os.utime(repo.root / "between.py", (written, written))
    hook(repo, "prompt", prompt="go on")
    assert hook(repo, "stop") == ""

    stops = []
    for number in range(7):
        repo.write("again.py", f"n{number} = float(price_{number})\n")
        stops.append(STOP_HEADING in hook(repo, "stop"))
    assert stops == [True] * 5 + [False] * 2


def test_a_reason_quotes_the_match_but_no_word_that_the_card_lacks(repo):
    teach(repo, code=[r"(read|write)FileSync\(", r"type\s+\w+\s+struct", r"tokens?\s*=\s*\S+"])
    for code, quote in [
        ("fs.writeFileSync(path)", "writeFileSync("),
        ("type Cart struct {", "type … struct"),
        ('token = "hunter2-秘密"', 'token = "…"'),
    ]:
        (row,) = repo.ask("recall", "--code", code)
        assert row["reason"] == f"the code has `{quote}`"
