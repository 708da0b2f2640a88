"""The HTTP API, and the dashboard's files."""

import datetime as dt
import mimetypes
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Literal

from fastapi import FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException

from curator import results
from curator.api import Curator
from curator.errors import ChangedError, CuratorError, NotFoundError, RefusedError
from curator.model import CaptureSource, Confidence, EntryType, Feedback, Scope, Status, Tier
from curator.server import OneAtATime, Step
from curator.server.guards import Guards, failure

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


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
    rule: str | None = None
    always: bool = False
    code: list[str] = []
    topics: list[list[str] | str] = []
    wrong: list[str] = []
    unless: list[str] = []


class Auto(Use):
    text: str
    source: CaptureSource = "pr-review"


class RecallQuery(_Strict):
    task: str = ""
    files: list[str] = []
    code: str = ""
    command: str = ""
    error: str = ""


class _Informed(_Strict):
    seen: str = ""  # from the result that the person looked at


class Decision(_Informed):
    ruling: Literal["confirm", "reject", "merge", "split", "archive", "restore", "pin", "unpin"]
    ids: Annotated[list[str], Field(min_length=1)]
    wording: str = ""  # with "confirm": the words to confirm, in place of the lesson's own


class Rewording(_Informed):
    statement: str


class Enforcing(_Informed):
    checks: list[str] = []  # the ids of those that the person looked at
    remove: bool = False
    dry_run: bool = False


class Muting(_Informed):
    files: list[str] = []
    remove: bool = False


class CardDraft(_Strict):
    text: str | None = None  # None for the cards as they are saved
    card: str = ""


class CardEdit(_Informed):
    text: str
    card: str = ""  # the id of the one that it replaces


class Undo(_Strict):
    run: str | None = None


class Resolution(_Informed):
    keep: dict[str, str] = {}
    deprecate: str | None = None
    reword: dict[str, str] = {}
    dismiss: bool = False


_AUTO_BODY = {
    "requestBody": {
        "content": {
            "text/plain": {"schema": {"type": "string"}},
            "application/json": {"schema": Auto.model_json_schema()},
        }
    }
}


def build_app(curator: Curator, port: int, token: str) -> FastAPI:
    # FastAPI's own documentation pages load scripts from a CDN.
    app = FastAPI(title="curator", version=version("wisdom-curator"), docs_url=None, redoc_url=None)
    app.add_middleware(Guards, port=port, token=token)
    for kind in (CuratorError, OSError, HTTPException, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _as_json)
    call = OneAtATime()
    curator.watch(call.note)
    for add_routes in (
        _lesson_routes,
        _recall_routes,
        _decision_routes,
        _card_routes,
        _upkeep_routes,
    ):
        add_routes(app, curator, call)
    # Python takes these from Windows' registry, and a browser refuses a file of the wrong type.
    for ending, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, ending)
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _lesson_routes(app: FastAPI, curator: Curator, call: OneAtATime) -> None:
    @app.get("/api/memories")
    def list_memories(
        query: str = "",
        scope: Scope | None = None,
        confidence: Confidence | None = None,
        tier: Tier | None = None,
        status: Status | None = None,
        tag: str | None = None,
        offset: Annotated[int, Query(ge=0)] = 0,
        limit: Annotated[int, Query(ge=1, le=200)] = 50,
        read: Annotated[bool, Query(description="Whether the results count as read.")] = True,
        everything: Annotated[bool, Query(description="Also what agents are not told.")] = False,
        matched: Annotated[bool, Query(description="Group new entries as a run would.")] = False,
        pattern: Annotated[list[str] | None, Query(description="Only these ids.")] = None,
    ) -> results.Page:
        filters = {"scope": scope, "confidence": confidence, "tier": tier, "tag": tag}
        paging = {"offset": offset, "limit": limit, "count_as_read": read}
        flags = {"everything": everything, "matched": matched, "patterns": pattern or ()}
        return call(curator.browse, query, status=status, **filters, **paging, **flags)

    @app.post("/api/memories", status_code=201)
    def add_memory(body: Memory, response: Response) -> results.Added:
        added = call(curator.add, **body.model_dump())
        response.status_code = 201 if added.status == "added" else 200
        return added

    @app.post("/api/memories/auto", openapi_extra=_AUTO_BODY)
    async def capture(request: Request) -> results.Capture:
        content = await request.body()
        if "json" in request.headers.get("content-type", ""):
            body = Auto.model_validate_json(content)
        else:
            body = Auto.model_validate({**request.query_params, "text": content})
        return await run_in_threadpool(lambda: call(curator.capture_text, **body.model_dump()))

    @app.get("/api/memories/{id}")
    def show_memory(id: str, scope: Scope | None = None) -> results.Explanation:
        return call(curator.show, id, full=True, scope=scope)

    @app.post("/api/memories/{id}/bump")
    def bump(id: str, body: Use | None = None) -> results.Used:
        return call(curator.used, id, session=body.session if body else None)


def _recall_routes(app: FastAPI, curator: Curator, call: OneAtATime) -> None:
    @app.get("/api/recall")
    def recall(
        task: str = "",
        file: Annotated[list[str] | None, Query()] = None,
        code: str = "",
        command: str = "",
        error: str = "",
    ) -> list[results.RecalledLesson]:
        texts = {"task": task, "code": code, "command": command, "error": error}
        return call(curator.recall, files=file or (), **texts)

    @app.post("/api/recall")
    def recall_long(body: RecallQuery) -> list[results.RecalledLesson]:
        """For code or an error that is too long for an address."""
        return call(curator.recall, **body.model_dump())

    @app.get("/api/recall/replay")
    def replay(count: Annotated[int, Query(ge=1, le=200)] = 30) -> results.Replay:
        return call(curator.recall_replay, count)

    @app.get("/api/recall/log")
    def recall_log(limit: Annotated[int, Query(ge=1, le=200)] = 20) -> results.RecallLog:
        return call(curator.recall_log, limit=limit)


def _decision_routes(app: FastAPI, curator: Curator, call: OneAtATime) -> None:
    @app.post("/api/rulings")
    def decide(body: Decision) -> results.Report:
        if body.ruling == "confirm":
            return call(curator.confirm, *body.ids, wording=body.wording, seen=body.seen)
        if body.ruling in ("archive", "restore"):
            return call(curator.archive if body.ruling == "archive" else curator.restore, *body.ids)
        if body.ruling == "unpin":
            return call(curator.pin, *body.ids, remove=True, seen=body.seen)
        method: Callable[..., results.Report] = getattr(curator, body.ruling)
        return call(method, *body.ids, seen=body.seen)

    @app.post("/api/memories/{id}/reword")
    def reword(id: str, body: Rewording) -> results.Report:
        return call(curator.reword, id, body.statement, seen=body.seen)

    @app.post("/api/memories/{id}/enforce")
    def enforce(id: str, body: Enforcing) -> results.Enforcement:
        return call(curator.enforce, id, **body.model_dump())

    @app.post("/api/conflicts/{id}/resolve")
    def resolve(id: str, body: Resolution) -> results.Report:
        return call(curator.resolve, id, **body.model_dump())


def _card_routes(app: FastAPI, curator: Curator, call: OneAtATime) -> None:
    @app.post("/api/memories/{id}/card/preview")
    def preview_card(id: str, body: CardDraft) -> results.CardPreview:
        return call(curator.preview_card, id, **body.model_dump())

    @app.post("/api/memories/{id}/card")
    def edit_card(id: str, body: CardEdit) -> results.Report:
        return call(curator.edit_card, id, **body.model_dump())

    @app.post("/api/memories/{id}/mute")
    def mute(id: str, body: Muting) -> results.Report:
        return call(curator.mute, id, **body.model_dump())


def _upkeep_routes(app: FastAPI, curator: Curator, call: OneAtATime) -> None:
    @app.get("/api/overview")
    def overview() -> results.Overview:
        return call(curator.overview)

    @app.get("/api/pending")
    def pending() -> results.Pending:
        return call(curator.pending)

    @app.get("/api/changes")
    def changes(limit: Annotated[int, Query(ge=1, le=200)] = 20) -> list[results.PastChange]:
        return call(curator.recent_changes, limit=limit)

    @app.post("/api/undo")
    def undo(body: Undo) -> results.Report:
        return call(curator.undo, run=body.run)

    @app.get("/api/archive")
    def restorable() -> list[results.EntryInfo]:
        return call(curator.restorable)

    @app.get("/api/archive/stale")
    def stale() -> list[results.MoveInfo]:
        return call(curator.archive_candidates).stale

    @app.get("/api/progress")
    async def progress() -> list[Step]:
        """What the server is busy with, if it can tell. This alone waits for no other request."""
        return [step] if (step := call.step) else []

    @app.post("/api/run")
    def run() -> results.Report:
        """Commits what is done after a minute, since every other request waits for it."""
        return call(curator.run, timeout=60)


def _as_json(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError | ValidationError):
        first = error.errors()[0]
        names = [part for part in first["loc"] if isinstance(part, str)]
        return failure(422, names[-1] if names else "body", first["msg"])
    if isinstance(error, HTTPException):
        return failure(
            error.status_code, "body" if error.status_code == 413 else None, error.detail
        )
    if not isinstance(error, CuratorError):
        return failure(500, None, str(error))
    if isinstance(error, ChangedError):
        return failure(409, error.field, str(error))
    if isinstance(error, NotFoundError):
        reference = "id" if "id" in request.path_params else "ids"
        return failure(404, error.field or reference, str(error))
    return failure(422 if isinstance(error, RefusedError) else 500, error.field, str(error))
