"""Bad arguments are refused with their cause, never with a traceback."""

import pytest
from support import INBOX, occurrences

PIN = "Pin the Docker base image by digest"


@pytest.mark.parametrize("wording", ["caf\udce9 is fine", "It is \x1b[31mred"])
def test_an_unprintable_wording(repo, wording):
    repo.write(INBOX, occurrences(PIN))
    outcome = repo.call("reword", PIN, wording)
    assert outcome.code == 2 and "control" in outcome.err


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_day_at_the_end_of_the_calendar(repo, day):
    repo.today = day
    outcome = repo.call("run")
    assert outcome.code == 2 and "CURATOR_TODAY" in outcome.err
