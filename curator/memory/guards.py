"""Refuse a change that would commit a secret or lose a person's text."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import msgspec

from curator.errors import RefusedError
from curator.git.objects import versions
from curator.git.run import Git
from curator.memory.leaks import Leak, leaks_in
from curator.memory.ownership import Touched, archive_files, is_ours, wrote
from curator.memory.state import PendingState
from curator.model import Change, Plan, Problem
from curator.screening import find_secrets, redact
from curator.screening.findings import value_hash
from curator.store import cold, layout
from curator.store.cache import Cache
from curator.store.inbox import USES
from curator.store.logs import log_files, parse_log
from curator.store.workspace import Workspace
from curator.text.phrases import some

_LISTED = 10
_SCRUB = "Run `curator scrub` to redact in place"
_RENAME = "Take it out of the file's name"
_REMOVE = "Take the value out"


def all_secrets(pending: PendingState) -> Iterator[Leak]:
    """Each secret in the sources, the archive and MEMORY.md."""
    for path, secrets in pending.files.secrets.items():
        text = pending.files.text(path)
        yield from (Leak(path, s.line, s.kind, text[s.start : s.end]) for s in secrets)
    yield from leaks_in(layout.MEMORY, pending.files.memory_file or b"")


def other_files(pending: PendingState) -> dict[str, bytes]:
    """What curator keeps besides those: `check` searches these files, and `scrub` cleans them."""
    workspace = pending.context.workspace
    named = workspace.find_generated(
        [layout.SUMMARY, f"{layout.INCIDENTS}/*.md", f"{layout.LOGS}/*/*"]
    )
    paths = [path for path in named if is_ours(workspace, path, ())]
    paths += (path for path in workspace.find([USES]) if path in pending.files.contents)
    paths += (page.path for page in pending.files.pages)
    files = {path: workspace.read(path) or b"" for path in paths}
    return files | {file.path: file.content or b"" for file in pending.region_files}


def guard_secrets(pending: PendingState) -> None:
    """Stop early at a secret that a commit would bring into history; warn of any other."""
    found = list(all_secrets(pending))
    if not found:
        return
    git = pending.context.workspace.git
    uncommitted = _not_in_history(git, found)
    private = git.ignored({leak.path for leak in found if not layout.is_generated(leak.path)})
    new = []
    for leak in found:
        ours = layout.is_own_source(leak.path) or layout.is_generated(leak.path)
        if leak not in uncommitted:
            remedy = "is already in git history. Revoke it, then run `curator scrub`."
        elif ours and leak.path not in private:
            new.append(leak)
            continue
        else:
            remedy = "is not committed yet. Run `curator scrub` before you commit this file."
        pending.warn(Problem(leak.path, leak.line, f"a secret ({leak.kind}) {remedy}"))
    _refuse(new, _SCRUB)


def guard_commit(
    pending: PendingState,
    changes: Sequence[Change],
    also: Mapping[str, bytes | None],
    message: str | None,
) -> None:
    """Stop at a new secret anywhere in a commit: its files, their names or its message."""
    if message is None:
        return
    git = pending.context.workspace.git
    planned = {c.path: c.after for c in changes if c.commit or c.path in also}
    files = {path: data for path, data in {**also, **planned}.items() if data is not None}
    for path in files:
        if find_secrets(path) and git.content(path) is None:
            _refuse([leak._replace(path=path) for leak in leaks_in("", os.fsencode(path))], _RENAME)
    found = []
    for path, content in files.items():
        was_screened = path in pending.files.parsed and content == pending.files.contents[path]
        if not was_screened or path in pending.files.secrets:
            found += leaks_in(path, content)
    found += leaks_in("the commit message", message.encode(errors="replace"))
    new = _not_in_history(git, found)
    if new:
        in_reach = {layout.MEMORY, *pending.files.contents, *other_files(pending)}
        remedy = _SCRUB if any(leak.path in in_reach for leak in new) else _REMOVE
        _refuse(sorted(new), remedy)


def _not_in_history(git: Git, leaks: Sequence[Leak]) -> set[Leak]:
    """Those whose whole value no commit has held as a secret, in curator's files or their own."""
    if not leaks:
        return set()
    # A version is searched only if it has a part of a value, which is far quicker.
    wanted = {value_hash(leak.value): _sample(leak.value) for leak in leaks}
    for path, content in versions(git, {*(leak.path for leak in leaks), *layout.OWN_FOLDERS}):
        if cold.holds_items(path) or any(sample in content for sample in wanted.values()):
            for old in leaks_in(path, content):
                wanted.pop(value_hash(old.value), None)
        if not wanted:
            break
    return {leak for leak in leaks if value_hash(leak.value) in wanted}


def _sample(value: str) -> bytes:
    """A stretch that is written the same way in every format."""
    return max(re.findall(r"(?<!\\)[A-Za-z0-9]+", value), key=len, default="").encode()


def _refuse(leaks: Sequence[Leak], remedy: str) -> None:
    if not leaks:
        return
    listed = "".join(
        f"\n  {Problem(redact(leak.path), leak.line, leak.kind)} (hash {value_hash(leak.value)})"
        for leak in leaks[:_LISTED]
    )
    raise RefusedError(
        f"curator will not commit a secret:{listed}\n{remedy}, then try again. If a value is no "
        f'secret, a person can add its hash to curator.toml: not_secrets = ["HASH"]. '
        "Nothing was changed."
    )


def guard_summary(workspace: Workspace, plan: Plan) -> Plan:
    """The plan without its summary, if the file of that name is somebody else's."""
    change = next((c for c in plan.changes if c.path == layout.SUMMARY), None)
    if not change or not (change.before or b"").strip():
        return plan
    if wrote(layout.SUMMARY, change.before or b"", ()):
        return plan
    alert = (
        f"{layout.SUMMARY} is hand-written, so it is left alone and agents get no summary from "
        f"it. Move its text to {layout.MEMORY} and delete it, or rename it."
    )
    others = tuple(other for other in plan.changes if other is not change)
    return replace(plan, changes=others, alerts=(*plan.alerts, alert))


class _Log(msgspec.Struct):
    changed: list[Touched] = []


def guard_deletions(pending: PendingState) -> None:
    """A run would rewrite the memory as if the missing files had never been."""
    workspace, archived = pending.context.workspace, archive_files(pending.files.pages)
    folders = [workspace.spelling(folder) for folder in (layout.LEDGER, "archive")]
    missing = [
        path
        for path in workspace.git.dirty(folders)
        if layout.is_page(path) or layout.usual_spelling(path) in archived
        if not (workspace.root / path).is_file() and workspace.git.content(path) is not None
        if None
        not in written_versions(workspace, layout.usual_spelling(path))  # as an undo deletes one
    ]
    if missing:
        raise RefusedError(
            f"Files of the memory are missing: {some(missing)}. Bring each back with "
            "`git checkout HEAD -- FILE`, or commit the deletion if you meant it. "
            "Nothing was changed."
        )


def written_versions(workspace: Workspace, path: str) -> Iterator[str | None]:
    """The fingerprint of each version that the logs say curator wrote; None for a deletion."""
    cache = Cache(workspace.cache / "logs", _Log)  # YAML is slow to parse, and logs pile up
    contents = (file.read_bytes() for file in log_files(workspace))
    logs = [cache.get("", content, partial(_parsed_log, content)) for content in contents]
    cache.save()
    for log in logs:
        yield from (file.after for file in log.changed if file.path == path)


def _parsed_log(content: bytes) -> _Log:
    try:
        return msgspec.convert(parse_log(content), _Log)
    except msgspec.ValidationError:
        return _Log()
