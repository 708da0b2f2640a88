"""What every command works with: a scope's workspace, its settings, the clock and the matcher."""

import datetime as dt
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec

from curator.errors import NotFoundError, RefusedError
from curator.matching import Matcher
from curator.model import SCOPES, Progress
from curator.screening.findings import allow
from curator.store.local import cache_folder, find_root
from curator.store.settings import Settings, global_folder, load_settings
from curator.store.workspace import Workspace

T = TypeVar("T")


@dataclass
class Context:
    workspace: Workspace
    settings: Settings
    overrides: dict[str, str | None]  # the flags behind the settings
    start: Path  # where relative file names are taken from
    fixed_day: dt.date | None
    progress: Progress
    on_warning: Callable[[str], None]

    def warn(self, problems: Iterable[object]) -> None:
        for problem in problems:
            self.on_warning(str(problem))

    def reread_settings(self) -> None:
        """A server outlives many edits of its settings."""
        settings = load_settings(self.workspace.root, self.overrides)
        allow(settings.not_secrets)
        if settings != self.settings:
            self.settings = settings
            vars(self).pop("matcher", None)

    @property
    def today(self) -> dt.date:
        return self.fixed_day or dt.date.today()

    def now(self) -> dt.datetime:
        now = dt.datetime.now().astimezone()
        return dt.datetime.combine(self.today, now.timetz())

    @property
    def models(self) -> Path | None:
        return Path(self.settings.models).expanduser() if self.settings.models else None

    @cached_property
    def matcher(self) -> Matcher:
        settings = self.settings
        cache = cache_folder() / "matching"
        return Matcher(settings.matcher, cache, self.models, settings.embedder, self.progress)

    @cached_property
    def lexical_matcher(self) -> Matcher:
        return Matcher("lexical", cache_folder() / "matching")


def open_context(
    folder: str | Path,
    today: dt.date | None = None,
    matcher: str | None = None,
    models: str | Path | None = None,
    progress: Progress | None = None,
    warn: Callable[[str], None] | None = None,
) -> Context:
    root = find_root(Path(folder))
    overrides = {"matcher": matcher, "models": str(models) if models else None}
    settings = load_settings(root, overrides)
    allow(settings.not_secrets)
    return Context(
        workspace=Workspace(root),
        settings=settings,
        overrides=overrides,
        start=Path(folder).resolve(),
        fixed_day=today or _day_from_environment(),
        progress=progress or (lambda *_: None),
        on_warning=warn or (lambda _: None),
    )


def _day_from_environment() -> dt.date | None:
    value = os.environ.get("CURATOR_TODAY")
    try:
        day = dt.date.fromisoformat(value) if value else None
    except ValueError as error:
        raise RefusedError(f"CURATOR_TODAY is `{value}`. Set it to YYYY-MM-DD.") from error
    if day and not 1970 <= day.year <= 2999:  # ages are counted back and forth from it
        raise RefusedError(f"CURATOR_TODAY is `{value}`. Set it to a day from 1970 to 2999.")
    return day


def deadline_in(seconds: float | None) -> float | None:
    """As a value of `time.monotonic`."""
    return None if seconds is None else time.monotonic() + seconds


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
