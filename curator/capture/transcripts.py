"""The questions that transcripts yield: `capture transcripts` queues them, and `refine` asks."""

import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from curator.agents import sessions
from curator.agents.conversation import Conversation
from curator.capture.past_sessions import (
    Excerpt,
    add_excerpts,
    excerpts_in,
    is_askable,
    read_excerpts,
    read_settled,
)
from curator.errors import CuratorError, RefusedError
from curator.memory.context import Context
from curator.results import TranscriptCapture, TranscriptLesson
from curator.store.files import write_private
from curator.store.local import stamps
from curator.store.workspace import Workspace
from curator.text.digest import digest


def waiting(workspace: Workspace, new: Mapping[str, Excerpt] | None = None) -> dict[str, Excerpt]:
    """What nobody has answered, by key. What one session repeats is asked once."""
    known, settled = {**(new or {}), **read_excerpts(workspace)}, read_settled(workspace)
    first: dict[tuple[str, str], str] = {}
    for key in sorted(known, key=lambda key: (not settled.get(key), key)):
        first.setdefault((known[key].session, known[key].text), key)
    open_keys = {key for key in first.values() if not settled.get(key)}
    return {key: excerpt for key, excerpt in known.items() if key in open_keys}


class ReadTranscripts:
    def __init__(self, workspace: Workspace) -> None:
        # Not the file of release 0.2.0, which kept less of each transcript that it had read.
        self._file = workspace.cache / "transcripts-read.json"
        self._marks: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):
            self._marks = dict(json.loads(self._file.read_bytes()))

    def is_read(self, path: Path) -> bool:
        return self._marks.get(_key(path)) == mark_of(path)

    def note(self, path: Path, mark: str) -> None:
        """Take the mark before reading: an agent may be writing to the file."""
        self._marks[_key(path)] = mark

    def save(self) -> None:
        with suppress(OSError):
            write_private(self._file, json.dumps(self._marks).encode())


def mark_of(path: Path) -> str:
    """Its size and time. SQLite keeps its newest rows in a second file."""
    return " ".join(stamps([str(path), f"{path}-wal"]).values())


def _key(path: Path) -> str:
    return digest(os.fsencode(path.absolute()))


def capture_transcripts(
    context: Context, paths: Sequence[str | Path], dry_run: bool
) -> TranscriptCapture:
    root = context.workspace.root
    marks = ReadTranscripts(context.workspace)
    found = _named(context, paths) if paths else sessions.find(root)
    # What a person names is always read. Oldest first, so that a session comes before its forks.
    due = sorted((path for path in found if paths or not marks.is_read(path)), key=_age)
    new: dict[str, Excerpt] = {}
    files: dict[str, str] = {}
    read = set()
    for path, conversation in _read(context, due, marks, None if paths else root):
        read.add(path)
        for key, excerpt in excerpts_in(conversation, root):
            if key not in new and is_askable(excerpt):
                new[key], files[key] = excerpt, str(path)
    queue = waiting(context.workspace, new)
    if not dry_run:
        if new:
            add_excerpts(context.workspace, new)
        marks.save()
    return TranscriptCapture(
        lessons=[
            TranscriptLesson(kind=e.kind, quote=e.text, session=e.session, transcript=files[key])
            for key, e in new.items()
            if key in queue
        ],
        waiting=len(queue),
        read=len(read),
        unchanged=len(found) - len(due),
        dry_run=dry_run,
    )


def _named(context: Context, paths: Sequence[str | Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for given in paths:
        path = context.start / Path(given).expanduser()
        if not path.exists():
            raise RefusedError("there is no such file or folder. Check the path.", path=str(given))
        files |= {file.resolve(): file for file in sessions.files_in(path)}
    return list(files.values())


def _age(path: Path) -> tuple[float, Path]:
    with suppress(OSError):
        return path.stat().st_mtime, path
    return 0, path


def _read(
    context: Context, files: Sequence[Path], marks: ReadTranscripts, root: Path | None
) -> Iterator[tuple[Path, Conversation]]:
    """One at a time. `root` leaves out other repositories' sessions, where a file holds many."""
    for done, path in enumerate(files):
        context.progress("Reading transcripts", done, len(files))
        mark = mark_of(path)
        try:
            for conversation in sessions.read(path, root):
                yield path, conversation
        except (CuratorError, OSError) as error:
            if len(files) == 1 and not root:
                raise
            context.warn([f"One transcript was passed over. {error}"])
        else:
            marks.note(path, mark)
    if files:
        context.progress("Reading transcripts", len(files), len(files))
