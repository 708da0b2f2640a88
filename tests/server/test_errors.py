"""An HTTP error names the field at fault."""

import json

from support import INBOX, entry

PIN = "Pin the Docker base image by digest"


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
