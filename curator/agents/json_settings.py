"""Edit an agent's JSON settings, keeping what is there and the way it was saved."""

import json
import re

from curator.agents.base import Json, SettingsFile
from curator.errors import RefusedError
from curator.render.lines import BOM, line_end


def edited(file: SettingsFile, text: str, command: list[str] | None) -> str | None:
    """The file's new text; None if nothing is left in it."""
    try:
        settings = json.loads(text.removeprefix(BOM).strip() or "{}")
        original = json.dumps(settings)
        file.edit(settings, command)
    except json.JSONDecodeError as error:
        reason = f"{error.msg}. Correct the JSON first."
        raise RefusedError(reason, path=file.path, line=error.lineno) from error
    except (AttributeError, TypeError) as error:
        reason = "it is not laid out as the agent expects. Correct it."
        raise RefusedError(reason, path=file.path, line=1) from error
    if json.dumps(settings) == original:
        return text
    if not settings:
        return None
    indented = re.search(r'\n([ \t]+)"', text)
    new = json.dumps(settings, indent=indented[1] if indented else "  ", ensure_ascii=False) + "\n"
    bom = BOM if text.startswith(BOM) else ""
    return bom + new.replace("\n", line_end(text))


def drop_if_empty(parent: Json, key: str) -> None:
    if not parent[key]:
        del parent[key]
