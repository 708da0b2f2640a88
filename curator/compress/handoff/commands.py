"""What the commands that ran show of the present state, whatever the agent said of it."""

import re
from collections.abc import Iterator, Sequence

from curator.agents.conversation import Turn
from curator.compress.handoff.note import Note

_TESTS = re.compile(
    r"\b(?:pytest|jest|vitest|rspec|tox|(?:go|cargo|npm|pnpm|yarn|bun|make|mise|mvn|dotnet|deno"
    r"|gradlew?) (?:run )?test)\b[^|&;\n]{0,80}?(?=\s*(?:\d?>|[|&;\n]|$))"
)
_FAILED = re.compile(r"(?m)^(?:--- )?FAIL|\b[1-9]\d* (?:failed|fail|failing)\b")
_PUBLISHES = re.compile(r"\bgit commit\b|\b(?:pr|mr) create\b")
_PULL_REQUEST = re.compile(r"https://\S{1,200}/(?:pull|merge_requests)/\d+")
_COMMIT = re.compile(r"(?m)^\[([^\s\]]{1,100}) ([0-9a-f]{7,12})\] (.{1,120})$")


def command_notes(turns: Sequence[Turn], after: Sequence[Note]) -> Iterator[Note]:
    """The last test run, commit and new pull request. These few sentences are curator's own."""
    last: dict[str, tuple[Turn, str]] = {}
    edited = max((turn.index for turn in turns if turn.files), default=-1)
    for turn in turns:
        if not turn.command:
            continue
        line = turn.command.line
        # One line may test, commit and open a pull request. A message may name a test runner.
        checks = _PUBLISHES.split(line)[0]
        commit = _COMMIT.search(turn.text) if "commit" in line else None
        tests = _TESTS.search(checks)
        if tests:
            failed = _FAILED.search(turn.text) or (turn.command.failed and not commit)
            outcome = "failed" if failed else "showed no failure"
            since = "; files were edited after it" if edited > turn.index else ""
            last["tests"] = turn, f"The last test run, `{tests[0]}`, {outcome}{since}."
        if commit:
            last["commit"] = turn, f"Last commit seen: {commit[2]} on {commit[1]}, “{commit[3]}”."
        if re.search(r"\b(?:pr|mr) create\b", line):
            link = _PULL_REQUEST.search(turn.text)
            if link and not any(link[0] in n.text for n in after if n.section == "state"):
                last["pull request"] = turn, f"Pull request opened: {link[0]}"
    exchange = after[-1].exchange if after else 0
    for place, (turn, text) in enumerate(last.values(), len(after)):
        yield Note(turn, text, exchange, place, section="state", weight=2.0)
