"""Take out of a user's message what their agent put there."""

import re

_TAGS = (
    "system-reminder|environment_context|user_instructions|turn_aborted|user_shell_command"
    "|subagent_notification|task-notification|user-prompt-submit-hook|session-start-hook"
    "|command-(?:name|message|args)|local-command-(?:stdout|stderr|caveat)"
    "|bash-(?:input|stdout|stderr)|ide_(?:opened_file|selection|diagnostics)"
    "|tool_(?:result|response|use_error)|function_results"
)
_OPENING = re.compile(rf"<({_TAGS})(?: [^<>\n]{{0,200}})?>")
_NOTICES = ("[Request interrupted by user", "# AGENTS.md instructions for ")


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
    return "" if own.startswith(_NOTICES) else own
