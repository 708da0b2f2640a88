"""Tell a person's words from what programs send in their name, for hooks and transcripts alike."""

import re
from collections.abc import Iterator

from curator.agents.events import STOP_HEADING
from curator.text.markers import INJECTED_TAGS

_NOTICES = (
    "[Request interrupted by user",
    "# AGENTS.md instructions for ",
    # Logs that lack the marks, such as old ones and exports, show these as the person's.
    "Base directory for this skill:",
    "Caveat: The messages below were generated",
    "This session is being continued from a previous conversation",
    STOP_HEADING,
    "System: Please continue.",
    "Unknown skill:",
    "Unknown slash command:",
    "Read the output file to retrieve the result",
    "Full transcript available at:",
    "The user wants to clarify these questions",
)
# Patterns stay as text, because compiling those that a prompt does not need would slow the hook.
_BANNER = r"\[(?:SYSTEM|AUTOMATED|SCHEDULED|[A-Z -]{0,40}(?:NOTIFICATION|NOT USER))[A-Z :—-]*\]"
_HOOK_REPLY = r"[A-Z][\w:]+ hook (?:feedback|blocking error|additional context|success)[^\n:]*:"
_PLACEHOLDER = r"(?:Warmup|\[Image: [^\]]*\]|@agent (?:Continue|Try Again)\b.*)\Z"
_OPENING = r"(?<!`)<({})(?: [^<>\n]{{0,400}})?>"
# Agents keep adding tags. Their names say what they carry, or they name a sender.
_ENVELOPE = (
    r"(?!user)[a-z_-]{1,40}[-_](?:notification|notice|reminder|message|event|task|result|output)s?"
    r"|[a-z_-]{1,40}(?= (?:from|source|sender)=)"
)
# These set the program up. What follows them is not said to the agent.
_SETTINGS = (
    r"/(?:add-dir|agents|config|effort|export|login|mcp|model|output-style|permissions|plugins?"
    r"|rename|resume|theme)"
)


def own_words(text: str) -> str:
    """A message without what an agent put there. Empty if no person wrote it."""
    text = text.removeprefix("\ufeff").strip()
    kept, done = [], 0
    for start, end in _blocks(text) if "<" in text else ():
        kept.append(text[done:start])
        done = end
    own = "".join([*kept, text[done:]]).strip()
    if not own and text.startswith(("<command-", "<local-command-caveat>")):
        return _slash_command(text)
    is_notice = own.startswith(_NOTICES) or re.match(f"{_BANNER}|{_HOOK_REPLY}|{_PLACEHOLDER}", own)
    return "" if is_notice else own


def _blocks(text: str) -> Iterator[tuple[int, int]]:
    """Where each injected block starts and ends. A tag in a sentence is only mentioned."""
    openings = list(re.finditer(_OPENING.format(f"{INJECTED_TAGS}|{_ENVELOPE}"), text))
    last_closing = {tag: text.rfind(f"</{tag}>") for tag in {each[1] for each in openings}}
    done = 0
    for opening in openings:
        start, tag, closing = opening.start(), opening[1], f"</{opening[1]}>"
        if start < done:
            continue
        opens_line = start == done or text[start - 1] == "\n"
        stands_apart = opens_line and not text.startswith(" ", opening.end())
        is_known = re.fullmatch(INJECTED_TAGS, tag)
        if last_closing[tag] > start and (is_known or opens_line):
            again = text.find(f"<{tag}", opening.end())
            if stands_apart or again < 0 or text.find(closing, start, again) >= 0:
                done = text.index(closing, start) + len(closing)
                yield start, done
        elif stands_apart and is_known:  # it was cut short
            yield start, len(text)
            return


def _slash_command(text: str) -> str:
    """The command as it was typed, if words followed it."""
    name = re.search(r"<command-name>([^<]*)</command-name>", text)
    words = text.partition("<command-args>")[2].partition("</command-args>")[0].strip()
    return f"{name[1]} {words}" if name and words and not re.fullmatch(_SETTINGS, name[1]) else ""
