"""Take out of a user's message what their agent put there."""

import re

from curator.text.markers import INJECTED_TAGS

_OPENING = re.compile(rf"<({INJECTED_TAGS})(?: [^<>\n]{{0,200}})?>")
_NOTICES = (
    "[Request interrupted by user",
    "# AGENTS.md instructions for ",
    # Logs that lack the marks, such as old ones and exports, show these as the person's.
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    "Stop hook feedback:",
    "System: Please continue.",
    "Unknown skill:",
    "Unknown slash command:",
    "Read the output file to retrieve the result",
    "Full transcript available at:",
    "The user wants to clarify these questions",
)
_PLACEHOLDER = re.compile(r"Warmup|\[Image: [^\]]*\]|@agent (?:Continue|Try Again)\b.*")
_SLASH_NAME = re.compile(r"<command-name>([^<]*)</command-name>")
# These set the program up. What follows them is not said to the agent.
_SETTINGS = re.compile(
    r"/(?:add-dir|agents|config|effort|export|login|mcp|model|output-style|permissions|plugins?"
    r"|rename|resume|theme)"
)


def without_injected(text: str) -> str:
    """A block that is never closed runs to the end, unless a sentence only mentions its tag."""
    last_closing = {tag: text.rfind(f"</{tag}>") for tag in set(_OPENING.findall(text))}
    kept = []
    done = 0
    for opening in _OPENING.finditer(text):
        start, closing = opening.start(), f"</{opening[1]}>"
        if start < done:
            continue
        if last_closing[opening[1]] > start:
            kept.append(text[done:start])
            done = text.index(closing, start) + len(closing)
        elif start == 0 or text[start - 1] == "\n":
            kept.append(text[done:start])
            done = len(text)
    own = "".join([*kept, text[done:]]).strip()
    if not own and text.lstrip().startswith(("<command-", "<local-command-caveat>")):
        return _slash_command(text)
    return "" if own.startswith(_NOTICES) or _PLACEHOLDER.fullmatch(own) else own


def _slash_command(text: str) -> str:
    """The command as it was typed, if words followed it."""
    name = _SLASH_NAME.search(text)
    words = text.partition("<command-args>")[2].partition("</command-args>")[0].strip()
    return f"{name[1]} {words}" if name and words and not _SETTINGS.fullmatch(name[1]) else ""
