"""`install agents` and `install rules`: keep lessons in the files that agents load themselves."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from curator.agents import AGENTS, INSTRUCTION_FILES, hooks_of
from curator.agents.loading import RULE_FOLDERS, agents_in_use
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.agent_files import IMPORTS_AGENTS, AgentFile, is_memory_itself
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.plan import plan_files
from curator.memory.rule_files import require_folder
from curator.memory.scoped import Scoped
from curator.memory.state import PendingState
from curator.memory.summary import scoped_lessons
from curator.model import Change
from curator.results import Report
from curator.store import layout
from curator.store.records import RulesFor
from curator.store.workspace import Workspace
from curator.text.phrases import counted
from curator.text.regions import without_region
from curator.upkeep.change import changing, plan_memory


@retried
def install_agents(context: Context, names: Sequence[str], remove: bool, dry_run: bool) -> Report:
    for name in names:
        if name not in INSTRUCTION_FILES:
            known = ", ".join(INSTRUCTION_FILES)
            raise RefusedError(f"`{name}` is not a known agent. Choose from {known}.")
    return _remove(context, names, dry_run) if remove else _add(context, names, dry_run)


def _add(context: Context, names: Sequence[str], dry_run: bool) -> Report:
    workspace = context.workspace
    importing = [name for name in INSTRUCTION_FILES if _imports_agents_md(workspace, name)]
    wanted = [name for name in ("agents", *names) if name not in importing]
    with changing(context, "install", dry_run=dry_run, agents=wanted) as job:
        pending = job.pending
        pending.record(steps.match(pending))
        pending.record(steps.promote(pending))
        plan = plan_memory(pending)
        kept = [file.path for file in pending.files.agent_files]
        notes = [f"keeping the summary in {path}" for path in kept]
        notes += [
            f"{INSTRUCTION_FILES[name].path} imports AGENTS.md, which is enough"
            for name in importing
            if name in names
        ]
        real = {INSTRUCTION_FILES[name].path: _real_path(workspace, name) for name in wanted}
        notes += [
            f"{path} is the memory's own file, by a link, which is enough"
            for path in real
            if is_memory_itself(workspace, real[path])
        ]
        misspelt = [
            f"Where letter case counts, agents look for {path}. Rename {real[path]} with `git mv`."
            for path in real
            if real[path] != path and workspace.spelling(path) != path
        ]
        uncommitted = [
            f"{change.path} has other uncommitted work, so commit it yourself."
            for change in plan.changes
            if not change.commit
        ]
        advice = (*_overrides(workspace, kept, importing), *_repeats(workspace, kept, names))
        alerts = (*plan.alerts, *advice, *misspelt, *uncommitted)
        return job.apply(replace(plan, notes=tuple(notes), alerts=alerts))


def _remove(context: Context, names: Sequence[str], dry_run: bool) -> Report:
    workspace = context.workspace
    paths = {_real_path(workspace, name) for name in names}
    with changing(context, "install", dry_run=dry_run) as job:
        files = (file for file in job.pending.files.agent_files if not names or file.path in paths)
        changes = [without_summary(job.pending, file) for file in files]
        notes = [f"took the summary out of {change.path}" for change in changes]
        if not job.pending.decisions:
            return job.apply(plan_files(job.pending, changes, notes))
        plan = plan_memory(job.pending)  # what a person did in a region must outlive it
        rest_of_plan = (c for c in plan.changes if all(c.path != own.path for own in changes))
        return job.apply(replace(plan, changes=(*changes, *rest_of_plan), notes=tuple(notes)))


def without_summary(pending: PendingState, file: AgentFile) -> Change:
    rest = without_region(file.path, file.with_text(pending.kept_out_of_git))
    after = None if rest.strip() in ("", file.target.opening.strip()) else rest.encode()
    commit = file.is_ours_to_commit(pending.context.workspace)
    return Change(file.path, file.content, after, commit=commit)


def _real_path(workspace: Workspace, name: str) -> str:
    return workspace.real_path(INSTRUCTION_FILES[name].path)


def _imports_agents_md(workspace: Workspace, name: str) -> bool:
    target = INSTRUCTION_FILES[name]
    file = workspace.root / target.path
    if not (target.has_imports and file.is_file()):
        return False
    return bool(IMPORTS_AGENTS.search(file.read_text("utf-8", "replace")))


def _repeats(workspace: Workspace, kept: Sequence[str], names: Sequence[str]) -> Iterator[str]:
    """Advice on each agent in use here that loads the summary from several files.

    An import in place of a copy is no cure: such an agent loads the imported text again.
    """
    holding = {file.path: name for name, file in INSTRUCTION_FILES.items() if file.path in kept}
    for name in AGENTS:
        copies = [
            path for path in hooks_of(name).instruction_files(workspace.root) if path in holding
        ]
        if len(copies) > 1 and (name in names or name in agents_in_use(workspace.root)):
            extra = " ".join(holding[path] for path in copies[1:])
            yield (
                f"{name} loads the summary {len(copies)} times, from {', '.join(copies)}. For each "
                f"agent to get it once, run `curator install agents --uninstall {extra}` and "
                f"`curator install hooks {extra}`."
            )


def _overrides(
    workspace: Workspace, kept: Sequence[str], importing: Sequence[str]
) -> Iterator[str]:
    """Advice on each agent that will not see the summary, because it reads another file."""
    reached = {workspace.locate(path) for path in (*kept, layout.MEMORY, layout.SUMMARY)}
    for name, agent in AGENTS.items():
        if agent.override and name not in importing:
            file = workspace.root / agent.override.path
            with suppress(RefusedError):  # a link that leads out of the workspace
                file = workspace.locate(agent.override.path)
            if file.exists() and file not in reached:
                yield agent.override.advice


@retried
def install_rules(context: Context, names: Sequence[str], remove: bool, dry_run: bool) -> Report:
    known = ", ".join(RULE_FOLDERS)
    for name in names:
        if name not in RULE_FOLDERS:
            raise RefusedError(f"`{name}` has no rule files. Choose from {known}.")
    used = [name for name in agents_in_use(context.workspace.root) if name in RULE_FOLDERS]
    names = list(dict.fromkeys(names or (RULE_FOLDERS if remove else used)))
    if not names:
        raise RefusedError(f"Name the agents to write rule files for: {known}.")
    for name in () if remove else names:
        require_folder(context.workspace, name)
    with changing(context, "install", dry_run=dry_run) as job:
        pending = job.pending
        changed = [name for name in names if (name in pending.ledger.rule_agents) == remove]
        pending.record(RulesFor(name, not remove) for name in changed)
        if remove:
            notes = [f"took the lessons out of {RULE_FOLDERS[name].path}" for name in changed]
            return job.apply(replace(plan_memory(pending), notes=tuple(notes)))
        pending.record(steps.match(pending))
        pending.record(steps.promote(pending))
        plan, scoped = plan_memory(pending), scoped_lessons(pending)
        held = counted(len(scoped.rules), "lesson")
        notes = [f"keeping {held} in {RULE_FOLDERS[name].path}" for name in names]
        alerts = (*plan.alerts, *_advice(scoped, names))
        return job.apply(replace(plan, notes=tuple(notes), alerts=alerts))


def _advice(scoped: Scoped, names: Sequence[str]) -> Iterator[str]:
    if not scoped.rules:
        yield (
            "No confirmed lesson names its files yet. `curator refine` gives lessons their files, "
            "and each run then writes the rule files."
        )
    folders = {f"{RULE_FOLDERS[name].path}/curator-rule.md": name for name in names}
    for path in sorted(scoped.pending.context.workspace.git.ignored(folders)):
        yield (
            f"git ignores {RULE_FOLDERS[folders[path]].path}, so no other clone or cloud agent "
            "gets these rules. Take it out of .gitignore, and run curator again."
        )
