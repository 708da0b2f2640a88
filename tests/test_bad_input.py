"""Bad input is refused with its cause, never with a traceback."""

import json

import pytest
from support import INBOX, entry, sightings

PIN = "Pin the Docker base image by digest"


@pytest.mark.parametrize("wording", ["caf\udce9 is fine", "It is \x1b[31mred"])
def test_an_unprintable_wording(repo, wording):
    repo.write(INBOX, sightings(PIN))
    outcome = repo.call("reword", PIN, wording)
    assert outcome.code == 2 and "control" in outcome.err


@pytest.mark.parametrize("text", ["tool = 3\n", "[tool]\ncurator = 3\n"])
def test_settings_that_are_no_table(repo, text):
    repo.write("pyproject.toml", text)
    outcome = repo.call("run")
    assert outcome.code == 2 and "table" in outcome.err


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_a_day_at_the_end_of_the_calendar(repo, day):
    repo.today = day
    outcome = repo.call("run")
    assert outcome.code == 2 and "CURATOR_TODAY" in outcome.err


def test_http_errors_name_the_field_at_fault(repo):
    repo.write(INBOX, entry("Always squash commits", "a") + entry("Never squash commits", "b"))
    repo.run()
    resolve = f"conflicts/{repo.ask('pending')['conflicts'][0]['id']}/resolve"
    with repo.served() as http:
        for route, body, status, field in [
            ("rulings", {"ruling": "confirm", "ids": ["\ud800"]}, 404, "ids"),
            ("memories", {"text": PIN, "same_as": "p-123456"}, 404, "same_as"),
            ("memories", {"text": PIN, "why": "It used ghp_" + "aB3dE6gH9" * 4}, 422, "why"),
            ("memories", {"text": PIN, "tags": ["\ud800"]}, 422, "tags"),
            (resolve, {"deprecate": "p-123456"}, 404, "deprecate"),
            (resolve, {"reword": {"Never squash": "\ud800"}}, 422, "reword"),
        ]:
            headers = {"Content-Type": "application/json"}
            answer = http.post(f"/api/{route}", content=json.dumps(body), headers=headers)
            assert (answer.status_code, answer.json()["field"]) == (status, field)
