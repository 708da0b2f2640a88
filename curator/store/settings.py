"""Settings: the repository's over the person's, and the environment over both."""

import os
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
import platformdirs

from curator.errors import RefusedError
from curator.store.files import TomlTable, load_toml

LEAST_TOKENS = 100  # of a shrunk journal

Days = Annotated[int, msgspec.Meta(ge=0, le=36_500)]
ValueHash = Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]{16}$")]
ModelName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]


class Settings(msgspec.Struct, frozen=True):
    sources: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    archive_sources: tuple[str, ...] = ()
    shrink: dict[str, Annotated[int, msgspec.Meta(ge=LEAST_TOKENS)]] = {}
    not_secrets: tuple[ValueHash, ...] = ()
    matcher: Literal["models", "multilingual", "lexical"] = "models"
    embedder: ModelName | None = None
    min_sessions: Annotated[int, msgspec.Meta(ge=2)] = 3
    summary_tokens: Annotated[int, msgspec.Meta(ge=100)] = 1000
    recent_days: Days = 30
    archive_days: Days = 90
    cold_days: Days = 365
    cold_after_days: Days = 30
    importance: Annotated[int, msgspec.Meta(ge=1, le=10)] = 8
    used_days: Days = 7
    compression: bool = True
    cold: bool = True
    protect_important: bool = True
    protect_used: bool = True
    team: str | None = None
    models: str | None = None
    judge: str | None = None
    judge_timeout: Annotated[float, msgspec.Meta(gt=0)] = 120

    @property
    def all_sources(self) -> tuple[str, ...]:
        return *self.sources, *self.archive_sources, *self.shrink


# These name a command or a folder outside the repository, so a commit may not set them.
PERSONAL = ("models", "judge", "team")
_GLOBS = ("sources", "exclude", "archive_sources", "shrink")


def personal_file() -> Path:
    return (
        Path(os.environ.get("CURATOR_HOME") or platformdirs.user_config_path("curator"))
        / "settings.toml"
    )


def global_folder() -> Path:
    return Path(os.environ.get("CURATOR_HOME") or platformdirs.user_data_path("curator")) / "global"


def load_settings(root: Path, overrides: dict[str, str | None]) -> Settings:
    given = {key: os.environ.get(f"CURATOR_{key.upper()}") for key in ("matcher", *PERSONAL)}
    given |= {key: value for key, value in overrides.items() if value is not None}
    values = _checked(_optional_table(personal_file())) | _committed(root)
    values |= {key: value for key, value in given.items() if value}
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:  # the files have been checked already
        raise RefusedError(f"flags and environment: {_invalid(error)}") from error


def _committed(root: Path) -> dict[str, Any]:
    own_file = root / "curator.toml"
    table = load_toml(own_file) if own_file.exists() else _pyproject_table(root)
    for key in PERSONAL:
        if key in table.values:
            raise table.refusal(
                key,
                f"`{key}` names a command or a place outside the repository, so it cannot be "
                f"committed. Move it to {personal_file()} or set CURATOR_{key.upper()}.",
            )
    return _checked(table)


def _optional_table(file: Path) -> TomlTable:
    return load_toml(file) if file.exists() else TomlTable(str(file), "", {})


def _pyproject_table(root: Path) -> TomlTable:
    whole = _optional_table(root / "pyproject.toml")
    values = whole.values
    for key in ("tool", "curator"):
        values = values.get(key, {})
        if not isinstance(values, dict):
            raise whole.refusal(
                key,
                f"`{key}` is not a table. Remove it, and put any settings under `[tool.curator]`.",
            )
    return whole._replace(values=values, start=max(whole.text.find("[tool.curator]"), 0))


def _checked(table: TomlTable) -> dict[str, Any]:
    """Each value is checked alone, so that a refusal can name its line."""
    table.require_known(Settings.__struct_fields__, "setting")
    for key, value in table.values.items():
        try:
            msgspec.convert({key: value}, Settings)
        except msgspec.ValidationError as error:
            raise table.refusal(key, _invalid(error)) from error
    for key in _GLOBS:
        for glob in table.values.get(key, ()):
            if not _stays_inside(glob):
                raise table.refusal(
                    key,
                    f"`{glob}` is not inside the repository. "
                    "Give a path relative to the workspace.",
                )
    return table.values


def _stays_inside(glob: str) -> bool:
    parts = PurePosixPath(glob.replace("\\", "/")).parts
    is_absolute = PureWindowsPath(glob).anchor or glob.startswith("~")
    return bool(parts) and not is_absolute and ".." not in parts


def _invalid(error: msgspec.ValidationError) -> str:
    return f"{str(error).replace('$.', '')}. Correct or remove that setting."
