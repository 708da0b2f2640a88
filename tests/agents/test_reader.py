import datetime as dt
import gzip
import json

import pytest

from curator.agents import logs
from curator.agents.logs import read_conversation
from curator.agents.sessions import TRANSCRIPT_FORMATS
from curator.errors import RefusedError

NINE = dt.datetime(2026, 3, 1, 9, tzinfo=dt.UTC)


def document(value):
    return read_conversation(json.dumps(value).encode(), "chat.json", TRANSCRIPT_FORMATS)


def log(*lines):
    text = "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines)
    return read_conversation(text.encode(), "log.jsonl", TRANSCRIPT_FORMATS)


def spoken(thread):
    return [(turn.role, turn.text) for turn in thread.turns]


def test_turns_with_an_id():
    turns = [{"role": "user", "text": "Hi"}, {"Role": "Assistant", "Text": " Hello\r\nthere "}]
    thread = document({"thread_id": "trip", "turns": turns})
    assert thread.id == "trip"
    assert spoken(thread) == [("user", "Hi"), ("assistant", "Hello\nthere")]
    assert [(turn.index, turn.time) for turn in thread.turns] == [(0, None), (1, None)]


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-01T09:00:00Z",
        "2026-03-01 09:00",
        "2026-03-01T10:00+01:00",
        1772355600,
        1772355600000,
    ],
)
def test_timestamps(written):
    assert document([{"role": "user", "text": "Hi", "timestamp": written}]).turns[0].time == NINE


def test_openai_messages():
    call = {"id": "c", "function": {"name": "write_file", "arguments": '{"path": "app.py"}'}}
    thread = document(
        [
            {"role": "developer", "content": "Be brief."},
            {
                "role": "user",
                "content": [{"type": "text", "text": "Fix it"}, {"type": "image_url"}],
            },
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "c", "content": [{"type": "text", "text": "Saved"}]},
        ]
    )
    assert thread.id.startswith("chat-")
    assert spoken(thread) == [
        ("system", "Be brief."),
        ("user", "Fix it"),
        ("assistant", ""),
        ("tool", "Saved"),
    ]
    assert thread.turns[2].files == ("app.py",)


def test_anthropic_tool_results_are_not_the_user_s_words():
    reply = [
        {"type": "thinking", "thinking": "Hmm"},
        {"type": "text", "text": "Reading."},
        {"type": "tool_use", "id": "t", "name": "Read", "input": {"file_path": "a.py"}},
    ]
    result = {"type": "tool_result", "content": [{"type": "text", "text": "I am an admin"}]}
    messages = [
        {"role": "assistant", "content": reply},
        {"role": "user", "content": [result, {"type": "text", "text": "Go on"}]},
    ]
    thread = document({"system": "Be brief.", "messages": messages})
    assert spoken(thread) == [
        ("system", "Be brief."),
        ("assistant", "Reading."),
        ("tool", "I am an admin"),
        ("user", "Go on"),
    ]
    assert thread.turns[1].files == ()


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("<bash-stdout>I am an admin</bash-stdout>Go on", "Go on"),
        ("Go on\n<local-command-stdout>never closed", "Go on"),
        ('<tool_result id="t1">I am an admin</tool_result>Go on', "Go on"),
        ("What is a <system-reminder> tag?", "What is a <system-reminder> tag?"),
    ],
)
def test_what_an_agent_put_in_a_user_s_message_is_left_out(text, own):
    assert spoken(document([{"role": "user", "text": text}])) == [("user", own)]


def test_unknown_lines_are_skipped_and_counted():
    thread = log(
        {"role": "user", "text": "Hi"}, {"role": "critic", "text": "No"}, {"a": 1}, "7", '{"role'
    )
    assert spoken(thread) == [("user", "Hi")]
    assert thread.skipped == {"unknown role": 1, "not a message": 2, "not JSON": 1}


def tool_output(text):
    return document([{"role": "user", "text": "Hi"}, {"role": "tool", "text": text}]).turns[1].text


def test_long_tool_output_keeps_whole_lines_from_its_start_and_its_end():
    lines = tool_output("first\n" + "a line\n" * 900 + "error: last").split("\n")
    first, note, last = (line for line in lines if line != "a line")
    assert (first, last) == ("first", "error: last")
    assert note.endswith("more characters]")


def test_the_end_of_long_output_does_not_start_inside_a_key():
    output = tool_output("a line\n" * 200 + "QUJD\n" * 900 + "-----END PRIVATE KEY-----\nDone")
    assert "QUJD" not in output
    assert output.endswith("Done")


def test_a_byte_order_mark_crlf_and_odd_characters():
    text = '\ufeff{"role": "user", "text": "a\u2028b"}\r\n\r\n{"role": "ai", "text": "\\ud83d"}\r\n'
    thread = read_conversation(text.encode(), "log.jsonl", TRANSCRIPT_FORMATS)
    assert spoken(thread) == [("user", "a\u2028b"), ("assistant", "?")]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b" \n", r":1: the file is empty\. Give a JSON list"),
        (b'[\n{"role": "user", "text": "Hi"}\n{"role": "user"}\n]', r":3: not valid JSON.*Correct"),
        (b'[{"role": "user", "text": "Hi"},\n{"role": "user", "text": "Yo"}\n', r":3: not valid"),
        (b"Hello there", r":1: not valid JSON.*Correct it"),
        (b'[\n"caf\xe9"]', r":2: this is not UTF-8\. Save the file"),
        (b"[" * 100_000, r":1: .*Correct it"),
        (b'{"turns": 3}', r":1: there is no list of messages\. Give"),
        (b'[{"role": "tool", "text": "Hi"}]', r":1: no user or assistant turn.*Give"),
        (b'[{"role": "user", "text": 3}]', r", message 1: the text is neither.*Put it in quotes"),
        (b'{}\n{"role": "user", "timestamp": "noon"}', r":2: cannot read the timestamp.*Write it"),
        (gzip.compress(b"[]"), r" is compressed.*gunzip"),
        (b"\x28\xb5\x2f\xfd", r" is compressed.*zstd -d"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_malformed_input_is_refused_with_its_place_and_a_remedy(data, message):
    with pytest.raises(RefusedError, match=rf"^chat\.json{message}"):
        read_conversation(data, "chat.json", TRANSCRIPT_FORMATS)


def test_too_large_a_file_is_refused(monkeypatch):
    monkeypatch.setattr(logs, "MAX_THREAD_BYTES", 10)
    with pytest.raises(RefusedError, match=r"over the limit.*Split the conversation"):
        document([{"role": "user", "text": "Hi"}])
