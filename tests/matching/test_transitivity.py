import random
from itertools import combinations

from curator.matching.clustering import Triangles
from curator.matching.relations import COPY
from curator.model import Verdict

SAME, OPPOSITE, UNSURE = Verdict(90, 2), Verdict(2, 90), Verdict(40, 20)


def revised(first, second, verdict=UNSURE):
    return Triangles({("a", "b"): verdict, ("a", "c"): first, ("b", "c"): second}).revised("a", "b")


def test_a_third_entry_moves_an_unsure_verdict():
    alone = Triangles({("a", "b"): UNSURE}).revised("a", "b")
    assert revised(SAME, SAME).same > alone.same
    assert revised(OPPOSITE, OPPOSITE).same > alone.same
    assert revised(SAME, OPPOSITE).same < alone.same
    assert revised(SAME, OPPOSITE).opposite > alone.opposite


def test_a_verdict_that_the_wording_settled_is_kept():
    assert revised(SAME, OPPOSITE, COPY) == COPY
    assert revised(SAME, SAME, Verdict(0, 95)) == Verdict(0, 95)


def test_a_revision_is_symmetric_and_never_certain():
    rng = random.Random(0)
    shares = {two: rng.randint(1, 98) for two in combinations("abcdefgh", 2)}
    verdicts = {two: Verdict(same, rng.randint(1, 99 - same)) for two, same in shares.items()}
    triangles = Triangles(verdicts)
    for a, b in verdicts:
        assert triangles.revised(a, b) == triangles.revised(b, a)
        assert max(triangles.revised(a, b)) < 100
