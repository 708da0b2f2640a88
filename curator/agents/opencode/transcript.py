"""OpenCode's sessions: as `opencode export` prints them, and in its database."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from curator.agents.conversation import Conversation, fields
from curator.agents.events import Json
from curator.agents.logs import Repository, agent_home, conversation_of
from curator.agents.messages import Position, Rows, Transcript, object_of, objects_of, text_of
from curator.errors import RefusedError
from curator.text.digest import digest

DATABASES = "opencode*.db"
DATABASE_START = "SQLite format 3\0"
# The database also holds credentials, so these tables alone can be read.
_TABLES = ("session", "message", "part")
_SESSIONS = "SELECT id, parent_id, directory FROM session ORDER BY time_updated, id"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
_FEEDBACK = "with the following feedback: "


def find(repository: Repository) -> Iterator[Path]:
    """One database holds every repository's sessions, so they are told apart on reading."""
    return (agent_home("XDG_DATA_HOME", ".local/share") / "opencode").glob(DATABASES)


def is_line(row: Json) -> bool:
    return "directory" in object_of(row.get("info")) and "messages" in row


def read(rows: Rows, transcript: Transcript) -> object:
    """Add the export's turns, and give the session's id."""
    export = next(row for _, row in rows if is_line(row))
    return _add_session(export["info"], objects_of(export["messages"]), transcript)


def _add_session(session: Json, messages: Iterable[Json], transcript: Transcript) -> object:
    transcript.works_in(session.get("directory"))
    for number, message in enumerate(messages, 1):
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
            database.set_authorizer(_only_sessions)
            sessions = database.execute(_SESSIONS).fetchall()
            parents = {id: parent for id, parent, _ in sessions}
            for id, _, folder in sessions:
                if repository is None or repository.holds(str(folder)):
                    session = {
                        "id": id,
                        "parentID": _first_parent(id, parents),
                        "directory": folder,
                    }
                    transcript = Transcript(str(path))
                    name = _add_session(session, _messages(database, id), transcript)
                    yield conversation_of(name, transcript)
    except sqlite3.Error as error:
        raise RefusedError(
            f"this cannot be read as OpenCode's database ({error}). "
            "Give the output of `opencode export ID` instead.",
            path=str(path),
        ) from error


def _messages(database: sqlite3.Connection, session: str) -> Iterator[Json]:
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
