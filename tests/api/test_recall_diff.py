"""`recall --diff`, and its annotations."""

import pytest
from support import INBOX, Repo, entry, lessons

LESSON = "Never call `yaml.unsafe_load` on uploaded manifest files"
FAULT = "manifest = yaml.unsafe_load(uploaded_manifest_files)\n"
PLAIN = "".join(f"v{number} = {number}\n" for number in range(30))


@pytest.fixture
def taught(repo):
    repo.commit("app.py", PLAIN)
    repo.commit(INBOX, "".join(entry(text, "s") for text in [*lessons(20), LESSON]))
    return repo


def places(repo, *revisions):
    return [(each["file"], each["file_line"]) for each in repo.ask("recall", "--diff", *revisions)]


def test_uncommitted_work_with_new_files_and_each_lesson_once_in_a_file(taught):
    assert places(taught) == [] and taught.ok("recall", "--diff") == ""
    changed = PLAIN.replace("v2 = 2\n", "").replace("v9 = 9\n", f"a = 1\nb = 2\n{FAULT}c = 3\n")
    taught.write("app.py", changed + FAULT)
    taught.write("lib/staged.py", FAULT.replace("\n", "\r\n"))
    taught.git("add", "lib")
    taught.write("lib/new file.py", PLAIN * 9 + FAULT)
    line = changed.splitlines(keepends=True).index(FAULT) + 1
    assert places(taught) == [("app.py", line), ("lib/staged.py", 1), ("lib/new file.py", 271)]
    assert f"app.py:{line}\n  - {LESSON} (1 session; " in taught.ok("recall", "--diff")


def test_ranges_and_single_commits(taught):
    taught.git("switch", "-qc", "work")
    taught.commit("a.py", FAULT)
    taught.commit("b.py", "\n" + FAULT)
    taught.write("uncommitted.py", FAULT)
    assert places(taught, "main...HEAD") == [("a.py", 1), ("b.py", 2)]
    assert places(taught, "HEAD") == places(taught, "HEAD~1..HEAD") == [("b.py", 2)]
    assert places(taught, "main~1") == []  # the first commit has no parent


def test_a_moved_file_and_a_removed_fault_are_not_new_faults(taught):
    taught.write("b.py", FAULT + "x = 1\n")
    taught.commit("a.py", PLAIN + FAULT)
    taught.git("mv", "a.py", "moved.py")
    taught.write("b.py", "x = 1\n")
    assert places(taught) == []


def test_files_that_are_not_the_projects_code(taught):
    for path in ("uv.lock", "web/package-lock.json", "pnpm-lock.yaml", "a.min.js", "AGENTS.md"):
        taught.write(path, FAULT)
    taught.write(".jules/notes.md", f"```\n{FAULT}```\n")
    taught.write("memory/MEMORY_SUMMARY.md", FAULT)
    taught.write("image.bin", FAULT + "\0")
    taught.write("huge.py", FAULT + "#" * (1 << 20))
    taught.write("file-lock.py", FAULT)
    assert places(taught) == [("file-lock.py", 1)]
    taught.commit()
    assert places(taught, "HEAD") == [("file-lock.py", 1)]


def test_a_change_does_not_run_into_the_lesson_that_it_brings(repo):
    repo.commit(INBOX, "".join(entry(text, "s") for text in lessons(20)))
    repo.append(entry(LESSON, "s"))
    repo.write("a.py", FAULT)
    assert places(repo) == []
    repo.commit()
    assert places(repo, "HEAD") == []
    repo.write("b.py", FAULT)
    repo.append(entry(LESSON, "learnt-again"))
    assert places(repo) == [("b.py", 1)]


def test_archiving_a_lesson_is_not_bringing_it(taught):
    base = taught.git("rev-parse", "HEAD").strip()
    taught.ok("archive", "unsafe_load")
    taught.commit("a.py", FAULT)
    assert places(taught, f"{base}..HEAD") == [("a.py", 1)]


def test_a_workspace_below_the_top_and_before_the_first_commit(repo):
    repo.write("service/curator.toml", "")
    repo.write(f"service/{INBOX}", "".join(entry(text, "s") for text in [*lessons(20), LESSON]))
    service = Repo(repo.root / "service")
    assert places(service) == []
    repo.commit()
    repo.write("service/a.py", FAULT)
    repo.write("elsewhere.py", FAULT)
    assert places(service) == [("service/a.py", 1)]


def test_annotations_cannot_be_forged_by_a_lesson_or_a_file_name(taught):
    taught.replace(INBOX, LESSON, f"{LESSON} %0A::error::forged ##[error]forged")
    taught.commit()
    taught.commit('a,line=9::"é\n::error::b.py', FAULT)
    outcome = taught.call("recall", "--diff", "HEAD", "--github")
    (line,) = outcome.out.splitlines()
    place, message = line.removeprefix("::").split("::", 1)
    assert place.startswith('notice file=a%2Cline=9%3A%3A"é%0A%3A%3Aerror%3A%3Ab.py,line=1,title=')
    assert outcome.code == 0 and message.startswith(f"{LESSON} %250A::error::forged")


@pytest.mark.parametrize("revisions", ["nowhere", "main...nowhere", "--output=a..b", "app.py"])
def test_a_range_that_git_does_not_know(taught, revisions):
    outcome = taught.call("recall", "--diff", "--", revisions)
    assert outcome.code == 2 and "main...HEAD" in outcome.err and taught.status() == ""


def test_a_shallow_clone_is_told_to_fetch_its_history(taught):
    outcome = taught.clone("clone", "--depth=1").call("recall", "--diff", "HEAD")
    assert outcome.code == 2 and "--unshallow" in outcome.err
