"""Merge, split, reject, review and show."""

from support import INBOX, MEMORY, OLD, entry, occurrences, prepared

PIN = "Pin the Docker base image by digest"
ALIKE = "Pin each Docker base image to its digest so builds repeat"


@prepared
def near(repo):
    repo.commit(INBOX, occurrences(PIN, 2) + entry(ALIKE, "s3"))
    repo.run()


def test_a_merge_promotes_and_the_old_id_still_resolves(near):
    old, kept = near.pattern(ALIKE)["id"], near.pattern(PIN)["id"]
    assert f"(completes a promotion)\n        curator merge {kept} {old}" in near.ok("pending")
    assert near.ask("merge", old, kept)["patterns_confirmed"] == 1
    near.run("--rematch")
    shown = near.clone("fresh").ask("show", old)
    assert shown["id"] == kept and shown["in_memory"]
    assert shown["sightings"][2]["grouped"] == "a person merged it"


def test_a_split_lasts_and_takes_back_a_promotion_that_rested_on_it(repo):
    repo.write(INBOX, occurrences(PIN))
    repo.run()
    pattern = repo.pattern(PIN)
    assert repo.call("split", *pattern["entries"]).code == 2
    repo.ok("split", pattern["entries"][0])
    repo.run("--rematch")
    found = repo.ask("patterns")
    assert [(p["id"] == pattern["id"], len(p["entries"])) for p in found] == [(True, 2), (False, 1)]
    assert PIN not in repo.read(MEMORY) and not found[0]["similar"]


def test_a_rejection_outlasts_new_occurrences_until_confirmed(near):
    near.ok("reject", PIN)
    near.append(occurrences(PIN, 4, prefix="more"))
    assert near.run()["patterns_confirmed"] == 0
    near.ok("confirm", PIN)
    assert "(confirmed 6x)" in near.read(MEMORY)


def test_review_with_single_keys(near):
    near.append(entry("Always rebase the branch", "a") + entry("Never rebase the branch", "b"))
    out = near.ok("pending", "--review", stdin="?1yq")
    assert out.index("Conflict c-") < out.index("The same lesson?")
    assert out.splitlines()[-2] == "Settled 2, skipped 0." and "\nLeft: 0 conflicts" in out
    assert "Added to MEMORY.md: " in out and "(confirmed 3x)" in near.read(MEMORY)
    assert "superseded" in {p["status"] for p in near.ask("patterns")} and near.status() == ""


def test_a_no_in_review_is_not_asked_again(near):
    near.ok("pending", "--review", stdin="n")
    assert near.ask("pending")["matches"] == []


def test_show_gives_each_source_line_session_and_commit(repo):
    repo.commit(INBOX, entry(PIN, "s1", OLD) + occurrences(PIN, 2, prefix="t"))
    commit = repo.git("rev-parse", "HEAD").strip()
    repo.run()
    shown = repo.ask("show", "base image")
    assert [s["commit"] for s in shown["sightings"]] == [commit] * 3
    out = repo.ok("show", shown["sightings"][1]["entry"]["id"])
    assert f"{INBOX}:1" in out and "session t1" in out and "100% likely" in out
    assert "In MEMORY.md since" in out and "In the summary" in out


def test_a_commit_cannot_name_a_judge(near):
    near.write("curator.toml", "judge = 'touch pwned'\n")
    assert near.call("run").code == 2 and "pwned" not in near.files()


def test_split_counts_sessions_as_promotion_does(repo):
    text = "Pin the base image by digest"
    repo.commit(INBOX, "".join(entry(text, name) for name in ("Auth", "auth", "billing", "search")))
    repo.run()
    repo.ok("split", repo.ask("entries")[-1]["id"])
    assert {pattern["status"] for pattern in repo.ask("patterns")} == {"candidate"}
