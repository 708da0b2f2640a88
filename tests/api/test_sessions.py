"""Days and sessions, from what is written and from git."""

import textwrap

from support import INBOX, OLD, TODAY, entry, later, lessons, occurrences

JOURNAL = ".jules/bolt.md"
ADVICE = "Build a map keyed by id once, above the loop, instead of searching the list for each row."


def note(date, page):
    return f"## {date} - Lookups\n**Learning:** The {page} page was slow.\n**Action:** {ADVICE}\n\n"


def write_on(repo, day, text, path=JOURNAL):
    repo.today = day
    repo.append(text, path)
    repo.commit()


def days(repo):
    return [e["day"] for e in repo.ask("entries")]


def test_an_invented_date_gives_way_to_the_arrival(repo):
    write_on(repo, OLD, note("2024-01-01", "first"))
    write_on(repo, "2026-02-01", note("2024-05-21", "loans"))
    write_on(repo, "2026-03-01", note("2026-02-20", "members"))
    repo.today = TODAY
    repo.append(note("2024-05-22", "fines"), JOURNAL)
    assert days(repo) == ["2024-01-01", "2026-02-01", "2026-02-20", TODAY]
    assert repo.ask("entries")[1]["session"] == "Tester 2026-02-01"


def test_a_formatter_a_typo_fix_and_a_rename_do_not_re_date(repo):
    write_on(repo, OLD, "# Lessons\n\n", "notes.md")
    write_on(repo, "2026-02-01", f"- {ADVICE.replace('loop', 'lop')}\n", "notes.md")
    write_on(repo, "2026-03-01", "- Close every file handle that a test opens.\n", "notes.md")
    repo.today = "2026-04-01"
    repo.replace("notes.md", "lop", "loop")
    repo.commit()
    repo.replace("notes.md", ADVICE, "\n  ".join(textwrap.wrap(ADVICE, 40)))
    repo.commit()
    repo.git("mv", "notes.md", "learnings.md")
    repo.commit()
    assert days(repo) == ["2026-02-01", "2026-03-01"]


def test_a_merge_keeps_the_branch_days(repo):
    write_on(repo, OLD, "# Journal\n\n")
    repo.git("checkout", "-q", "-b", "side")
    write_on(repo, "2026-02-01", note("2020-01-01", "loans"))
    repo.git("checkout", "-q", "main")
    write_on(repo, "2026-03-01", "x", "other.txt")
    repo.today = TODAY
    repo.git("merge", "-q", "side", "-m", "Merge")
    assert days(repo) == ["2026-02-01"]


def test_a_bulk_import_keeps_its_dates(repo):
    write_on(repo, OLD, "# Lessons\n\n", INBOX)
    dates = [later(n, "2025-01-01") for n in range(12)]
    write_on(repo, TODAY, "".join(map("- {}: {}\n".format, dates, lessons(12))), INBOX)
    assert days(repo) == dates


def test_squashed_days_are_three_sessions(repo):
    write_on(repo, OLD, "# Journal\n\n")
    repo.git("checkout", "-q", "-b", "side")
    for ago, page in ((-6, "loans"), (-4, "members"), (-2, "fines")):
        write_on(repo, later(ago), note(later(ago), page))
    repo.today = TODAY
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--squash", "side")
    repo.commit()
    assert repo.run()["patterns_confirmed"] == 1


def test_a_typo_fix_keeps_id_day_and_session(repo):
    write_on(repo, "2026-04-01", note("2026-04-01", "loans").replace("searching", "serching"))
    write_on(repo, "2026-04-09", note("2026-04-09", "members"))
    repo.run()
    before = [(e["id"], e["day"], e["session"], e["pattern"]) for e in repo.ask("entries")]
    repo.today = TODAY
    repo.replace(JOURNAL, "serching", "searching")
    repo.commit()
    repo.run()
    assert [(e["id"], e["day"], e["session"], e["pattern"]) for e in repo.ask("entries")] == before
    assert len(repo.pattern("Build a map")["sessions"]) == 2


def test_an_edit_that_reverses_an_entry_takes_it_out_of_its_pattern(repo):
    repo.write(INBOX, occurrences("Always squash the feature commits", 2))
    repo.run()
    ids = [e["id"] for e in repo.ask("entries")]
    repo.write(
        INBOX,
        entry("Never squash the feature commits", "s1")
        + entry("Always squash the feature commits", "s2"),
    )
    repo.run()
    assert [e["id"] for e in repo.ask("entries")] == ids
    assert repo.pattern("Never")["conflicts"] == [repo.pattern("Always")["id"]]


def test_a_roll_up_adds_no_session(repo):
    text = "Regenerate the client types after each schema change"
    stories = (f"## 2026-05-0{n} - US-00{n}\n- **Learnings:**\n  - {text}\n---\n" for n in (1, 2))
    repo.commit("progress.txt", f"## Codebase Patterns\n- {text}\n---\n" + "".join(stories))
    pattern = repo.pattern(text)
    assert (len(pattern["entries"]), len(pattern["sessions"])) == (3, 2)


def test_sessions_named_by_address_are_told_apart_through_a_scrub(repo):
    repo.write(INBOX, "".join(entry(ADVICE, f"{name}@acme.com") for name in ("al", "bo", "cy")))
    repo.run()
    (before,) = repo.ask("patterns")
    assert before["status"] == "confirmed" and len(before["sessions"]) == 3
    repo.ok("scrub", "--personal")
    repo.run()
    (after,) = repo.ask("patterns")
    assert (after["entries"], after["sessions"]) == (before["entries"], before["sessions"])


def test_settings_for_diffs_and_logs_change_no_day(repo):
    for setting in ("diff.interHunkContext 9", "diff.noprefix true", "log.showRoot false"):
        repo.git("config", *setting.split())
    write_on(repo, OLD, "- Close every file handle that a test opns.\n")
    write_on(repo, "2026-02-01", f"- {ADVICE}\n")
    repo.replace(JOURNAL, "opns", "opens")
    write_on(repo, "2026-03-01", "- Never store prices as floats in the ledger table.\n")
    assert days(repo) == [OLD, "2026-02-01", "2026-03-01"]
