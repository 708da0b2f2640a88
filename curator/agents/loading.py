"""Which agent loads which instruction or rule file, and when. Hooks import this."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

# At the start of a session; on meeting a file in its folder; on meeting one that its globs match.
When = Literal["always", "folder", "glob"]


class RuleFolder(NamedTuple):
    """A folder of rule files, each of which may name its files in its front matter."""

    path: str
    suffix: str
    key: str  # holds the globs
    readers: tuple[str, ...]  # its own agent first
    always_unless_scoped: bool = False
    on_write: bool = False  # its own agent loads a rule for a new file too, which it has not read


class _Named(NamedTuple):
    path: str  # from the folder that it holds in
    readers: tuple[str, ...]  # at the root
    below: tuple[str, ...] = ()  # those that also load it from a deeper folder


RULE_FOLDERS = {
    "claude": RuleFolder(".claude/rules", ".md", "paths", ("claude", "copilot"), True, True),
    "cursor": RuleFolder(".cursor/rules", ".mdc", "globs", ("cursor",)),
    "copilot": RuleFolder(".github/instructions", ".instructions.md", "applyTo", ("copilot",)),
}
_NAMED = (
    _Named(
        "AGENTS.md",
        ("claude", "codex", "copilot", "cursor", "opencode"),
        ("claude", "copilot", "cursor", "opencode"),
    ),
    _Named("AGENTS.override.md", ("codex",)),
    _Named(".claude/CLAUDE.md", ("claude",), ("claude",)),
    _Named("CLAUDE.md", ("claude", "copilot", "cursor", "opencode"), ("claude",)),
    _Named("GEMINI.md", ("copilot", "gemini"), ("gemini",)),
    _Named(".github/copilot-instructions.md", ("copilot",)),
    _Named(".cursorrules", ("cursor",)),
)
NAMED_FILES = tuple(named.path for named in _NAMED)
# The agent passes over the file while one of these stands beside it.
_RIVALS = {
    ("claude", "AGENTS.md"): ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"),
    ("codex", "AGENTS.md"): ("AGENTS.override.md",),
    ("opencode", "CLAUDE.md"): ("AGENTS.md",),
}
# Any of these shows that a repository is used with the agent.
SIGNS = {
    "claude": (".claude", "CLAUDE.md"),
    "codex": (".codex", "AGENTS.override.md"),
    "cursor": (".cursor", ".cursorrules"),
    "copilot": (".github/copilot-instructions.md", ".github/instructions", ".github/hooks"),
    "gemini": (".gemini", "GEMINI.md"),
    "opencode": (".opencode", "opencode.json", "opencode.jsonc"),
}


def agents_in_use(root: Path) -> list[str]:
    """Those that have left a sign. AGENTS.md alone names none, since most agents read it."""
    return [name for name, signs in SIGNS.items() if any((root / s).exists() for s in signs)]


def kind_of(path: str) -> tuple[str, RuleFolder | _Named] | None:
    """The folder that an instruction file holds in, as "" or "a/b/", and its row of the table."""
    lower = f"/{path.lower()}"
    for rules in RULE_FOLDERS.values():
        if lower.endswith(rules.suffix) and (at := lower.find(f"/{rules.path}/")) >= 0:
            return path[:at], rules
    for named in _NAMED:
        # `docs/agents.md` is a page about agents.
        if f"/{path}".endswith(f"/{named.path}") or lower[1:] == named.path.lower():
            return path[: -len(named.path)], named
    return None


def is_instruction_file(path: str) -> bool:
    return kind_of(path) is not None


def when_loaded(agent: str, path: str, text: str, exists: Callable[[str], bool]) -> When | None:
    """None if not by itself; an `@import` or a link may still bring it. `text` is the file's."""
    found = kind_of(path)
    if not found or agent not in found[1].readers:
        return None
    folder, kind = found
    if isinstance(kind, RuleFolder):
        when = _rule_loaded(kind, text)
        return "folder" if folder and when == "always" else when
    if any(exists(folder + rival) for rival in _RIVALS.get((agent, kind.path), ())):
        return None
    if not folder:
        return "always"
    return "folder" if agent in kind.below else None


def _rule_loaded(rules: RuleFolder, text: str) -> When | None:
    found = re.match(r"(?s)\ufeff?---\r?\n(.*?\n)---", text)
    matter = found[1] if found else ""
    for_all = rf"""(?:alwaysApply: *true|{rules.key}: *["']?\*\*(?:/\*)?["']?)\s*$"""
    if re.search(rf"(?m)^{for_all}", matter):
        return "always"
    if re.search(rf"""(?m)^{rules.key}:(?:[ \t"'\[]*[^\s"'\[\]]|\s*\n\s*- )""", matter):
        return "glob"
    return "always" if rules.always_unless_scoped else None
