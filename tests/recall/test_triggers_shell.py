import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.recall.triggers.shell import parse

PIECES = [
    *"\"'`\\$(){}<>|&;#=\n -",
    *("<<", "EOF", "bash -c ", "sudo ", "uv run ", "python -m ", "npm run ", "git ", "-rf", "é"),
]
WORDS = st.lists(st.text("abcdefg", min_size=1), min_size=1, max_size=5)


def programs(line):
    return [command.program for command in parse(line)]


@pytest.mark.parametrize(
    "line",
    [
        "pip install rich",
        "cd api && /usr/bin/pip3 install rich 2>&1 | tail -1",
        "sudo -u app PIP_QUIET=1 python3.12 -m pip install rich",
        """bash -lc "true; pip install 'rich'" """,
        "timeout 60 uv run --with x pip install rich > log",
        "if true; then pip \\\n  install rich; fi",
        "cat <<-'END' > a\n\tls\n\tEND\nout=$(pip install rich)",
    ],
)
def test_a_command_is_found_however_it_is_wrapped(line):
    assert [c.words for c in parse(line) if c.program == "pip"] == [["install", "rich"]]


@pytest.mark.parametrize(
    "line",
    [
        "echo 'x; pip install rich'",
        'git commit -m "x && pip install rich"',
        "ls # then; pip install rich",
        "cat > a <<EOF\npip install rich\nEOF",
        "grep -rn pip .",
        "ls > pip",
    ],
)
def test_text_is_not_a_command(line):
    assert "pip" not in programs(line)


@pytest.mark.parametrize(
    ("line", "marks"),
    [
        ("rm -fR a", {"--force", "--recursive"}),
        ("git -C a commit -nm b", {"-C", "--no-verify", "--message"}),
        ("git push -n", {"-n"}),
        ("go test -race -count=1", {"-race", "-count"}),
        ("CI=1 make -j8", {"CI=", "--jobs"}),
    ],
)
def test_flags_take_one_form(line, marks):
    assert set(parse(line)[-1].marks) == marks


@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join) | st.text())
def test_any_line_gives_no_more_words_than_it_has_characters(line):
    assert all(len(command.words) <= len(line) for command in parse(line))


@given(st.lists(WORDS, min_size=1, max_size=6), st.sampled_from([" && ", ";", " | ", "\n"]))
def test_each_command_of_a_list_keeps_its_words(commands, separator):
    line = separator.join(" ".join(words) for words in commands)
    assert [[command.program, *command.words] for command in parse(line)] == commands


@pytest.mark.parametrize("piece", [*PIECES, "a;", "bash -c '", "<<a\n", '"\\'])
def test_a_huge_line_gives_a_bounded_answer(piece):
    commands = parse(piece * 12_000)
    assert len(commands) <= 60
    assert all(len(command.words) <= 200 for command in commands)
