"""An author says where a lesson applies."""

import pytest
from support import INBOX, OLD, entry

from curator.journal import read_screened

LESSON = "Install packages with uv, never with pip"
ERROR = "error: cannot find `uv`, giving up"
TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
STATED = (("src/**/*.py", "*.{js,ts}"), ("cut -d, -f1", "pip install"), (ERROR,))


def read(text):
    (written,) = read_screened(text.encode(), INBOX).reading.entries
    return written


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        entry(
            LESSON,
            "s",
            files="src/**/*.py, *.{js,ts}",
            commands="\n  - cut -d, -f1\n  - pip install",
            errors=ERROR,
        ),
        f"### {LESSON}\n\n```yaml\nfiles: ['src/**/*.py', '*.{{js,ts}}']\n"
        f"commands: |\n  cut -d, -f1\n  pip install\nerrors: ['{ERROR}']\n```\n",
        f"### {LESSON}\n\n**Files:** src/**/*.py, *.{{js,ts}}\n"
        f"**Commands:** `cut -d, -f1`, `pip install`\n**Errors:** {ERROR}\n",
        f"- {LESSON}.\n  - Related files: src/**/*.py (new), `*.{{js,ts}}`\n"
        f"  - Commands:\n    - `cut -d, -f1`\n    - pip install\n  - Errors: {ERROR}\n",
    ],
)
def test_anchors_are_read_from_yaml_and_from_labelled_lines(text, end):
    fields = read(text.replace("\n", end)).fields
    assert (fields.files, fields.commands, fields.errors) == STATED


def test_a_sample_of_configuration_states_nothing():
    sample = "```yaml\nenvlist: py312\ncommands: pytest\n```"
    assert read(entry(LESSON, "s", body=sample)).fields.commands == ()


def test_only_a_truth_value_marks_a_correction():
    marked = read(entry(LESSON, "s", correction="true"))
    assert marked.fields.correction and marked.prose == LESSON
    told = read(entry(LESSON, "s", body="**Correction:** Run uv sync first."))
    assert not told.fields.correction and "uv sync" in told.prose


def test_added_anchors_survive_the_archive(repo):
    repo.today = OLD
    options = ["--file", "src/**/*.py,*.{js,ts}", "--command", "cut -d, -f1"]
    options += ["--commands", "pip install", "--error", ERROR, "--correction"]
    added = repo.ask("add", LESSON, *options)
    repo.run()
    repo.ok("archive", added["id"])
    (found,) = repo.ask("entries")
    assert found["archived"] and found["fields"]["correction"]
    assert tuple(map(tuple, found["fields"]["anchors"].values())) == STATED


def test_the_same_words_with_a_new_anchor_are_recorded(repo):
    statuses = [
        repo.ask("add", LESSON, *options)["status"]
        for options in ([], ["--command", "pip"], ["--command", "pip"], [])
    ]
    assert statuses == ["added", "added", "skipped", "skipped"]


def test_the_written_text_of_files_stays_in_json(repo):
    repo.write(INBOX, entry(LESSON, "s", files="a.py, b.py"))
    assert repo.ask("entries")[0]["fields"]["files"] == "a.py, b.py"


@pytest.mark.parametrize("field", ["files", "commands", "errors"])
def test_a_secret_in_an_anchor_is_refused_or_redacted(repo, field):
    assert repo.call("add", LESSON, f"--{field}", TOKEN).code == 2
    (stated,) = getattr(read(entry(LESSON, "s", **{field: TOKEN})).fields, field)
    assert "REDACTED" in stated
