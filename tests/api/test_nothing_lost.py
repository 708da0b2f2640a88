"""Kills, full disks, parallel writers and undo."""

import gzip
import itertools
import random
import shutil
import subprocess
import time
from collections import Counter

import pytest
from faults import with_fault
from support import INBOX, MEMORY, OLD, SUMMARY, Repo, entry, later, lessons, occurrences

pytestmark = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
LATE = entry("A lesson that came late in the run", "late")


def copies(repo, marker):
    files = repo.files().items()
    stored = ((name, data) for name, data in files if name.startswith(("context/", "archive/")))
    texts = (gzip.decompress(data) if name.endswith(".gz") else data for name, data in stored)
    return sum(text.count(marker.encode()) for text in texts)


@pytest.fixture
def busy(repo):
    """A run is due that rewrites, creates and deletes files."""
    a, b, c = lessons(3)
    repo.write(INBOX, "# Mine\n\n" + occurrences(a))
    repo.write("AGENTS.md", "# Ours\n")
    repo.commit()
    repo.ok("install", "agents")
    repo.write("context/learnings/s.md", occurrences(c, date=OLD))
    repo.commit(
        f"context/daily/{OLD}.md", "## Lessons\n\n- Lower the DNS lifetime before a move.\n"
    )
    repo.append(occurrences(b, date=OLD))
    return repo


@pytest.mark.parametrize("fault", ["kill", "full", "append"])
@pytest.mark.slow
def test_a_fault_at_each_write_leaves_before_or_after(busy, tmp_path, fault, record_property):
    def fresh(name):
        return Repo(shutil.copytree(busy.root, tmp_path / name))

    before, finished = (busy.files(), busy.status()), fresh("finished")
    finished.run()
    after = finished.files(), ""
    for point in itertools.count(1):
        repo = fresh(f"try{point}")
        action = (lambda repo=repo: repo.append(LATE)) if fault == "append" else fault
        if not with_fault(repo, ["run"], point, action):
            break
        repo.ok("check")
        if fault == "append":
            assert repo.read(INBOX) == finished.read(INBOX) + LATE
        else:
            status = "".join(row for row in repo.status().splitlines(True) if "/logs/" not in row)
            assert (repo.files(), status) in (before, after)
    assert point > 30
    record_property("points", point - 1)


def test_undo_restores_every_byte(repo):
    texts = lessons(10)
    old = [entry(t, f"s{n}", OLD) for t in texts[:8] for n in range(3)]
    old[4] = entry(texts[1], "s1", OLD, pinned="true")
    mixed = old + [entry(t, f"s{n}") for t in texts[8:] for n in range(3)]
    random.Random(1).shuffle(mixed)
    repo.commit(INBOX, ("# Ours\n\n" + "".join(mixed)).replace("\n", "\r\n"))
    before = repo.files()
    report = repo.run()
    assert len(report["archived"]) == 23 and all(
        "days old" in m["reason"] for m in report["archived"]
    )
    archive = b"".join(text for name, text in repo.files().items() if name.startswith("archive/"))
    assert [e.replace("\n", "\r\n").encode() in archive for e in old] == [n != 4 for n in range(24)]
    repo.ok("undo")
    assert repo.files() == before and repo.status() == ""
    assert "nothing to undo" in repo.call("undo").err


def test_undo_keeps_what_was_uncommitted_then_and_what_came_since(busy):
    before = busy.files()
    busy.run()
    busy.run()
    busy.append(LATE)
    busy.ok("undo")
    assert busy.files() == before | {INBOX: before[INBOX] + LATE.encode()}


def test_undo_after_hand_edits_keeps_them(busy):
    ids = {e["id"] for e in busy.ask("entries")}
    busy.run()
    busy.replace(INBOX, "# Mine", "# Renamed")
    busy.append("\nOur own note.\n", MEMORY)
    busy.append("\nOur own rule goes here.\n", "AGENTS.md")
    busy.ok("undo")
    assert {e["id"] for e in busy.ask("entries") if not e["archived"]} == ids
    assert busy.read(MEMORY).count("(confirmed") == 1 and "Our own note." in busy.read(MEMORY)
    assert "Our own rule" in busy.read("AGENTS.md") and "# Renamed" in busy.read(INBOX)
    assert lessons(3)[1] not in busy.read("AGENTS.md") + busy.read(SUMMARY)
    assert busy.run()["rulings"] == []


def test_undo_takes_back_decisions_one_by_one(repo):
    a, b = lessons(2)
    repo.write(INBOX, occurrences(a) + entry(b, "s1"))
    repo.run()
    states = []
    for decision in (("confirm", b), ("reject", a)):
        states.append(repo.files())
        repo.ok(*decision)
    while states:
        repo.ok("undo")
        assert repo.files() == states.pop()


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.slow
def test_any_interleaving_loses_and_doubles_nothing(repo, seed):
    chance, texts = random.Random(seed), lessons(5, seed)
    written, notes = {}, []
    repo.write("src.txt", "untouched")
    repo.commit(INBOX, "# Ours\n\n")

    def append():
        for _ in range(chance.randint(1, 4)):
            marker = f"mark{len(written)}x"
            day = later(-chance.choice([0, 80, 200]), repo.today)
            written[marker] = entry(chance.choice(texts), marker, day, body="Why: it broke.")
            repo.append(
                written[marker], chance.choice([INBOX, f"context/learnings/{marker[-2]}.md"])
            )

    def correct():
        if live := [m for m, text in written.items() if text in repo.read(INBOX)]:
            marker = chance.choice(live)
            fixed = written[marker].replace("broke", "really broke")
            repo.replace(INBOX, written[marker], fixed)
            written[marker] = fixed

    def annotate():
        notes.append(f"\nA person's note number {len(notes)}.\n")
        repo.append(notes[-1], MEMORY)

    def command():
        return chance.choice(
            [["run"]] * 3
            + [["undo"], ["confirm", chance.choice(texts)], ["reject", chance.choice(texts)]]
        )

    def curate():
        outcome = repo.call(*command())
        assert outcome.code in (0, 2), outcome.err

    def kill():
        with_fault(repo, command(), chance.randint(1, 40), "kill")
        if chance.random() < 0.5:
            repo.append(
                written.setdefault(f"mark{len(written)}x", entry(texts[0], f"mark{len(written)}x"))
            )
        repo.ok("history")
        repo.ok("entries")

    for _ in range(25):
        repo.today = later(chance.choice([0, 0, 30]), repo.today)
        chance.choice(
            [append, append, correct, annotate, curate, curate, curate, kill, repo.commit]
        )()
    repo.run()
    repo.ok("check")
    found = Counter(e["text"] for e in repo.ask("entries"))
    assert found == Counter(written.values())
    assert [copies(repo, f"session: {marker}") for marker in written] == [1] * len(written)
    assert all(repo.read(MEMORY).count(note.strip()) == 1 for note in notes)
    assert repo.read(INBOX).startswith("# Ours\n\n") and repo.read("src.txt") == "untouched"


@pytest.mark.slow
def test_parallel_writers_and_a_second_run_during_archiving(repo):
    repo.commit(INBOX, "".join(occurrences(text, date=OLD) for text in lessons(30)))
    gate = repo.root / ".git/gate"
    repo.hook("pre-commit", f"touch {gate}.reached; while [ ! -e {gate} ]; do sleep 0.05; done")
    first = repo.spawn("run")
    while not gate.with_suffix(".reached").exists():
        assert first.poll() is None
        time.sleep(0.05)
    second, new = repo.spawn("run"), lessons(20, seed=9)
    adders = [
        repo.spawn("add", text, *["--to", "learnings.md"] * (n % 2), "--session", f"w{n % 3}")
        for n, text in enumerate(new)
    ]
    assert [adder.communicate() and adder.returncode for adder in adders] == [0] * 20
    subprocess.run(["sh", "-c", f'printf %s "$0" >> {INBOX}', LATE], cwd=repo.root, check=True)
    gate.touch()
    assert [process.communicate() and process.returncode for process in (first, second)] == [0, 0]
    assert [copies(repo, text) for text in [*new, "came late"]] == [1] * 21
    assert len(repo.ask("entries")) == 90 + 21
