"""Plan the removal of what an earlier release copied from private files into committed ones."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from curator.engine import steps
from curator.engine.draft import Draft
from curator.engine.own_files import is_ours
from curator.engine.plan import memory_text, plan_summary
from curator.engine.private import patterns_of_only, without_entries
from curator.render.incident import render_incident
from curator.render.region import with_region
from curator.store import layout
from curator.store.facts import Fact, is_ruling
from curator.store.files import decode
from curator.store.ledger import new_page, read_ledger
from curator.store.logs import new_log, parse_log
from curator.text.markup import normal_form

_QUOTED = 30  # characters of a statement by which a log's shortened line is known
_NO_EVIDENCE = "The evidence came from a file that is not in git, and was removed.\n"


def without_copies(draft: Draft) -> tuple[dict[str, bytes], list[Fact]]:
    """The new content of each file that holds a copy, and the facts that must go with it."""
    workspace, copied = draft.context.workspace, draft.files.copied
    stored = read_ledger(workspace)  # the draft's own pages have some of them blanked already
    blanked = {page.path: page for page in without_entries(stored, copied)} if copied else {}
    files = {
        old.path: new_page(old.clock, old.day, blanked[old.path].facts).after or b""
        for old in stored
        if blanked.get(old.path, old) != old
    }
    if not files:
        return dict(incidents_without_copies(draft)), []
    emptied = patterns_of_only(draft.state, copied)
    edits = [fact for fact in draft.memory_edits if is_ruling(fact) and fact.pattern not in emptied]
    after = Draft(
        draft.context, replace(draft.files, pages=without_entries(draft.files.pages, copied))
    )
    after.record(steps.reconcile(after))
    after.record(edits)
    text, rendered = memory_text(after, draft)
    summary = plan_summary(after, text)
    files[layout.MEMORY] = text.encode()
    ours = [summary.file] if is_ours(workspace, layout.SUMMARY, ()) else []
    files |= {change.path: change.after or b"" for change in [*ours, *summary.regions]}
    files |= incidents_without_copies(after)
    files |= _logs(draft, emptied)
    return files, [*edits, *rendered]


def incidents_without_copies(draft: Draft) -> Iterator[tuple[str, bytes]]:
    """Those that cite a copied entry or a private instruction file, from what `draft` knows."""
    workspace = draft.context.workspace
    cites = _naming(*draft.files.copied, *(f"`{p}`" for p in draft.files.private_agent_files))
    conflicts = {layout.incident(conflict.id): conflict for conflict in draft.memory.conflicts}
    for path in workspace.find_generated([f"{layout.INCIDENTS}/*.md"]):
        text = decode(path, workspace.read(path))
        if cites(text):
            conflict = conflicts.get(path)
            content = render_incident(conflict, draft.memory) if conflict else _NO_EVIDENCE
            if (new := with_region(path, text, content)) != text:
                yield path, new.encode()


def _logs(draft: Draft, patterns: set[str]) -> Iterator[tuple[str, bytes]]:
    """Each without the items of its lists that name or quote a copy."""
    workspace, copied = draft.context.workspace, draft.files.copied
    names = _naming(*copied, *patterns, *{seen.source for seen in copied.values()})
    worded = (draft.state.about(pattern).statement for pattern in patterns)
    said = {*(seen.statement for seen in copied.values()), *filter(None, worded)}
    starts = {normal_form(statement)[:_QUOTED] for statement in said} - {""}

    def is_copy(item: object) -> bool:
        parts = item.values() if isinstance(item, dict) else [item]
        text = " ".join(map(str, parts))
        words = normal_form(text)
        return names(text) or any(start in words for start in starts)

    for path in workspace.find_generated([f"{layout.LOGS}/*/*"]):
        log = parse_log(workspace.read(path) or b"")
        if isinstance(log, dict) and {"timestamp", "run"} <= log.keys():
            lists = {key: value for key, value in log.items() if isinstance(value, list)}
            kept = {key: [i for i in items if not is_copy(i)] for key, items in lists.items()}
            if kept != lists:
                yield path, new_log(log | kept).after or b""


def _naming(*names: str) -> Callable[[str], bool]:
    """Whether a text has one of these ids or paths, and not as a part of a longer path."""
    pattern = re.compile(rf"(?<![\w/.-])(?:{'|'.join(map(re.escape, names))})(?![\w/])")
    return lambda text: bool(names and pattern.search(text))
