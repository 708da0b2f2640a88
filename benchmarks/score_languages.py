"""Score recall and search with no model in other languages, among 3 lessons and among 200.

python benchmarks/score_languages.py [--misses] [dev|unseen ...]
"""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

from score_moments import DATA, other_lessons, rows_of

from curator import Curator

FOLDER = DATA / "moments/languages"
PARTS = ("dev", "unseen")
FEW, MANY = 3, 200


def others_in(language: str) -> list[str]:
    """The lessons of both parts, then fillers: in the language if there are any, else English."""
    rows = [row for part in PARTS for row in rows_of(FOLDER / f"{part}.jsonl")]
    file = FOLDER / f"{language}.txt"
    fillers = file.read_text(encoding="utf-8").splitlines() if file.exists() else []
    own = [row["lesson"] for row in rows if row["language"] == language and row["lesson"]]
    return [*own, *fillers, *other_lessons()][:MANY]


def score(lessons: list[str], rows: list[dict], show_misses: bool) -> Counter:
    """Counts by `reached`, `silent` or `first` (in a search), and by whether it was right."""
    tally: Counter = Counter()
    with tempfile.TemporaryDirectory() as root:
        journal = "# Lessons\n\n" + "".join(f"- {lesson}\n" for lesson in lessons)
        Path(root, "LESSONS.md").write_text(journal, encoding="utf-8")
        curator = Curator(root, matcher="lexical")
        for row in rows:
            for measure, moments in (("reached", row["fires"]), ("silent", row["quiet"])):
                for moment in moments:
                    shown = [lesson.statement for lesson in curator.recall(**moment)]
                    right = row["lesson"] in shown if measure == "reached" else not shown
                    tally[measure, right] += 1
                    if show_misses and not right:
                        print(f"not {measure} among {len(lessons)}: {moment}", shown)
            for task in (moment["task"] for moment in row["fires"] if "task" in moment):
                found = [hit.statement for hit in curator.search(task, limit=1)]
                tally["first", found == [row["lesson"]]] += 1
    return tally


def score_among_few(rows: list[dict], show_misses: bool) -> Counter:
    lessons = [row["lesson"] for row in rows if row["lesson"]]
    small_talk = [row for row in rows if not row["lesson"]]
    tally = score(lessons[:FEW], small_talk, show_misses)
    for start in range(0, len(lessons), FEW):
        asked = [row for row in rows if row["lesson"] in lessons[start : start + FEW]]
        tally += score((lessons * 2)[start : start + FEW], asked, show_misses)
    return tally


def shares(tally: Counter) -> str:
    return "  ".join(
        f"{name} {tally[name, True]:2}/{tally[name, True] + tally[name, False]:<2}"
        for name in ("reached", "silent", "first")
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--misses", action="store_true", help="print each wrong answer of recall")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["CURATOR_HOME"] = home  # without the person's own lessons
        for part in options.parts:
            every = rows_of(FOLDER / f"{part}.jsonl")
            for language in dict.fromkeys(row["language"] for row in every):
                rows = [row for row in every if row["language"] == language]
                few = score_among_few(rows, options.misses)
                many = score(others_in(language), rows, options.misses)
                print(f"{part:6} {language}  of {FEW}: {shares(few)}  of {MANY}: {shares(many)}")


if __name__ == "__main__":
    main()
