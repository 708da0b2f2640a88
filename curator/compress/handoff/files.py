"""The files that a session changed, relative to the project."""

import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from curator.agents.conversation import Conversation, Turn
from curator.compress.handoff import wording as w
from curator.compress.handoff.note import Note
from curator.compress.handoff.terms import PATH

_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_HOME = re.compile(r"(?<![\w./])(?:/Users|/home|[A-Za-z]:[/\\]Users)[/\\][\w.-]+")
_MOVES = re.compile(r"\bmv ([\w./-]+) ([\w./-]+)")
_WRITES = re.compile(r" >>? ?(\w[\w./-]*\.\w+)(?= <<| &&|$)")
_DELETED = re.compile(r"(?i)\b(?:deleted|removed) (?:the )?`?$")


def with_relative_paths(thread: Conversation) -> list[Turn]:
    folder = _slashed(thread.folder).rstrip("/") or _common_folder(thread.turns)
    inside = re.compile(r"(?<![\w.])" + r"[/\\]".join(map(re.escape, folder.split("/"))) + r"[/\\]")

    def relative(text: str) -> str:
        return _HOME.sub("~", inside.sub("", text) if folder else text)

    return [
        replace(
            t,
            text=relative(t.text),
            files=tuple(relative(_slashed(file)) for file in t.files),
            command=t.command and replace(t.command, line=relative(t.command.line)),
        )
        for t in thread.turns
    ]


def _slashed(path: str) -> str:
    return path.replace("\\", "/")


def _common_folder(turns: Sequence[Turn]) -> str:
    """For a log that does not say where the agent worked."""
    paths = [_slashed(file) for turn in turns for file in turn.files]
    folders = [posixpath.dirname(path).split("/") for path in paths if _ABSOLUTE.match(path)]
    common = []
    for parts in zip(*folders, strict=False):
        if len(set(parts)) > 1:
            break
        common.append(parts[0])
    return "/".join(common)


def changed_files(turns: Sequence[Turn], notes: Sequence[Note]) -> list[str]:
    """The project's own first, and of those the most edited."""
    edits: Counter[str] = Counter()
    for turn in turns:
        edits.update(turn.files)
        if turn.command and not turn.command.failed:
            line = turn.command.line.partition("\n")[0]
            edits.update(_WRITES.findall(line))
            for old, new in _MOVES.findall(line):
                if old in edits:
                    target = new + posixpath.basename(old) if new.endswith("/") else new
                    edits[target] += edits.pop(old)
    if not any(turn.files for turn in turns):
        edits += _reported(notes)
    return sorted(edits, key=lambda file: (file.startswith(("/", "~")), -edits[file]))


def _reported(notes: Sequence[Note]) -> Counter[str]:
    """A log without tool calls has only the agent's word for it."""
    edits: Counter[str] = Counter()
    for note in notes:
        if note.by_user or not w.DONE.search(note.text):
            continue
        for match in PATH.finditer(note.text):
            path = next((p for p in edits if p.endswith(f"/{match[0]}")), match[0])
            if _DELETED.search(note.text[: match.start()]):
                edits.pop(path, None)
            elif "/" in path or not note.retired:
                edits[path] += 1
    return edits
