"""The patches that git prints are read rightly."""

import random

from curator.git.diff import parse_diff


def test_the_hunks_turn_the_old_lines_into_the_new(repo):
    chance = random.Random(0)
    # Lines that look like parts of a patch.
    choices = [b"a", b"", b"++ b/other", b"-- a/other", b"@@ -1 +1 @@", b"diff --git a/x b/x"]
    old, new = (
        {f"file {n}": chance.choices(choices, k=chance.randint(1, 8)) for n in range(30)}
        for _ in range(2)
    )
    for version in (old, new):
        for path, lines in version.items():
            repo.write(path, b"\n".join(lines) + b"\n")
        repo.commit()
    for patch in parse_diff(repo.git("diff", "-U0", "--full-index", "HEAD^").encode()):
        for hunk in reversed(patch.hunks):
            old[patch.path][hunk.start : hunk.start + hunk.removed] = hunk.added
    assert old == new
