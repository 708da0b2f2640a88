import random

import pytest

from curator.text.sentences import sentences


@pytest.mark.parametrize(
    "expected",
    [
        [],
        ["Pin it.", "Why?", "It drifts!"],
        ["Use a lock, e.g. Redis.", "Release it."],
        ["Run `make. All` first.", "Then push."],
        ["Retry (once. Never twice) and stop.", "Log it."],
        ["Version 1.2 reads config.yml.", "npm does not."],
        ["Cache fonts, icons etc. for a day."],
        ["Cache fonts, icons etc.", "Purge them weekly."],
        ['One question — "is it cached?" — comes first.', "Then profile."],
        ["Slow tests (why?) and flaky ones! - go last."],
        ["先备份。", "再迁移。"],
    ],
)
def test_sentences_end_where_a_reader_would_stop(expected):
    assert sentences(" ".join(expected)) == expected


def test_nothing_but_spaces_is_lost():
    rng = random.Random(0)
    pieces = ["Word", "e.g.", ". ", "! ", "(", ")", "`", " ", "。", '"', "1"]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=15))
        assert "".join(sentences(text)).replace(" ", "") == text.replace(" ", "")
