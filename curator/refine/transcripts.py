"""`capture transcripts`: lessons and suggested rules from the agents' own sessions."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from curator.agents import sessions
from curator.agents.conversation import Conversation
from curator.capture.wrong_commands import Occurrence, occurrences_in, surest, write_entries
from curator.errors import CuratorError, RefusedError
from curator.memory.context import Context
from curator.recall.build import refresh_index
from curator.refine.suggested_rules import Gathered
from curator.results import TranscriptCapture, TranscriptLesson
from curator.store.files import write_private
from curator.store.local import stamps
from curator.store.workspace import Workspace
from curator.text.digest import digest


class ReadTranscripts:
    def __init__(self, workspace: Workspace) -> None:
        self._file = workspace.cache / "transcripts.json"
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
    occurrences: dict[str, tuple[Path, Occurrence]] = {}
    said, read = Gathered(context.workspace), set()
    for path, conversation in _read(context, due, marks, None if paths else root):
        for occurrence in occurrences_in(conversation, str(root)):
            occurrences.setdefault(occurrence.turn, (path, occurrence))
        said.add(path, conversation)
        read.add(path)

    kept = surest([each for _, each in occurrences.values()])
    added, statements = write_entries(context, kept, dry_run)
    lessons = _command_rows([occurrences[each.turn] for each in kept], statements)
    lessons += said.rows()
    if not dry_run:
        said.save()
        marks.save()
        if added:
            refresh_index(context)
    return TranscriptCapture(
        lessons=lessons,
        added=added,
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


def _command_rows(
    occurrences: Sequence[tuple[Path, Occurrence]], statements: dict[str, str]
) -> list[TranscriptLesson]:
    """One for each mistake in each session."""
    rows: dict[tuple[str, str], TranscriptLesson] = {}
    for path, each in occurrences:
        row = TranscriptLesson(
            kind="command",
            statement=statements[each.topic],
            quote=each.quote,
            session=each.session,
            transcript=str(path),
        )
        rows.setdefault((each.topic, each.session), row)
    return list(rows.values())
