"""Random episodes of a person's work and curator's commands in a real repository.

A seed fixes an episode. `STATEFUL_SEEDS=17` replays one, and `STATEFUL_SEEDS=0-499` runs 500.
"""

import copy
import os
import random
import shutil
import signal
import time
from contextlib import contextmanager

import pytest
from faults import with_fault
from stateful import properties, snapshot
from stateful.user import (
    AGENTS,
    CODE,
    IN_JOURNAL,
    JOURNAL,
    LESSONS,
    MOVES,
    User,
    clear_obstacles,
    delete_lesson,
    exclude_journal,
    revert_commit,
)
from support import INBOX, MEMORY, Repo, entry

STEPS = 20
HANG_SECONDS = 180  # far more than a step takes, even on a busy machine
_FIRST, _, _LAST = os.environ.get("STATEFUL_SEEDS", "0-9").partition("-")
SEEDS = range(int(_FIRST), int(_LAST or _FIRST) + 1)


@pytest.fixture(scope="module")
def templates():
    return {}


@pytest.fixture
def user(seed, templates, tmp_path, tmp_path_factory, monkeypatch):
    """One seed in three starts before curator's first run."""
    monkeypatch.setattr(time, "sleep", lambda seconds: None)  # no lock here is freed by waiting
    is_curated = bool(seed % 3)
    if is_curated not in templates:
        templates[is_curated] = _template(tmp_path_factory.mktemp("template"), is_curated)
    user = copy.deepcopy(templates[is_curated])
    user.repo = Repo(shutil.copytree(user.repo.root, tmp_path / "repo"))
    user.chance = random.Random(seed)
    return user


def _template(folder, is_curated):
    user = User(Repo.create(folder / "repo"), random.Random(0))
    for path in (MEMORY, AGENTS, CODE):
        user.write(path)
    for lesson, age in zip(LESSONS, (200, 45, 0, 45, 0), strict=True):
        for _ in range(3 if lesson in LESSONS[:3] else 1):
            user.write(INBOX, lesson, age)
    user.commit()
    for number, lesson in enumerate(IN_JOURNAL):  # a commit each, so that each can be reverted
        user.append(JOURNAL, entry(lesson, f"j{number}", correction="true"))
        user.commit()
    if is_curated:
        user.repo.ok("install", "agents")
        user.repo.ok("run")
        assert all(lesson in user.repo.read(AGENTS) for lesson in IN_JOURNAL)
    assert _is_recalled(user, IN_JOURNAL[0])
    for branch, lesson in (("side", LESSONS[3]), ("main", LESSONS[4])):
        user.git("checkout", "-qB", branch, "main")
        if is_curated:  # both have run, so they conflict in curator's own text
            user.repo.ok("confirm", lesson)
    return user


@pytest.mark.parametrize("seed", SEEDS)
def test_commands_lose_nothing_commit_nothing_foreign_and_exit_truthfully(seed, user):
    print(f"Replay with: STATEFUL_SEEDS={seed} pytest tests/stateful")
    was_refused = False
    for step in range(1, STEPS + 1):
        print(f"{step:2}.", end=" ")  # pytest shows the steps of an episode that fails
        with _hang_guard():
            if was_refused and user.chance.random() < 0.6:
                _move(user, clear_obstacles)
                was_refused = False
            elif step < STEPS and user.chance.random() < 0.6:
                _move(user, *user.chance.choices(list(MOVES), MOVES.values()))
            elif user.chance.random() < 0.15:
                _kill(user, _command(user))
            else:
                was_refused = not _call(user, _command(user))
    _check_recall(user)


def _is_recalled(user, lesson):
    return lesson in user.repo.call("recall", "--task", lesson).out


def _check_recall(user):
    """It needs no run to stop showing what was taken back."""
    taken_back = properties.retracted(user, snapshot.take(user.repo.root))
    assert not [lesson for lesson in taken_back if _is_recalled(user, lesson)]


@contextmanager
def _hang_guard():
    previous = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("The step hangs"))
    signal.alarm(HANG_SECONDS)
    try:
        yield
    finally:
        signal.alarm(0)
        signal.signal(signal.SIGALRM, previous)


def _move(user, move):
    print(move.__name__, move(user) or "")
    if move in (delete_lesson, exclude_journal, revert_commit):
        _check_recall(user)


def _command(user):
    if user.git("ls-files", "--unmerged") and user.pick(True, False):
        return ["run"]
    lesson = user.pick(*LESSONS)
    return user.pick(
        *[["run"]] * 6,
        *[["undo"]] * 3,
        ["add", f"Ask about {user.marker()} first", "--to", user.pick("session", "learnings.md")],
        ["confirm", lesson],
        ["reject", lesson],
        ["reject", user.pick(*IN_JOURNAL)],
        ["archive", lesson],
        ["archive", user.pick("--stale", "--cold")],
        ["restore", user.pick(*LESSONS[:2])],
        ["restore", lesson],
        ["scrub"],
        ["install", "agents", *user.pick([], ["claude"], ["--uninstall"])],
        ["install", "hooks", "--command", "true", *user.pick([], [], ["--uninstall"])],
    )


def _call(user, command):
    print("curator", *command, end=" ")
    # After a kill, the next command first finishes or rolls back what was begun.
    is_recovering = any(user.repo.root.glob(".git/curator/*/journal"))
    is_settling = command == ["run"] and bool(user.git("ls-files", "--unmerged"))
    before = snapshot.take(user.repo.root)
    outcome = user.repo.call(*command)  # a traceback fails the test here
    print("->", outcome.code, outcome.err.strip() if outcome.code else "")
    after = snapshot.take(user.repo.root)
    breaches = _harm(user, before, after)
    if outcome.code and not outcome.err:
        breaches.append("it failed without saying why")
    if is_settling and outcome.code != 2:
        breaches += ["it committed"] if after.commit != before.commit else []
        breaches += ["conflicts are left"] if after.has_conflicts and not outcome.code else []
    elif outcome.code:
        breaches += [] if is_recovering else properties.nothing_changed(before, after)
    elif not is_recovering:
        breaches += properties.it_was_done(before, after, commits=command[0] != "add")
    if command == ["run"] and not outcome.code and not is_settling:
        breaches += ["the run committed nothing"] if after.commit == before.commit else []
        breaches += properties.nothing_retracted_is_listed(user, after)
    if command[0] == "reject" and not outcome.code:
        pages = [path for path in after.work.keys() - before.work.keys() if "/ledger/" in path]
        user.rejected.setdefault(command[1], []).extend(pages)
    if command[0] == "add" and not outcome.code:
        user.texts[command[1]] = INBOX
        if not any(command[1].encode() in content for content in after.work.values()):
            breaches.append("the lesson was not written")
    assert not breaches, "\n".join(breaches)
    return outcome.code == 0


def _kill(user, command):
    point = user.chance.randint(1, 40)
    print("curator", *command, f"-> killed at write {point}, if it gets there")
    before = snapshot.take(user.repo.root)
    with_fault(user.repo, command, point, "kill")
    breaches = _harm(user, before, snapshot.take(user.repo.root))
    assert not breaches, "\n".join(breaches)


def _harm(user, before, after):
    message = user.git("log", "-1", "--format=%B") if user.private else ""
    return [
        *properties.nothing_private_is_staged_or_told(user, after, message),
        *properties.nothing_is_lost(user, before, after),
        *properties.nothing_foreign_is_committed(user, before, after),
    ]
