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
from curator.store.distribution import own_wheel, public_source
from curator.store.workspace import Workspace

WHEELS = ".github/curator"
_ADDRESS = re.compile(r"(git\+)?(https|ssh)://[\w@%+=:,./#~-]+")
_RELATIVE = re.compile(r"\.|\./[\w./-]+")


_PACKED = (
    "that wheel ({:.1f} MB) is committed with it; to do without, give an address with "
    "`--from git+https://…`"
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
        if old is not None and not old.startswith(workflow.FIRST_LINE.encode()):
            raise RefusedError(f"{workflow.PATH} is not curator's. Rename or delete it first.")
        wanted: dict[str, bytes | None] = dict.fromkeys(workspace.find([f"{WHEELS}/*.whl"]))
        wanted[workflow.PATH] = None
        notes = [] if old is None else [f"removed {workflow.PATH}"]
        if not remove:
            chosen = _checked(workspace, source) if source else public_source()
            packed = []
            if not chosen:
                name, wheel = own_wheel()
                wanted[f"{WHEELS}/{name}"], chosen = wheel, f"./{WHEELS}/{name}"
                packed = [_PACKED.format(len(wheel) / 1e6)]
            elif chosen.startswith(f"./{WHEELS}/"):
                wanted.pop(chosen[2:], None)
            wanted[workflow.PATH] = workflow.render_workflow(
                chosen, direct, job.draft.today
            ).encode()
            notes = [f"wrote {workflow.PATH}, which installs curator from {chosen}", *packed]
            notes.append(
                f"its dependencies stay as they were on {job.draft.today}, until you run this again"
            )
            if not direct:
                notes.append(_PERMISSION)
        changes = [Change(path, workspace.read(path), after) for path, after in wanted.items()]
        return job.apply(plan_files(job.draft, changes, notes))


def _checked(workspace: Workspace, source: str) -> str:
    inside = _RELATIVE.fullmatch(source) and workspace.locate(source).exists()
    if not (inside or _ADDRESS.fullmatch(source)) or find_secrets(source):
        raise RefusedError(
            "A runner could not install curator from that source. Give a `git+https://` address "
            "without a password, or a path in this repository that starts with `./`."
        )
    return source
