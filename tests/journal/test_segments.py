import random
from pathlib import Path

import pytest
from support import entry, lessons

from curator.journal import read_screened
from curator.journal import reader as cutting

SAMPLES = [path.read_bytes() for path in sorted(Path(__file__).with_name("dialects").glob("*.md"))]
AWKWARD = [
    "## 2026-03-02 - Cache it\n\n**Learning:** Ask ada@example.com.\n**Action:** Cache the id.\n\n",
    "## 2026-03-03\n\n- Always pin the digests\n- none\n\n",
    "# Assets\n\n",
    "## Notes\n\nSession: ada@example.com\n\n" + "### Learning 3: Pin it\n\nIt broke.\n\n" * 4,
    "- ```sh\n  make\n  ```\n\n",
    "## Session 4\n\n",
    "```md\n\n### Learning 1: An example\n\n### Learning 2: Another\n\n```\n\n",
    "<!--\n\n### Learning 1: Hidden\n\n### Learning 2: Hidden too\n\n-->\n\n",
    "### Learning 9: Dated badly\n\n```yaml\ndate: 03/04/2026\n```\n\n",
    "### Learning 8: Set password=hunter2Hunter2! née\n\n",
]


@pytest.mark.parametrize("seed", range(8))
def test_a_file_reads_the_same_in_segments_as_whole(seed, monkeypatch):
    chance = random.Random(seed)
    texts = [entry(text, f"s{n}").encode() for n, text in enumerate(lessons(60, seed))]
    texts += [text.encode() for text in AWKWARD] * 3
    texts += [sample + b"\n" for sample in SAMPLES if not cutting.is_indivisible(sample)]
    chance.shuffle(texts)
    data = b"".join(texts).replace(b"\n", chance.choice([b"\n", b"\r\n"]))
    monkeypatch.setattr(cutting, "_LONG", len(data) + 1)
    whole = read_screened(data, "context/learnings.md")
    monkeypatch.setattr(cutting, "_LONG", 0)
    monkeypatch.setattr(cutting, "_HEADINGS_A_SEGMENT", 1)
    assert len(cutting.segments(data)) > 20
    cut = read_screened(data, "context/learnings.md")
    assert (cut.reading.entries, cut.secrets) == (whole.reading.entries, whole.secrets)
    assert cut.reading.skipped == whole.reading.skipped
    # That one hint is given only where the file's own bullets are near.
    left_out = set(cut.reading.problems) ^ set(whole.reading.problems)
    assert all("this bullet is read" in problem.message for problem in left_out)


def test_an_edit_leaves_the_other_segments_as_they_are():
    entries = [entry(text, "s").encode() for text in lessons(600)]
    before = cutting.segments(b"".join(entries))
    after = cutting.segments(b"".join(entries[:300] + entries[301:]))
    assert len(before) > 10
    assert len(set(after) - set(before)) == 1
