"""Lessons in the agents' instruction files, and the folders in which lessons hold."""

import json

import pytest
from hook_samples import Session, tool
from support import INBOX, MEMORY, entry, occurrences

from curator.journal import read_screened
from curator.journal.usual import is_usual

REVERT = "Never run `sqlx migrate revert` against the shared database"
DEPTHS = "The berth feed mixes feet and metres in one column"
SERVER = "Never import server modules in `src/session.ts`"
GUIDE = f"""\
# Repository Guidelines

Harbour plans berths for small ports.

## Commands

- `make test` - runs the whole suite against a local database
- Build: `make bootstrap`

## Architecture

- `src/tides/` holds the tide tables and their parser
- Keep the parser free of network calls

## Releasing

1. Open the release page and choose a version

## Gotchas

- {REVERT}
- {DEPTHS}

<!-- curator:begin -->
- Always pin container images by digest
<!-- curator:end -->
"""


def recalled(repo, file):
    return [row["statement"] for row in repo.ask("recall", "--file", file)]


@pytest.mark.parametrize("saved", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n")])
def test_rules_and_gotchas_are_lessons_and_the_rest_is_not(saved):
    reading = read_screened(saved.encode(), "AGENTS.md").reading
    said = [written.statement for written in reading.entries]
    assert said == ["Keep the parser free of network calls", REVERT, DEPTHS]


def test_which_files_are_read():
    read = "a/AGENTS.md tests/CLAUDE.md a/.cursor/rules/b.mdc .claude/lessons/tests/flaky.md"
    unread = "docs/agents.md vendor/a/AGENTS.md learnings/templates/a.md memory-bank/tasks/a.md"
    assert list(filter(is_usual, f"{read} {unread}".split())) == read.split()


def test_they_are_never_promoted_archived_or_offered(repo):
    guide = GUIDE.partition("<!--")[0]
    repo.write("curator.toml", 'archive_sources = ["*.md"]\n')
    repo.write("AGENTS.md", guide)
    repo.commit(INBOX, occurrences(REVERT))
    repo.run()
    assert len(repo.pattern("sqlx")["sessions"]) >= 3
    repo.today = "2028-01-01"
    repo.run()
    assert repo.read("AGENTS.md") == guide and b"sqlx" not in repo.files().get(MEMORY, b"")
    assert "berth" not in repo.ok("pending")


def test_an_agent_is_not_told_what_it_has_loaded_but_for_a_command(repo):
    repo.commit("AGENTS.md", GUIDE.partition("<!--")[0])
    task = {"prompt": "Convert the berth feed from feet to metres"}
    claude = Session(repo)
    assert claude.told("prompt", **task) == ""
    assert REVERT in claude.told("after-tool", **claude.samples.shell("sqlx migrate revert"))
    assert DEPTHS in Session(repo, "gemini", "g").told("prompt", **task)
    repo.write("CLAUDE.md", "# Ours\n")
    assert DEPTHS in Session(repo, id="instead").told("prompt", **task)
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert Session(repo, id="imported").told("prompt", **task) == ""


@pytest.mark.parametrize("source", ["LESSONS.md", "AGENTS.md", ".claude/rules/web.md"])
def test_a_lesson_and_its_card_hold_in_their_folder(repo, source):
    repo.write("packages/web/package.json", "{}")
    repo.write("packages/web/src/app.ts", "")
    repo.commit(f"packages/web/{source}", f"- {SERVER}\n")
    assert recalled(repo, "packages/web/src/session.ts") == [SERVER]
    assert recalled(repo, "packages/api/src/session.ts") == []
    answer = {"entry": repo.ask("entries")[0]["id"], "files": ["src/*.ts"]}
    repo.ok("refine", "--answers", "-", stdin=json.dumps(answer))
    assert recalled(repo, "packages/web/src/app.ts") == [SERVER]
    assert recalled(repo, "src/app.ts") == []


@pytest.mark.parametrize(
    ("source", "matter", "is_told"),
    [
        (".claude/rules/sql.md", 'paths:\n  - "db/**/*.{sql,ddl}"', False),
        (".cursor/rules/sql.mdc", "description: SQL\nglobs: **/*.sql, etl/**", True),
        (
            ".github/instructions/a.instructions.md",
            'name: A\ndescription: B\napplyTo: "db/**"',
            True,
        ),
    ],
)
def test_a_rule_file_holds_for_its_globs(repo, source, matter, is_told):
    rules = ["Always name the columns that you select", "Never lock a whole table"]
    repo.commit(source, f"---\n{matter}\n---\n- {rules[0]}\n- {rules[1]}\n")
    assert sorted(recalled(repo, "db/a.sql")) == rules and recalled(repo, "web/a.ts") == []
    told = Session(repo).told("after-tool", **tool("Read", file_path="db/a.sql"))
    assert (rules[0] in told) == is_told


def test_a_journal_that_contradicts_one_opens_one_conflict(repo):
    repo.write("AGENTS.md", "- Never force-push to main\n- Always squash the commits\n")
    repo.write("old/AGENTS.md", "- Never squash the commits\n")
    repo.commit(INBOX, entry("Always force-push to main", "a"))
    repo.ok("install", "agents")
    (conflict,) = repo.run()["conflicts"]
    repo.append(occurrences("Always force-push to main"))
    assert [each["id"] for each in repo.run()["conflicts"]] == [conflict["id"]]


def test_entries_names_each_file_that_holds_a_copy(repo):
    repo.write("GEMINI.md", f"# Gemini\n\n- {SERVER}\n")
    repo.commit("AGENTS.md", f"- {SERVER}\n")
    found = repo.ask("entries")
    assert sorted((e["source"], e["line"]) for e in found) == [("AGENTS.md", 1), ("GEMINI.md", 3)]
    assert len({e["id"] for e in found}) == 1
