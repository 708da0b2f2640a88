"""Every sample reads as expected, however it was saved and whatever is cut from it."""

import json
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.journal.reader import read, read_one

FOLDER = Path(__file__).parent / "dialects"
SAMPLES = sorted(path for path in FOLDER.rglob("*") if path.suffix in (".md", ".jsonl"))
each_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.name)
LINES = sorted({line for path in SAMPLES for line in path.read_text("utf-8").split("\n")})


def meaning(entry):
    return replace(entry, text="", line=0, start=0, end=0, context="")


def meanings(data, source):
    return [meaning(entry) for entry in read(data, source).entries]


@each_sample
def test_sample_gives_the_expected_entries(sample):
    expected = json.loads(sample.with_suffix(".expected.json").read_text("utf-8"))
    reading = read(sample.read_bytes(), sample.name)
    assert not reading.problems
    for wanted, entry in zip(expected, reading.entries, strict=True):
        assert wanted["contains"] in " ".join(entry.text.split())
        assert wanted["date"] == (entry.date and entry.date.isoformat())
        assert wanted["feedback"] == entry.feedback
        assert wanted["session"] == (entry.session or entry.label)


@each_sample
def test_bom_line_ends_and_final_newline_change_nothing(sample):
    data = sample.read_bytes()
    for saved in (b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"), data.rstrip(), data + b"\n\n"):
        assert meanings(saved, sample.name) == meanings(data, sample.name)


@each_sample
def test_decomposed_characters_keep_the_keys(sample):
    text = sample.read_text("utf-8")
    saved = (read(t.encode(), sample.name) for t in (text, unicodedata.normalize("NFD", text)))
    composed, decomposed = ([entry.key for entry in reading.entries] for reading in saved)
    assert composed == decomposed


@each_sample
def test_an_entry_reads_the_same_once_cut_out(sample):
    for entry in read(sample.read_bytes(), sample.name).entries:
        assert meaning(read_one(entry.text, sample.name, entry.context)) == meaning(entry)


@each_sample
@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(cut=st.sets(st.integers(0, 5)))
def test_cutting_entries_leaves_the_others_as_they_were(sample, cut):
    data = sample.read_bytes()
    entries = read(data, sample.name).entries
    for number, entry in reversed(list(enumerate(entries))):
        if number in cut:
            data = data[: entry.start] + data[entry.end :]
    assert meanings(data, sample.name) == [
        meaning(entry) for number, entry in enumerate(entries) if number not in cut
    ]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*LINES, *[""] * 60, *["---"] * 20]) | st.text("-#*`:\\n a1>|[")))
def test_any_jumble_of_lines_gives_ordered_spans_of_its_own_bytes(lines):
    data, done = "\n".join(lines).encode(), 0
    for entry in read(data, "learnings.md").entries:
        assert done <= entry.start < entry.end
        assert entry.text == data[entry.start : entry.end].decode()
        assert entry.statement
        done = entry.end
