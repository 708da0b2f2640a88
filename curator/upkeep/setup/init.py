"""`init`: take a repository from nothing to agents that recall."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from curator.agents import FOLDERS
from curator.agents.loading import agents_in_use
from curator.agents.setups import SETUPS
from curator.errors import RefusedError
from curator.git.run import files_ending_in
from curator.memory.agent_files import has_hooks_for
from curator.memory.apply import Job, require_safe_to_write, retried, uncommitted
from curator.memory.context import Context
from curator.memory.discovery import suggestion
from curator.memory.plan import plan_files
from curator.memory.state import PendingState
from curator.model import Change
from curator.recall.build import ask_index
from curator.recall.index import RecallIndex
from curator.recall.query import Lesson, Query
from curator.recall.select import recall
from curator.results import InitReport, RecalledLesson, RecallExample, SetupFile
from curator.screening import redact
from curator.store import layout
from curator.store.workspace import Workspace
from curator.text.markup import CODE_SPAN
from curator.text.phrases import printable
from curator.upkeep.alerts import unanswered
from curator.upkeep.change import changing
from curator.upkeep.setup.hooks import (
    edited_files,
    file_change,
    obstacles,
    setup_changes,
    start_command,
)

_Kind = Literal["command", "file", "task"]
_MOST_LESSONS = 100
_MOST_SPANS = 8  # of one lesson
_MOST_CHARACTERS = 80
_INBOX = """\
# Learnings

<!--
Add each lesson below: a heading that gives the advice, such as "### Use pnpm, not npm",
and a line that says why. `curator add` does it for you.
-->
"""
_PURPOSES = {
    layout.INBOX: "the inbox, for new lessons",
    layout.ATTRIBUTES: "how git treats curator's files",
}


@retried
def init(
    context: Context, dry_run: bool, commit: bool, agents: bool | Sequence[str], command: str | None
) -> InitReport:
    workspace, chosen = context.workspace, _chosen(context.workspace, agents)
    with changing(context, "init", dry_run=dry_run, commit=commit) as job:
        changes = _own_files(workspace)
        notes = [f"created {change.path}" for change in changes]
        for message in suggestion(context, job.pending.files.parsed):
            job.pending.warn(message)
        kept = [name for name in chosen if command is None and has_hooks_for(workspace, name)]
        added, theirs = _set_up(job, chosen, kept, start_command(command))
        changes += theirs
        if theirs:
            notes.insert(0, f"set up recall for {', '.join(added)}")
            notes += filter(None, (SETUPS[name].advice for name in added))
        setup = list(_listed(job, changes, added))
        undoable = commit and all(
            change.before in (None, workspace.committed(change.path)) for change in changes
        )
        report = job.apply(plan_files(job.pending, changes, notes))
        to_refine = unanswered(job.pending, chosen)
    result = InitReport(**vars(report), setup=setup, undoable=undoable, unanswered=to_refine)
    if not chosen:
        return result

    def with_recall(index: RecallIndex) -> InitReport:
        lessons = len({index.lesson(row).id for row in range(index.size())})
        hooked = [name for name in FOLDERS if name in added or has_hooks_for(workspace, name)]
        example = _recall_example(job.pending, index)
        return replace(result, agents=hooked, lessons=lessons, example=example)

    # This also builds the index that hooks answer from. The report has its warnings already.
    return ask_index(replace(context, on_warning=lambda _: None), with_recall)


def _chosen(workspace: Workspace, agents: bool | Sequence[str]) -> list[str]:
    if agents is True:
        in_use = agents_in_use(workspace.root)
        return in_use or [name for name in FOLDERS if SETUPS[name].by_default]
    names = [agents] if isinstance(agents, str) else agents or []
    for name in names:
        if name not in FOLDERS:
            known = ", ".join(FOLDERS)
            raise RefusedError(
                f"`{name}` is not a known agent. Choose from {known}.", field="agents"
            )
    return [name for name in FOLDERS if name in names]


def _own_files(workspace: Workspace) -> list[Change]:
    wanted = {layout.INBOX: _INBOX.encode(), layout.ATTRIBUTES: layout.ATTRIBUTES_TEXT}
    new = {path: text for path, text in wanted.items() if not workspace.is_taken(path)}
    ignored = workspace.git.ignored(new)
    return [Change(path, None, text, commit=path not in ignored) for path, text in new.items()]


def _set_up(
    job: Job, chosen: Sequence[str], kept: Sequence[str], words: list[str]
) -> tuple[list[str], list[Change]]:
    """The agents that gain hooks, and the changes. Those in `kept` have hooks, which stay."""
    workspace, warn = job.pending.context.workspace, job.pending.warn
    added, current, broken = [], [], dict[str, str]()
    for name in chosen:
        hooks, *others = SETUPS[name].files
        if fault := _fault(job, partial(file_change, workspace, hooks, words)):
            warn(f"{name} was left {'as it is' if name in kept else 'out'}: {fault}")
        elif name not in kept:
            added.append(name)
            for file in others:
                if fault := _fault(job, partial(file_change, workspace, file, words)):
                    broken[file.path] = fault
        elif setup_changes(workspace, [name], words, left_out=[file.path for file in others]):
            warn(
                f"{name} keeps the set-up that it has, which is not what `init` would write. "
                f"`curator install hooks {name}` writes it afresh."
            )
        else:
            current.append(name)
    for fault in broken.values():
        warn(f"An MCP server was left out, and the hooks work without it: {fault}")
    hindrances = obstacles(workspace, words, [*added, *current]) if added or current else ()
    for warning in (*edited_files(workspace, added), *hindrances):
        warn(warning)
    return added, setup_changes(workspace, added, words, left_out=broken) if added else []


def _fault(job: Job, plan: Callable[[], Change]) -> str | None:
    """Why a file cannot be changed. One agent's settings must not stop the rest."""
    try:
        change = plan()
        if change.before != change.after:
            require_safe_to_write(job.pending.context.workspace, [change], {}, job.commit)
    except (RefusedError, OSError) as error:
        return str(error)
    return None


def _listed(job: Job, changes: Sequence[Change], agents: Sequence[str]) -> Iterator[SetupFile]:
    for change in changes:
        action: Literal["create", "edit", "remove"] = (
            "create" if change.before is None else "remove" if change.after is None else "edit"
        )
        purpose = _PURPOSES.get(change.path) or _purpose(change.path, agents)
        in_commit = job.commit and change.commit
        yield SetupFile(path=change.path, action=action, purpose=purpose, in_commit=in_commit)
    for path in sorted(uncommitted(job.pending)) if job.commit else ():
        yield SetupFile(path=path, action="commit", purpose="as it is now", in_commit=True)


def _purpose(path: str, agents: Sequence[str]) -> str:
    for name in agents:
        hooks, *servers = (file.path for file in SETUPS[name].files)
        if path == hooks:
            return f"hooks {'' if servers else 'and the MCP server '}for {name}"
        if path.removesuffix("c") in servers:  # .jsonc too
            return "the MCP server"
    return "the skill: how to recall and record"


def _recall_example(pending: PendingState, index: RecallIndex) -> RecallExample | None:
    """Each guess is put to recall itself, so that the example is one that a person can repeat."""
    newest_first = (index.lesson(row) for row in reversed(range(index.size())))
    # A hook does not repeat what the summary has said.
    own = [each for each in newest_first if each.scope == "project" and not each.in_summary]
    lessons = sorted(own, key=lambda lesson: -lesson.sessions)[:_MOST_LESSONS]
    for kind, text, lesson in _guesses(pending, lessons):
        if len(text) > _MOST_CHARACTERS or text != printable(redact(text)):
            continue
        queries = {
            "command": Query(command=text),
            "file": Query(files=(text,)),
            "task": Query(task=text),
        }
        found = recall(index, queries[kind])
        if found and found[0].lesson.id == lesson.id:
            return RecallExample(kind=kind, text=text, lesson=RecalledLesson(**found[0].as_json()))
    return None


def _guesses(
    pending: PendingState, lessons: Sequence[Lesson]
) -> Iterator[tuple[_Kind, str, Lesson]]:
    """The most distinctive first: a command that a lesson names, a file, and then its subject."""
    named = [(text, lesson) for lesson in lessons for text in _named(pending, lesson)]
    yield from (("command", text, lesson) for text, lesson in named if " " in text)
    paths = _files(pending.context.workspace, {text for text, _ in named})
    yield from (("file", paths[text], lesson) for text, lesson in named if text in paths)
    yield from (("task", " ".join(lesson.topics[:4]), lesson) for lesson in lessons)
    yield from (("task", " ".join(lesson.statement.split()[:8]), lesson) for lesson in lessons)


def _named(pending: PendingState, lesson: Lesson) -> list[str]:
    entry = pending.entries.get(lesson.entry)
    if not entry:
        return []
    written = entry.written
    spans = [" ".join(span[2].split()) for span in CODE_SPAN.finditer(written.prose)]
    return [*written.fields.commands, *written.fields.files, *spans][:_MOST_SPANS]


def _files(workspace: Workspace, names: set[str]) -> dict[str, str]:
    """The repository's file for each name. Prose often leaves the folders out."""
    likely = {name for name in names if "." in name and " " not in name and name.isprintable()}
    if not likely or not workspace.git.folder:
        return {}
    paths = files_ending_in(workspace.git, likely)
    return {name: path for path in paths for name in likely if f"/{path}".endswith(f"/{name}")}
