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


class Ruling(_Strict):
    ruling: Literal["confirm", "reject", "merge", "split", "restore"]
    ids: Annotated[list[str], Field(min_length=1)]


class Resolution(_Strict):
    keep: dict[str, str] = {}
    deprecate: str | None = None
    reword: dict[str, str] = {}
    dismiss: bool = False
