"""How often search has the right lesson in its top five when one wording queries the rest."""

import argparse
import json
import os
import tempfile
from collections import Counter
from pathlib import Path

from curator import Curator


def score(folder: Path, rows: list[dict], fold: int, matcher: str) -> Counter[str]:
    """Each lesson's wording number `fold` is kept out of the workspace, and is the query."""
    queries = {
        row["lesson"]: row["texts"][fold] for row in rows if len(row["texts"]) > max(fold, 1)
    }
    kept = [(r["lesson"], t) for r in rows for t in r["texts"] if t != queries.get(r["lesson"])]
    inbox = folder / "context/learnings.md"
    inbox.parent.mkdir(parents=True)
    entries = (f"### {text}\n\n```yaml\nsession: {n}\n```\n\n" for n, (_, text) in enumerate(kept))
    inbox.write_text("".join(entries), "utf-8")
    curator = Curator(folder, matcher=matcher)
    lessons = {entry.id: kept[int(entry.session)][0] for entry in curator.entries()}

    def found() -> int:
        # `browse` ranks as `search` does, but one query's reads cannot sway the next.
        pages = {lesson: curator.browse(query, limit=5) for lesson, query in queries.items()}
        return sum(any(lessons[h.entry] == wanted for h in p.items) for wanted, p in pages.items())

    before = found()
    curator.run(commit=False)
    return Counter({"asked": len(queries), "before any run": before, "after a run": found()})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON lines with `lesson` and `texts`")
    parser.add_argument("--matcher", default="models")
    given = parser.parse_args()
    rows = [json.loads(line) for line in given.corpus.read_text("utf-8").splitlines()]
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_HOME"] = os.environ["CURATOR_CACHE"] = str(Path(folder, "own"))
        for fold in range(max(len(row["texts"]) for row in rows)):
            total += score(Path(folder, str(fold)), rows, fold, given.matcher)
    asked = total.pop("asked")
    for when, right in total.items():
        print(f"top five, {when}: {right}/{asked} ({right / asked:.1%})")


if __name__ == "__main__":
    main()
