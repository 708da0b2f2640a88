"""A conflict's incident file: the evidence for each side, and the commands that settle it."""

from curator.memory.report import OUTCOMES
from curator.model import Conflict, Memory
from curator.text import escape
from curator.text.phrases import counted

OPEN = "Open, waiting for a ruling"  # every release knows an open incident by these words
_MOST_ENTRIES = 12


def render_incident(conflict: Conflict, memory: Memory) -> str:
    status = f"Closed: {OUTCOMES[conflict.outcome]}" if conflict.outcome else OPEN
    text = f"# Conflict {conflict.id}\n\nFound on {conflict.opened}. {status}.\n"
    for side in dict.fromkeys(conflict.sides):
        if side in memory.patterns or side in memory.instructions:
            text += f"\n## {escape.inline(memory.statement(side))}\n\n{_evidence(side, memory)}"
    return text if conflict.outcome else text + _commands(conflict)


def _evidence(side: str, memory: Memory) -> str:
    if rule := memory.instructions.get(side):
        return f"Written by hand in {escape.code(rule.source)}. To drop it, edit that file.\n"
    pattern = memory.patterns[side]
    text = f"`{side}` is {pattern.status}, with {counted(len(pattern.sessions), 'session')}.\n\n"
    for entry in pattern.entries[-_MOST_ENTRIES:]:
        written = entry.written
        text += (
            f"- {entry.day}, {escape.inline(entry.session)}, {escape.code(written.source)} "
            f"(`{entry.id}`): {escape.inline(written.statement)}\n"
        )
        if written.fields.why:
            text += f"  - Why: {escape.inline(written.fields.why)}\n"
    if earlier := pattern.entries[:-_MOST_ENTRIES]:
        text += f"- and {len(earlier)} earlier: `curator show {side}`\n"
    return text


def _commands(conflict: Conflict) -> str:
    patterns = [side for side in conflict.sides if side.startswith("p-")]
    resolve = f"curator resolve {conflict.id}"
    keep = " ".join(f"--keep '{side}=WHERE IT APPLIES'" for side in patterns)
    lines = [
        "# Both hold, each in its own context",
        f"{resolve} {keep}",
        "# One is out of date; its entries go to the archive",
        *(f"{resolve} --deprecate {side}" for side in patterns),
        "# One needs better words",
        *(f"{resolve} --reword '{side}=NEW WORDING'" for side in patterns),
        "# They do not contradict each other",
        f"{resolve} --dismiss",
    ]
    return "\n## To settle it\n\n```sh\n" + "\n".join(lines) + "\n```\n"
