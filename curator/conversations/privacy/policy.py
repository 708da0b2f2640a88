"""What to do with each kind of personal data."""

import difflib
import re
import tomllib
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from curator.errors import RefusedError

Action = Literal["keep", "mask", "drop"]


@dataclass(frozen=True, slots=True)
class Policy:
    secret: Action = "mask"
    email: Action = "mask"
    phone: Action = "mask"
    card: Action = "mask"
    iban: Action = "mask"
    ssn: Action = "mask"
    address: Action = "mask"
    venue_address: Action = "keep"
    person: Action = "keep"
    place: Action = "keep"

    def __post_init__(self) -> None:
        if self.secret == "keep":
            raise RefusedError('A secret can never be kept. Set `secret` to "mask" or "drop".')

    def action(self, kind: str) -> Action:
        action: Action = getattr(self, kind)
        return action


def load_policy(path: Path | None) -> Policy:
    """The policy in a TOML file of lines such as `phone = "keep"`, or the default one."""
    if path is None:
        return Policy()
    try:
        text = path.read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except OSError as error:
        raise RefusedError(f"{path}: {error.strerror}. Name a policy file that exists.") from error
    except (ValueError, RecursionError) as error:
        raise RefusedError(
            f'{path}: {error}. Save it as UTF-8 TOML, with lines such as phone = "keep".'
        ) from error
    actions: dict[str, Any] = {}
    for key, value in table.items():
        kind, action = key.lower(), str(value).strip().lower()
        try:
            _check(kind, action)
        except RefusedError as error:
            naming = re.compile(rf"[\s\[\"']*{re.escape(key)}\b")
            line = next((n for n, s in enumerate(text.split("\n"), 1) if naming.match(s)), 1)
            raise RefusedError(f"{path}:{line}: {error}") from error
        actions[kind] = action
    return Policy(**actions)


def _check(kind: str, action: Any) -> None:
    kinds = list(asdict(Policy()))
    if kind not in kinds:
        close = difflib.get_close_matches(kind, kinds, n=1)
        hint = f"Did you mean `{close[0]}`? " if close else ""
        raise RefusedError(f"unknown kind `{kind}`. {hint}The kinds are {', '.join(kinds)}.")
    if action not in get_args(Action):
        raise RefusedError(f'`{kind}` must be "keep", "mask" or "drop".')
    Policy(**{kind: action})
