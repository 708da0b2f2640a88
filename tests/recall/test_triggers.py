import json
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import entry

from curator.journal.reader import read
from curator.model import Card
from curator.recall.build import build
from curator.recall.document import Document
from curator.recall.index import RecallIndex
from curator.recall.query import Lesson, Query
from curator.recall.select import matches as all_matches

QUERIES = Path(__file__).parents[2] / "benchmarks/data/moments/dev.jsonl"
STORY = "The page was slow for people with many orders, and profiling took a while. " * 6


def index_of(*entries, **stated):
    documents = []
    for written in read("".join(entries).encode(), "context/learnings.md").entries:
        written = replace(written, fields=replace(written.fields, **stated))
        key, statement = written.key, written.statement
        lesson = Lesson(key, key, statement, 1, "", 1, "project", 9, False, False, None)
        lesson = lesson._replace(origin=key)
        given = {key: getattr(written.fields, key) for key in ("files", "commands", "errors")}
        documents.append(Document(lesson, statement, written, None, (Card(key, **given),)))
    with tempfile.TemporaryDirectory() as cache:
        return RecallIndex(build(documents, {}, Path(cache)))


def matches(index, file=None, **query):
    return list(
        {
            m.row: m
            for m in sorted(
                all_matches(index, Query(**query), file or ""),
                key=lambda m: (m.names_command, m.score),
            )
        }.values()
    )


def ask(lesson, fields=None, **query):
    return matches(index_of(entry(lesson, "s"), **(fields or {})), **query)


def test_sample_lessons_come_at_their_queries_and_not_at_their_near_misses():
    rows = [json.loads(line) for line in QUERIES.read_text(encoding="utf-8").splitlines()]
    index = index_of(*(entry(row["lesson"], "s") for row in rows))
    right = {
        expected: [
            (number in {m.row for m in matches(index, **query)}) == (expected == "fires")
            for number, row in enumerate(rows)
            for query in row[expected]
            if "task" not in query
        ]
        for expected in ("fires", "quiet")
    }
    assert mean(right["fires"]) > 0.8 and mean(right["quiet"]) > 0.9


@pytest.mark.parametrize(
    ("lesson", "command", "is_named"),
    [
        ("Never force-push to main.", "git push -f origin main", True),
        ("Never force-push to main.", "git push -f", False),
        ("Use pnpm, not npm.", "npm ci", True),
        ("Don't use npm, always use bun", "npm ci", True),
        ("Don't use npm, use yarn, or run pnpm", "yarn add a", False),
        ("Never use `--no-verify`.", "git commit -nm wip", True),
        ("`uv sync` needs --frozen.", "uv sync", True),
        ("Run `make lint` before `git push`.", "git push", True),
        ("Always run `go test -race ./...`.", "go test ./a", False),
    ],
)
def test_only_the_command_that_is_surely_warned_of_may_be_denied(lesson, command, is_named):
    assert [match.names_command for match in ask(lesson, command=command)] == [is_named]


@pytest.mark.parametrize(
    ("lesson", "command"),
    [
        ("Never force-push to main.", "git push -f origin topic"),
        ("Never run `cargo publish` locally.", "cargo publish --dry-run"),
        ("Stop the stack with `make stop`.", "make stop"),
        ("Don't forget to run `make docs`.", "make docs"),
        ("Don't use npm, always use bun", "bun test"),
        ("We don't use npm here - use bun", "bun test"),
        ("Never put `await readFile` in a loop.", "await readFile"),
        ("Force-pushing is fine on your own branch.", "git push"),
        ("If history is missing, run `git fetch --unshallow`.", "git fetch"),
        ("Keep Terraform state in S3.", "terraform state list"),
        ("Keep the status line short.", "git status --short"),
    ],
)
def test_a_command_that_the_lesson_allows_gets_nothing(lesson, command):
    assert ask(lesson, command=command) == []


def test_stated_triggers_need_no_mention_in_the_text():
    fields = {"commands": ("make ship",), "files": ("api/**/*.sql",), "errors": ("quota spent",)}
    index = index_of(entry("Ask the owner first.", "s"), **fields)
    assert [match.names_command for match in matches(index, command="make -j2 ship")] == [True]
    assert matches(index, file="api/a/b/Q.sql")
    assert matches(index, error="upload 12: Quota spent")
    assert not matches(index, command="make", file="old/api/q.sql", error="quota is fine")


def test_a_command_that_follows_a_lesson_is_not_denied_though_it_is_stated():
    lesson, fields = "Always pass --frozen.", {"commands": ("uv sync",)}
    assert ask(lesson, fields, command="uv sync")
    assert not ask(lesson, fields, command="uv sync --frozen")


def test_a_long_entry_is_not_about_the_files_and_commands_of_its_story():
    body = f"{STORY}I changed `shop/orders.py` and ran `make bench`."
    index = index_of(entry("Batch the queries of a list.", "s", body=body))
    assert not matches(index, file="shop/orders.py", command="make bench")


def test_a_suffix_or_a_common_name_is_not_a_file():
    lesson = "Rebuild `theme.css` when index.ts or the `.yml` settings change."
    assert ask(lesson, file="web/theme.css")
    assert not any(ask(lesson, file=file) for file in ("login.css", "a/index.ts", "ci.yml"))


def test_an_error_in_a_code_block_is_found_in_a_long_log():
    body = "```\nValueError: shard 3 has no leader in /srv/a/b\n```"
    index = index_of(entry("Start the broker first.", "s", body=body))
    progress = "".join(f"step {n} done\n" for n in range(300))
    assert matches(
        index, error=f"{progress}\x1b[31mValueError\x1b[0m: shard 17 has no leader in /x"
    )
    assert not matches(index, error=f"{progress}ValueError: bad input")


def test_a_generic_error_is_not_enough():
    lesson = "`Permission denied` from rsync means that the share is mounted read-only."
    assert not ask(lesson, error="a.txt: Permission denied")


def test_a_described_error_is_found_by_its_words():
    lesson = "The foreign key on loans fails when fixtures are loaded in the wrong order."
    assert ask(lesson, error="SqliteError: FOREIGN KEY constraint failed")
    assert not ask(lesson, error="Error: unknown key in fixtures.yml")


def test_a_reason_has_no_secret_of_the_entry():
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    body = f"```\nError: {secret} was revoked upstream\n```"
    index = index_of(entry("Renew it monthly.", "s", body=body))
    [match] = matches(index, error=f"Error: {secret} was revoked upstream")
    assert "a1B2c3" not in match.reason


PIECES = "` \" ' * / . : < > [ - -- --x $ = && | never use with git push npm run Error a.py A=1"
TEXTS = st.lists(st.sampled_from([*PIECES.split(), " ", " ", " "]), max_size=25).map("".join)


@given(TEXTS, TEXTS)
def test_any_lesson_and_query_give_at_most_one_match(lesson, text):
    fields = dict.fromkeys(("commands", "files", "errors"), (lesson,))
    for stated in (None, fields):
        assert len(ask(f"Note {lesson}", stated, command=text, error=text, file=text)) <= 1


@pytest.mark.parametrize(
    ("lesson", "right"),
    [
        ("`make clean` removes stale objects, so run it before a release.", "make clean"),
        ("`make clean` removes stale objects. Always run it first.", "make clean"),
        ("`npm ci` never rewrites the lock file.", "npm ci"),
        ("Don't hesitate to run `make reset`.", "make reset"),
        ("If the tests don't start run `make deps`.", "make deps"),
        ("To avoid stale stubs run `make proto`.", "make proto"),
        ("Avoid the prompt with `apt install -y`.", "apt install -y jq"),
        ("`zola serve` won't show drafts, you want `zola serve --drafts`.", "zola serve --drafts"),
        ("Don't guess: `make doctor`.", "make doctor"),
        ("Don't edit the lock file, run `uv lock`.", "uv lock"),
        ("Don't edit the lock file but run `uv lock`.", "uv lock"),
        ("Never build with anything but `make dist`.", "make dist"),
        ("Never release without running `make check`.", "make check"),
        ("Skipping `make gen` breaks the build.", "make gen"),
        ("You cannot go wrong with `make all`.", "make all"),
        ("No need for a token with `gh auth login`.", "gh auth login"),
        ("The stubs are not generated until you run `make gen`.", "make gen"),
        ("The stubs are not generated before you run `make gen`.", "make gen"),
        ("Files that are not tracked are listed with `make stray`.", "make stray"),
        ("Tests that don't need a database run with `make unit`.", "make unit"),
        ("Fix a failing build with `make clean`.", "make clean"),
        ("Using `uv sync --frozen` avoids losing the pins.", "uv sync --frozen"),
        ("Using `git stash -u` keeps you from losing work.", "git stash -u"),
        ("`mvn` hangs with `-T 4`.", "mvn verify"),
    ],
)
def test_the_right_command_is_never_denied(lesson, right):
    assert not any(match.names_command for match in ask(lesson, command=right))
