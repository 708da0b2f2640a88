"""A stand-in for the `gh` commands that curator uses, with its state in a JSON file."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

parser = argparse.ArgumentParser()
parser.add_argument("noun", choices=["pr", "api"])
parser.add_argument("verb", help="or the API's endpoint")
for option in ("repo", "head", "base", "title", "body-file", "json", "hostname", "method", "input"):
    parser.add_argument(f"--{option}")
parser.add_argument("--state", default="open", choices=["open", "closed", "merged", "all"])
given = parser.parse_args()
file = Path(os.environ["STAND_IN_GH"])
requests = json.loads(file.read_text())
changes = json.load(sys.stdin) if given.input == "-" else {}
body = sys.stdin.read() if given.body_file == "-" else changes.get("body", "")
if len(body) > 65_536:
    sys.exit("GraphQL: Body is too long (maximum is 65536 characters)")
branches = {"repo": given.repo, "headRefName": given.head, "baseRefName": given.base}
same = [r for r in requests if all(r.get(key) == value for key, value in branches.items())]

if given.verb == "list":
    listed = [r for r in reversed(same) if given.state in ("all", r["state"].lower())]
    print(json.dumps([{key: r[key] for key in given.json.split(",")} for r in listed[:30]]))
elif given.verb == "create":
    if any(r["state"] == "OPEN" for r in same):
        sys.exit(f'a pull request for branch "{given.head}" already exists')
    if not subprocess.check_output(["git", "ls-remote", "origin", f"refs/heads/{given.head}"]):
        sys.exit("GraphQL: Head sha can't be blank")
    number = len(requests) + 1
    url = f"https://github.example/org/repo/pull/{number}"
    requests.append(
        {
            "number": number,
            "state": "OPEN",
            "url": url,
            "title": given.title,
            "body": body,
            "isCrossRepository": False,
            **branches,
        }
    )
    print(url)
else:
    folder, _, number = given.verb.rpartition("/")
    if (given.method, given.hostname, folder) != (
        "PATCH",
        "github.example",
        "repos/org/repo/pulls",
    ):
        sys.exit("gh: Not Found (HTTP 404)")
    requests[int(number) - 1] |= changes
    print(json.dumps(requests[int(number) - 1]))
file.write_text(json.dumps(requests))
