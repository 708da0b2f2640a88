"""A person's edits of MEMORY.md last; a formatter's and a merge's are nobody's."""

import datetime as dt
import re
import subprocess

import pytest
from support import (
    INBOX,
    MEMORY,
    OLD,
    SUMMARY,
    entry,
    later,
    lessons,
    occurrences,
    prepared,
    program,
)

from curator import Curator

A, B, C, D = lessons(4)
NEW = "Our own words for that lesson"


@prepared
def curated(repo):
    repo.write(
        INBOX, occurrences(A, why="it broke") + occurrences(B) + entry(C, "s1") + entry(D, "s1")
    )
    repo.run()


def test_a_deletion_and_a_rewording_last_in_a_fresh_clone(curated):
    curated.delete_bullet(A)
    curated.replace(MEMORY, B, NEW)
    curated.commit()
    clone = curated.clone("fresh")
    assert len(clone.run()["rulings"]) == 2
    clone.append(entry(A, "s4") + entry(B, "s4"))
    assert clone.run()["rulings"] == []
    assert f"**{NEW}** (confirmed 4x)" in clone.read(MEMORY) and NEW in clone.read(SUMMARY)
    assert not any(text in clone.read(MEMORY) + clone.read(SUMMARY) for text in (A, B))
    clone.ok("confirm", A)
    clone.run()
    assert A in clone.read(MEMORY)


def test_deleting_the_only_bullet_is_a_rejection(repo):
    repo.write(INBOX, occurrences(A))
    repo.run()
    repo.delete_bullet(A)
    repo.run()
    assert repo.pattern(A)["status"] == "rejected"


def test_a_move_a_retyped_line_and_a_deleted_reason_outlast_the_file(curated):
    id_ = curated.pattern(A)["id"]
    curated.delete_bullet(B)
    curated.append(
        f"\n## Deploys\n\n- **{B}** (confirmed 3x) <!-- {curated.pattern(B)['id']} -->\n", MEMORY
    )
    curated.replace(MEMORY, f"**{A}** (confirmed 3x) <!-- {id_} -->", NEW)
    curated.run()
    curated.replace(MEMORY, "  - Why: it broke\n", "")
    curated.run()
    (curated.root / MEMORY).unlink()
    curated.run()
    memory = curated.read(MEMORY)
    assert f"## Deploys\n\n- **{B}**" in memory and "Why" not in memory
    assert f"**{NEW}** (confirmed 3x) <!-- {id_} -->" in memory


@pytest.mark.parametrize("content", [None, "", "\n"])
def test_a_deleted_or_emptied_file_is_rebuilt(curated, content):
    before = curated.read(MEMORY)
    (curated.root / MEMORY).unlink() if content is None else curated.write(MEMORY, content)
    assert curated.run()["rulings"] == [] and curated.read(MEMORY) == before


def diverge(repo):
    for branch, new, decision in (("left", C, ("reject", A)), ("right", D, ("reword", B, NEW))):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.write(f"context/learnings/{branch}.md", occurrences(new, 2, prefix=branch))
        repo.append(
            entry("Rotate the signing keys each spring", branch), f"context/learnings/{branch}.md"
        )
        repo.run()
        repo.ok(*decision)


@pytest.mark.parametrize("way", ["--ours", "--theirs", "-Xours", "-Xtheirs"])
def test_branches_merge_in_either_order_to_the_same_memory(curated, way):
    diverge(curated)
    results = []
    for first, second in (("left", "right"), ("right", "left")):
        curated.git("checkout", "-q", "--detach", first)
        curated.git("merge", *[way] * way.startswith("-X"), "-m", "Merge", second, check=False)
        if clashing := curated.git("diff", "--name-only", "--diff-filter=U").split():
            assert set(clashing) <= {MEMORY, SUMMARY}
            curated.git("checkout", way, *clashing)
            curated.commit()
        assert curated.run()["rulings"] == []
        results.append((curated.ask("patterns"), curated.read(MEMORY), curated.read(SUMMARY)))
        curated.ok("check")
    assert results[0] == results[1]
    patterns, memory, _ = results[0]
    assert [text in memory for text in (A, NEW, C, D)] == [False, True, True, True]
    assert [len(p["sessions"]) for p in patterns if "Rotate" in p["statement"]] == [2]


def test_conflict_markers_stop_the_run(curated):
    diverge(curated)
    curated.git("merge", "left", check=False)
    curated.commit()
    outcome = curated.call("run")
    assert outcome.code == 2 and f"{MEMORY}:3: a merge conflict" in outcome.err


@pytest.mark.parametrize("wrap", ["preserve", "always"])
def test_prettier_changes_nothing_that_matters(repo, wrap):
    dunder = "Keep __init__.py empty, as *every* import of a_b pays for 2 * 3 <div> tags too"
    why = "A long reason that goes on and on, well past eighty columns, and is wrapped - 1. twice."
    repo.write(
        INBOX,
        occurrences(dunder, date=OLD, body=f"Why: {why}") + occurrences(A, body=f"Why: {why}"),
    )
    repo.append(
        "".join(occurrences(f"{t} and then look at it all over again") for t in lessons(60, 5))
    )
    repo.append(entry("Always squash the commits", "x") + entry("Never squash the commits", "y"))
    repo.write(f"context/daily/{OLD}.md", f"## Lessons\n\n* {why}\n")
    repo.run()
    repo.ok("install", "agents")

    def state():
        return [(e["id"], e["day"], e["session"]) for e in repo.ask("entries")], repo.ask(
            "patterns"
        )

    before, files = state(), repo.files()
    command = [program("prettier"), "--write", "--prose-wrap", wrap, "**/*.md"]
    subprocess.run(command, cwd=repo.root, check=True, capture_output=True)
    assert repo.files() != files
    repo.today = later(3)
    repo.commit()
    repo.ok("check")
    assert repo.run()["rulings"] == [] and state() == before
    assert not {MEMORY, "AGENTS.md"} & set(repo.changed())
    assert SUMMARY not in repo.changed()


def promote_on(repo, branch, text):
    repo.git("checkout", "-q", "-b", branch, "main")
    repo.write(f"context/learnings/{branch}.md", occurrences(text, prefix=branch, category=branch))
    repo.run()


@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_a_deletion_outlasts_a_merge(curated, side):
    promote_on(curated, "left", C)
    curated.delete_bullet(C)
    curated.commit()
    promote_on(curated, "right", D)
    curated.git("merge", "-X", side, "-m", "Merge", "left")
    assert len(curated.run()["rulings"]) == 1 and curated.pattern(C)["status"] == "rejected"
    assert C not in curated.read(MEMORY) + curated.read(SUMMARY) and D in curated.read(MEMORY)


def test_a_bullet_that_history_cannot_account_for_is_put_back_aloud(curated):
    promote_on(curated, "left", C)
    curated.delete_bullet(C)
    curated.commit()
    promote_on(curated, "right", D)
    curated.git("merge", "--squash", "-X", "ours", "left")
    curated.commit()
    report = curated.run()
    (alert,) = report["alerts"]
    assert report["rulings"] == [] and C in curated.read(MEMORY)
    assert f"put back {curated.pattern(C)['id']}" in alert and "curator reject" in alert
    assert curated.run()["alerts"] == []


@pytest.mark.parametrize("committed", [False, True])
def test_a_bullet_deleted_with_the_stamp_is_rejected(curated, committed):
    curated.delete_bullet(A)
    curated.write(MEMORY, re.sub(r"<!-- curator:render.*\n", "", curated.read(MEMORY)))
    if committed:
        curated.commit()
    curated.run()
    assert [curated.pattern(text)["status"] for text in (A, B)] == ["rejected", "confirmed"]


@pytest.mark.parametrize("text", [A, B, C])
def test_deleting_a_first_line_takes_the_lines_below_it(repo, text):
    repo.write(INBOX, "".join(occurrences(t, why=f"fault {n}") for n, t in enumerate((A, B, C))))
    repo.run()
    whole = repo.read(MEMORY)
    repo.delete_bullet(text)
    expected = repo.read(MEMORY).partition("## General")[2]
    repo.write(MEMORY, re.sub(rf".*{text}.*\n", "", whole))
    assert len(repo.run()["rulings"]) == 1
    assert repo.read(MEMORY).partition("## General")[2].strip() == expected.strip()


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_note_under_a_rejected_lesson_joins_no_other(curated, by_hand):
    last = max((A, B), key=curated.read(MEMORY).index)
    curated.append("  - Our own note\n", MEMORY)
    if by_hand:
        curated.write(MEMORY, re.sub(rf".*{last}.*\n", "", curated.read(MEMORY)))
    curated.ok("reject", last)
    curated.run()
    memory = curated.read(MEMORY)
    assert memory.endswith("s3\n- Notes on a bullet that was removed:\n  - Our own note\n")
    assert memory.count("Evidence") == 1


def test_reverting_a_deletion_confirms_the_lesson_again(curated):
    curated.delete_bullet(A)
    curated.commit()
    curated.run()
    curated.git("revert", "--no-edit", "HEAD^")
    (decision,) = curated.run()["rulings"]
    assert decision.startswith("confirmed") and A in curated.read(MEMORY)
    assert A in curated.read(SUMMARY)


def test_an_old_copy_of_the_file_confirms_nothing_and_is_told_so(curated):
    old = curated.read(MEMORY)
    curated.ok("reject", A)
    curated.write(MEMORY, old)
    (alert,) = curated.run()["alerts"]
    assert "curator confirm" in alert and A not in curated.read(MEMORY)


@pytest.mark.parametrize("struck", ["~~**{}**~~", "**~~{}~~**"])
def test_striking_a_bullet_through_rejects_it(curated, struck):
    curated.replace(MEMORY, f"**{A}**", struck.format(A))
    curated.replace(MEMORY, B, f"~~{B}~~ {NEW}")
    curated.run()
    assert curated.pattern(A)["status"] == "rejected"
    assert [text in curated.read(SUMMARY) for text in (A, B, NEW)] == [False, False, True]


def test_an_address_in_a_rewording_stays_in_that_line_alone(curated):
    curated.replace(MEMORY, A, "Ask ops@acme.com if it fails")
    curated.run()
    curated.append(entry(A, "s4"))
    assert curated.run()["rulings"] == []
    assert "**Ask ops@acme.com if it fails** (confirmed 4x)" in curated.read(MEMORY)
    assert [name for name, text in curated.files(logs=True).items() if b"ops@" in text] == [MEMORY]


@pytest.mark.parametrize("category", [r'"A\e[1m"', '"@team"', '"C #"', '"#1 in C#"', "_", '"#"'])
def test_any_category_reads_back_as_it_was_written(repo, category):
    repo.write(INBOX, occurrences(A, category=category))
    repo.run()
    assert repo.run()["rulings"] == [] and MEMORY not in repo.changed()
    repo.append(occurrences(B, category=category))
    repo.run()
    assert repo.read(MEMORY).count("\n## ") == 1 and B in repo.read(MEMORY)


def test_the_chart_counts_what_search_can_find(curated):
    curated.append(entry("Always squash the commits", "x", feedback="c"))
    curated.run()
    curator = Curator(curated.root, today=dt.date.fromisoformat(curated.today))
    day = curator.overview().over_time[-1]
    assert (day.found, day.confirmed, curator.browse().total) == (4, 2, 4)
