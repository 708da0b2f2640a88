import pytest

from curator.capture.texts import failures_in
from curator.errors import RefusedError

CASE = '<testcase classname="a" name="b[1]"><failure message="{}"/></testcase>'


def test_a_failure_is_named_without_its_parameters():
    assert failures_in(CASE.format("1 &lt; 2")) == [("a.b", "1 < 2")]


def test_a_report_that_defines_entities_is_refused():
    with pytest.raises(RefusedError, match="entities"):
        failures_in('<!DOCTYPE testcase [<!ENTITY x "y">]>' + CASE.format("&x;"))


def test_a_message_that_ends_in_a_bracket_is_not_taken_for_parameters():
    line = "FAILED t.py::test_sort[a[0]-b] - assert [1] == [2]"
    assert failures_in(line) == [("t.test_sort", "assert [1] == [2]")]
