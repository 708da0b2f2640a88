"""What to do with each kind of personal data."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from curator.errors import RefusedError
from curator.store.files import did_you_mean, load_toml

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
    table = load_toml(path)
    actions: dict[str, Any] = {}
    for key, value in table.values.items():
        kind, action = key.lower(), str(value).strip().lower()
        try:
            _check(kind, action)
        except RefusedError as error:
            raise table.refusal(key, error.reason) from error
        actions[kind] = action
    return Policy(**actions)


def _check(kind: str, action: Any) -> None:
    kinds = list(asdict(Policy()))
    if kind not in kinds:
        raise RefusedError(f"unknown kind `{kind}`. {did_you_mean(kind, kinds)}")
    if action not in get_args(Action):
        raise RefusedError(f'`{kind}` must be "keep", "mask" or "drop".')
    Policy(**{kind: action})  # refuses to keep a secret
