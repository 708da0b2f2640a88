"""What the HTTP routes accept."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from curator.choices import CaptureSource, Confidence, EntryType, Feedback, Scope


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Use(_Strict):
    session: str | None = None


class Memory(Use):
    text: Annotated[str, Field(min_length=1)]
    scope: Scope = "project"
    confidence: Confidence | None = None
    feedback: Feedback | None = None
    type: EntryType | None = None
    importance: Annotated[int, Field(ge=1, le=10)] | None = None
    tags: list[str] = []
    category: str | None = None
    why: str | None = None
    notes: str | None = None
    evidence: str | None = None
    source: str | None = None
    same_as: str | None = None
    expires: dt.date | None = None
    files: list[str] = []
    commands: list[str] = []
    errors: list[str] = []
    correction: bool = False


class Auto(Use):
    text: str
    source: CaptureSource = "pr-review"


class Moment(_Strict):
    task: str = ""
    files: list[str] = []
    code: str = ""
    command: str = ""
    error: str = ""


class _Informed(_Strict):
    seen: str = ""  # from the result that the person looked at


class Ruling(_Informed):
    ruling: Literal["confirm", "reject", "merge", "split", "restore", "pin", "unpin"]
    ids: Annotated[list[str], Field(min_length=1)]


class Wording(_Strict):
    statement: str


class Rewording(Wording, _Informed):
    pass


class Undo(_Strict):
    run: str | None = None


class Resolution(_Informed):
    keep: dict[str, str] = {}
    deprecate: str | None = None
    reword: dict[str, str] = {}
    dismiss: bool = False
