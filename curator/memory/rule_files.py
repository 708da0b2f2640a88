"""The agents' own rule files, which hold confirmed lessons by glob and need no program to work.

As in AGENTS.md, curator owns only the marked region. All else in the file is a person's.
"""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import count

from curator.agents import InstructionFile
from curator.agents.loading import RULE_FOLDERS
from curator.errors import RefusedError
from curator.memory.agent_files import RULES_OPENING, AgentFile, front_matter
from curator.memory.summary_file import Line, stamped
from curator.model import Change
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.regions import BEGIN, BOM, find_region, line_end, with_region, without_region

Globs = tuple[str, ...]
_NAME = re.compile(r"/curator-[a-z0-9-]*[0-9a-f]{6}(?:-\d+)?\.(?:md|mdc|instructions\.md)$")
_LONGEST_NAME = 40
# Copilot reads Claude Code's folder too, but there it goes by its own key if a file has one.
_NOT_FOR_COPILOT = 'applyTo: "none/copilot-has-its-own-copy"\n'


def is_rule_file(path: str) -> bool:
    """Whether it is named as curator names its own."""
    return bool(_NAME.search(path))


def rule_paths(workspace: Workspace) -> list[str]:
    found = workspace.find(f"{each.path}/curator-*{each.suffix}" for each in RULE_FOLDERS.values())
    return list(filter(is_rule_file, found))


def read_rule_files(workspace: Workspace) -> list[AgentFile]:
    """Those that have a region. Any other file is somebody else's, whatever its name."""
    files = {}
    for path in rule_paths(workspace):
        try:
            real, content = workspace.real_path(path), workspace.read(path) or b""
        except RefusedError:
            continue
        text = content.decode(errors="replace")
        if is_rule_file(real) and BEGIN in text and find_region(real, text):
            files[real] = AgentFile(InstructionFile(path, front_matter(text)), real, content)
    return list(files.values())


class RuleFiles:
    """What the rule files should hold, for the agents that they are installed for."""

    def __init__(
        self,
        workspace: Workspace,
        present: Sequence[AgentFile],
        agents: Sequence[str],
        groups: Mapping[Globs, Sequence[Line]],
    ) -> None:
        self.workspace, self.groups = workspace, groups
        self.present = {file.path: file for file in present}
        self.wanted: dict[str, tuple[str, Globs]] = {}  # by path
        self.agents, self.alerts = [], []
        for agent in agents:
            try:
                require_folder(workspace, agent)
            except RefusedError as error:
                self.alerts.append(f"No rule file is written for {agent}: {error}")
                continue
            self.agents.append(agent)
            self.wanted |= {self._path(agent, globs): (agent, globs) for globs in groups}
        self.ignored = workspace.git.ignored(self.wanted)

    def plan(self, kept: Mapping[str, str]) -> tuple[list[Change], dict[str, Sequence[Line]]]:
        """The changes, and each file's lines. `kept` is text to put below a file's region."""
        changes = []
        written: dict[str, Sequence[Line]] = {}
        for path in sorted({*self.present, *self.wanted}):
            file = self.present.get(path)
            text = file.with_text(kept) if file else ""
            if path in self.wanted:
                agent, globs = self.wanted[path]
                written[path] = self.groups[globs]
                region = RULES_OPENING + stamped(written[path])
                text = with_region(path, self._with_globs(text, agent, globs), region)
            else:
                written[path], text = [], without_lessons(path, text)
            before, after = file.content if file else None, text.encode() or None
            if before != after:
                commit = (
                    file.is_ours_to_commit(self.workspace) if file else path not in self.ignored
                )
                changes.append(Change(path, before, after, commit=commit))
        return changes, written

    def readers(self, globs: Globs, *, in_every_clone: bool = False) -> set[str]:
        """The agents that load this group for just its files."""
        paths = {path: agent for path, (agent, its) in self.wanted.items() if its == globs}
        ignored = self.ignored if in_every_clone else set()
        found: set[str] = set()
        for path, agent in paths.items():
            text = self.present[path].text if path in self.present else ""
            if path not in ignored and not _has_persons_globs(text, agent, globs):
                readers = RULE_FOLDERS[agent].readers
                found.update(each for each in readers if each == agent or each not in self.agents)
        return found

    def _path(self, agent: str, globs: Globs) -> str:
        rules = RULE_FOLDERS[agent]
        words = "-".join(re.findall(r"[a-z0-9]+", " ".join(globs).lower()))[:_LONGEST_NAME]
        name = "-".join(filter(None, ("curator", words.strip("-"), digest(repr(globs), 6))))
        folder = self.workspace.real_path(rules.path)
        paths = (f"{folder}/{name}{f'-{n}' if n > 1 else ''}{rules.suffix}" for n in count(1))
        return next(p for p in paths if p in self.present or not self.workspace.is_taken(p))

    def _with_globs(self, text: str, agent: str, globs: Globs) -> str:
        old = front_matter(text)
        new = _front_matter(agent, globs, has_copy="copilot" in self.agents)
        if _has_persons_globs(text, agent, globs) or _bare(old) == _bare(new):
            return text
        rest = text.removeprefix(old).removeprefix(BOM)
        return new.replace("\n", line_end(text)) + rest


def require_folder(workspace: Workspace, agent: str) -> None:
    """Refuse a folder that leads out of the workspace, or that a file stands in the way of."""
    folder = RULE_FOLDERS[agent].path
    workspace.locate(folder)
    if obstacle := workspace.obstacle(f"{folder}/file"):
        raise RefusedError("rule files need a folder here. Move this away.", path=obstacle)


def without_lessons(path: str, text: str) -> str:
    """What a person wrote in a rule file, under its globs; empty if there is nothing."""
    rest = without_region(path, text)
    return rest if rest.removeprefix(front_matter(rest)).strip() else ""


def _front_matter(agent: str, globs: Globs, has_copy: bool) -> str:
    if agent == "claude":
        value = "".join(f"\n  - {json.dumps(glob, ensure_ascii=False)}" for glob in globs)
        more = _NOT_FOR_COPILOT if has_copy else ""
    elif agent == "cursor":  # it does not read YAML here, and takes quotes for part of a glob
        value, more = " " + ",".join(globs), "alwaysApply: false\n"
    else:
        value, more = " " + json.dumps(",".join(globs), ensure_ascii=False), ""
    return f"---\n{RULE_FOLDERS[agent].key}:{value}\n{more}---\n"


def _has_persons_globs(text: str, agent: str, globs: Globs) -> bool:
    ours = (_bare(_front_matter(agent, globs, has_copy)) for has_copy in (False, True))
    return _bare(front_matter(text)) not in ("", *ours)


def _bare(matter: str) -> str:
    """The same whatever a formatter has done to it."""
    return re.sub(rf"""[\s"'{BOM}]""", "", matter)
