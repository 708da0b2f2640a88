"""What is stored reads back as it was written, and damage is refused with its position."""

import datetime as dt
import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.errors import RefusedError
from curator.model import Problem, Use
from curator.store import archive, cold, inbox, ledger, logs
from curator.store import records as records
from curator.store.workspace import Workspace

DAY = dt.date(2026, 6, 1)
PIECES = ["a", "é", "\n", "\r\n", "```", "````text", "-->", "<!-- curator:entry {} -->"]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


def record(text, number=0):
    return archive.ArchivedItem(f"e-{number}", "notes.md", DAY, DAY, "old", text=text, context=text)


@settings(max_examples=60)
@given(st.lists(TEXTS, max_size=3))
def test_any_text_comes_back_from_the_archive_and_the_cold_tier(texts):
    records = [record(text, number) for number, text in enumerate(texts)]
    read = [filed.item for filed in archive.parse("a.md", archive.compose(records))]
    assert [(each.text, each.context) for each in read] == [(text, text) for text in texts]
    assert cold.parse("a.json.gz", cold.compose(records)) == records
    assert cold.compose(records[::-1]) == cold.compose(records)


@pytest.mark.parametrize(
    ("parse", "content", "line", "words"),
    [
        (archive.parse, archive.compose([record("a\n")]).removesuffix(b"```\n"), 5, "damaged"),
        (archive.parse, b"<!-- curator:archive format=3 -->\n", 1, "Upgrade"),
        (cold.parse, cold.compose([record("a")])[:-9], 1, "damaged"),
        (cold.parse, gzip.compress(b'{"format": 2}', mtime=0), 1, "Upgrade"),
    ],
    ids=["cut archive", "newer archive", "cut cold file", "newer cold file"],
)
def test_an_unreadable_file_is_refused(parse, content, line, words):
    with pytest.raises(RefusedError, match=words) as raised:
        list(parse("file", content))
    assert (raised.value.path, raised.value.line) == ("file", line)


def test_a_ledger_page_survives_crlf_but_not_a_lost_line(repo):
    written = [records.Gone("e-1"), records.Reject("p-1")]
    page = ledger.new_page(1, DAY, written)
    repo.write(page.path, page.after.replace(b"\n", b"\r\n"))
    assert [each.records for each in ledger.read_ledger(Workspace(repo.root))] == [written]
    repo.write(page.path, b"".join(page.after.splitlines(keepends=True)[:-1]))
    with pytest.raises(RefusedError, match="1 records, not 2") as raised:
        ledger.read_ledger(Workspace(repo.root))
    assert (raised.value.path, raised.value.line) == (page.path, 2)


def test_a_log_keeps_words_that_look_like_other_types():
    written = {"timestamp": "2026-06-01T12:00:00", "run": "1e3", "notes": ["no", "1:30", "null"]}
    assert logs.parse_log(logs.new_log(written).after) == {**written, "format": logs.FORMAT}


def test_sessions_never_share_a_file():
    names = ["fix-ci", "Fix-CI", "fix ci", "../fix-ci", "con", "修正", "直す"]
    paths = [inbox.session_file(name, ".md") for name in names]
    assert paths[0] == "context/learnings/fix-ci.md" and "context/learnings/con.md" not in paths
    assert len({path.lower() for path in paths}) == len(names)
    assert {path.rpartition("/")[0] for path in paths} == {"context/learnings"}


def test_a_bad_use_is_a_problem_and_the_rest_count():
    text = "\ufeff2026-06-01 p-0123456789ab\r\n\r\n2026-13-01 p-0123456789ab\r\n"
    use, problem = inbox.parse_uses("a.used", text.encode())
    assert use == Use("p-0123456789ab", DAY)
    assert isinstance(problem, Problem) and problem.line == 3
