"""OpenCode's database. It also holds credentials, so three tables alone can be read."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from curator.agents.conversation import Conversation, fields
from curator.agents.logs import conversation_of
from curator.agents.messages import Record, Transcript
from curator.agents.opencode.transcript import add_session
from curator.agents.places import Repository
from curator.errors import RefusedError

MAGIC = "SQLite format 3\0"
_TABLES = ("session", "message", "part")
_SESSIONS = "SELECT id, parent_id, directory FROM session ORDER BY time_updated, id"
_MESSAGES = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
_PARTS = "SELECT data FROM part WHERE message_id = ? ORDER BY id"


def read(path: Path, repository: Repository | None) -> Iterator[Conversation]:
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
                    name = add_session(session, _messages(database, id), transcript)
                    yield conversation_of(name, transcript)
    except sqlite3.Error as error:
        raise RefusedError(
            f"this cannot be read as OpenCode's database ({error}). "
            "Give the output of `opencode export ID` instead.",
            path=str(path),
        ) from error


def _messages(database: sqlite3.Connection, session: str) -> Iterator[Record]:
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
