"""`install rules`: keep confirmed lessons in the agents' own rule files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from curator.agents.loading import RULE_FOLDERS, agents_in_use
from curator.errors import RefusedError
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.rule_files import require_folder
from curator.memory.scoped import Scoped
from curator.memory.summary import scoped_lessons
from curator.results import Report
from curator.store.records import RulesFor
from curator.text.phrases import counted
from curator.upkeep.change import changing, plan_memory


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
