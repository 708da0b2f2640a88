"""Finding files and testing a path follow one syntax."""

import random

import pytest
from support import OLD, lessons, occurrences

from curator.store.globs import find, is_excluded, matches


def make(root, paths):
    for path in paths:
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).touch()


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("notes/*.md", "notes/a.md", True),
        ("notes/*.md", "notes/private/a.md", False),
        ("notes/**/*.md", "notes/a.md", True),
        ("notes/**/*.md", "notes/.private/deep/a.md", True),
        ("**/learnings.md", "learnings.md", True),
        ("**/learnings.md", "docs/team-learnings.md", False),
        ("NOTES/[A-C]?.md", "Notes/b1.MD", True),
        (".\\notes\\a.md", "notes/a.md", True),
        ("notes", "notes/deep/a.md", True),
        ("notes/", "notes/a.txt", False),
        ("notes/**", "notes/a.txt", False),
        ("**/*.md", "vendor/.git/a.md", False),
        ("{a,b}*.md", "a.md", False),
        ("{a,b}*.md", "{a,b}.md", True),
        ("@(a)*.md", "@(a).md", True),
        ("!a*.md", "b.md", False),
    ],
)
def test_the_syntax(tmp_path, glob, path, expected):
    make(tmp_path, [path])
    assert matches(path, [glob]) == expected
    assert find(tmp_path, [glob]) == ([path] if expected else [])


def test_an_excluded_folder_takes_everything_below_it():
    for glob in ("notes", "notes/", "notes/**", "**/deep"):
        assert is_excluded("Notes/deep/a.jsonl", [glob])
    assert not is_excluded("notes/deep/a.md", ["notes/*.md", "note"])
    assert not is_excluded("docs/team-learnings.md", ["**/learnings.md"])


def test_find_and_matches_agree(tmp_path):
    chance = random.Random(0)
    folders = ["a", "Ab", ".c", "d.md", ".git", "[e]"]
    files = ["a.md", "B.MD", ".c.md", "ab.txt", "{a,b}.md", "é"]
    paths = {
        "/".join([*chance.choices(folders, k=chance.randrange(4)), chance.choice(files)])
        for _ in range(150)
    }
    make(tmp_path, paths)
    parts = [
        *folders,
        *files,
        *[
            "*",
            "**",
            "**",
            "***",
            "*.md",
            "?",
            "a*",
            "a**",
            "[!a]*",
            "[a-b]*",
            "[",
            "]",
            ".",
            ".*",
            "É",
        ],
    ]
    fruitful = 0
    for _ in range(300):
        glob = "/".join(chance.choices(parts, k=chance.randint(1, 3)))
        found = find(tmp_path, [glob])
        assert found == sorted(path for path in paths if matches(path, [glob])), glob
        fruitful += bool(found)
    assert fruitful > 75


def test_a_run_cuts_only_the_files_that_the_glob_names(repo):
    shared, mine = (occurrences(lesson, date=OLD) for lesson in lessons(2))
    repo.write("curator.toml", 'sources = ["notes/**/*.md"]\narchive_sources = ["notes/*.md"]\n')
    repo.write("notes/shared.md", shared)
    repo.commit("notes/private/mine.md", mine)
    assert repo.run()["entries_archived"] == 3
    assert repo.read("notes/private/mine.md") == mine


def test_a_folder_in_exclude_hides_more_than_its_markdown(repo):
    repo.write("scripts/ralph/progress.txt", occurrences(lessons(1)[0]))
    assert repo.ask("entries")
    repo.write("curator.toml", 'exclude = ["scripts"]\n')
    assert repo.ask("entries") == []
