"""Ask the agent to record a correction. It sees the conversation, so it can judge and word one."""

from curator.recall.session_start import session_option
from curator.text.said_rules import WORTH_ASKING, said_rule


def request_to_record(prompt: str, command: str, session: str) -> str:
    """One line, or nothing if the prompt does not look like a correction."""
    if said_rule(prompt)[1] < WORTH_ASKING:
        return ""
    return (
        "If the user has just corrected you or set a rule, and it is meant to outlast this task, "
        f'record it: `{command} add "the rule" --correction{session_option(session)}`'
    )
