"""A lesson is found by the code that its commit removed, whatever its own words are."""

import pytest
from support import INBOX, entry, lessons

from curator.recall.index import open_index

LESSON = "Treat what customers upload as hostile"
WORDS = "treat what customers upload as hostile"
FAULT = "profile = pickle.loads(request.cookies.session_blob)\nregistry.hydrate(profile)\n"
FIX = "profile = json.loads(verified(token))\n"


@pytest.fixture
def faulty(repo):
    repo.write("app/session.py", FAULT)
    repo.commit(INBOX, "".join(entry(text, "s") for text in lessons(20)))
    return repo


def fix(repo, commit=True):
    repo.write("app/session.py", FIX)
    repo.append(entry(LESSON, "fixer"))
    if commit:
        repo.commit(message="Mend it")


def by_code(repo):
    found = repo.ask("recall", "--file", "app/session.py", "--code", FAULT)
    return [each["statement"] for each in found]


def by_words(repo):
    return [each["statement"] for each in repo.ask("recall", "--task", WORDS)]


def test_the_anchor_comes_with_the_commit_and_outlives_archiving(faulty):
    fix(faulty, commit=False)
    assert by_code(faulty) == []
    faulty.commit(message="Mend it")
    assert by_code(faulty) == [LESSON]
    faulty.run()
    faulty.ok("archive", "customers")
    assert by_code(faulty.clone("clone")) == [LESSON]


def test_the_anchor_outlives_a_renaming_of_its_journal(faulty):
    fix(faulty)
    (faulty.root / INBOX).rename(faulty.root / "learnings.md")
    faulty.commit()
    assert by_code(faulty) == [LESSON]


@pytest.mark.parametrize("bulk", ["files", "lessons"])
def test_a_bulk_commit_anchors_nothing(faulty, bulk):
    for number, text in enumerate(lessons(20, seed=1)):
        if bulk == "files":
            faulty.write(f"app/{number}.py", "pass\n")
        else:
            faulty.append(entry(text, "import"))
    fix(faulty)
    assert (by_code(faulty), by_words(faulty)) == ([], [LESSON])


def test_a_missing_blob_costs_only_its_lines(faulty):
    blob = faulty.git("rev-parse", "HEAD:app/session.py").strip()
    fix(faulty)
    (faulty.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert by_words(faulty) == [LESSON]
    commits = {open_index(faulty.root).lesson(row).commit for row in range(21)}
    assert commits == {None, faulty.git("rev-parse", "HEAD").strip()}


def test_a_partial_clone_fetches_nothing(faulty):
    blob = faulty.git("rev-parse", "HEAD:app/session.py").strip()
    faulty.append("- An undated lesson needs its file's history\n\n", ".jules/notes.md")
    fix(faulty)
    faulty.append("- So does this one, whose first version is not fetched\n", ".jules/notes.md")
    faulty.commit()
    faulty.git("config", "uploadpack.allowFilter", "true")
    clone = faulty.clone("clone", "--filter=blob:none")
    missing = clone.git("rev-list", "--objects", "--missing=print", "HEAD")
    assert f"?{blob}" in missing and by_words(clone) == [LESSON]
    assert clone.git("rev-list", "--objects", "--missing=print", "HEAD") == missing


def test_a_shallow_clone_has_the_words_and_gains_the_anchor_with_its_history(faulty):
    fix(faulty)
    clone = faulty.clone("clone", "--depth=1")
    assert (by_code(clone), by_words(clone)) == ([], [LESSON])
    clone.git("fetch", "-q", "--unshallow")
    assert by_code(clone) == [LESSON]


def test_no_commits_and_no_repository(repo):
    fix(repo, commit=False)
    assert by_words(repo) == [LESSON]
    (repo.root / ".git").rename(repo.root.parent / "moved")
    assert by_words(repo) == [LESSON]
