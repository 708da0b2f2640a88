"""Refuse, before anything is written, where the state of git would make a command lose text."""

from collections.abc import Mapping, Sequence

from curator.errors import RefusedError
from curator.model import Change
from curator.store import layout
from curator.store.git import states
from curator.store.workspace import Workspace
from curator.text.fences import in_code

_SETTINGS = "curator.toml"
_MARKERS = ("<<<<<<< ", ">>>>>>> ")


def require_whole_workspace(workspace: Workspace, committing: bool, in_merge: bool = False) -> None:
    """Before reading: what is on disk must be all that there is."""
    git = workspace.git
    if committing:
        git.require_ready()
        if git.ignored([workspace.real_path(layout.MEMORY)]):
            raise RefusedError(
                f"git is told to ignore {layout.MEMORY}, so there is nothing to review. Take it "
                "out of .gitignore, or use `curator run --no-commit`."
            )
    if not in_merge:
        git.require_no_operation()
    states.require_resolved(git)
    for path in states.left_out(git, [*layout.OWN_FOLDERS, _SETTINGS]):
        if path == _SETTINGS or layout.is_generated(path) or layout.is_own_source(path):
            raise states.not_checked_out(path)


def require_safe_to_write(
    workspace: Workspace, changes: Sequence[Change], also: Mapping[str, bytes | None], commit: bool
) -> None:
    """`also` is what is committed along with the changes."""
    real = {workspace.real_path(change.path): change for change in changes}
    committed = {**also, **{p: c.after for p, c in real.items() if c.commit}} if commit else {}
    states.require_writable(workspace.git, real.keys(), committed.keys())
    for path, content in committed.items():
        # Markers in a code example, or that git has already, are not from an unfinished merge.
        # As it was read, since archiving an entry would carry half of a conflict away.
        markers = _markers(real[path].before if path in real else content)
        known = _markers(workspace.git.content(path)) if markers else {}
        new = [line for marker, line in markers.items() if marker not in known]
        if new:
            reason = "a merge conflict is still marked here. Resolve it, and try again."
            raise RefusedError(reason, path=path, line=new[0])


def _markers(content: bytes | None) -> dict[str, int]:
    """Each with its line."""
    if not content or b"<<<<<<< " not in content:
        return {}
    lines = content.decode(errors="replace").split("\n")
    rows = enumerate(zip(lines, in_code(lines), strict=True), 1)
    return {
        line.strip(): number
        for number, (line, is_code) in rows
        if line.startswith(_MARKERS) and not is_code
    }
