"""Labelled corpora, read as the matcher would get them from a workspace."""

import json
import random
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from curator.journal.reader import read
from curator.model import MatchText

DATA = Path(__file__).with_name("data")
CACHE = user_cache_path("curator") / "benchmarks"
# Each corpus has one use, so that no stage is fitted on what an earlier one has seen.
HELD_OUT = [DATA / "short/systems.jsonl", DATA / "journals/shop-accessibility.jsonl"]
FOR_WEIGHTS = [
    DATA / "short/studio.jsonl",
    DATA / "journals/numerics-performance.jsonl",
    DATA / "journals/desktop-security.jsonl",
    DATA / "journals/jvm-performance.jsonl",
    DATA / "journals/rails-performance.jsonl",
    DATA / "journals/terminal-usability.jsonl",
    DATA / "narrow/dataframe-performance.jsonl",
    DATA / "narrow/ingest-service-progress.jsonl",
    DATA / "narrow/portal-security.jsonl",
    DATA / "narrow/timetable-lessons.jsonl",
]
_REST = {*DATA.glob("*/*.jsonl")} - {*HELD_OUT, *FOR_WEIGHTS}
FOR_ADAPTER = sorted(path for path in _REST if path.parent.name in ("short", "journals"))
FOR_SECOND_PASS = sorted(path for path in _REST if path.parent.name == "narrow")

UNRELATED, SAME, OPPOSITE = range(3)
Lessons = frozenset[str]


@dataclass(frozen=True)
class Corpus:
    items: list[MatchText]
    lessons: dict[str, str]  # by entry id
    opposes: set[Lessons]
    unsure: set[Lessons]

    def label(self, a: MatchText, b: MatchText) -> int | None:
        lessons = Lessons((self.lessons[a.id], self.lessons[b.id]))
        if lessons in self.unsure:
            return None
        if len(lessons) == 1:
            return SAME
        return OPPOSITE if lessons in self.opposes else UNRELATED


def load(path: Path) -> Corpus:
    """A .jsonl corpus, or a Markdown journal that has a .labels.json beside it."""
    if path.suffix == ".md":
        labels = json.loads(path.with_suffix(".labels.json").read_bytes())
        starts = {row["line"]: row["lesson"] for row in labels["entries"]}
        return _read(path.read_bytes(), starts, labels["opposes"], labels["unsure"])
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    texts = [(row["lesson"], text) for row in rows for text in row["texts"]]
    random.Random(0).shuffle(texts)
    content, starts = "# Learnings\n\n", {}
    for number, (lesson, text) in enumerate(texts, 1):
        starts[content.count("\n") + 1] = lesson
        native = f"### Learning {number:03}: {text}\n\n```yaml\nsession: s{number}\n```"
        content += f"{text if text.startswith('## ') else native}\n\n"
    opposes, unsure = (
        [(row["lesson"], other) for row in rows for other in row.get(kind, ())]
        for kind in ("opposes", "unsure")
    )
    return _read(content.encode(), starts, opposes, unsure)


def _read(content: bytes, starts: dict[int, str], opposes: list, unsure: list) -> Corpus:
    lines = sorted(starts)
    items, lessons = {}, {}
    for entry in read(content, "context/learnings.md").entries:
        if number := bisect_right(lines, entry.line):
            name = f"e{number:04}"
            items.setdefault(name, MatchText(name, entry.statement, entry.prose))
            lessons[name] = starts[lines[number - 1]]
    doubtful = set(map(Lessons, unsure))
    return Corpus(list(items.values()), lessons, set(map(Lessons, opposes)) - doubtful, doubtful)
