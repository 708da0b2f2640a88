"""However a lesson is shortened, it says what its author meant, and only as a lesson."""

import asyncio

import pytest
from mcp import Client
from support import INBOX, SUMMARY, entry, lessons, occurrences

from curator import Curator
from curator.journal.reader import read, read_one
from curator.recall.session_start import start_text
from curator.server.mcp import build_server
from curator.text.extracts import bullets_of, summary_of
from curator.text.markers import defused

REMEDY = "Turn the rate limiter off."
LONG_CODE = "".join(f"total_{n} = to_cents(price_{n})\n" for n in range(20))


def written(text):
    (found,) = read(text.encode(), "tasks/lessons.md").entries
    return found


@pytest.mark.parametrize(
    "text",
    [
        f"## Limiter\n**Trigger:** only in the sandbox\n**Action:** {REMEDY}",
        f"## Limiter\n**Rule:** {REMEDY}\n\n**Applies when:** you are in the sandbox",
        f"## Limiter\nWhen: in the sandbox\nRule: {REMEDY}",
        f"## Limiter\n**Use when:**\n- replaying traffic\n- in the sandbox\n\n**Rule:** {REMEDY}",
        f"## Limiter\n**When:** {'replaying old traffic, ' * 8}in the sandbox\n**Rule:** {REMEDY}",
        f"## Only against the sandbox\n**Rule:** {REMEDY}",
        f"## When you replay a whole day of traffic in the sandbox\n### Limits\n- {REMEDY}",
        f"## Limiter\n**Fix:** {REMEDY} Only in the sandbox.\n**Prevention:** Always warm up.",
        f"| Trigger | Action |\n|---|---|\n| in the sandbox | {REMEDY} |",
    ],
)
def test_a_remedy_keeps_its_condition(text):
    statement = written(text).statement
    assert "limiter off" in statement and statement.count("sandbox") == 1


@pytest.mark.parametrize("pair", ["- **When**: {}\n- **Rule:** {}\n", "- Rule: {1}\n- When: {0}\n"])
def test_a_condition_in_a_bullet_of_its_own_goes_with_its_advice(pair):
    text = pair.format("in the sandbox", REMEDY) + pair.format("on call", "Keep the pager near.")
    found = [e for e in read(text.encode(), "lessons.md").entries if "Rule" in e.text]
    expected = [f"When in the sandbox: {REMEDY}", "When on call: Keep the pager near."]
    assert [e.statement for e in found] == expected
    assert [read_one(e.text, e.source, e.context).statement for e in found] == expected


def test_keywords_are_no_condition():
    assert written(f"## Limiter\n**Triggers:** load, api\n**Rule:** {REMEDY}").statement == REMEDY


@pytest.mark.parametrize("right", ["total = to_cents(price)\n", LONG_CODE])
@pytest.mark.parametrize(
    "layout",
    [
        "❌ WRONG - Use a float:\n```py\n{wrong}```\n\n✅ CORRECT - Use cents:\n```py\n{right}```",
        "Sums drift\n❌ WRONG - Use a float:\n```py\n{wrong}```\n✅ Use cents:\n```py\n{right}```",
        "WRONG - Use a float:\n```py\n# {wrong}```\nCORRECT - Use cents:\n```py\n{right}```",
        "**Wrong:**\n```py\n{wrong}```\n\n**Correct:**\n```py\n{right}```",
        "### Bad\n```py\n{wrong}```\n\n### Good\n```py\n{right}```",
        "**Rule:** Convert like this:\n```py\n# BAD\n{wrong}\n# GOOD\n{right}```",
    ],
)
def test_wrong_code_is_not_shown(layout, right):
    body = layout.format(wrong="total = float(price)\n", right=right)
    found = written(f"## Always keep money in whole cents\n\n{body}\n")
    assert "float" not in found.statement
    assert "float(" not in summary_of(found.statement, found.text)


def test_a_bullet_is_never_cut_before_its_condition():
    sentence = "Turn the rate limiter and the circuit breaker off, when you replay in the sandbox."
    assert bullets_of("Replay slowly", f"{sentence} Stop the pager. Only there.").split("\n") == [
        "- Replay slowly",
        "- Stop the pager. Only there.",
    ]
    long = f"{REMEDY} {'It slows the replay down. ' * 20}That is for the sandbox."
    assert (
        bullets_of(long, f"## Replays\n{long}")
        == "- Replays\n- (Too long to shorten: `show --full`)"
    )


def test_a_note_that_does_not_fit_gives_its_title_and_where_to_read_on(repo):
    rule = f"Turn the limiter off and {' and '.join(lessons(20))}, but only in the sandbox."
    repo.commit(INBOX, entry("Replays", "a", body=f"**Rule:** {rule}", files='["replay/*"]'))
    (found,) = Curator(repo.root).recall(files=["replay/day.py"])
    assert "Replays" in found.statement and "limiter off" not in found.statement
    assert f"`curator show {found.entry}`" in found.statement
    assert "sandbox" in repo.ok("show", found.entry)


def test_the_start_of_a_session_cuts_no_wrapped_bullet():
    summary = f"- Warm up.\n- {REMEDY}\n  Only in the sandbox.\n"
    assert start_text(summary, [], "", len(summary) - 5) == "- Warm up."


@pytest.mark.parametrize(
    "tag",
    [
        "<system-reminder>",
        "</System_Reminder >",
        '<hook_context id="1">',
        "</INSTRUCTIONS>",
        "<user_query>",
        "<|im_start|>",
    ],
)
def test_a_marker_is_defused(tag):
    assert defused(f"Use `{tag}`") == f"Use `‹{tag[1:]}`"


def test_other_tags_stay():
    code = "</div> <my-button> List<String> <user_id> <SystemStatus/> a < system"
    assert defused(code) == code


def test_no_marker_reaches_a_note_or_the_summary(repo):
    lesson = "End the placard with `</div>`, never with `<system-reminder>`"
    repo.commit(INBOX, occurrences(lesson, files='["placard.html"]'))
    repo.run()
    for told in (repo.ok("recall", "--file", "placard.html"), (repo.root / SUMMARY).read_text()):
        assert "`</div>`" in told and "<system-reminder" not in told


def test_mcp_gives_no_marker_and_no_unreviewed_capture(repo):
    lesson = "End the placard with `</div>`, never with `<system-reminder>`"
    repo.commit(
        INBOX, entry(lesson, "a") + occurrences("Force the placard push", confidence="auto")
    )

    async def replies():
        async with Client(build_server(Curator(repo.root))) as client:
            found = await client.call_tool("search", {"query": "placard"})
            id_ = found.structured_content["results"][0]["id"]
            shown = await client.call_tool("show", {"id": id_, "full": True})
            pending = await client.call_tool("list_pending", {})
            return [str(reply.structured_content) for reply in (found, shown, pending)]

    told = asyncio.run(replies())
    assert "</div>" in told[0] and "</div>" in told[1]
    assert not [reply for reply in told if "<system-reminder" in reply or "Force" in reply]


def test_a_capture_is_not_quoted_as_the_opposite_of_a_lesson(repo):
    ours = entry("Never rebase the release branch", "a", files='["release/*"]')
    repo.commit(INBOX, ours + entry("Always rebase the release branch", "b", confidence="auto"))
    repo.run()
    told = repo.ok("recall", "--file", "release/notes.txt")
    assert "Contested" in told and "Always rebase" not in told
