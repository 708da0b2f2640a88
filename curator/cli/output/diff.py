"""Print the diff of a dry run."""

import re

from curator.cli.output.terminal import say

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
# Incidents and archived entries are long, and the report has listed them already.
_LONG_FILE = (
    r"^--- .*\n\+\+\+ b/((?:memory/curator/incidents|archive)/.*)\n"
    r"(?:(?!--- .*\n\+\+\+ )[-+@ ].*\n)*"
)


def print_diff(text: str, brief: bool) -> None:
    if brief:
        text = re.sub(_LONG_FILE, r"File \1 would be written\n", text, flags=re.MULTILINE)
    for line in text.rstrip("\n").split("\n"):
        say((line.rstrip("\r"), _STYLES.get(line[:1], "")))
