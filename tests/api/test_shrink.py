"""`shrink` brings a journal within its budget, and loses nothing."""

import random
import re

import pytest
from support import later

from curator.text.tokens import count_tokens

JOURNAL = "LEARNINGS.md"
HEADER = """# Lessons

Add an entry after each task.

## Format

Write what happened, and what to do next time.

## Codebase Patterns

- Always store money as integer cents

"""
FOOTER = "<!-- Add new entries above this line -->\n"
THINGS = re.findall(
    r"\w+", "invoice parser queue cache router schema upload hook cursor locale font tax"
)
VERBS = ["validate", "flush", "lock", "index", "retry", "throttle"]


def lesson(number):
    thing, verb = THINGS[number % 12], VERBS[number // 12 % 6]
    return (
        f"## {later(number - 80)} - Trouble with the {thing}, part {number}\n\n"
        f"**Learning:** The {thing} broke in deploy {number}, and it took hours to see why.\n"
        f"**Action:** Always {verb} `{thing}_{verb}_{number}` before a {thing} is saved.\n\n"
    )


def journal(count=40):
    return HEADER + "".join(map(lesson, range(count)))


def ids(repo):
    return {entry["id"] for entry in repo.ask("entries")}


def shrink(repo, tokens=600):
    return repo.ask("shrink", "--tokens", str(tokens))


def test_it_keeps_the_frame_the_rules_and_the_newest_entry(repo):
    repo.commit(JOURNAL, journal())
    [row] = shrink(repo)["files"]
    text = repo.read(JOURNAL)
    assert row == {
        "path": JOURNAL,
        "tokens_before": count_tokens(journal()),
        "tokens_after": count_tokens(text),
        "saved_per_session": {},
        "kept": [],
    }
    assert row["tokens_after"] <= 600
    assert text.startswith(HEADER) and text.endswith(lesson(39)) and lesson(0) not in text
    assert "- Always" in text.partition("curator:begin")[2].partition("curator:end")[0]
    assert not repo.git("status", "--porcelain")


def test_every_entry_keeps_its_id_and_is_still_recalled(repo):
    repo.commit(JOURNAL, journal())
    before = ids(repo)
    shrink(repo)
    assert ids(repo) == before and repo.ask("run")["new_entries"] == 0
    found = repo.ask("recall", "--task", "Change invoice_validate_0 before an invoice is saved")
    assert "invoice_validate_0" in found[0]["statement"]
    repo.ok("check")


def test_a_dry_run_changes_nothing(repo):
    repo.commit(JOURNAL, journal())
    done = repo.ask("shrink", JOURNAL, "--tokens", "600", "--dry-run")
    assert done["files"][0]["tokens_after"] <= 600 and "-## " in done["report"]["diff"]
    assert repo.read(JOURNAL) == journal() and not repo.git("status", "--porcelain")


def test_shrinking_again_is_stable_and_appended_entries_are_read(repo):
    repo.commit(JOURNAL, journal())
    shrink(repo)
    assert shrink(repo)["report"]["commit"] is None
    repo.commit(JOURNAL, repo.read(JOURNAL) + "".join(map(lesson, range(40, 50))))
    before = ids(repo)
    assert len(before) == 51 and shrink(repo)["files"][0]["tokens_after"] <= 600
    assert ids(repo) == before and repo.read(JOURNAL).count("curator:begin") == 1
    repo.ok("undo")
    repo.ok("undo")
    assert repo.read(JOURNAL) == journal(50)


@pytest.mark.parametrize("seed", range(5))
def test_undo_gives_back_the_very_bytes(repo, seed):
    chance = random.Random(seed)
    extras = ["---\n\n", "### Notes\n\nDone.\n\n", "\n", "", lesson(3).replace("\n\n", "\n\n\n")]
    text = HEADER + "".join(lesson(n) + chance.choice(extras) for n in range(30)) + FOOTER
    text = chance.choice(["", "\ufeff"]) + text.replace("\n", chance.choice(["\n", "\r\n"]))
    repo.commit(JOURNAL, journal(2))
    (repo.root / JOURNAL).write_bytes(text.encode())  # git has never seen these
    assert shrink(repo, 900)["files"][0]["tokens_after"] <= 900
    archived = "".join(path.read_text() for path in (repo.root / "archive").rglob("*.md"))
    kept = {*archived.splitlines(), *repo.read(JOURNAL).splitlines()}
    assert kept >= set(text.splitlines())
    repo.ok("undo")
    assert (repo.root / JOURNAL).read_bytes() == text.encode()
    assert not list((repo.root / "archive").rglob("*.md"))


def test_undo_keeps_an_edit_made_since(repo):
    repo.commit(JOURNAL, journal())
    shrink(repo)
    repo.replace(JOURNAL, "each task", "each story")
    repo.ok("undo")
    assert repo.read(JOURNAL) == journal().replace("each task", "each story")


def test_restore_puts_an_entry_back_in_its_journal(repo):
    repo.commit(JOURNAL, journal())
    shrink(repo)
    repo.ok("restore", "invoice_validate_0")
    assert lesson(0).strip() in repo.read(JOURNAL)


def test_a_run_offers_it_and_does_it_only_when_set(repo):
    repo.commit(JOURNAL, journal(60))
    assert "curator shrink" in repo.call("run").out and "curator shrink" in repo.call("health").out
    assert repo.read(JOURNAL) == journal(60)
    repo.commit("curator.toml", f'[shrink]\n"{JOURNAL}" = 700\n')
    sizes = repo.ask("run")["journal_tokens"]
    assert sizes == {JOURNAL: count_tokens(repo.read(JOURNAL))} and sizes[JOURNAL] <= 700
    # There is room for the next entry, so that a night does not rewrite the file for it.
    grown = repo.read(JOURNAL) + lesson(60)
    repo.commit(JOURNAL, grown)
    repo.run()
    assert repo.read(JOURNAL) == grown


def test_an_ignored_journal_stays_out_of_the_archive(repo):
    repo.commit(".gitignore", f"{JOURNAL}\n")
    repo.write(JOURNAL, journal())
    assert "ignore" in " ".join(shrink(repo)["report"]["alerts"])
    assert repo.read(JOURNAL) == journal()


def test_a_header_is_never_cut_to_meet_the_budget(repo):
    header = "# Lessons\n\n## Format\n\n" + "Each entry has a date and a title. " * 30 + "\n\n"
    repo.commit(JOURNAL, header + "".join(map(lesson, range(20))))
    assert "stays over 100" in " ".join(shrink(repo, 100)["report"]["alerts"])
    assert repo.read(JOURNAL).startswith(header)


def test_only_lessons_are_cut(repo):
    others = [
        "## Open\n\n- [ ] Renew the signing key before the audit\n- [ ] Finish the export\n\n",
        "## Build\n\n```sh\nmake world\n```\n\n- `make lint --all`: all the linters\n\n",
        lesson(50).strip() + "\n- [ ] Tell the payments team about it\n\n",
    ]
    text = HEADER + "".join(lesson(n) + (others[n] if n < 3 else "") for n in range(40)) + FOOTER
    repo.commit(JOURNAL, text)
    shrink(repo)
    after = repo.read(JOURNAL)
    assert all(each in after for each in (*others, FOOTER)) and lesson(5) not in after
    assert '"id":"r-' not in repo.git("grep", "-h", "curator:entry", "archive")


@pytest.mark.parametrize("name", ["pkg/Agents.MD", ".claude/rules/db.md", "CLAUDE.md"])
@pytest.mark.parametrize("linked", [False, True])
def test_instruction_files_are_left_alone(repo, name, linked):
    real = JOURNAL if linked else name
    repo.commit(real, journal())
    if linked:
        (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
        (repo.root / name).symlink_to(repo.root / real)
    repo.commit("curator.toml", f'[shrink]\n"{real}" = 600\n')
    repo.ok("shrink", real, "--tokens", "600")  # no lesson has a card
    assert shrink(repo)["files"] == []
    repo.run()
    assert repo.read(real) == journal()


def listed(repo):
    return re.findall(r"- Always \w+ `(\w+)`", repo.read(JOURNAL))


def test_its_lines_follow_decisions_and_spare_those_of_people(repo):
    repo.commit(JOURNAL, journal())
    shrink(repo)
    first, second, *others = listed(repo)
    mine = "- Ask before you rename a queue\n"
    text = repo.read(JOURNAL).replace("lessons**\n\n", f"lessons**\n\n{mine}")
    repo.commit(JOURNAL, text)
    repo.ok("reject", first)
    assert listed(repo) == [second, *others] and mine in repo.read(JOURNAL)
    repo.ok("undo")
    assert repo.read(JOURNAL) == text
    repo.ok("reword", second, "Save nothing on a Friday")
    assert listed(repo) == [first, *others] and "- Save nothing on a Friday" in repo.read(JOURNAL)
    repo.ok("reject", "Save nothing on a Friday")
    assert "Friday" not in repo.read(JOURNAL) and not repo.git("status", "--porcelain")


def test_undo_keeps_the_other_work_of_a_squashed_commit(repo):
    def edited(text):
        return text.replace("deploy 39", "the last deploy").replace("each task", "a day") + lesson(
            41
        )

    repo.commit(JOURNAL, journal())
    shrink(repo)
    repo.write(JOURNAL, edited(repo.read(JOURNAL)))
    repo.git("commit", "-a", "--amend", "-m", "Tidy the journal")
    repo.ok("undo")
    assert repo.read(JOURNAL) == edited(journal())


def test_undo_finds_its_log_through_a_linked_folder(repo):
    repo.commit(".ai/memory/notes.txt", "Kept by hand\n")
    (repo.root / "memory").symlink_to(".ai/memory")
    repo.git("add", "memory")
    repo.commit(JOURNAL, journal())
    shrink(repo)
    repo.ok("undo")
    assert repo.read(JOURNAL) == journal()
