"""Work that is done once is not done again. The times themselves are in benchmarks/speed.py."""

import pytest
from support import INBOX, entry

from curator import Curator
from curator.matching import matcher, models

TEXTS = [
    "Run the linter before every commit",
    "Lint the code before you commit it",
    "Store money as integer cents",
    "Keep amounts of money in whole cents",
    "Pin the base image by digest",
    "Refer to the base image by its digest",
]


@pytest.fixture
def judged(monkeypatch, real_models, tmp_path):
    """The pairs that reach the NLI model, starting from an empty cache."""
    pairs, compare = [], models.Comparer._compare
    monkeypatch.setenv("CURATOR_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        models.Comparer, "_compare", lambda self, some: pairs.extend(some) or compare(self, some)
    )
    return pairs


def test_an_interrupted_first_run_resumes(repo, judged, monkeypatch):
    def interrupt(what, done, total):
        if what == "Matching":
            raise KeyboardInterrupt

    monkeypatch.setattr(matcher, "_STEP", 2)
    repo.commit(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(TEXTS)))
    with pytest.raises(KeyboardInterrupt):
        Curator(repo.root, progress=interrupt).run()
    before = len(judged)
    assert before and repo.status() == ""
    repo.run()
    assert before < len(judged) == len(set(judged))


def test_a_fresh_clone_judges_only_its_new_entries(repo, judged, monkeypatch, tmp_path):
    repo.commit(INBOX, "".join(entry(text, f"s{n}") for n, text in enumerate(TEXTS)))
    repo.run()
    judged.clear()
    monkeypatch.setenv("CURATOR_CACHE", str(tmp_path / "another-cache"))
    clone, new = repo.clone("fresh"), "Money belongs in cents, as an integer"
    clone.run()
    assert judged == []
    clone.append(entry(new, "s9"))
    clone.run()
    assert judged and all(new in pair for pair in judged)
