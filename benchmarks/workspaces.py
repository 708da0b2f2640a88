"""Large workspaces with git history, made from the labelled corpora in data/."""

import datetime as dt
import json
import os
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora import DATA

from curator import Curator
from curator.archive.ageing import ageing_of
from curator.cards.card import card_path, render_card
from curator.memory.matches import judgements
from curator.memory.steps import promote
from curator.model import Card, Verdict, pair
from curator.store.layout import CARDS
from curator.store.records import Joined, Matched
from curator.upkeep.change import changing, plan_memory

TODAY = dt.date(2026, 6, 1)
SERVICE = 2_400  # entries; a larger workspace has several services, each with its own history
_DAYS = 240
_SERVICES = [
    "billing",
    "search",
    "mobile",
    "ingest",
    "gateway",
    "reports",
    "admin",
    "media",
    "alerts",
    "sync",
]
_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "Agent"), ("EMAIL", "agent@example.com"))
}


class Lesson(NamedTuple):
    name: str
    text: str
    opposes: tuple[str, ...]


def _pool() -> list[Lesson]:
    paths = sorted([*DATA.glob("journals/*.jsonl"), *DATA.glob("short/*.jsonl")])
    lines = (path.read_text("utf-8").splitlines() for path in paths)
    rows = [json.loads(line) for file in lines for line in file]
    return [Lesson(r["lesson"], text, tuple(r["opposes"])) for r in rows for text in r["texts"]]


def lessons(count: int) -> Iterator[Lesson]:
    """Short lessons and journal entries in the corpora's own proportion, no wording twice."""
    pool = _pool()
    for first in range(0, count, SERVICE):
        service = _SERVICES[first // SERVICE % len(_SERVICES)]
        for name, text, opposes in random.Random(first).sample(pool, min(SERVICE, count - first)):
            scope = f" (in `{service}`)" if first else ""
            yield Lesson(service + name, text + scope, tuple(service + other for other in opposes))


def arrivals(count: int) -> list[Lesson]:
    """Wordings that the first service does not have."""
    taken = {lesson.text for lesson in lessons(SERVICE)}
    fresh = [lesson._replace(name="") for lesson in _pool() if lesson.text not in taken]
    return random.Random(1).sample(fresh, count)


def git(root: Path, *arguments: str, day: dt.date = TODAY) -> None:
    clock = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00Z")
    subprocess.run(["git", *arguments], cwd=root, env=os.environ | _IDENTITY | clock, check=True)


def write(root: Path, batch: Sequence[Lesson], day: dt.date, chance: random.Random) -> None:
    """As a team writes: a journal, a shared inbox, and files of single sessions."""
    for lesson in batch:
        session = f"{day}-{chance.randrange(1 + len(batch) // 4)}"
        if lesson.text.startswith("## "):
            path, text = f".jules/{lesson.name[:3] or 'bil'}.md", f"## {day}{lesson.text[13:]}"
        else:
            path = (
                f"context/learnings/{day}.md" if chance.random() < 0.3 else "context/learnings.md"
            )
            text = f"### {lesson.text}\n\n```yaml\ndate: {day}\nsession: {session}\n```"
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        with (root / path).open("a", encoding="utf-8") as file:
            file.write(f"{text}\n\n")
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", f"Work of {day}", day=day)


def make(root: Path, count: int) -> list[Lesson]:
    root.mkdir(parents=True)
    git(root, "init", "-q", "-b", "main")
    chance, chosen = random.Random(0), list(lessons(count))
    chance.shuffle(chosen)
    for number in range(_DAYS):
        write(root, chosen[number::_DAYS], TODAY - dt.timedelta(_DAYS - number), chance)
    return chosen


def write_cards(root: Path) -> None:
    """A card for each entry, made of its longest words, with as many triggers as a model gives."""
    (root / CARDS).mkdir(parents=True)
    for entry in Curator(root, today=TODAY).entries():
        words = sorted(dict.fromkeys(re.findall(r"[A-Za-z]{3,}", entry.statement)), key=len)
        a, b, c, d = [*reversed(words), "handler", "payload", "session", "worker"][:4]
        card = Card(
            entry.id,
            files=("src/**/*.{py,ts}", "!**/tests/**"),
            code=(rf"\b({a}|{b})\w*\s*[(=]", rf"(?i)\b{c}\b", rf"\.{d}\("),
            topics=((a,), (b, c)),
            commands=(f"make {a}",),
            errors=(f"{a} {b} failed",),
            wrong=(rf"\b{a}\(.*{b}",),
        )
        (root / card_path(card, entry.statement)).write_bytes(render_card(card))


def seed(root: Path, chosen: Sequence[Lesson]) -> None:
    """Run with the labels standing in for the models, and as many verdicts as they would store."""
    curator, chance = Curator(root, today=TODAY), random.Random(0)
    by_ending = {lesson.text[-70:]: lesson for lesson in chosen}

    with changing(curator._context, "run", dry_run=False) as job:
        pending = job.pending
        groups, opposes = defaultdict(list), {}
        for entry in pending.entries.values():
            text = entry.written.text.split("\n\n```yaml")[0].removeprefix("### ").rstrip()
            lesson = by_ending.get(text[-70:], Lesson(entry.id, "", ()))
            groups[lesson.name].append(entry.id)
            opposes[lesson.name] = lesson.opposes
        ids = list(pending.entries)
        verdicts = {
            pair(a, b): Verdict(chance.randint(1, 12), 3)
            for a in ids
            for b in chance.sample(ids, 3)
            if a != b
        }
        for name, group in groups.items():
            verdicts |= {pair(a, b): Verdict(90, 2) for a in group for b in group if a < b}
            others = (groups[other][0] for other in opposes[name] if other in groups)
            verdicts |= {pair(group[0], other): Verdict(2, 90) for other in others}
        pending.record([*judgements(verdicts), Matched("seeded", "labels", tuple(ids))])
        pending.record(
            Joined(f"p{e[1:]}", f"p{g[0][1:]}", "labels") for g in groups.values() for e in g[1:]
        )
        pending.record(promote(pending))
        job.apply(plan_memory(pending, ageing_of(pending, pending.files.archivable_sources).due()))


if __name__ == "__main__":
    seed(Path(sys.argv[1]), list(lessons(int(sys.argv[2]))))
