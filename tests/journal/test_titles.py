import datetime as dt

import pytest

from curator.journal.titles import heading_title


@pytest.mark.parametrize(
    ("heading", "wording"),
    [
        ("Cache keys (2026-03-04)", "Cache keys"),
        ("Cache keys (2026-03-04, second try)", "Cache keys (second try)"),
        ("Cache keys [2026-03-04 - second try]", "Cache keys [second try]"),
        ("Cache keys (second try, 2026-03-04)", "Cache keys (second try)"),
    ],
)
def test_a_date_leaves_a_heading_with_its_separator(heading, wording):
    title = heading_title(heading)
    assert (title.text, title.date) == (wording, dt.date(2026, 3, 4))
