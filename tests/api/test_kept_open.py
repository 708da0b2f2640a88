"""A `Curator` that is kept between calls, as both servers keep theirs."""

import datetime as dt
import json

import pytest
from support import INBOX, MEMORY, OLD, TODAY, entry, lessons, occurrences

from curator import Curator
from curator.errors import ChangedError, CuratorError, RefusedError

PIN = "Pin the Docker base image by digest"
SEED = "Seed the random generator in unit tests"
RULE = "Log with `structlog` in jobs, since what they print is lost."
THREE, FIVE = "Retry the upload 3 times", "Retry the upload 5 times"


@pytest.fixture
def kept(repo):
    return Curator(repo.root, today=dt.date.fromisoformat(TODAY))


def test_an_edit_of_the_settings_holds_at_the_next_call(repo, kept):
    repo.commit(INBOX, old := occurrences(PIN, date=OLD))
    assert kept.search("docker")
    repo.commit("curator.toml", f'exclude = ["{INBOX}"]\n')
    assert not kept.search("docker")
    kept.run()
    assert repo.read(INBOX) == old
    repo.write("curator.toml", "exclude = 1\n")
    with pytest.raises(RefusedError, match="exclude"):
        kept.run()


def test_the_overview_counts_what_the_lists_show_before_a_run(repo, kept):
    twice = "".join(entry(text, session) for text in lessons(110) for session in "ab")
    repo.commit(INBOX, entry(THREE, "a") + entry(FIVE, "b") + twice)
    overview, pending = kept.overview(), kept.pending()
    assert overview.health.patterns == kept.browse(matched=True, everything=True).total == 112
    assert overview.health.conflicts == len(pending.conflicts) == 1
    assert (overview.pending, overview.health.entries_unmatched) == (len(pending.candidates), 222)
    said = kept.resolve(pending.conflicts[0].id, dismiss=True).outcome[0]
    assert THREE in said and FIVE in said


def test_a_decision_renews_only_the_state_that_it_changed(repo, kept):
    repo.commit(INBOX, entry(PIN, "a") + entry(SEED, "b"))
    (hit,) = kept.search("docker")
    renewed = kept.pin(PIN, seen=hit.seen).seen_now
    assert list(renewed) == [hit.seen]
    with pytest.raises(ChangedError):
        kept.confirm(PIN, seen=hit.seen)
    assert kept.confirm(PIN, wording="Pin images", seen=renewed[hit.seen]).added == ["Pin images"]


def test_search_finds_ids(repo, kept):
    repo.commit(INBOX, entry(PIN, "a") + entry(SEED, "b") + entry(THREE, "c"))
    ids = [
        id_
        for hit in kept.search("docker") + kept.search("seed")
        for id_ in (hit.pattern, hit.entry)
    ]
    kept.merge(PIN, SEED)
    for id_ in (*ids, ids[0][:8], ids[0][2:]):
        assert [hit.session_count for hit in kept.search(id_)] == [2]


def test_a_hand_written_rule_is_shown_and_takes_no_decision(repo, kept):
    repo.commit(MEMORY, f"# Memory\n\n- {PIN}\n")
    (hit,) = kept.search("docker")
    assert hit.by_hand and kept.show("docker base").in_memory
    for decide, name in [(kept.pin, hit.pattern), (kept.reject, hit.id), (kept.confirm, "docker")]:
        with pytest.raises(RefusedError, match=r"MEMORY\.md:3: a person wrote this rule"):
            decide(name, seen=hit.seen)


def test_a_flagged_entry_leaves_once_rejected_and_the_next_undo_is_always_listed(repo, kept):
    repo.commit(INBOX, entry(PIN, "a", feedback="c") + entry(SEED, "b"))
    kept.confirm(SEED)
    kept.reject(PIN)
    assert not kept.pending().flagged
    kept.undo()
    assert len(kept.pending().flagged) == 1
    assert [change.next_to_undo for change in kept.recent_changes(limit=1)] == [False, True]


def test_a_wording_is_one_commit_that_can_fail_or_be_undone(repo, kept, tmp_path):
    older = "Log with `structlog` in jobs."
    repo.commit(INBOX, occurrences(older))
    repo.run()
    turn = {"type": "user", "message": {"role": "user", "content": f"no! {RULE}"}, "sessionId": "a"}
    (log := tmp_path / "a.jsonl").write_text(json.dumps(turn | {"uuid": "1"}) + "\n")
    kept.capture_transcripts(log)
    before, waiting = repo.files(), kept.questions().questions
    answers = [{"excerpt": waiting[-1]["excerpt"], "rule": RULE}]

    repo.hook("pre-commit", "exit 1")
    with pytest.raises(CuratorError, match="Nothing was changed"):
        kept.answer(answers)
    assert (repo.files(), kept.questions().questions, repo.status()) == (before, waiting, "")

    repo.hook("pre-commit", "exit 0")
    assert kept.answer(answers).commit and not repo.status()
    kept.run()
    assert RULE in [entry.statement for entry in kept.entries()]
    kept.undo()
    kept.undo()
    assert (repo.files(), kept.questions().questions, repo.status()) == (before, waiting, "")
    assert not kept.health().lost_lessons
