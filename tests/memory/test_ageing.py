"""What is due for the archive, tiers, freshness, and which files may be cut."""

import datetime as dt

import pytest
from builders import PATTERN, TODAY, ageing, made, pattern

from curator.memory.grades import freshness
from curator.memory.ownership import may_archive_from
from curator.model import Use
from curator.store.records import Promoted, Supersede
from curator.store.settings import Settings

PROMOTED = Promoted(PATTERN, "e-000000000000", "General")


def test_only_old_entries_of_a_confirmed_pattern_are_due():
    entries = [made(0, "a", age=90), made(1, "b", age=89)]
    assert [move.id for move in ageing(entries, [PROMOTED]).due()] == [entries[0].id]
    assert (ageing(entries).due(), ageing(entries).stale()) == ([], entries[:1])


@pytest.mark.parametrize(
    ("fields", "days_since_use"), [({"pinned": True}, 99), ({"importance": 8}, 99), ({}, 7)]
)
def test_protected_entries_stay(fields, days_since_use):
    uses = [Use(PATTERN, TODAY - dt.timedelta(days_since_use))]
    assert ageing([made(0, "a", age=400, **fields)], [PROMOTED], uses).due() == []


def test_a_decision_moves_only_what_it_superseded():
    assert len(ageing([made(0, "a")], [Supersede(PATTERN, "p-1")]).superseded()) == 1
    assert ageing([made(0, "a", age=400)], [PROMOTED]).superseded() == []


@pytest.mark.parametrize(("age", "tier"), [(29, "recent"), (30, "active"), (90, "archived")])
def test_tiers_go_by_age(age, tier):
    entry = made(0, "a", age)
    assert ageing([entry]).tier(entry) == tier


def test_freshness_halves_in_a_half_life():
    new, old = (freshness(pattern([made(0, "a", age)]), TODAY) for age in (0, 180))
    assert old == pytest.approx(new / 2)


@pytest.mark.parametrize(
    ("path", "allowed"),
    [
        ("context/learnings.md", True),
        ("notes/a.md", True),
        ("notes/x/a.md", False),
        ("a.md", False),
    ],
)
def test_only_the_inbox_and_marked_files_may_be_cut(path, allowed):
    assert may_archive_from(path, Settings(archive_sources=("notes/*.md",))) is allowed
