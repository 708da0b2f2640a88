"""Score recall on commands, errors, files and tasks, among lessons that have no part in them.

python benchmarks/score_moments.py [--misses] [FILE...]
"""

import argparse
import json
import os
import random
import tempfile
from collections import Counter
from pathlib import Path

from curator import Curator

DATA = Path(__file__).with_name("data")
KINDS = ("error", "command", "file", "task")
OTHERS = 260


def rows_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def other_lessons() -> list[str]:
    every = [row["texts"][0] for path in sorted(DATA.glob("short/*")) for row in rows_of(path)]
    return random.Random(0).sample(every, OTHERS)


def score(path: Path, root: Path, others: list[str], show_misses: bool = False) -> Counter:
    """Counts by kind of moment, by `fires` or `quiet`, and by whether recall was right."""
    rows = rows_of(path)
    journal, lines = "", {}
    for number, text in enumerate(others + [row["lesson"] for row in rows], 1):
        lines[text] = journal.count("\n") + 1
        journal += f"### Learning {number:03}: {text}\n\n```yaml\nsession: s{number}\n```\n\n"
    (root / "context").mkdir()
    (root / "context/learnings.md").write_text(journal, encoding="utf-8")
    curator = Curator(root)
    tally: Counter = Counter()
    for row in rows:
        for expected in ("fires", "quiet"):
            for moment in row[expected]:
                arguments = {("files" if k == "file" else k): text for k, text in moment.items()}
                shown = curator.recall(**arguments)
                reached = any(lesson.line == lines[row["lesson"]] for lesson in shown)
                right = reached if expected == "fires" else not shown
                tally[next(kind for kind in KINDS if kind in moment), expected, right] += 1
                if show_misses and not right:
                    print(f"{expected}: {moment}", [lesson.statement for lesson in shown])
    return tally


def share(tally: Counter, kinds: tuple[str, ...], expected: str) -> str:
    right, wrong = (sum(tally[kind, expected, x] for kind in kinds) for x in (True, False))
    return f"{right}/{right + wrong}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(DATA.glob("moments/*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="print each wrong answer")
    options = parser.parse_args()
    for path in options.files:
        with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as root:
            os.environ["CURATOR_HOME"] = home  # without the person's own lessons
            tally = score(path, Path(root), other_lessons(), options.misses)
        print(path.name)
        for name, kinds in {**{kind: (kind,) for kind in KINDS}, "all": KINDS}.items():
            reached, silent = share(tally, kinds, "fires"), share(tally, kinds, "quiet")
            print(f"  {name:8} reached {reached:8} silent {silent}")


if __name__ == "__main__":
    main()
