"""The tags in which agents' programs, and memory tools, put their own text into a conversation."""

import re

# Nobody writes these around words of their own.
INJECTED_TAGS = (
    "system[-_](?:reminder|instruction|notification)|environment_context|user_instructions"
    "|turn_aborted|user_shell_command"
    "|subagent_notification|task-notification|user-prompt-submit-hook|session-start-hook"
    "|command-(?:name|message|args)|local-command-(?:stdout|stderr|caveat)"
    "|bash-(?:input|stdout|stderr)|ide_(?:opened_file|selection|diagnostics)"
    "|tool_(?:result|response|use_error)|function_results"
    "|agent-notification|bash-notification|teammate-message|hook_(?:context|prompt)|session_context"
    "|state_snapshot|skill|user_action|current_datetime|additional_data|attached_files|user_info"
    "|(?:relevant|recalled|retrieved|injected|hindsight)[-_]memor(?:y|ies)"
    "|[a-z-]{0,20}mem(?:ory|0)?[-_]context"
)
# These mean something to an agent too, but may hold what a person wrote.
_OTHER_TAGS = (
    "system(?:[-_]?(?:prompt|message))?|human|assistant|developer|instructions|permissions"
    "|reminder(?:_?instructions)?|user_?(?:query|request|rules)|always_applied_workspace_rules?"
    "|collaboration_mode|available_skills|loaded_context|function_calls|tool_(?:call|use)|invoke"
)
# Compiled on first use: most texts have no tag, and hooks must start fast.
_MARKER = (
    rf"(?i)[<＜](?=[\s\\]{{0,9}}/?\s{{0,9}}(?:{INJECTED_TAGS}|{_OTHER_TAGS})"
    r"(?:\s{0,9}/?[>＞]|\s[^<>]{0,200}>|\s+[\w-]+=)"
    r"|/?(?:system[-_]reminder|hook_context)|\|\w{1,30}\|>)"
)


def defused(text: str) -> str:
    """The text with `‹` for the `<` of each such tag, in code too. Other tags stay as they are."""
    may_have_tag = text.count("<") > text.count("<!") or "＜" in text  # `<!` begins a comment
    return re.sub(_MARKER, "‹", text) if may_have_tag else text
