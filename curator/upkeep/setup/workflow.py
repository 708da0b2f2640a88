"""`install workflow`: GitHub Actions jobs for `curator pr` nightly, and `lint` on pull requests."""

import json
import os
import re
import shutil
from datetime import date
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from curator.agents.headless import program_of
from curator.agents.settings import CHECKSUM, is_unedited, with_checksum
from curator.errors import RefusedError
from curator.memory.apply import retried
from curator.memory.context import Context
from curator.memory.plan import plan_files
from curator.model import Change
from curator.results import Report
from curator.screening import find_secrets
from curator.store.files import decode
from curator.store.workspace import Workspace
from curator.upkeep.change import changing

PATH = ".github/workflows/curator.yml"
BRANCH = "curator/memory"
FIRST_LINE = "# Written by `curator install workflow`; run that again to update it."

_UV_VERSION = "0.13.15"
# By commit, since an organisation can forbid tags, which move.
_CHECKOUT = "3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1"
_SETUP_UV = "20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1"
_CACHE = "55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0"
_SOURCE_SECRET = "CURATOR_SOURCE_TOKEN"
_PUSH = f"""\
  # A reviewer's push refreshes the summary. The job's own pushes trigger nothing.
  push:
    branches: [{BRANCH}]
"""
# 0.1.0 and 0.2.0, each with review and with --direct.
_RELEASED = ("813dbf6eaaf2", "1aeceef7a4c9", "7e915c3b1d73", "7a4a5d49d955")
NAME = "wisdom-curator"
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


def is_edited(text: str) -> bool:
    template = re.sub(r'(SOURCE|UV_EXCLUDE_NEWER): "[^"\n]*"', r"\1", text)
    return not is_unedited(text, template, _RELEASED)


def _https_host(source: str) -> str | None:
    address = urlsplit(source)
    return address.netloc.rpartition("@")[2] if address.scheme == "git+https" else None


def _install_steps(source: str, pinned_on: date) -> str:
    """Dependencies are pinned by date, since the runner may need other ones than this machine."""
    steps = f"""\
      - uses: astral-sh/setup-uv@{_SETUP_UV}
        with:
          version: "{_UV_VERSION}"
      - name: Install curator
        run: uv tool install --python 3.12 "$SOURCE"
        env:
          SOURCE: {json.dumps(source)}
          # No release of any package that is newer than this is installed.
          UV_EXCLUDE_NEWER: "{pinned_on}T00:00:00Z"
"""
    if host := _https_host(source):
        steps += f"""\
          # For a private source: git gives this to that host alone, and only if it asks.
          TOKEN: ${{{{ secrets.{_SOURCE_SECRET} }}}}
          GIT_CONFIG_COUNT: "1"
          GIT_CONFIG_KEY_0: {json.dumps(f"credential.https://{host}.helper")}
          GIT_CONFIG_VALUE_0: '!f() {{ echo username=x-access-token; echo "password=$TOKEN"; }}; f'
"""
    return steps


def render_workflow(source: str, direct: bool, pinned_on: date, agent: str | None = None) -> str:
    install_curator = _install_steps(source, pinned_on)
    flags = " --direct" if direct else ""
    review = "" if direct else "      pull-requests: write\n"
    install = secret = ""
    if agent:
        program = program_of(agent)
        flags += f" --agent {agent}"
        install = (
            f"      - name: Install {program.title}\n"
            f"        run: npm install --global {program.package}\n"
        )
        secret = f"          {program.secret}: ${{{{ secrets.{program.secret} }}}}\n"
    text = f"""\
{FIRST_LINE}
# Once edited, it is left alone ({CHECKSUM}).
name: curator

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:
  pull_request:
{"" if direct else _PUSH}
permissions: {{}}

jobs:
  # Marks new code that repeats a lesson's mistake. Only a check that a person enforced fails it.
  lint:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@{_CHECKOUT}
        with:
          fetch-depth: 0
          persist-credentials: false
{install_curator}\
      - name: Lint
        run: curator lint --diff "$RANGE" --format github
        env:
          RANGE: origin/${{{{ github.base_ref }}}}...${{{{ github.event.pull_request.head.sha }}}}

  curate:
    if: github.event_name != 'pull_request'
    concurrency:
      group: curator
      cancel-in-progress: false
    runs-on: ubuntu-latest
    timeout-minutes: {60 if agent else 30}
    permissions:
      contents: write
{review}    steps:
      - uses: actions/checkout@{_CHECKOUT}
        with:
          ref: ${{{{ github.event.repository.default_branch }}}}
          fetch-depth: 0
{install_curator}\
      - name: Restore the models
        id: restored
        uses: actions/cache/restore@{_CACHE}
        with:
          path: ~/.cache/huggingface
          key: curator-models-
          restore-keys: curator-models-
      - name: Cache the index
        uses: actions/cache@{_CACHE}
        with:
          path: ~/.cache/curator
          key: curator-index-${{{{ github.run_id }}}}
          restore-keys: curator-index-
{install}      - name: Curate
        run: curator pr --timeout 300{flags}
        env:
          GH_TOKEN: ${{{{ github.token }}}}
          GH_ENTERPRISE_TOKEN: ${{{{ github.token }}}}
{secret}\
      # A saved cache cannot change, so its key is made from the files that it holds.
      - name: List the models
        id: models
        run: |
          mkdir -p ~/.cache/huggingface
          digest=$(find ~/.cache/huggingface -path '*/snapshots/*' | sort | sha256sum | cut -c1-16)
          echo "key=curator-models-$digest" >> "$GITHUB_OUTPUT"
      - name: Save the models
        if: steps.models.outputs.key != steps.restored.outputs.cache-matched-key
        uses: actions/cache/save@{_CACHE}
        with:
          path: ~/.cache/huggingface
          key: ${{{{ steps.models.outputs.key }}}}
"""
    return with_checksum(text)


def public_source() -> str | None:
    """The git address and commit that it was installed from, if that needed no password or key."""
    origin = json.loads(distribution(NAME).read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or address.scheme != "https" or address.username:
        return None
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{address.geturl()}@{origin['vcs_info']['commit_id']}{folder}"


def is_on_lasting_path(program: str) -> bool:
    """`uvx` and `pipx run` put a folder of their cache on PATH, for one command only."""

    def is_cached(folder: str) -> bool:
        # uv tags every environment that it makes, so only a tag further up tells of a cache.
        return any(os.access(above / "CACHEDIR.TAG", os.F_OK) for above in Path(folder).parents[1:])

    lasting = (folder for folder in os.get_exec_path() if not is_cached(folder))
    return bool(shutil.which(program, path=os.pathsep.join(lasting)))


@retried
def install_workflow(
    context: Context,
    source: str | None,
    direct: bool,
    agent: str | None,
    remove: bool,
    dry_run: bool,
) -> Report:
    workspace = context.workspace
    with changing(context, "install", dry_run=dry_run) as job:
        if workspace.git.prefix:
            raise RefusedError(
                "Workflows live at the top of the repository. Install it from there."
            )
        wanted: dict[str, bytes | None] = dict.fromkeys(own_files(workspace))
        notes = [f"removed {PATH}"] if PATH in wanted else []
        if not remove:
            chosen = _checked(workspace, source) if source else public_source()
            if not chosen:
                raise RefusedError(
                    f"Say where the runner gets curator. Give --from {_SOURCES}.", field="source"
                )
            wanted.pop(chosen.removeprefix("./"), None)
            wanted[PATH] = render_workflow(chosen, direct, job.pending.today, agent).encode()
            notes = [f"wrote {PATH}, which installs curator from {chosen}"]
            notes.append(
                f"its dependencies stay as they were on {job.pending.today}, "
                "until you run this again"
            )
            notes += _access_notes(chosen)
            notes.append("it also runs `curator lint` on each pull request")
            if not direct:
                notes.append(_PERMISSION)
            if agent:
                program = program_of(agent)
                notes.append(
                    f"it sends new lessons and lines of code to {program.title}: "
                    f"give the repository the secret {program.secret}"
                )
        notes += [f"removed {path}" for path in wanted if path != PATH]
        changes = [Change(path, workspace.read(path), after) for path, after in wanted.items()]
        return job.apply(plan_files(job.pending, changes, notes))


def own_files(workspace: Workspace) -> list[str]:
    """Those that are there. A workflow that a person wrote or edited is refused."""
    old = workspace.read(PATH)
    if old is not None:
        _require_ours(decode(PATH, old))
    return [*workspace.find([_OLD_WHEELS]), *([] if old is None else [PATH])]


def _access_notes(source: str) -> list[str]:
    """The job's own token opens no repository but this one."""
    if _https_host(source):
        return [
            f"if that source is private, give this repository the secret {_SOURCE_SECRET}: "
            "a token that can read it"
        ]
    if urlsplit(source).scheme.endswith("ssh"):
        return ["GitHub's own runners have no SSH key: for them, give a `git+https://` address"]
    return []


def _require_ours(text: str) -> None:
    if FIRST_LINE not in text:
        raise RefusedError(f"{PATH} is not curator's. Rename or delete it first.")
    if is_edited(text):
        raise RefusedError(
            f"{PATH} has been edited, so it is left as it is. To replace or remove it, "
            "move it away and run this again."
        )


def _checked(workspace: Workspace, source: str) -> str:
    inside = _RELATIVE.fullmatch(source) and workspace.locate(source).exists()
    if not (inside or _ADDRESS.fullmatch(source)) or find_secrets(source):
        raise RefusedError(f"A runner could not install curator from that source. Give {_SOURCES}.")
    return source
