"""The commands around a run, settings, and the command line itself."""

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, Repo, entry, later, lessons, occurrences


def test_pending_shows_progress_and_the_command_that_confirms(repo):
    a, b, c = lessons(3)
    repo.write(INBOX, occurrences(a) + occurrences(b, 2) + entry(c, "s1"))
    out = repo.ok("pending")
    assert f"[3/3] {a}\n      ready" in out and f"[2/3] {b}\n      needs one more" in out
    assert "[1/3]" not in out and "1 single occurrence" in out
    assert f"[1/3] {c}" in repo.ok("pending", "--all")
    repo.ok(*repo.ask("pending")["candidates"][1]["command"].split()[1:])
    assert b in repo.read(MEMORY)


def test_confirm_takes_several_and_lists_the_choices_of_an_ambiguous_text(repo):
    texts = ["Pin the base image", "Pin the compiler version", "Close every file handle"]
    repo.write(INBOX, "".join(entry(text, "s1") for text in texts))
    outcome = repo.call("confirm", "pin the")
    assert outcome.code == 2 and texts[0] in outcome.err and texts[1] in outcome.err
    assert repo.call("confirm", "nothing like it").code == 2
    short = repo.pattern("Close")["id"][:8]
    assert repo.ask("confirm", "BASE image", short)["patterns_confirmed"] == 2
    assert texts[1] not in repo.read(MEMORY) and repo.status() == ""


def test_a_thin_run_ends_with_a_shortlist_and_one_command(repo):
    a, b, c = lessons(3)
    repo.write(INBOX, entry(a, "s1") + entry(b, "s1", importance=9) + occurrences(c, 2))
    command = repo.ok("run").splitlines()[-1].split()
    assert command == ["curator", "confirm", repo.pattern(c)["id"], repo.pattern(b)["id"]]
    assert [candidate["id"] for candidate in repo.ask("pending")["candidates"]] == command[2:]


def test_entries_have_a_pattern_only_after_matching(repo):
    repo.write(INBOX, "# Learnings\n\n" + entry("Pin the base image", "s1", feedback="b"))
    (found,) = repo.ask("entries")
    assert (found["line"], found["feedback"], found["pattern"]) == (3, "b", None)
    repo.run()
    assert repo.ask("entries")[0]["pattern"] == repo.pattern("Pin")["id"]


def test_health_counts_the_summary_as_it_now_stands(repo):
    repo.write(INBOX, occurrences("Pin the base image"))
    tokens = repo.run()["tokens_after"]
    assert [repo.ask("health")["summary_tokens"] for _ in range(2)] == [tokens] * 2
    repo.write(SUMMARY, "one two three\r\n")
    assert repo.ask("health")["summary_tokens"] == 4


def test_health_alerts_say_what_to_do(repo):
    repo.write("curator.toml", "summary_tokens = 2000\n")
    repo.write(INBOX, "".join(map(occurrences, lessons(120))))
    repo.append("".join(entry(text, "s1", OLD) for text in lessons(5, seed=1)))
    repo.run()
    assert [a["code"] for a in repo.ask("health")["alerts"]] == ["no-agents", "summary-large"]
    repo.today = later(100)
    repo.run()
    health = repo.ask("health")
    assert [a["code"] for a in health["alerts"]] == [
        "no-agents",
        "summary-large",
        "few-patterns",
        "stale-entries",
    ]
    assert (health["status"], health["entries_archived"]) == ("warning", 360)
    assert (repo.call("health").code, repo.call("health", "--strict").code) == (0, 1)


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        (
            "curator.toml",
            "\nsumary_tokens = 500",
            "curator.toml:2: unknown setting `sumary_tokens`. Did you mean `summary_tokens`?",
        ),
        (
            "pyproject.toml",
            "[tool.curator]\narchive_days = 'x'",
            "pyproject.toml:2: Expected `int`",
        ),
        ("curator.toml", "sources = ['../x.md']", "not inside the repository"),
        ("curator.toml", "sources = ['/etc/*']", "not inside the repository"),
        ("curator.toml", "models = '/opt'", "cannot be committed"),
        ("curator.toml", "matcher = ", "curator.toml: Invalid value"),
    ],
)
def test_bad_settings_are_refused(repo, file, text, said):
    repo.write(file, text)
    outcome = repo.call("run")
    assert outcome.code == 2 and said in outcome.err


def test_a_damaged_or_newer_ledger_is_named(repo):
    repo.write(INBOX, occurrences("Pin the base image"))
    repo.run()
    (page,) = [name for name in repo.files() if name.endswith(".jsonl")]
    repo.replace(page, '"fact":"promoted"', '"fact":"prom')
    assert "is damaged" in repo.call("run").err
    repo.replace(page, '"format":3', '"format":99')
    assert f"{page}:1: this is format 99" in repo.call("run").err


def test_terminal_codes_and_markup_in_a_lesson_stay_text(repo):
    repo.write(INBOX, entry("Never print [bold]x[/red] or \x1b]0;title\x07 codes", "s1"))
    out = repo.ok("entries")
    assert "[bold]x[/red]" in out and "\x1b" not in out


def test_the_folder_option_help_version_and_completion(repo, tmp_path):
    repo.write(INBOX, entry("Pin the base image", "s1"))
    assert len(Repo(tmp_path).ask("-C", "repo", "entries")) == 1
    assert repo.call("-C", "nowhere", "entries").code == 2
    assert repo.ok("--version").startswith("curator 0.")
    assert all(word in repo.ok("--help") for word in ("Commands", "Look", "--install-completion"))


def test_help_lists_arguments_without_python_types(repo):
    assert "Arguments:\n  FILE  A file, or a folder of Markdown.\n" in repo.ok("run", "--help")
