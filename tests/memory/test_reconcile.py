"""New, edited and deleted entries, and their days."""

import datetime as dt

import pytest
from builders import SOURCE, TODAY, parsed

from curator.errors import RefusedError
from curator.git.line_history import Origin
from curator.memory.ledger_state import LedgerState
from curator.memory.lookup import complete_id
from curator.memory.reconcile import entry_records
from curator.memory.sessions import Dated, date_entries
from curator.store.records import Gone

OLD = parsed("Run the migrations before you deploy", "e-1")


def changes(state, entries, sources=(SOURCE,)):
    found = [(entry, "live") for entry in entries]
    records = entry_records(
        state, found, sources, lambda new: {e.key: Dated(TODAY, "s") for e in new}
    )
    for record in records:
        state.apply(record, TODAY)
    return records


@pytest.fixture
def state():
    state = LedgerState()
    changes(state, [OLD])
    return state


def test_an_unchanged_file_gives_no_records(state):
    assert changes(state, [OLD]) == []


def test_an_edited_entry_keeps_its_id(state):
    (seen,) = changes(state, [parsed("Run all the migrations before you deploy", "e-2")])
    assert (seen.entry, seen.key) == ("e-1", "e-2")


@pytest.mark.parametrize("sources", [(SOURCE,), ()])
def test_a_deleted_entry_does_not_count_even_if_its_whole_file_went(state, sources):
    assert changes(state, [], sources) == [Gone("e-1", counts=False)]
    assert changes(state, [], sources) == []


@pytest.mark.parametrize(("days_before", "believed"), [(30, True), (31, False), (-2, False)])
def test_a_written_date_is_believed_near_its_commit(days_before, believed):
    written, origin = TODAY - dt.timedelta(days_before), Origin(TODAY, "bot", "abc")
    ((day, session, _),) = date_entries([parsed(date=written)], [origin], origin)
    assert (day, session) == (written if believed else TODAY, f"bot {day}")


def test_the_start_of_an_id_must_name_one():
    ids = ["p-abcd11111111", "p-abcd22222222"]
    assert (complete_id("ABCD1", ids), complete_id("ffff", ids)) == (ids[0], None)
    with pytest.raises(RefusedError, match="could be"):
        complete_id("abcd", ids)
