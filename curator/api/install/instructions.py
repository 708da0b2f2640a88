"""Connect a repository: the agents' instruction files and the nightly workflow."""

import re
from collections.abc import Sequence
from dataclasses import replace

from curator.engine.agent_files import agent_files
from curator.engine.apply import perform
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import bare_plan, make_plan
from curator.errors import RefusedError
from curator.model import Change, Plan
from curator.render import workflow
from curator.render.agents import IMPORTS_AGENTS, TARGETS
from curator.render.region import without_region
from curator.results import Report
from curator.screening import find_secrets
from curator.store.distribution import own_wheel, public_source
from curator.store.workspace import Workspace

WHEELS = ".github/curator"
_ADDRESS = re.compile(r"(git\+)?(https|ssh)://[\w@%+=:,./#~-]+")
_RELATIVE = re.compile(r"\.|\./[\w./-]+")


def agents(context: Context, names: Sequence[str], remove: bool, dry_run: bool) -> Report:
    if unknown := [name for name in names if name not in TARGETS]:
        raise RefusedError(
            f"`{unknown[0]}` is not a known agent. Choose from {', '.join(TARGETS)}."
        )
    workspace = context.workspace

    def adding(draft: Draft) -> Plan:
        importing = [n for n in ("claude", "gemini") if _imports_agents(workspace, n)]
        wanted = [name for name in ("agents", *names) if name not in importing]
        draft.read_agent_files(wanted)
        plan = make_plan(draft.match())
        notes = [f"keeping the summary in {file.path}" for file in draft.agent_files]
        notes += [
            f"{TARGETS[n].path} imports AGENTS.md, which is enough" for n in importing if n in names
        ]
        hints = _hints(workspace, {file.path for file in draft.agent_files}, importing)
        return replace(
            plan, notes=tuple(notes), alerts=(*plan.alerts, *hints, *_left(plan.changes))
        )

    def removing(draft: Draft) -> Plan:
        paths = {workspace.real_path(TARGETS[name].path) for name in names}
        changes = []
        for file in agent_files(workspace):
            if not names or file.path in paths:
                rest = without_region(file.path, file.text)
                after = None if rest.strip() in ("", file.target.opening.strip()) else rest.encode()
                changes.append(
                    Change(file.path, file.content, after, commit=file.is_ours_to_commit(workspace))
                )
        return bare_plan(draft, changes, [f"took the summary out of {c.path}" for c in changes])

    return perform(context, "install", removing if remove else adding, dry_run=dry_run)


def _imports_agents(workspace: Workspace, name: str) -> bool:
    file = workspace.root / TARGETS[name].path
    return file.is_file() and bool(IMPORTS_AGENTS.search(file.read_text("utf-8", "replace")))


def _hints(workspace: Workspace, kept: set[str], importing: Sequence[str]) -> list[str]:
    hints, claude = [], workspace.root / "CLAUDE.md"
    linked = {(workspace.root / path).resolve() for path in kept}
    if claude.exists() and claude.resolve() not in linked and "claude" not in importing:
        hints.append(
            "Claude Code reads CLAUDE.md instead. Run `curator install agents claude` too."
        )
    if (workspace.root / "AGENTS.override.md").exists():
        hints.append("Codex reads AGENTS.override.md instead of AGENTS.md while that file exists.")
    return hints


def _left(changes: Sequence[Change]) -> list[str]:
    return [
        f"{c.path} has other uncommitted work, so commit it yourself."
        for c in changes
        if not c.commit
    ]


def nightly(
    context: Context, source: str | None, direct: bool, remove: bool, dry_run: bool
) -> Report:
    workspace = context.workspace

    def planner(draft: Draft) -> Plan:
        if workspace.git.prefix:
            raise RefusedError(
                "Workflows live at the top of the repository. Install it from there."
            )
        old = workspace.read(workflow.PATH)
        if old is not None and not old.startswith(workflow.FIRST_LINE.encode()):
            raise RefusedError(f"{workflow.PATH} is not curator's. Rename or delete it first.")
        wanted: dict[str, bytes | None] = dict.fromkeys(workspace.find([f"{WHEELS}/*.whl"]))
        wanted[workflow.PATH] = None
        notes = [f"removed {workflow.PATH}"] * (old is not None)
        if not remove:
            chosen = _checked(workspace, source) if source else public_source()
            packed = []
            if not chosen:
                name, wanted_wheel = own_wheel()
                wanted[f"{WHEELS}/{name}"], chosen = wanted_wheel, f"./{WHEELS}/{name}"
                packed = [_PACKED.format(len(wanted_wheel) / 1e6)]
            elif chosen.startswith(f"./{WHEELS}/"):
                wanted.pop(chosen[2:], None)
            wanted[workflow.PATH] = workflow.render_workflow(chosen, direct).encode()
            notes = [f"wrote {workflow.PATH}, which installs curator from {chosen}", *packed]
            notes += [_PERMISSION] * (not direct)
        changes = [Change(path, workspace.read(path), after) for path, after in wanted.items()]
        return bare_plan(draft, changes, notes)

    return perform(context, "install", planner, dry_run=dry_run)


_PACKED = (
    "that wheel ({:.1f} MB) is committed with it; to do without, give an address with "
    "`--from git+https://…`"
)
_PERMISSION = (
    'on GitHub, turn on "Allow GitHub Actions to create and approve pull requests" under '
    "Settings, Actions, General"
)


def _checked(workspace: Workspace, source: str) -> str:
    inside = _RELATIVE.fullmatch(source) and workspace.locate(source).exists()
    if not (inside or _ADDRESS.fullmatch(source)) or find_secrets(source):
        raise RefusedError(
            "A runner could not install curator from that source. Give a `git+https://` address "
            "without a password, or a path in this repository that starts with `./`."
        )
    return source
