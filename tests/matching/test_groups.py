import random
from itertools import combinations

import pytest

from curator.matching import relations
from curator.matching.clustering import joins
from curator.model import Verdict

SAME, OPPOSITE, UNRELATED = Verdict(90, 2), Verdict(2, 90), Verdict(1, 1)
ALONE = {name: name for name in "abc"}
ONE_EACH = dict.fromkeys("abc", 1)


def test_an_opposite_forbids_a_merge_through_a_vague_wording():
    verdicts = {("a", "b"): Verdict(99, 0), ("b", "c"): SAME, ("a", "c"): OPPOSITE}
    assert joins(ALONE, verdicts, "abc", (), ONE_EACH) == [("a", "b")]


def test_a_newcomer_must_suit_the_whole_group():
    verdicts = {("a", "b"): Verdict(99, 0), ("b", "c"): SAME, ("a", "c"): UNRELATED}
    assert joins(ALONE, verdicts, "abc", (), ONE_EACH) == [("a", "b")]


def test_a_new_entry_can_join_two_old_patterns():
    verdicts = {("a", "c"): Verdict(99, 0), ("b", "c"): Verdict(98, 0)}
    assert joins(ALONE, verdicts, "c", (), ONE_EACH) == [("a", "b", "c")]


def test_a_third_vote_needs_more_than_one_fair_verdict():
    verdicts = {("a", "c"): Verdict(99, 0), ("b", "c"): Verdict(85, 0)}
    assert joins(ALONE, verdicts, "c", (), ONE_EACH) == [("a", "c")]


def test_three_sure_matches_join_a_pattern_of_any_size():
    groups = {f"{n:02}": "big" for n in range(40)} | {"new": "new"}
    verdicts = {(f"{n:02}", "new"): Verdict(97, 0) for n in range(3)}
    assert joins(groups, verdicts, ["new"], (), {"big": 40, "new": 1}) == [("big", "new")]


def test_a_faint_similarity_is_not_suggested():
    assert not relations(ALONE, {("a", "b"): Verdict(11, 1)}, needed=3).similar


def test_entries_ruled_apart_stay_apart():
    verdicts = {("a", "c"): Verdict(99, 0), ("b", "c"): SAME}
    assert joins(ALONE, verdicts, "c", [("a", "b")], ONE_EACH) == [("a", "c")]


def test_old_verdicts_alone_move_nothing():
    assert joins(ALONE, {("a", "b"): SAME, ("b", "c"): UNRELATED}, "c", (), ONE_EACH) == []


def test_a_conflict_leans_to_its_clearest_pair_and_ignores_withdrawn_entries():
    verdicts = {("a", "c"): Verdict(0, 90), ("b", "c"): Verdict(0, 98), ("c", "gone"): OPPOSITE}
    found = relations({"a": "p", "b": "p", "c": "q"}, verdicts, needed=3)
    assert found.conflicts == {("p", "q"): 96}
    assert not found.similar


def test_suggestions_keep_to_their_allowance_best_first():
    groups = {f"{n:02}": f"{n:02}" for n in range(40)}
    verdicts = {(f"{n:02}", f"{n + 1:02}"): Verdict(10 + n, 0) for n in range(39)}
    similar = relations(groups, verdicts, needed=3).similar
    assert len(similar) == 4
    assert next(iter(similar.values())) == 48


def test_a_shared_opponent_tips_an_unsure_pair():
    unsure = {("a", "b"): Verdict(50, 2)}
    assert joins(ALONE, unsure, "abc", (), ONE_EACH) == []
    opposed = {("a", "c"): OPPOSITE, ("b", "c"): OPPOSITE}
    assert joins(ALONE, unsure | opposed, "abc", (), ONE_EACH) == [("a", "b")]


def test_a_mere_suggestion_is_never_tipped():
    verdicts = {("a", "b"): Verdict(45, 0), ("a", "c"): OPPOSITE, ("b", "c"): OPPOSITE}
    assert joins(ALONE, verdicts, "abc", (), ONE_EACH) == []


def test_clusters_are_disjoint_and_never_hold_a_pair_ruled_apart():
    rng, names = random.Random(0), "abcdefgh"
    pairs, merges = list(combinations(names, 2)), 0
    for _ in range(100):
        verdicts = {two: rng.choice([SAME, SAME, SAME, UNRELATED]) for two in rng.sample(pairs, 14)}
        apart = rng.sample(pairs, 3)
        clusters = joins({n: n for n in names}, verdicts, names, apart, dict.fromkeys(names, 1))
        members = [name for cluster in clusters for name in cluster]
        assert len(members) == len(set(members))
        assert not any(a in cluster and b in cluster for a, b in apart for cluster in clusters)
        merges += len(clusters)
    assert merges > 100


@pytest.mark.parametrize(("needed", "first"), [(2, "p"), (3, "q"), (5, "r")])
def test_the_suggestion_that_could_promote_comes_first(needed, first):
    sizes = {"p": 1, "q": 2, "r": 4, "z": 1}
    groups = {f"{name}{n}": name for name, size in sizes.items() for n in range(size)}
    verdicts = {(f"{name}0", "z0"): Verdict(30, 0) for name in "pqr"}
    assert next(iter(relations(groups, verdicts, needed).similar)) == (first, "z")
