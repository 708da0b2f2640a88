"""The team's and the person's own memory are workspaces like the project's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import msgspec

from curator.choices import SCOPES
from curator.engine.context import Context
from curator.errors import NotFoundError, RefusedError
from curator.store.settings import global_folder, load_settings
from curator.store.workspace import Workspace

T = TypeVar("T")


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


def in_any_scope(context: Context, look_up: Callable[[Context], T]) -> T:
    """The answer of the first scope that knows the lesson, as `search` gives ids from them all."""
    try:
        return look_up(context)
    except NotFoundError:
        for scope in SCOPES[1:]:
            with suppress(NotFoundError):
                if other := scope_context(context, scope):
                    return look_up(other)
        raise
