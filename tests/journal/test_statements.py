"""A statement is safe to act on without the rest of its entry."""

# ruff: noqa: E501

import pytest

from curator.journal.reader import read, read_one


def entries(text):
    return read(text.encode(), "tasks/lessons.md").entries


def statement(text):
    (entry,) = entries(text)
    assert read_one(entry.text, entry.source, entry.context).statement == entry.statement
    return entry.statement


@pytest.mark.parametrize(
    ("heading", "bullet", "expected"),
    [
        ("## Never", "Force-push to a shared branch", "Never force-push to a shared branch"),
        ("## ❌ Don’ts\n\n### Git", "Commit the build folder", "Do not commit the build folder"),
        ("**Never:**", "git push --force on a shared branch", "Never: git push --force on a shared branch"),
        ("## Never do this", "Edit the lock file", "Never edit the lock file"),
        ("## Testing anti-patterns", "Sleep until the job ends", "Avoid: Sleep until the job ends"),
        ("## Failed approaches", "Patch the vendored copy", "Did not work: Patch the vendored copy"),
        ("## Common mistakes", "Editing the generated client", "Mistake: Editing the generated client"),
        ("## On Windows", "Close the file before a rename", "On Windows: Close the file before a rename"),
        ("## On the runners without a GPU", "Skip the render tests", "On the runners without a GPU: Skip the render tests"),
        ("## On the Staging Cluster", "Skip the backup", "On the Staging Cluster: Skip the backup"),
        ("## On the Staging Cluster (Only)", "Skip the backup", "On the Staging Cluster (Only): Skip the backup"),
        ("## For Files Larger Than 10 MB", "Stream the upload", "For Files Larger Than 10 MB: Stream the upload"),
        ("## When deploying\n\n### Never", "Skip the backup", "When deploying: Never skip the backup"),
    ],
)  # fmt: skip
def test_a_heading_gives_its_negation_or_condition(heading, bullet, expected):
    assert statement(f"# Lessons\n\n{heading}\n\n- {bullet}\n") == expected


@pytest.mark.parametrize(
    ("heading", "bullet"),
    [
        ("## Never", "Don't edit the lock file"),
        ("## Anti-patterns", "Always pin the digest"),
        ("## Anti-patterns\n\n### Instead", "Pin the digest"),
        ("## Dos and don'ts", "Pin the digest"),
        ("## Ways to avoid flakiness", "Freeze the clock"),
        ("## Mistakes to avoid", "Pin the digest"),
        ("## What didn't work", "Run the linter before each commit"),
        ("## For next time", "Pin the digest"),
        ("## On the Importance of Repeatable Builds", "Pin the digest"),
    ],
)
def test_a_heading_does_not_turn_a_remedy_round(heading, bullet):
    assert statement(f"# Lessons\n\n{heading}\n\n- {bullet}\n") == bullet


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1. **A green badge says nothing about the fork.** I told them that it was fine. Run the suite there first.", "A green badge says nothing about the fork. I told them that it was fine. Run the suite there first."),
        ("## Sums\n**Learning:** It is faster. However, empty input crashes it.\n**Action:** Use `fsum` for totals. This improves speed.", "Use `fsum` for totals. This improves speed. However, empty input crashes it."),
        ("## The upload hangs\n**Symptom:** No progress.\n**Fix:** raise the proxy's limit.", "The upload hangs: raise the proxy's limit."),
        ("## Timing misleads when the machine is busy\n\n**Pattern.** I saw a slow call.\n\n**Rule for myself.** Check the load first.", "Check the load first."),
        ("## 2026-03-02 - On the Hidden Cost of Floating Tags\n**Learning:** A tag moved.\n**Action:** Pin each image by its digest.", "Pin each image by its digest."),
        ("## Locks\n**Rule:** Delete the lock file.\n**Caveat:** not while a job runs.", "Delete the lock file. Caveat: not while a job runs."),
        ("| When | Rule |\n|-|-|\n| the disk is full | Prune the images |\n", "When the disk is full: Prune the images"),
        ("| Mistake | Fix |\n|-|-|\n| Push to main | Open a pull request |\n", "Avoid: Push to main. Open a pull request"),
        ("## CI\n**Action:** make -j1 when the linker runs out of memory", "make -j1 when the linker runs out of memory"),
        ("## Queues\n**Solution:** Use a managed queue.\n**Prevention:** Test with two workers.", "Queues: Use a managed queue. Test with two workers."),
        ("### Lesson 4: Mail spool\n\n**Fix**: Truncate it after each test.", "Mail spool: Truncate it after each test."),
        ("### Lesson 5: The spool fills up\n\n**Fix**: Truncate it daily.", "The spool fills up: Truncate it daily."),
        ("### Lesson 6: Never share a spool\n\n**Fix**: Made one for each test.", "Never share a spool"),
        ("- Sign release tags", "Sign release tags"),
        ("## L2 — A fixture must not depend on the clock\n\nTwo tests failed.", "A fixture must not depend on the clock"),
        ("## The cache\n\n**What happened.** It was warm.\n\n**The rule.** Time queries on a cold cache.", "Time queries on a cold cache."),
        ("## Locale\n**Fix**: Set it on the step:\n```yaml\nenv:\n  LANG: C\n```\n", "Locale: Set it on the step: (see the full entry)"),
        ("## Gotchas\n\n> [!warning] Migrations\n> Never run them from a laptop.", "Migrations: Never run them from a laptop."),
        ("## Gotchas\n\n- Drain the queue first.\n\n> [!info] About this file\n> These notes are gathered by the agent.", "Drain the queue first."),
        ("- Rebuild the index after a synonym change.\n- Learned from: the invoice export\n- Last seen: in December", "Rebuild the index after a synonym change."),
    ],
)  # fmt: skip
def test_a_statement_has_the_remedy_its_subject_and_its_warning(text, expected):
    assert statement(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [SUPERSEDED] Restart the proxy daily.", True),
        ("- **Obsolete:** restart the proxy daily.", True),
        ("- Restart the proxy daily (superseded by L-12)", True),
        ("- ~~Restart the proxy daily.~~", True),
        ("## Proxy\n**Status**: Superseded by L-12\n**Rule:** Restart the proxy daily.", True),
        ("## Outdated lessons\n\n- Restart the proxy daily.", True),
        ("## Lessons\n\nRestart the proxy daily.\n\n**[SUPERSEDED]** — the proxy was dropped.", True),
        ("- Replace `utcnow` (deprecated) with `now`.", False),
        ("- Outdated lock files break the build.", False),
        ("- Mark an old entry with `[SUPERSEDED]`.", False),
        ("- ~~npm~~ pnpm is the only installer that works here.", False),
        ("## Proxy\n**Status**: resolved\n**Rule:** Restart the proxy daily.", False),
    ],
)  # fmt: skip
def test_an_author_can_mark_an_entry_as_superseded(text, expected):
    assert entries(text)[0].fields.superseded is expected
