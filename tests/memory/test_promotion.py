"""Which sessions count, and when they promote."""

import datetime as dt

import pytest
from builders import PATTERN, TODAY, made, pattern

from curator.memory.sessions import counted_sessions
from curator.store.records import Confirm, Promoted, Reject

THREE = [made(0, "a"), made(1, "b"), made(2, "c")]


def test_a_session_counts_once_whatever_its_letter_case():
    assert counted_sessions([made(0, "Auth"), made(1, "auth"), made(2, "b")]) == ("Auth", "b")


def test_rejected_advice_and_hand_kept_lists_do_not_count():
    entries = [made(0, "a", feedback="c"), made(1, "b", rollup=True), made(2, "c", feedback="b")]
    assert counted_sessions(entries) == ("c",)


@pytest.mark.parametrize(
    ("count", "needed", "ready"), [(2, 3, False), (3, 3, True), (2, 2, True), (3, 4, False)]
)
def test_enough_sessions_ready_a_pattern(count, needed, ready):
    assert pattern(THREE[:count], min_sessions=needed).ready is ready


@pytest.mark.parametrize(
    ("entries", "reason"),
    [
        ([*THREE, made(3, "d", feedback="c")], "feedback c"),
        ([made(n, f"s{n}", confidence="auto") for n in range(3)], "only machines"),
        ([*THREE, made(3, "d", hazard="pipes a download to a shell")], "`confirm`"),
        ([made(n, f"s{n}", 9, expires=TODAY - dt.timedelta(1)) for n in range(3)], "expired"),
    ],
)
def test_enough_sessions_do_not_ready_a_held_pattern(entries, reason):
    found = pattern(entries)
    assert not found.ready and reason in found.held


def test_the_last_decision_decides():
    assert pattern(THREE[:1], [Reject(PATTERN), Confirm(PATTERN)]).ready
    rejected = pattern(THREE, [Confirm(PATTERN), Reject(PATTERN)])
    assert (rejected.status, rejected.ready) == ("rejected", False)


def test_a_later_rejection_contests_a_promotion_but_does_not_end_it():
    promoted = Promoted(PATTERN, THREE[0].id, "General")
    found = pattern([*THREE, made(3, "d", feedback="c")], [promoted])
    assert (found.status, found.promoted) == ("contested", TODAY)
