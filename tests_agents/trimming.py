"""Take the makers' prompts and most of the bookkeeping out of a recorded log."""

import json
import re

_DROPPED_LINES = re.compile(
    r"api-request.*|cost-state|call-started|tools-used|turn_context|world_state|token_.*"
    r"|thread_settings_applied|additional_tools|task_(started|complete)"
    r"|hook\.start|assistant\.turn_.*|session\.(usage_.*|shutdown)"
)
_DROPPED_KEYS = re.compile(
    r"base_instructions|description|toolTelemetry|usage|tokens|retained_source"
    r"|content_item_metadata|rendered.*|resultDisplay"
)
_KEPT_ATTACHMENTS = ("hook_additional_context", "hook_success", "queued_command")
# Long text is kept only if it holds what the scripted session said.
_OURS = re.compile(r"dbtool|SchemaLockTimeout|billing|curator add \"|Notes from earlier|sort the")
_TAGGED = re.compile(r"\s*<([\w -]+)>.*</\1>\s*", re.DOTALL)
_SHORT, _LONG = 100, 600


def log(text):
    if not text.startswith("{"):
        return text
    lines = [json.loads(line) for line in text.splitlines()]
    kept = [value(line) for line in lines if not _is_bookkeeping(line)]
    return "".join(json.dumps(line, separators=(",", ":")) + "\n" for line in kept)


def value(item):
    if isinstance(item, list):
        return [value(each) for each in item]
    if isinstance(item, dict):
        kind = item.get("attachment", {}).get("type")
        if kind and kind not in _KEPT_ATTACHMENTS:  # its line stays, since the next one names it
            links = ("type", "uuid", "parentUuid", "isSidechain")
            return {key: item[key] for key in links} | {"attachment": {"type": kind}}
        return {key: value(each) for key, each in item.items() if not _DROPPED_KEYS.fullmatch(key)}
    if isinstance(item, str) and len(item) > (_LONG if _OURS.search(item) else _SHORT):
        tagged = _TAGGED.fullmatch(item)
        return f"<{tagged[1]}>[trimmed]</{tagged[1]}>" if tagged else "[trimmed]"
    return item


def _is_bookkeeping(line):
    kinds = (line.get("type"), line.get("payload", {}).get("type"))
    return any(_DROPPED_LINES.fullmatch(kind or "") for kind in kinds)
