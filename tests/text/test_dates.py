import datetime as dt
import random

import pytest

from curator.text.dates import BadValueError, date_value


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y-%m-%dT23:59:00-08:00", "%d %B %Y", "%a, %b %d, %Y"],
)
def test_a_day_reads_back_as_it_was_written(spelling):
    rng = random.Random(0)
    for _ in range(100):
        day = dt.date(2000, 1, 1) + dt.timedelta(rng.randrange(15_000))
        assert date_value(day.strftime(spelling)) == day


@pytest.mark.parametrize(
    "value",
    ["14/03/2026", "3/14/26", "14th of March 2026", "2026年3月14日", "1773489600", "1773489600000"],
)
def test_other_spellings(value):
    assert date_value(value) == dt.date(2026, 3, 14)


@pytest.mark.parametrize("value", ["YYYY-MM-DD", "$(date +%F)", "{{date}}", "2026-03-XX"])
def test_an_unfilled_template_is_no_date(value):
    assert date_value(value) is None


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("03/04/2026", "day first or month first"),
        ("2026-02-30", "does not exist"),
        ("last week", "is not a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_the_remedy(value, reason):
    with pytest.raises(BadValueError, match=f"{reason}.*YYYY-MM-DD"):
        date_value(value)
