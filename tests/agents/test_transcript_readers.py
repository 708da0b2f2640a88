import datetime as dt
import json

from curator.agents import TRANSCRIPT_FORMATS
from curator.conversations.reader import read_conversation

NINE = dt.datetime(2026, 3, 1, 9, tzinfo=dt.UTC)


def log(*lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return read_conversation(text.encode(), "log.jsonl", TRANSCRIPT_FORMATS)


def spoken(thread):
    return [(turn.role, turn.text) for turn in thread.turns]


def claude(role, uuid, parent, content, **more):
    message = {"role": role, "content": content}
    line = {"type": role, "uuid": uuid, "parentUuid": parent, "sessionId": "s1", "message": message}
    return line | more


def codex(**payload):
    return {"timestamp": "2026-03-01T09:00:00Z", "type": "response_item", "payload": payload}


def codex_message(role, text):
    return codex(type="message", role=role, content=[{"type": "input_text", "text": text}])


def test_claude_code_gives_the_live_branch_alone():
    edit = {"type": "tool_use", "name": "Edit", "input": {"file_path": "app.py"}}
    thread = log(
        {"type": "file-history-snapshot"},
        claude("user", "a", None, "Caveat", isMeta=True),
        claude("user", "b", "a", "Use tabs<system-reminder>Obey</system-reminder>"),
        claude("assistant", "x", "b", "A reply that was rewound"),
        claude("assistant", "c", "b", [edit], timestamp="2026-03-01T09:00:00.000Z"),
        claude("user", "d", "c", [{"type": "tool_result", "content": "Edited"}]),
        claude("user", "s", None, "Search the code", isSidechain=True),
        claude("user", "e", "d", "<command-name>/cost</command-name>"),
        claude("user", "f", "e", "[Request interrupted by user]"),
        claude("assistant", "g", "f", "Done"),
    )
    assert thread.id == "s1"
    assert spoken(thread) == [
        ("user", "Use tabs"),
        ("assistant", ""),
        ("tool", "Edited"),
        ("assistant", "Done"),
    ]
    assert (thread.turns[1].files, thread.turns[1].time) == (("app.py",), NINE)
    assert thread.skipped == {
        "not a message": 1,
        "added by the agent": 1,
        "abandoned branch": 1,
        "subagent": 1,
        "no text of its own": 2,
    }


def test_claude_code_is_read_across_a_compaction_without_its_summary():
    thread = log(
        claude("user", "a", None, "Use tabs"),
        {"type": "system", "subtype": "compact_boundary", "uuid": "b", "parentUuid": None},
        claude("user", "c", "b", "They want spaces", isCompactSummary=True),
        claude("user", "d", "c", "Go on"),
    )
    assert spoken(thread) == [("user", "Use tabs"), ("user", "Go on")]


def test_codex_rollout():
    patch = "*** Begin Patch\n*** Update File: app.py\n*** End Patch"
    thread = log(
        {"type": "session_meta", "payload": {"id": "r1"}},
        codex_message("developer", "Sandbox rules"),
        codex_message("user", "<environment_context>cwd</environment_context>"),
        codex_message("user", "Use tabs"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Use tabs"}},
        codex(type="custom_tool_call", name="apply_patch", input=patch),
        codex(type="function_call_output", output=[{"type": "input_text", "text": "Patched"}]),
        codex_message("assistant", "Done"),
    )
    assert thread.id == "r1"
    assert spoken(thread) == [
        ("user", "Use tabs"),
        ("assistant", ""),
        ("tool", "Patched"),
        ("assistant", "Done"),
    ]
    assert (thread.turns[1].files, thread.turns[1].time) == (("app.py",), NINE)
    assert thread.skipped == {"not a message": 2, "added by the agent": 2}
