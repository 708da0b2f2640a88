import pytest
from hypothesis import given
from hypothesis import strategies as st

from curator.shell.commands import parse
from curator.shell.files import touched
from curator.shell.outcome import has_failed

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
        'out="$(pip install rich)"',
        "sudo bash <<'EOF'\npip install rich\nEOF",
        "cat <<EOF | sh\npip install rich\nEOF",
        "echo 'pip install rich' | bash -s",
        "bash <<< 'pip install rich'",
        "cat > a <<EOF\nsee $(pip install rich)\nEOF",
        "cat <<EOF > a && pip install rich\ntext\nEOF",
        "eval 'pip install rich'",
        "a | b | c\npip install rich && d > e",
        "for x in a b; do pip install rich; done\r\n",
        "case $x in a) pip install rich;; esac",
        "pip 2>&1 install >log rich",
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
        'gh pr create --body "$(cat <<\'E\'\nIt\'s "run `pip install rich`" (once)\nE\n)"',
        "cat > a <<'EOF'\n$(pip install rich)\nEOF",
        "bash run.sh <<EOF\npip install rich\nEOF",
        "cat <<EOF; ls\npip install rich\nEOF",
        "for x in pip; do [ -f pip ]; done",
        "case $x in pip) ls;; esac",
        "command -v pip",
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


@pytest.mark.parametrize(
    ("line", "read", "written"),
    [
        ("sed -n '1,20p' a.py | head", ["a.py"], []),
        ("sed -i '' -e s/a/b/ 'a b.py' c.py", [], ["a b.py", "c.py"]),
        ("perl -pi -e s/a/b/ a.py", [], ["a.py"]),
        ("grep -A 3 a.py b.py 2>/dev/null", ["b.py"], []),
        ("(cd db && cat a); sort < b 2>&1 >> c", ["db/a", "b"], ["c"]),
        ("bash -lc 'cd db; echo x | sudo tee a'", [], ["db/a"]),
        ("cp a b/ && git mv c d", [], ["b/a", "d"]),
        ("echo 'cat a > b'; ls c; git add d; cat $e", [], []),
    ],
)
def test_the_files_of_a_line(line, read, written):
    found = {f"{t.folder}/{t.path}".lstrip("/"): t.is_written for t in touched(parse(line))}
    assert found == dict.fromkeys(read, False) | dict.fromkeys(written, True)


@pytest.mark.parametrize(
    ("line", "output", "failed"),
    [
        ("npm test | tail", "error: relation does not exist", True),
        ("npm test | tail", "  ✓ throws an error on a timeout", False),
        ("npm test -- 'a|b'", "error: relation does not exist", False),
        ("docker logs api | tail", '{"level":"error","msg":"timeout"}', True),
        ("docker logs api | tail", 'api | {"level":"info","msg":"no error","error":null}', False),
        ("docker logs api | tail", '{"error":null}\n{"error":"timeout"}', True),
        ("docker logs api | tail", "2026-01-02T03:04:05Z INFO retry on error is on", False),
        ("curl -s api | head", '{\n  "errors": [],\n  "error": null,', False),
        ("curl -s api | jq .", '[\n {"title": "Fix error: no such table"}\n]', False),
        ("gh api pulls | jq -r '.[].title'", "Fix error: no such table\nError: in CI", False),
        ("gh api pulls | jq -r '.[].title'", "gh: Not Found (HTTP 404)", True),
        ("kubectl get pods | head", "Error from server (Forbidden)", True),
        ("kubectl get pods | head", "NAME STATUS\nold Error", False),
        ("cat ci.log | tail", "error: relation does not exist", False),
    ],
)
def test_output_tells_a_failure_where_the_status_cannot(line, output, failed):
    assert has_failed(parse(line), output, False) is failed
