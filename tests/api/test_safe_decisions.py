"""A decision does what its author meant by it, or nothing."""

import datetime as dt
import json

import pytest
from support import INBOX, MEMORY, OLD, SUMMARY, TODAY, entry, occurrences

from curator import Curator, RefusedError

PIN = "Pin the Docker base image by digest"
ALIKE = "Pin each Docker base image to its digest so builds repeat"
RETRY = "Retry the upload 3 times"
FIVE, NINE = "Retry the upload 5 times", "Retry the upload 9 times"


def opened(repo, text):
    repo.commit(INBOX, text)
    repo.run()
    return Curator(repo.root, today=dt.date.fromisoformat(TODAY))


@pytest.mark.parametrize(
    ("meanwhile", "told"),
    [
        (["reject", ALIKE], "has been rejected"),
        (["confirm", ALIKE], "has been confirmed"),
        (["reword", ALIKE, "Pin images"], "reworded"),
        (["add", ALIKE, "--session", "z"], "now has 2 sessions"),
        (["split", PIN, ALIKE], "A decision on"),
        (["merge", PIN, ALIKE], "has become part of"),
    ],
)
def test_a_decision_on_what_has_changed_is_refused(repo, meanwhile, told):
    curator = opened(repo, occurrences(PIN) + entry(ALIKE, "x"))
    (card,) = curator.pending().matches
    repo.ok(*meanwhile)
    before = repo.files(logs=True)
    with pytest.raises(RefusedError, match=told):
        curator.merge(*(side.id for side in card.sides), seen=card.seen)
    assert repo.files(logs=True) == before


def test_a_run_in_between_changes_nothing_that_was_seen(repo):
    repo.commit(INBOX, occurrences(PIN))
    curator = Curator(repo.root, today=dt.date.fromisoformat(TODAY))
    (hit,) = curator.browse().items
    assert hit.seen == curator.show(hit.id).seen
    repo.run()
    assert curator.reject(hit.pattern, seen=hit.seen).removed == [PIN]
    with pytest.raises(RefusedError, match="given back"):
        curator.confirm(hit.pattern, seen="anything")


def test_merging_with_a_rejected_lesson_cannot_empty_the_memory(repo):
    opened(repo, occurrences(PIN) + entry(ALIKE, "x"))
    repo.ok("reject", ALIKE)
    refused = repo.call("merge", PIN, ALIKE)
    assert refused.code == 2 and "out of MEMORY.md" in refused.err
    repo.ok("confirm", PIN)
    repo.ok("merge", PIN, ALIKE)
    assert PIN in repo.read(MEMORY)


def test_a_merge_cannot_retire_what_is_pinned_or_about_to_be_promoted(repo):
    curator = opened(
        repo, occurrences(PIN, 2) + entry(ALIKE, "x") + entry(RETRY, "y", pinned="true")
    )
    curator.reject(ALIKE)
    repo.append(entry(PIN, "third"))
    assert "out of MEMORY.md" in repo.call("merge", PIN, ALIKE).err
    assert "out of the summary" in repo.call("merge", RETRY, ALIKE).err


def test_a_merge_cannot_make_a_confirmed_lesson_expire(repo):
    earlier = "".join(entry(PIN, session, OLD) for session in "abc")
    opened(repo, earlier + entry(ALIKE, "x", OLD, expires="2026-05-30"))
    assert "is expired" in repo.call("merge", PIN, ALIKE).err
    assert PIN in repo.read(MEMORY)


def test_the_id_of_a_candidate_does_not_reject_the_lesson_that_it_has_joined(repo):
    opened(repo, occurrences(PIN))
    candidate = repo.ask("add", PIN, "--session", "fourth")["id"].replace("e-", "p-")
    repo.run()
    assert "whole lesson" in repo.call("reject", candidate).err
    assert PIN in repo.read(MEMORY)


def test_a_lesson_cannot_take_the_words_of_another(repo):
    opened(repo, occurrences(PIN) + occurrences(RETRY))
    assert "curator merge" in repo.call("reword", RETRY, PIN.lower()).err
    assert RETRY in repo.read(MEMORY)


def test_confirming_the_deprecated_side_opens_the_conflict_again(repo):
    curator = opened(repo, occurrences(RETRY) + entry(FIVE, "x"))
    curator.resolve(FIVE, deprecate=RETRY)
    curator.confirm(RETRY)
    (conflict,) = curator.pending().conflicts
    assert "Unsettled" in repo.read(SUMMARY)
    curator.resolve(conflict.id, deprecate=FIVE)
    assert RETRY in repo.read(MEMORY) and FIVE not in repo.read(MEMORY)
    assert not curator.pending().conflicts


def test_a_merge_keeps_a_pin(repo):
    curator = opened(repo, entry(PIN, "a", pinned="true") + entry(ALIKE, "x", pinned="true"))
    curator.pin(ALIKE, remove=True)
    curator.merge(PIN, ALIKE)
    assert "Docker base image" in repo.read(SUMMARY)


def test_a_split_leaves_a_confirmation_with_the_words_that_were_confirmed(repo):
    curator = opened(repo, entry(PIN, "a") + entry(RETRY, "x"))
    curator.confirm(PIN)
    curator.merge(PIN, RETRY)
    curator.split(PIN)
    assert PIN in repo.read(MEMORY) and RETRY not in repo.read(MEMORY)


def test_keeping_a_side_answers_an_objection_that_came_after_its_confirmation(repo):
    curator = opened(repo, occurrences(RETRY))
    curator.confirm(RETRY)
    repo.append(entry(RETRY, "f", TODAY, feedback="c") + entry(FIVE, "x"))
    curator.resolve(FIVE, deprecate=FIVE)
    assert RETRY in repo.read(SUMMARY) and "Unsettled" not in repo.read(SUMMARY)


def test_a_lesson_added_again_is_one_lesson(repo):
    curator = opened(repo, occurrences(PIN))
    added = repo.ask("add", PIN, "--session", "fourth")
    (hit,) = curator.browse().items
    assert (hit.status, hit.session_count, hit.in_memory) == ("confirmed", 4, True)
    refused = repo.call("reject", added["id"])
    assert refused.code == 2 and hit.pattern in refused.err
    assert f"Removed from MEMORY.md: {PIN}" in repo.ok("reject", hit.pattern)


def test_a_list_can_group_new_entries_by_meaning(repo):
    repo.commit(INBOX, entry("Run the tests before you commit", "a"))
    repo.append(entry("Always run the test suite prior to committing", "b"))
    curator = Curator(repo.root, matcher="models")
    assert [hit.session_count for hit in curator.browse().items] == [1, 1]
    assert [hit.session_count for hit in curator.browse(matched=True).items] == [2]


def test_the_side_that_is_kept_replaces_the_other(repo):
    curator = opened(repo, occurrences(RETRY))
    repo.append(entry(FIVE, "x"))
    (conflict,) = curator.pending().conflicts
    report = curator.resolve(conflict.id, deprecate=RETRY, seen=conflict.seen)
    assert FIVE in repo.read(MEMORY) and RETRY not in repo.read(MEMORY)
    assert report.outcome[-2:] == [
        f"Added to MEMORY.md: “{FIVE}”.",
        f"Removed from MEMORY.md: “{RETRY}”.",
    ]
    assert "p-" not in "".join(report.outcome)


def test_keeping_both_shows_both_and_adds_to_a_context(repo):
    curator = opened(repo, occurrences(RETRY) + entry(FIVE, "x"))
    curator.resolve(FIVE, keep={RETRY: "small files", FIVE: "large files"})
    assert "Applies: small files" in repo.read(MEMORY)
    assert "Applies: large files" in repo.read(MEMORY)
    repo.append(entry(NINE, "y"))
    (conflict,) = [c for c in curator.pending().conflicts if c.sides[0].statement == RETRY]
    assert conflict.sides[0].note == "small files"
    curator.resolve(conflict.id, keep={RETRY: "on a LAN", NINE: "over satellite"})
    assert "Applies: small files; on a LAN" in repo.read(MEMORY)


def test_review_asks_again_after_an_undo_or_a_refusal(repo):
    opened(repo, occurrences(RETRY) + entry(FIVE, "x") + occurrences(PIN) + entry(ALIKE, "y"))
    said = repo.ok("pending", "--review", stdin="2u" + "b\n\n" + "1q")
    assert said.count("Conflict c-") == 3 and "Settled 1, skipped 0." in said
    assert RETRY in repo.read(MEMORY) and FIVE not in repo.read(MEMORY)


def test_a_false_conflict_can_be_one_lesson(repo):
    opened(repo, occurrences(RETRY, 2) + entry(FIVE, "x"))
    assert "Added to MEMORY.md" in repo.ok("pending", "--review", stdin="m")
    assert not repo.ask("pending")["conflicts"]


@pytest.mark.parametrize(
    ("text", "completes"),
    [
        (occurrences(PIN, 2) + entry(ALIKE, "x"), True),
        (occurrences(PIN, 2) + entry(ALIKE, "S1"), False),
        (occurrences(PIN, 2) + entry(ALIKE, "x") + entry(f"Do not {PIN.lower()}", "y"), False),
        (occurrences(PIN, 2, confidence="auto") + entry(ALIKE, "x", confidence="auto"), False),
    ],
)
def test_a_match_completes_a_promotion_only_if_merging_promotes(repo, text, completes):
    curator = opened(repo, text)
    card = next(
        m for m in curator.pending().matches if {s.statement for s in m.sides} == {PIN, ALIKE}
    )
    promoted = curator.merge(PIN, ALIKE).promoted
    assert card.completes == bool(promoted) == completes


def test_a_pin_makes_a_standing_rule_until_it_is_removed(repo):
    opened(repo, entry(PIN, "a") + entry(RETRY, "b", pinned="true"))
    repo.ok("pin", PIN)
    repo.ok("pin", "--remove", RETRY)
    assert PIN in repo.read(SUMMARY) and RETRY not in repo.read(SUMMARY)
    pages = [data for path, data in repo.files().items() if path.endswith(".jsonl")]
    for page in pages:
        needed = 3 if b'"listed"' in page else 2 if b'"pin"' in page else 1
        assert json.loads(page.splitlines()[0])["format"] == needed
    repo.today = "2026-12-01"
    assert [move["statement"] for move in repo.ask("archive-candidates")["protected"]] == [PIN]
    repo.ok("reject", RETRY)
    assert "Confirm it first" in repo.call("pin", RETRY).err


def test_undo_takes_back_only_the_change_that_was_named(repo):
    curator = opened(repo, occurrences(PIN) + entry(RETRY, "x"))
    rejection = curator.reject(PIN)
    confirmation = curator.confirm(RETRY)
    with pytest.raises(RefusedError, match="no longer the last"):
        curator.undo(run=rejection.run)
    assert curator.undo(run=confirmation.run).outcome == [f"Removed from MEMORY.md: “{RETRY}”."]
    changes = curator.recent_changes()
    assert [(c.job, c.undone, c.next_to_undo) for c in changes] == [
        ("confirm", True, False),
        ("reject", False, True),
        ("run", False, False),
    ]
    assert changes[1].outcome[0] == f"Rejected “{PIN}”."


def test_archived_lists_what_can_be_restored(repo):
    opened(repo, entry(PIN, "a", OLD) + entry(RETRY, "b"))
    repo.ok("archive", PIN)
    (listed,) = repo.ask("archived")
    assert listed["statement"] == PIN
    repo.ok("restore", listed["id"])
    assert repo.ask("archived") == []
    said = Curator(repo.root).recent_changes()[0].outcome
    assert said == [f"Restored “{PIN}” to {INBOX}.", "The lessons in MEMORY.md are unchanged."]


def test_undo_says_which_lesson_is_back(repo):
    opened(repo, occurrences(PIN))
    assert f"Removed from MEMORY.md: {PIN}" in repo.ok("reject", PIN)
    assert f"Added to MEMORY.md: {PIN}" in repo.ok("undo")
