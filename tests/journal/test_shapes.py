"""Where one entry ends and the next begins, in shapes that Markdown does not mark."""

import pytest

from curator.journal.reader import NO_ENTRY, read, read_one

TITLES = (
    "**The thumbnail job ignores `*.HEIC` files from phones**\n\n"
    "Symptom (2026-03-01): no previews appeared.\n\nFix: match these too:\n- heic\n- heif\n\n",
    "**The export worker keeps its old settings until a restart**\nSymptom: stale columns.\n\n"
    "It reads them once, at start.\n\n```sh\nmake restart\n```\n\n",
    "**Never share one browser profile between test runs**\n\nThe second run is signed in.\n\n",
)
WRITE_UP = "## A warm cache hides slow queries\n\n**Rule:** Time a query on a cold cache.\n\n"
BULLETS = "- Restart the worker after a deploy\n- Pin the base image by digest\n"


def texts(text):
    reading = read(text.encode(), "lessons.md")
    assert not reading.problems
    return [entry.text.strip() for entry in reading.entries]


@pytest.mark.parametrize("head", ["", "# Gotchas\n\n", "# Traps we fell into\n\n", "## Media\n\n"])
@pytest.mark.parametrize("between", ["", "---\n\n"])
def test_a_bold_title_and_its_text_are_one_entry(head, between):
    text = head + between.join(TITLES)
    assert texts(text) == [entry.strip() for entry in TITLES]
    for entry in read(text.encode(), "lessons.md").entries:
        assert read_one(entry.text, "lessons.md", entry.context).key == entry.key


def test_bold_rules_and_labels_are_not_titles():
    rules = ["**Always pin the base image by digest.**", "**Never push straight to main.**"]
    assert texts("# Lessons\n\n" + "\n\n".join(rules)) == rules
    assert len(texts(f"**Things to do whenever a release goes out:**\n\n{BULLETS}")) >= 2


def test_rules_appended_after_a_write_up_stand_alone():
    rules = [
        "7. **Never reuse a migration number.** One was skipped.",
        "8. **Always embed fonts.**",
    ]
    assert texts(WRITE_UP + "\n\n".join(rules)) == [WRITE_UP.strip(), *rules]


def test_a_write_ups_own_steps_stay_in_it():
    steps = "1. **Flush the cache.**\n\nThen, on the replica:\n\n2. **Run the query twice.**\n"
    assert len(texts(WRITE_UP + steps)) == 1


def test_a_numbered_heading_keeps_its_bullets():
    assert len(texts(f"## Rules\n\n### 2. Deploy order\n\nWorkers go last.\n\n{BULLETS}")) == 1


@pytest.mark.parametrize("opener", ["```markdown", "````md", "```", "~~~markdown"])
def test_a_file_pasted_with_its_fence_is_read(opener):
    closer, plain = opener.rstrip("markdown"), f"# Lessons\n\n{BULLETS}"
    later = "- Quote every path in scripts\n\n```sh\nls\n```\n"
    assert texts(f"{opener}\n{plain}{closer}\n") == texts(f"{opener}\n{plain}") == texts(plain)
    assert texts(f"{opener}\n{plain}{closer}\n{later}") == texts(plain + later)


def test_a_table_in_any_language_gives_its_last_column_of_sentences():
    table = (
        "# Lessons\n\n| Virhe | Opetus | Kuka |\n|-|-|-|\n"
        "| Julkaisin taas vanhan version | Tyhjennä välimuisti aina ennen julkaisua | A |\n"
    )
    (entry,) = read(table.encode(), "lessons.md").entries
    assert "Tyhjennä välimuisti aina ennen julkaisua" in entry.statement


def test_a_loops_summary_of_its_work_holds_no_lessons():
    log = "## Iteration 2\n\n**US-4 Summary:**\n- Runs only when the flag is set\n"
    assert len(texts(f"# Progress\n\n## Codebase Patterns\n{BULLETS}\n{log}")) == 2


@pytest.mark.parametrize(
    "text",
    [
        "# Lessons\n\n| Port | Use |\n|-|-|\n| 80 | The proxy listens on this one |\n",
        "# Lessons\n\n```markdown\n- Pin the base image by digest\n```\n",
        "# Lessons\n\n- Status: done\n- All tests pass\n",
        "## Next steps\n\n- Ask about the billing rewrite\n",
    ],
)
def test_text_without_entries_is_reported(text):
    reading = read(text.encode(), "lessons.md")
    assert ([p.message for p in reading.problems], reading.entries) == ([NO_ENTRY], ())


def test_an_index_is_not_reported():
    assert texts("# Memory\n\n- [Small commits](small.md) — keep them small\n") == []


def test_a_row_after_a_blank_line_stays_in_its_table():
    head = "## Corrections\n| What went wrong | What to do instead |\n|---|---|\n"
    rows = [
        "| The worker kept old settings | Restart the worker after a deploy |\n",
        "| The image changed overnight | Pin the base image by digest |\n",
    ]
    tight, loose = (read((head + gap.join(rows)).encode(), "napkin.md") for gap in ("", "\n"))
    assert len(tight.entries) == 2
    assert [e.statement for e in loose.entries] == [e.statement for e in tight.entries]
