"""Settings: the repository's over the person's, and the environment over both."""

import difflib
import os
import re
import tomllib
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
import platformdirs

from curator.errors import RefusedError

Days = Annotated[int, msgspec.Meta(ge=0, le=36_500)]
ModelName = Annotated[str, msgspec.Meta(pattern=r"^\w[\w.-]*/\w[\w.-]*$")]


class Settings(msgspec.Struct, frozen=True):
    sources: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    archive_sources: tuple[str, ...] = ()
    matcher: Literal["models", "lexical"] = "models"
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


# These name a command or a place outside the repository, so a commit may not set them.
PERSONAL = ("models", "judge", "team")
_GLOBS = ("sources", "exclude", "archive_sources")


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
    values = _checked(_table(personal_file()), personal_file()) | _committed(root)
    return _convert(values | {k: v for k, v in given.items() if v}, "flags and environment")


def _committed(root: Path) -> dict[str, Any]:
    file = root / "curator.toml"
    if file.exists():
        values = _table(file)
    else:
        file = root / "pyproject.toml"
        values = _table(file)
        for key in ("tool", "curator"):
            values = values.get(key, {})
            if not isinstance(values, dict):
                raise RefusedError(
                    f"{_place(file, key)}: `{key}` is not a table. Remove it, and put any "
                    "settings under `[tool.curator]`."
                )
    for key in PERSONAL:
        if key in values:
            raise RefusedError(
                f"{_place(file, key)}: `{key}` names a command or a place outside the repository, "
                f"so it cannot be committed. Move it to {personal_file()} or set "
                f"CURATOR_{key.upper()}."
            )
    return _checked(values, file)


def _table(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise RefusedError(f"{file}: {error}. Correct it and save it as UTF-8 TOML.") from error


def _checked(values: dict[str, Any], file: Path) -> dict[str, Any]:
    known = Settings.__struct_fields__
    for key, value in values.items():
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0.5)
            hint = f"Did you mean `{close[0]}`?" if close else f"Known: {', '.join(known)}."
            raise RefusedError(f"{_place(file, key)}: unknown setting `{key}`. {hint}")
        _convert({key: value}, _place(file, key))
        for glob in value if key in _GLOBS else ():
            parts = PurePosixPath(glob.replace("\\", "/")).parts
            if not parts or PureWindowsPath(glob).anchor or glob[0] == "~" or ".." in parts:
                raise RefusedError(
                    f"{_place(file, key)}: `{glob}` is not inside the repository. "
                    "Give a path relative to the workspace."
                )
    return values


def _convert(values: dict[str, Any], place: str) -> Settings:
    try:
        return msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        reason = str(error).replace("$.", "")
        raise RefusedError(f"{place}: {reason}. Correct or remove that setting.") from error


def _place(file: Path, key: str) -> str:
    text = file.read_text(encoding="utf-8-sig")
    start = max(text.find("[tool.curator]"), 0)
    found = re.compile(rf"^\W*{re.escape(key)}\b", re.MULTILINE).search(text, start)
    return f"{file}:{text.count(chr(10), 0, found.end()) + 1}" if found else str(file)
