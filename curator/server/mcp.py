"""The MCP server. An agent may look, add, answer and report use; decisions are for people."""

import json
from collections.abc import Callable, Iterable
from importlib.metadata import version
from typing import Annotated, Any, TypeVar

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from curator.agents.current_session import current_session
from curator.api import Curator
from curator.errors import CuratorError
from curator.memory.views import outdated_note
from curator.model import Feedback, Scope
from curator.server import OneAtATime
from curator.text.markers import defused
from curator.text.tokens import count_tokens

T = TypeVar("T")
Json = dict[str, Any]
_MOST_TOKENS = 20_000  # Claude Code cuts a result at 25,000
Budget = Annotated[int, Field(ge=100, le=_MOST_TOKENS, description="The most tokens to return.")]
Expressions = list[str] | None
_LOOKS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
_APPENDS = ToolAnnotations(destructive_hint=False, idempotent_hint=True, open_world_hint=False)
_COMMITS = ToolAnnotations(destructive_hint=True, idempotent_hint=True, open_world_hint=False)
_HIT = ("id", "statement", "status", "session_count", "freshness", "confidence", "scope", "tier")
_WARNINGS = ("objections", "outdated")
_INSTRUCTIONS = (
    "The memory of this repository. Call `recall` when you start a task, before you change a file "
    "and when a command fails. Search it before unfamiliar work, mark a lesson as used when it "
    "really helped, and add what a later session should know."
)


class _ToolCalls(OneAtATime):
    def __call__(self, method: Callable[..., T], *arguments: Any, **options: Any) -> T:
        try:
            return super().__call__(method, *arguments, **options)
        except (CuratorError, OSError) as error:
            raise ToolError(defused(str(error))) from error


def build_server(curator: Curator, invites: bool = True) -> MCPServer:
    """`invites`: whether every session is told to use the tools."""
    server = MCPServer(
        "curator",
        instructions=_INSTRUCTIONS if invites else None,
        version=version("wisdom-curator"),
        log_level="WARNING",
    )
    call = _ToolCalls()
    for add_tools in (_finding_tools, _recording_tools, _refining_tools, _upkeep_tools):
        add_tools(server, curator, call)

    @server.resource("curator://summary", mime_type="text/markdown")
    def summary() -> str:
        """The confirmed lessons, under a token cap."""
        return defused(curator.summary())

    return server


def _finding_tools(server: MCPServer, curator: Curator, call: OneAtATime) -> None:
    @server.tool(annotations=_LOOKS)
    def recall(
        task: Annotated[str, Field(description="What you are to do.")] = "",
        files: Annotated[list[str] | None, Field(description="Paths that you will change.")] = None,
        code: Annotated[str, Field(description="Code that you write.")] = "",
        command: Annotated[str, Field(description="A command to run, or that failed.")] = "",
        error: Annotated[str, Field(description="An error that you met.")] = "",
    ) -> Json:
        """Notes from earlier work that apply to what you are doing: three at most, mostly none."""
        texts = {"task": task, "code": code, "command": command, "error": error}
        found = call(curator.recall, files=files or (), **texts)
        names = "id", "entry", "statement", "reason", "sessions", "source"
        return {"lessons": [_pick(lesson, *names) for lesson in found]}

    @server.tool(annotations=_LOOKS)
    def search(
        query: str,
        scope: Scope | None = None,
        tag: str | None = None,
        budget: Budget = 1_500,
    ) -> Json:
        """Find lessons by words and meaning, best first."""
        hits = call(curator.search, query, scope=scope, tag=tag, budget=budget)
        rows = [
            (_pick(hit, *_HIT, *_WARNINGS, "text"), _pick(hit, *_HIT, *_WARNINGS)) for hit in hits
        ]
        return _fitted({}, "results", rows, budget)

    @server.tool(annotations=_LOOKS)
    def show(id: str, full: bool = False, budget: Budget = 2_000) -> Json:
        """A lesson with its evidence. `full` gives the entries' original text."""
        found = call(curator.show, id, full=full)
        head = _pick(found.pattern, "id", "statement", "status")
        head |= _pick(found, "freshness", "confidence", "memory_reason")
        if found.citations:
            head["outdated"] = _as_data(outdated_note(found.citations))
        brief = [_pick(s.entry, "id", "session", "day", "source") for s in found.sightings]
        rows = [
            (row | {"text": defused(s.shown)}, row)
            for row, s in zip(brief, found.sightings, strict=True)
        ]
        return _fitted(head, "evidence", rows, budget)


def _recording_tools(server: MCPServer, curator: Curator, call: OneAtATime) -> None:
    """No tool takes a session, so that one agent cannot supply three."""

    def session(context: Context) -> str | None:
        return current_session(curator.root, True, context.request_context.meta) or None

    @server.tool(annotations=_APPENDS)
    def add(
        context: Context,
        text: Annotated[str, Field(description="What to do, in a sentence; details may follow.")],
        why: str | None = None,
        tags: list[str] | None = None,
        feedback: Annotated[
            Feedback | None,
            Field(description="a: used as it was; b: after small changes; c: rejected."),
        ] = None,
        notes: str | None = None,
        same_as: Annotated[
            str | None, Field(description="The id of a lesson that says the same in other words.")
        ] = None,
        files: Annotated[list[str] | None, Field(description="Globs of where it applies.")] = None,
        commands: Annotated[list[str] | None, Field(description="Commands it warns of.")] = None,
        errors: Annotated[list[str] | None, Field(description="Error text it explains.")] = None,
        code: Annotated[
            Expressions,
            Field(description="RE2 for new code in this kind of work, right or wrong."),
        ] = None,
        topics: Annotated[
            list[list[str] | str] | None,
            Field(description="Lists of word beginnings. A task must hold all of one list."),
        ] = None,
        wrong: Annotated[Expressions, Field(description="RE2 for the mistake itself.")] = None,
        unless: Annotated[Expressions, Field(description="RE2 that excuses `wrong`.")] = None,
        rule: Annotated[str | None, Field(description="What to show, if `text` is long.")] = None,
        always: Annotated[bool, Field(description="A habit that nothing can signal.")] = False,
        correction: Annotated[
            bool, Field(description="The user told you this, as a rule that is meant to last.")
        ] = False,
    ) -> Json:
        """Record a lesson. If one of `nearest` is the same lesson, call again with `same_as`."""
        details: Json = {"why": why, "tags": tags or (), "feedback": feedback, "notes": notes}
        details |= {"files": files or (), "commands": commands or (), "errors": errors or ()}
        details |= {"code": code or (), "topics": topics or (), "rule": rule, "always": always}
        details |= {"wrong": wrong or (), "unless": unless or (), "correction": correction}
        details["session"] = session(context)
        added = call(curator.add, text, same_as=same_as, source="mcp", **details)
        nearest = [_pick(mention, "id", "statement") for mention in added.nearest]
        names = "id", "status", "session", "progress", "held", "card", "dropped"
        return _pick(added, *names) | {"nearest": nearest}

    @server.tool(annotations=_APPENDS)
    def mark_used(context: Context, id: str) -> Json:
        """Say that a lesson really helped, which keeps it fresh for the whole team."""
        return _pick(call(curator.used, id, session=session(context)), "id", "statement")


def _refining_tools(server: MCPServer, curator: Curator, call: OneAtATime) -> None:
    @server.tool(annotations=_LOOKS)
    def list_questions(limit: Annotated[int, Field(ge=1, le=25)] = 10) -> Json:
        """Only when asked to refine the lessons: the next questions, and how to answer them."""
        batch = call(curator.questions, limit=limit)
        rows = [(_as_data(question),) for question in batch.questions]
        return _fitted(_pick(batch, "task", "waiting"), "questions", rows, _MOST_TOKENS)

    @server.tool(annotations=_COMMITS)
    def answer_questions(answers: list[Json]) -> Json:
        """Verify answers and commit them. Mend those that are refused, and give them again."""
        result = _pick(call(curator.answer, answers), "accepted", "refused", "dropped", "commit")
        return {"accepted": [], "refused": [], **result}


def _upkeep_tools(server: MCPServer, curator: Curator, call: OneAtATime) -> None:
    @server.tool(annotations=_LOOKS)
    def list_pending(budget: Budget = 1_500) -> Json:
        """Lessons that are near promotion."""
        pending = call(curator.pending)
        names = "id", "statement", "needed", "ready", "held", "freshness", "confidence"
        rows = [
            (_pick(c, *names) | {"session_count": len(c.sessions)},)
            for c in pending.candidates
            if c.confidence != "auto"
        ]
        return _fitted({"conflicts": len(pending.conflicts)}, "candidates", rows, budget)

    @server.tool(annotations=_LOOKS)
    def health(budget: Budget = 1_000) -> Json:
        """How the memory is doing."""
        found = call(curator.health)
        head = _pick(found, "status", "score", "entries", "patterns", "conflicts", "summary_tokens")
        return _fitted(
            head, "alerts", [(_pick(a, "message", "remedy"),) for a in found.alerts], budget
        )


def _pick(result: object, *names: str) -> Json:
    values = ((name, _as_data(msgspec.to_builtins(getattr(result, name)))) for name in names)
    return {name: value for name, value in values if value not in (None, "", [])}


def _as_data(value: Any) -> Any:
    """With none of an agent's own tags in any text."""
    if isinstance(value, dict):
        return {key: _as_data(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_as_data, value))
    return defused(value) if isinstance(value, str) else value


def _fitted(head: Json, key: str, rows: Iterable[tuple[Json, ...]], budget: int) -> Json:
    """Each row in the first of its forms that still fits, as the SDK will print it."""
    result: Json = {**head, key: [], "left_out": 0}
    for forms in rows:
        for form in forms:
            trial = result | {key: [*result[key], form], "left_out": 999}
            if count_tokens(json.dumps(trial, indent=2, ensure_ascii=False)) <= budget:
                result[key].append(form)
                break
        else:
            result["left_out"] += 1
    return result
