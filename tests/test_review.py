"""A person's edits of MEMORY.md last; a formatter's and a merge's are nobody's."""

import subprocess

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, entry, later, lessons, program, sightings

A, B, C, D = lessons(4)
NEW = "Our own words for that lesson"


@pytest.fixture
def curated(repo):
    repo.write(INBOX, sightings(A, why="it broke") + sightings(B) + entry(C, "s1") + entry(D, "s1"))
    repo.run()
    return repo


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
    repo.write(INBOX, sightings(A))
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
    for branch, new, ruling in (("left", C, ("reject", A)), ("right", D, ("reword", B, NEW))):
        repo.git("checkout", "-q", "-b", branch, "main")
        repo.write(f"context/learnings/{branch}.md", sightings(new, 2, prefix=branch))
        repo.append(
            entry("Rotate the signing keys each spring", branch), f"context/learnings/{branch}.md"
        )
        repo.run()
        repo.ok(*ruling)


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
        INBOX, sightings(dunder, date=OLD, body=f"Why: {why}") + sightings(A, body=f"Why: {why}")
    )
    repo.append(
        "".join(sightings(f"{t} and then look at it all over again") for t in lessons(60, 5))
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
