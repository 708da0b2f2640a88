"""How often search has the right lesson in its top five when one wording queries the rest."""

import argparse
import json
import os
import tempfile
from pathlib import Path

from curator import Curator


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="JSON lines with `lesson` and `texts`")
    parser.add_argument("--matcher", default="models")
    given = parser.parse_args()
    rows = [json.loads(line) for line in given.corpus.read_text("utf-8").splitlines()]
    texts = [(row["lesson"], text, len(row["texts"]) > 1) for row in rows for text in row["texts"]]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CURATOR_HOME"] = os.environ["CURATOR_CACHE"] = str(Path(folder, "own"))
        inbox = Path(folder, "context/learnings.md")
        inbox.parent.mkdir()
        entries = (
            f"### {text}\n\n```yaml\nsession: {number}\n```\n\n"
            for number, (_, text, _) in enumerate(texts)
        )
        inbox.write_text("".join(entries), "utf-8")
        # With no run each wording stands alone, so grouping cannot give the answer away.
        curator = Curator(folder, matcher=given.matcher)
        places = {entry.id: int(entry.session) for entry in curator.entries()}
        right = asked = 0
        for number, (lesson, text, has_others) in enumerate(texts):
            if has_others:
                found = [places[hit.entry] for hit in curator.search(text, limit=6)]
                others = [place for place in found if place != number][:5]
                right += any(texts[place][0] == lesson for place in others)
                asked += 1
    print(f"top five: {right}/{asked} ({right / asked:.1%})")


if __name__ == "__main__":
    main()
