import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.agents.process import split_command


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"C:\tools\judge.exe --fast", [r"C:\tools\judge.exe", "--fast"]),
        (r'"C:\Program Files\j.exe" "D:\in\" #1', [r"C:\Program Files\j.exe", "D:\\in\\", "#1"]),
        (r'"\\server\share\j.exe" ""', [r"\\server\share\j.exe", ""]),
    ],
)
def test_windows_paths_keep_their_backslashes(line, words):
    assert split_command(line, windows=True) == words


@given(st.lists(st.text("a \\'\"#")), st.booleans())
def test_quoted_words_come_back(words, windows):
    assert split_command(shlex.join(words), windows) == words


def test_elsewhere_a_backslash_escapes():
    assert split_command(r"my\ judge -v", windows=False) == ["my judge", "-v"]
