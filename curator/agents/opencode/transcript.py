"""OpenCode's sessions: as it exports them, and in its database. Versions 1 and 2 differ."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from curator.agents.conversation import Conversation
from curator.agents.events import Json, fields
from curator.agents.logs import Repository, agent_home, conversation_of
from curator.agents.messages import Position, Rows, Transcript, object_of, objects_of, text_of
from curator.errors import RefusedError
from curator.text.digest import digest

DATABASES = "opencode*.db"
EXPORT = "`opencode session export ID` (in version 1, `opencode export ID`)"
DATABASE_START = "SQLite format 3\0"
# The database also holds credentials, so these tables alone can be read.
_TABLES = ("session", "message", "part", "session_v2", "session_message")
_SESSIONS = "SELECT time_updated, id, parent_id, directory FROM {}"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_MESSAGES_2 = "SELECT type, data FROM session_message WHERE session_id = ? ORDER BY seq"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
_FEEDBACK = "with the following feedback: "


def find(repository: Repository) -> Iterator[Path]:
    """One database holds every repository's sessions, so they are told apart on reading."""
    return (agent_home("XDG_DATA_HOME", ".local/share") / "opencode").glob(DATABASES)


def is_line(row: Json) -> bool:
    return bool(_folder(object_of(row.get("info")))) and "messages" in row


def _folder(session: Json) -> object:
    return session.get("directory") or object_of(session.get("location")).get("directory")


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the export's turns, and give the session's id."""
    export = next(row for _, row in rows if is_line(row))
    return _add_session(export["info"], objects_of(export["messages"]), transcript)


def _add_session(session: Json, messages: Iterable[Json], transcript: Transcript) -> object:
    transcript.works_in(_folder(session))
    for number, message in enumerate(map(_as_version_1, messages), 1):
        info, parts = object_of(message.get("info")), objects_of(message.get("parts"))
        created = object_of(info.get("time")).get("created")
        # A fork gives its copies new ids, but keeps their times.
        id = digest(f"{created} {number}") if created else info.get("id")
        transcript.at(Position(transcript.source, message=number), created, id)
        if info.get("role") == "user":
            own = [part for part in parts if not (part.get("synthetic") or part.get("ignored"))]
            if not session.get("parentID"):
                transcript.person(_unquoted(text_of(own)))
        elif info.get("summary") is True:
            transcript.skip("earlier summary")
        else:
            for part in parts:
                transcript.agent(text_of(part))
                if part.get("type") == "tool":
                    _add_call(part, transcript)
    return session.get("parentID") or session.get("id")


def _as_version_1(message: Json) -> Json:
    """Version 2 keeps a message and its parts in one object."""
    kind = message.get("type")
    if kind is None:
        return message
    parts = objects_of(message.get("content")) if kind == "assistant" else []
    if kind == "user":
        parts = [{"type": "text", "text": message.get("text")}]
    info = message | {"role": kind, "summary": kind == "compaction"}
    return {"info": info, "parts": list(map(_part_as_version_1, parts))}


def _part_as_version_1(part: Json) -> Json:
    if part.get("type") != "tool":
        return part
    state = object_of(part.get("state"))
    own = text_of(objects_of(state.get("content"))[:1])  # notices and plugins' words follow it
    error = text_of(object_of(state.get("error")).get("message"))
    return part | {"tool": part.get("name"), "state": state | {"output": own, "error": error}}


def _add_call(part: Json, transcript: Transcript) -> None:
    tool, state = part.get("tool"), object_of(part.get("state"))
    details, error = object_of(state.get("metadata")), text_of(state.get("error"))
    output = text_of(state.get("output"))
    # A plugin's words are not marked. They follow the tool's own.
    own = text_of(details.get("output")) if tool == "bash" else output.partition("\n\n")[0]
    if tool in ("bash", "edit", "write") and own and output.startswith(own):
        output = own
    if error.startswith("The user rejected"):
        feedback, error = error.partition(_FEEDBACK)[2], ""
    else:
        feedback = ""
    ran = state.get("status") == "completed"
    transcript.call("call", tool, state.get("input"))
    transcript.result("call", output or error, failed=bool(details.get("exit")), ran=ran)
    transcript.person(feedback, "refusal")


def _unquoted(text: str) -> str:
    """`opencode run` puts its argument in quotation marks."""
    inner = text.strip()[1:-1]
    quoted = text.strip() == f'"{inner}"' and '"' not in inner.replace('\\"', "")
    return inner.replace('\\"', '"') if quoted else text


def read_database(path: Path, repository: Repository | None) -> Iterator[Conversation]:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            tables = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
            database.set_authorizer(_only_sessions)
            # An upgraded database has both tables, and a session may be in each.
            names = [name for name in ("session", "session_v2") if name in tables] or ["session"]
            sessions = {
                id: (updated, id, parent, folder, table)
                for table in names
                for updated, id, parent, folder in database.execute(_SESSIONS.format(table))
            }
            parents = {id: parent for _, id, parent, _, _ in sessions.values()}
            for _, id, _, folder, table in sorted(sessions.values()):
                if repository is None or repository.holds(str(folder)):
                    session = {
                        "id": id,
                        "parentID": _first_parent(id, parents),
                        "directory": folder,
                    }
                    transcript = Transcript(str(path))
                    name = _add_session(session, _messages(database, table, id), transcript)
                    yield conversation_of(name, transcript)
    except sqlite3.Error as error:
        raise RefusedError(
            f"this cannot be read as OpenCode's database ({error}). "
            f"Give the output of {EXPORT} instead.",
            path=str(path),
        ) from error


def _messages(database: sqlite3.Connection, table: str, session: str) -> Iterator[Json]:
    if table == "session_v2":
        for kind, data in database.execute(_MESSAGES_2, [session]):
            yield fields(data) | {"type": kind}
        return
    for id, data in database.execute(_MESSAGES, [session]):
        parts = [fields(part) for (part,) in database.execute(_PARTS, [id])]
        yield {"info": fields(data) | {"id": id}, "parts": parts}


def _first_parent(id: str, parents: dict[str, str | None]) -> str | None:
    """A subagent can start subagents, and all belong to the person's session."""
    above: list[str] = []
    while (parent := parents.get(above[-1] if above else id)) and parent not in above:
        above.append(parent)
    return above[-1] if above else None


def _only_sessions(action: int, table: str | None, *_: str | None) -> int:
    allowed = action == sqlite3.SQLITE_SELECT or (
        action == sqlite3.SQLITE_READ and table in _TABLES
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
