"""Fields, statements and bad input."""

# ruff: noqa: E501

import datetime as dt

import pytest

from curator.errors import RefusedError
from curator.journal.collector import MAX_ENTRY_BYTES
from curator.journal.lines import MAX_FILE_BYTES
from curator.journal.reader import read


def native(title="Pin the base image", fields="date: 2026-02-19\nsession: s1", body="", number=1):
    return f"### Learning {number:03}: {title}\n\n```yaml\n{fields}\n```\n\n{body}\n\n"


def reading(text, source="learnings.md"):
    return read(text.encode(), source)


def only(text, source="learnings.md"):
    found = reading(text, source)
    assert not found.problems
    (entry,) = found.entries
    return entry


def test_native_fields():
    fields = (
        "Date: 2026-02-19\nSESSION: 0123\nfeedback: B  # nearly\nminor_edits: added a digest\n"
        "tags: [ci, docker]\npinned: yes\npriority: High\nscope: galaxy\nexpires: 1 March 2027\n"
        "supersedes: L-001\nreason: Wrong tag: `latest` moves\nticket: 7"
    )
    entry = only(native(fields=fields))
    assert (entry.session, entry.feedback, entry.statement) == ("0123", "b", "Pin the base image")
    got = entry.fields
    assert (got.tags, got.pinned, got.importance) == (("ci", "docker"), True, 7)
    assert (got.notes, got.why) == ("added a digest", "Wrong tag: `latest` moves")
    assert (got.expires, got.supersedes) == (dt.date(2027, 3, 1), ("L-001",))
    assert got.other == {"id": "Learning 001", "scope": "galaxy", "ticket": "7"}


@pytest.mark.parametrize(
    "written",
    ["2026/2/19", "19.02.2026", "02/19/2026", "Feb 19, 2026", "19th February 2026", "20260219",
     "'2026-02-19'", "2026-02-19T23:10:00-08:00", "Thu Feb 19 08:15:40 UTC 2026", "2026年2月19日"],
)  # fmt: skip
def test_date_spellings(written):
    assert only(native(fields=f"date: {written}")).date == dt.date(2026, 2, 19)


def test_key_ignores_number_and_fence_but_not_session():
    ruled = "## Learning 9: Pin the base image\n---\ndate: 2026-02-19\nsession: s1\n---\n"
    wrapped = "## Pin the base image\n\n---\n\ndate: 2026-02-19 session:\ns1\n---\n"
    assert only(native()).key == only(ruled).key == only(wrapped).key
    assert only(native()).key != only(native(fields="date: 2026-02-19\nsession: s2")).key


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (native(fields="date: 01/02/2026"), "day first or month first"),
        (native(fields="date: 2026-02-30"), "does not exist"),
        (native(fields="feedback: d"), "not a feedback code"),
        (native(fields="session: [a"), "YAML cannot be read"),
        (native(fields="session: a\nfeedback c"), "YAML cannot be read"),
        (native(fields="feedback: a\nfeedback: c"), "given twice"),
        ("### Learning 2: Pin it\n\n```yaml\nsession: a\n\n", "never closed"),
        (native(body="```\nmake"), "never closed"),
        (native(body="word " * (MAX_ENTRY_BYTES // 5)), "larger than 256 KB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_entry_is_reported_and_spares_its_neighbours(bad, cause):
    found = reading(native("Use one") + bad + native("Use two") + native("Use three"))
    assert [entry.statement for entry in found.entries] == ["Use one", "Use two", "Use three"]
    (problem,) = found.problems
    assert problem.line == 10
    assert cause in problem.message


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "gbk"])
def test_other_encodings_are_refused(encoding):
    with pytest.raises(RefusedError, match=r"a\.md.*not UTF-8.*save it as UTF-8"):
        read("- 部署前先备份数据库\n".encode(encoding), "a.md")


def test_a_file_past_the_limit_is_refused():
    with pytest.raises(RefusedError, match="larger than 32 MB"):
        read(b"x" * (MAX_FILE_BYTES + 1), "a.md")


def test_text_without_entries_is_reported_but_a_template_is_not():
    assert "no entry was found" in reading("# Notes\n\nLorem ipsum dolor.\n").problems[0].message
    template = reading(f"# Learnings\n\n<!--\n- Use this\n-->\n\n````markdown\n{native()}````\n")
    assert not template.entries
    assert not template.problems


def test_own_output_is_skipped():
    found = reading(
        "- **Pin the base image** (confirmed 3x) <!-- p-0123456789ab -->\n  - Why: tags move\n\n"
        "<!-- curator:begin -->\n- Always read the summary first\n<!-- curator:end -->\n\n"
        "# Memory summary\n\n## Patterns\n\n- Pin the base image\n\n_Updated 2026-02-19_\n\n"
        "- Quote every path in scripts\n"
    )
    assert [entry.statement for entry in found.entries] == ["Quote every path in scripts"]
    assert found.skipped == {"curator's own output": 3}


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        (native("the deploy on 2026-12-25 broke"), "the deploy on 2026-12-25 broke"),
        (native("Keep __init__.py empty"), "Keep __init__.py empty"),
        (native("git rebase rewrites history"), "git rebase rewrites history"),
        (native("Docker", body="Always pin the image."), "Always pin the image."),
        (native(body="**Rule:** pin by digest."), "Pin by digest."),
        ("## Fonts\n**Learning:** They load\nlate. **Action:** Preload fonts early.", "Preload fonts early."),
        ("## Fonts\\n**Learning:** Slow.\\n**Action:** Split on `\\n` only.", "Split on `\\n` only."),
        ("## Fonts\n**Learning:** A subset loads fast.\n**Action:** Use it everywhere.", "A subset loads fast. Use it everywhere."),
        ("##\u00a0Fonts\n**Action:**\u00a0\x1b[1mPreload fonts early.\x1b[0m", "Preload fonts early."),
        ("## US-1\n**Did:** filters\n**Learnings:**\n- State belongs in the URL", "State belongs in the URL"),
        ("## CI\n**Action:** Run these first:\n- lint\n- types\n", "Run these first: lint; types"),
        ("<<<<<<< HEAD\n- Quote every path in scripts\n=======\n>>>>>>> main\n", "Quote every path in scripts"),
        ("| Mistake | Lesson |\n|-|-|\n| Pushed to main | Open a pull request |\n", "Open a pull request"),
    ],
)  # fmt: skip
def test_statements(text, statement):
    assert only(text).statement == statement


def test_assets():
    found = reading(
        "# Assets\n\n## Logger\n- Location: `log.ts`\n- Purpose: structured logs\n\n## More\n\n"
        "| Name | Path | Purpose |\n|-|-|-|\n| Retry | retry.py | backoff |\n",
        "context/assets.md",
    )
    assert [(entry.statement, entry.fields.type) for entry in found.entries] == [
        ("Logger (`log.ts`): structured logs", "asset"),
        ("Retry (retry.py): backoff", "asset"),
    ]


@pytest.mark.parametrize("value", [r'"Split on \n## first"', r"'Split on \n## first'"])
@pytest.mark.parametrize("shape", ["```yaml\n{}\n```", "---\n{}\n---"])
def test_an_escaped_line_break_stays_in_its_value(shape, value):
    entry = only("### Pin the base image\n\n" + shape.format(f"why: {value}\nsession: s1") + "\n")
    assert entry.session == "s1" and entry.fields.why.endswith("first")


def test_an_escaped_line_break_stays_in_its_json_line():
    assert "first" in only(r'{"lesson": "Always split on \n## first"}', "a.jsonl").statement


def test_a_bullet_appended_below_a_native_entry_is_reported():
    start = "# Lessons\n\n- Always pin the digests\n\n"
    late = "- Always vendor the protobuf files\n"
    (problem,) = reading(start + native() + late).problems
    assert problem.line == (start + native()).count("\n") + 1
    for between, count in (("---\n", 3), ("Details:\n", 2)):
        found = reading(start + native() + between + late)
        assert len(found.entries) == count and not found.problems
    assert late in only(native() + late).text


def test_a_fence_that_opens_on_a_bullet_hides_nothing_after_it():
    text = "- ```sh\n  make\n  ```\n\n### Always pin the digests\n\nThey drift.\n\n```\nx\n```\n"
    assert "Always pin the digests" in [entry.statement for entry in reading(text).entries]
