"""`install workflow`: the nightly GitHub Actions job."""

import re

from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.plan import plan_files
from curator.errors import RefusedError
from curator.model import Change
from curator.render import workflow
from curator.results import Report
from curator.screening import find_secrets
from curator.store.distribution import public_source
from curator.store.files import decode
from curator.store.workspace import Workspace

_OLD_WHEELS = ".github/curator/wisdom_curator-*.whl"  # releases up to 0.2.0 committed one
_ADDRESS = re.compile(r"(git\+)?(https|ssh)://[\w@%+=:,./#~-]+")
_RELATIVE = re.compile(r"\.|\./[\w./-]+")
_SOURCES = (
    "a `git+https://` address without a password, or a path in this repository that starts "
    "with `./`"
)
_PERMISSION = (
    'on GitHub, turn on "Allow GitHub Actions to create and approve pull requests" under '
    "Settings, Actions, General"
)


@retried
def install_workflow(
    context: Context, source: str | None, direct: bool, remove: bool, dry_run: bool
) -> Report:
    workspace = context.workspace
    with changing(context, "install", dry_run=dry_run) as job:
        if workspace.git.prefix:
            raise RefusedError(
                "Workflows live at the top of the repository. Install it from there."
            )
        old = workspace.read(workflow.PATH)
        if old is not None:
            _require_ours(decode(workflow.PATH, old))
        wanted: dict[str, bytes | None] = dict.fromkeys(workspace.find([_OLD_WHEELS]))
        wanted[workflow.PATH] = None
        notes = [] if old is None else [f"removed {workflow.PATH}"]
        if not remove:
            chosen = _checked(workspace, source) if source else public_source()
            if not chosen:
                raise RefusedError(
                    f"Say where the runner gets curator. Give --from {_SOURCES}.", field="source"
                )
            wanted.pop(chosen.removeprefix("./"), None)
            wanted[workflow.PATH] = workflow.render_workflow(
                chosen, direct, job.draft.today
            ).encode()
            notes = [f"wrote {workflow.PATH}, which installs curator from {chosen}"]
            notes.append(
                f"its dependencies stay as they were on {job.draft.today}, until you run this again"
            )
            if not direct:
                notes.append(_PERMISSION)
        notes += [f"removed {path}" for path in wanted if path != workflow.PATH]
        changes = [Change(path, workspace.read(path), after) for path, after in wanted.items()]
        return job.apply(plan_files(job.draft, changes, notes))


def _require_ours(text: str) -> None:
    if workflow.FIRST_LINE not in text:
        raise RefusedError(f"{workflow.PATH} is not curator's. Rename or delete it first.")
    if workflow.is_edited(text):
        raise RefusedError(
            f"{workflow.PATH} has been edited, so it is left as it is. To replace or remove it, "
            "move it away and run this again."
        )


def _checked(workspace: Workspace, source: str) -> str:
    inside = _RELATIVE.fullmatch(source) and workspace.locate(source).exists()
    if not (inside or _ADDRESS.fullmatch(source)) or find_secrets(source):
        raise RefusedError(f"A runner could not install curator from that source. Give {_SOURCES}.")
    return source
