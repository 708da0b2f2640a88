"""The team's and the person's own memory are workspaces like the project's."""

from dataclasses import replace
from pathlib import Path

import msgspec

from curator.api.context import Context
from curator.errors import RefusedError
from curator.store.settings import global_folder, load_settings
from curator.store.workspace import Workspace

SCOPES = ("project", "team", "global")


def scope_context(context: Context, scope: str, creating: bool = False) -> Context | None:
    """None where there is no such workspace."""
    if scope == "project":
        return context
    if scope == "global":
        root = global_folder()
        if creating:
            root.mkdir(parents=True, exist_ok=True, mode=0o700)
    elif context.settings.team:
        root = context.workspace.root / Path(context.settings.team).expanduser()
        if not root.is_dir():
            raise RefusedError(f"`team` names {root}, which is not a folder. Clone it there.")
    else:
        return None
    if not root.is_dir():
        return None
    workspace = Workspace(root.resolve())
    # One matcher for all, so that their scores can be compared.
    shared = {name: getattr(context.settings, name) for name in ("matcher", "embedder", "models")}
    settings = msgspec.structs.replace(load_settings(workspace.root, {}), **shared)
    return replace(context, workspace=workspace, settings=settings, start=workspace.root)
