"""Whatever either branch added is in the merged file once, and what it deleted is not."""

import random

import pytest
from support import INBOX, entry

from curator.journal import read_screened
from curator.memory.ledger_state import LedgerState
from curator.upkeep.merge_text import merge_entries, merge_memory

SHAPES = {
    "entries": lambda word: entry(f"Always check {word} first", "s"),
    "items": lambda word: f"- Always check {word} first\n",
    "prose": lambda word: f"Always check {word} first.\n\n",
}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("shape", SHAPES)
def test_additions_and_deletions_of_both_sides_last(shape, end):
    for seed in range(25):
        chance = random.Random(seed)
        base = [f"basé{n}x" for n in range(chance.randint(0, 5))]
        sides = [[word for word in base if chance.random() < 0.7] for _ in range(2)]
        for name, words in zip(("ours", "theirs"), sides, strict=True):
            for n in range(chance.randint(0, 3)):
                words.insert(chance.randint(0, len(words)), f"{name}{n}x")
        texts = ["# Notes\n\n" + "".join(map(SHAPES[shape], words)) for words in (base, *sides)]
        texts = [text.replace("\n", end) for text in texts]
        texts[2] = texts[2].rstrip() if seed % 2 else texts[2]
        ours, theirs = map(set, sides)
        wanted = (ours & theirs) | ((ours | theirs) - set(base))
        results = []
        if shape != "entries":
            results.append(merge_memory(texts, LedgerState([]), keep_both=True).text)
        if shape != "prose":
            results.append(merge_entries(INBOX, texts, lambda _: False, keep_both=True).text)
            assert len(read_screened(results[-1].encode(), INBOX).reading.entries) == len(wanted)
        for merged in results:
            assert sorted(w for w in merged.split() if w.endswith("x")) == sorted(wanted), seed
            assert merged.count("\n") == merged.count(end)
