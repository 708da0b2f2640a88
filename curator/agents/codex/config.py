"""curator's MCP server in Codex's TOML settings, keeping every line that is not curator's."""

from contextlib import suppress
from difflib import SequenceMatcher

import tomlkit
from tomlkit.exceptions import TOMLKitError

from curator.agents.events import Json
from curator.errors import RefusedError
from curator.text.regions import BOM, gap_after, line_end, split_lines


def with_server(path: str, text: str, server: Json | None) -> str | None:
    """Given no server, the text without curator's; None if nothing is left."""
    plain = text.removeprefix(BOM).replace("\r\n", "\n")
    try:
        config = tomlkit.parse(plain)
        before = config.unwrap()
        if server and "curator" not in before.get("mcp_servers", {}):
            # At the end, since tomlkit would put it between a comment and the next table.
            table = tomlkit.dumps({"mcp_servers": {"curator": server}})
            with suppress(TOMLKitError):  # an inline table takes no more from outside
                tomlkit.parse(f"{plain}\n{table}")
                return text + gap_after(text) + table.replace("\n", line_end(text))
        _set_server(config, server)
    except TOMLKitError as error:
        raise RefusedError(f"{error}. Correct the TOML first.", path=path) from error
    except (AttributeError, TypeError) as error:
        reason = "`mcp_servers` is not laid out as Codex expects. Correct it."
        raise RefusedError(reason, path=path) from error
    if config.unwrap() == before:
        return text
    new = _changed_lines(text.removeprefix(BOM), tomlkit.dumps(config))
    # tomlkit can gather scattered tables, or put one where it takes in the settings that follow.
    moves_text = tomlkit.dumps(tomlkit.parse(plain)) != plain
    if moves_text or tomlkit.parse(new).unwrap() != config.unwrap():
        reason = "`mcp_servers` cannot be edited safely. Write it as `[mcp_servers.NAME]` tables."
        raise RefusedError(reason, path=path)
    bom = BOM if text.startswith(BOM) else ""
    return bom + new if new.strip() else None


def _set_server(config: tomlkit.TOMLDocument, server: Json | None) -> None:
    if server:
        servers = config.setdefault("mcp_servers", tomlkit.table(is_super_table=True))
        if "curator" not in servers:
            servers["curator"] = server
        for key, value in server.items():
            if servers["curator"].get(key) != value:
                servers["curator"][key] = value
    elif "curator" in config.get("mcp_servers", {}):
        config.get("mcp_servers", {}).pop("curator")
        if not config["mcp_servers"]:
            del config["mcp_servers"]


def _changed_lines(old: str, new: str) -> str:
    """`new` with the old line ends, and the comments that tomlkit drops along with a table."""
    before, after, result = split_lines(old), split_lines(new), ""
    left, right = ([line.rstrip("\r\n") for line in lines] for lines in (before, after))
    for tag, start, end, first, last in SequenceMatcher(None, left, right, False).get_opcodes():
        if tag == "equal":
            result += "".join(before[start:end])
            continue
        result += "".join(line for line in before[start:end] if line.lstrip().startswith("#"))
        result += "".join(after[first:last]).replace("\n", line_end(old))
        if tag == "delete" and end == len(before) and not gap_after(result):
            result = result.removesuffix(line_end(old))  # the blank line above curator's table
    return result
