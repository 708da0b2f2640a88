"""Find and read the sessions that agents keep on disk."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Protocol

from curator.agents import AGENTS, FOLDERS, specstory
from curator.agents.conversation import Conversation
from curator.agents.logs import (
    MAX_THREAD_BYTES,
    Repository,
    TranscriptFormat,
    read_conversation,
    read_export,
    read_log,
)
from curator.agents.opencode.transcript import DATABASE_START, DATABASES, EXPORT, read_database
from curator.errors import RefusedError
from curator.store.files import read_limited, read_regular

_START_BYTES = 4096
_CONVERSATION_KEY = re.compile(r'"(?:messages|turns|role|projectHash|projectID)"', re.IGNORECASE)


class AgentTranscripts(TranscriptFormat, Protocol):
    """Each agent's `transcript` module is one."""

    def find(self, repository: Repository) -> Iterable[Path]:
        """The files in which the agent keeps this repository's sessions."""


TRANSCRIPT_FORMATS: list[AgentTranscripts] = [
    import_module(f"curator.agents.{FOLDERS[name]}.transcript")
    for name, agent in AGENTS.items()
    if agent.has_transcripts
]


def find(root: Path) -> list[Path]:
    """The files of sessions that ran in this repository, its sub-folders or its worktrees."""
    repository = Repository(root)
    found = [path for agent in TRANSCRIPT_FORMATS for path in sorted(agent.find(repository))]
    for folder in repository.folders:
        if (history := folder / ".specstory" / "history").is_dir():
            found += files_in(history)
    return list(dict.fromkeys(found))


def files_in(path: Path) -> list[Path]:
    """A file itself, or the files anywhere under a folder that look like transcripts."""
    if not path.is_dir():
        return [path]
    files = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    return sorted(filter(_looks_like_transcript, files))


def read(path: Path, root: Path | None = None) -> Iterator[Conversation]:
    """The conversations in a file: one as a rule, and none if nothing was said.

    OpenCode's database has many, oldest first, and `root` leaves out other repositories'.
    A subagent's work has its parent's id, and no turn of a person's.

    Logs are read a line at a time, and only their turns are kept. They are always read from the
    start: a later line can rewind or rewrite earlier turns, or finish an earlier call. So pass
    over a file that has not changed, and know the turns seen before by their ids.
    """
    start = _start(path)
    if start.startswith(DATABASE_START):
        found: Iterable[Conversation] = read_database(path, Repository(root) if root else None)
    elif specstory.is_export(start):
        found = [read_export(path)]
    elif path.suffix.lower() == ".jsonl" and path.is_file():
        found = [read_log(path, TRANSCRIPT_FORMATS)]
    else:
        found = [_read_whole(path, str(path))]
    yield from (conversation for conversation in found if conversation.turns)


def read_thread(path: Path, source: str, folder: Path) -> Conversation:
    """The one conversation that `compress` is given. Of a database, the last in `folder`."""
    is_large = path.is_file() and path.stat().st_size > MAX_THREAD_BYTES
    if not is_large and not _start(path).startswith(DATABASE_START):
        return _read_whole(path, source)
    last = None
    for conversation in read(path, folder):
        if any(turn.role == "user" for turn in conversation.turns):
            last = conversation
    if last is None:
        raise RefusedError(
            "this holds no session of a person's from this folder. Run this where the session "
            f"ran, or give another file, such as the output of {EXPORT}.",
            path=source,
        )
    return last


def _read_whole(path: Path, source: str) -> Conversation:
    return read_conversation(read_limited(path, MAX_THREAD_BYTES), source, TRANSCRIPT_FORMATS)


def _start(path: Path) -> str:
    """Empty for a pipe, which can be read only once, and for a file that cannot be opened."""
    with suppress(OSError):
        return read_regular(path, _START_BYTES).decode(errors="replace").removeprefix("\ufeff")
    return ""


def _looks_like_transcript(path: Path) -> bool:
    match path.suffix.lower():
        case ".jsonl":
            return path.is_file()
        case ".md":
            return specstory.is_export(_start(path))
        case ".json":
            return bool(_CONVERSATION_KEY.search(_start(path)))
    return path.match(DATABASES) and path.is_file()
