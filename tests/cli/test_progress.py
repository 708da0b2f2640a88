import sys

import pytest

from curator.cli.progress import ProgressLine, if_stopped


def report(steps, options=None):
    """Each step is the time, what is being done, how much is done and how much there is."""
    now = 0
    progress = ProgressLine(advice=if_stopped(options or {}), clock=lambda: now)
    for step in steps:
        now = step[0]
        progress(*step[1:])


def matching(total, seconds_a_step, loading=0):
    return [
        (loading + seconds_a_step * done / 32, "Matching", done, total)
        for done in range(32, total + 1, 32)
    ]


def test_a_log_is_told_once_how_long_matching_will_take(capsys):
    report(matching(3200, 6, loading=300), {"timeout": None})
    out, err = capsys.readouterr()
    [line] = [line for line in err.splitlines() if "will take" in line]
    assert line.startswith(
        "Matching 3,200 entries will take about 10 min more. `--timeout SECONDS`"
    )
    assert not out
    assert "\x1b" not in err


def test_a_slow_start_is_not_taken_for_a_long_run(capsys):
    report(matching(640, 2, loading=120))
    assert "will take" not in capsys.readouterr().err


def test_quick_work_shows_nothing(capsys):
    report(matching(320, 0.1))
    assert capsys.readouterr() == ("", "")


def test_the_bar_shows_the_time_left_once_the_pace_is_known(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    report(matching(3200, 60))
    _, first, second, *_, late, last, cleared = capsys.readouterr().err.split("\r\x1b[K")
    assert first.endswith(" 32/3,200")
    assert second.endswith(" 64/3,200, 1 h 38 min left")
    assert late.endswith(" 3,168/3,200, 1 min left")
    assert last.endswith(" 3,200/3,200")
    assert not cleared


def test_each_piece_of_work_has_its_own_pace(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    report([*matching(64, 500), (2000, "Matching", 40, 64), (2010, "Matching", 48, 64)])
    assert capsys.readouterr().err.endswith(" 48/64, 20 s left")


@pytest.mark.parametrize("options", [{}, {"timeout": None, "dry_run": True}])
def test_nothing_is_promised_where_nothing_is_kept(options):
    assert not if_stopped(options)


def test_a_run_with_a_timeout_is_not_told_to_set_one():
    assert if_stopped({"timeout": 300}).startswith("At `--timeout` it keeps")
