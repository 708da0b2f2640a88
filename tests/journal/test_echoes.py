"""What an agent was told is no lesson when it is copied into a file."""

import datetime as dt
import textwrap

import pytest

from curator.journal import read_screened
from curator.journal.collector import entry_key
from curator.journal.reader import read
from curator.memory.summary_file import PATTERNS, Line, render_summary
from curator.recall import respond, session_start
from curator.recall.corrections import request_to_record
from curator.recall.query import HEADING, Lesson, note

BEFORE, AFTER = "Always seal the crate before shipping.", "Never stack wet pallets."
COPIED = "Always flush the spool before a restart."
LESSON = Lesson(*[None] * len(Lesson._fields))._replace(
    statement=COPIED, sessions=2, scope="project", source="notes/lessons.md", line=4
)
NOTE = note(LESSON, "the task mentions `spool`")
SUMMARY = render_summary([Line(PATTERNS, COPIED)], 500, "", dt.date(2026, 1, 5)).text
ECHOES = [
    f"{HEADING}\n{NOTE}",
    NOTE,
    textwrap.fill(NOTE, 30, subsequent_indent="  "),
    f"{respond._DENIAL_HEADING}\n{NOTE}\n{respond._DENIAL_ENDING}",
    session_start.how_to_record("curator", "s1"),
    request_to_record("no, never use tabs in this repo", "curator", "s1"),
    SUMMARY,
    SUMMARY.partition("_Updated")[0],
    f"## New standing rules\n\n- {COPIED}",
    f"<system-reminder>\n{COPIED}\n</system-reminder>",
    f"<system-reminder>{COPIED}</system-reminder>",
    f"<system-reminder>\n{COPIED}",
    f"<claude-mem-context>\n# Recent\n\n- {COPIED}\n\n{COPIED}\n</claude-mem-context>",
]


def entries(text):
    return read(text.encode(), "tasks/lessons.md").entries


@pytest.mark.parametrize("prefix", ["", "> ", "  ", "    ", "  > > "])
@pytest.mark.parametrize("echo", ECHOES)
def test_a_copy_is_no_entry_and_its_neighbours_stay(echo, prefix):
    assert echo
    copy = textwrap.indent(echo.strip(), prefix, lambda line: True)
    found = entries(f"## Lessons\n\n- {BEFORE}\n\n{copy}\n\n- {AFTER}\n")
    assert [entry.prose for entry in found] == [BEFORE, AFTER]


def test_an_entry_that_holds_a_copy_keeps_its_id():
    text = f"## Crates\n\n**Rule:** {BEFORE}\n\n<hook_context>\n{COPIED}\n</hook_context>\n"
    (entry,) = entries(text)
    assert "spool" not in entry.prose and entry.key == entry_key(text, None, None)


def test_a_block_in_the_middle_of_a_lesson_is_left_out_of_it():
    (entry,) = entries(f"- {BEFORE} <system-reminder>{COPIED}</system-reminder>\n")
    assert entry.statement == BEFORE


def test_a_lesson_may_mention_a_tag_or_the_heading():
    said = [
        "<system-reminder> tags must never reach the digest.",
        "Always strip the text between <system-reminder> and </system-reminder> first.",
        "Never print `<skill>one two three four five</skill>` in a reply.",
        f'Never copy "{HEADING}" into a log.',
    ]
    assert [e.statement for e in entries("".join(f"- {s}\n" for s in said))] == said


def test_a_summary_that_was_cut_off_does_not_swallow_lessons():
    text = f"{SUMMARY.partition('_Updated')[0]}\n## Lessons\n\n- {AFTER}\n\n{SUMMARY}"
    assert [entry.statement for entry in entries(text)] == [AFTER]


def test_a_long_block_is_not_cut_into_segments():
    inside = "".join(f"## Learning {n}: {COPIED}\n\n{COPIED}\n\n" for n in range(400))
    text = f"<hook_context>\n\n{inside}</hook_context>\n\n- {AFTER}\n"
    assert len(read_screened(text.encode(), "lessons.md").reading.entries) == 1
