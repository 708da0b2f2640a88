"""What in agents' transcripts may hold a lesson, and which of it has been answered.

Both stay on this machine. The redacted text is in the cache, since the transcripts can give it
again. What was answered cannot be made again, so it is kept, as hashes, in `.git`.
"""

import datetime as dt
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal, TypeVar

import msgspec

from curator.agents.conversation import Conversation, Turn
from curator.agents.headless import OPENING
from curator.errors import CuratorError, disk_errors
from curator.recall.corrections import typed_lines
from curator.screening import hazard, redact
from curator.screening.personal import without_private_paths
from curator.shell.commands import parse
from curator.shell.outcome import has_failed
from curator.store.files import read_regular, write_atomically
from curator.store.inbox import appending
from curator.store.local import local_folders, writable_folder
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.phrases import printable
from curator.text.words import words

T = TypeVar("T")
DROPPED = "dropped"
_EXCERPTS, _SETTLED = "excerpts", "settled-rules"
_MOST_EXCERPTS = 20_000
_SAID, _CONTEXT, _COMMAND = 1_500, 400, 400  # characters
_MARGIN = 4_000  # redacted beyond a cut, so that no secret is cut before it is recognised
_LONGEST_SESSION = 100
_FEWEST_WORDS = 2  # other than stop words
_MOST_TRIES = 5  # commands after a failure, among which one must work
_SIMILAR = 0.5  # the share of their words that two commands have in common


class Excerpt(msgspec.Struct, frozen=True):
    """A person's turn, or a failed command with the one that then worked. It is redacted."""

    kind: Literal["rule", "command"]
    text: str  # the person's words, or the failed command
    session: str
    day: dt.date | None
    context: str = ""  # what the agent had just said, or the command's output
    worked: str = ""


def excerpts_in(conversation: Conversation, root: Path) -> Iterator[tuple[str, Excerpt]]:
    """Each with a key that is the same in every copy of its turn."""

    def clean(text: str, most: int) -> str:
        return _private(text, [conversation.folder, str(root)], most)

    if any(turn.role == "user" and turn.text.startswith(OPENING) for turn in conversation.turns):
        return  # our own questions, which no person typed
    session, agent_said = _label(conversation.id or conversation.turns[0].text), ""
    for position, turn in enumerate(conversation.turns):
        day = turn.time.astimezone().date() if turn.time else None
        key = digest(ascii(turn.id or (turn.time or (conversation.id, turn.index), turn.text)))
        if turn.role == "assistant":
            agent_said = turn.text or agent_said
        elif turn.role == "user":
            typed = "\n".join(typed_lines(turn.text))
            if len(words(typed)) >= _FEWEST_WORDS:
                said, before = clean(typed, _SAID), clean(agent_said, _CONTEXT)
                yield key, Excerpt("rule", said, session, day, "" if hazard(before) else before)
        elif turn.command and (worked := _fix_of(conversation.turns, position)):
            failed, output = clean(turn.command.line, _COMMAND), clean(turn.text, _CONTEXT)
            fixed = Excerpt("command", failed, session, day, output, clean(worked, _COMMAND))
            yield digest(key + failed), fixed


def _has_failed(turn: Turn) -> bool:
    """A pipeline ends with the status of its last program, so there only the output tells."""
    if not turn.command:
        return False
    opening = "\n".join(turn.text.strip().splitlines()[:2])
    return has_failed(parse(turn.command.line), opening, turn.command.failed)


def _fix_of(turns: Sequence[Turn], position: int) -> str | None:
    """If the command there failed: a similar one that worked soon after, with no edit between."""
    failed = turns[position].command
    if not failed or not _has_failed(turns[position]):
        return None
    later = (turns[n] for n in range(position + 1, len(turns)))
    for turn in islice((turn for turn in later if turn.command or turn.files), _MOST_TRIES):
        if not turn.command:
            return None
        if not _has_failed(turn) and _are_similar(failed.line, turn.command.line):
            return turn.command.line if turn.command.line != failed.line else None
    return None


def _are_similar(one: str, other: str) -> bool:
    first, second = (set(re.findall(r"[\w.-]+", line[:_MARGIN])) for line in (one, other))
    return 2 * len(first & second) >= _SIMILAR * (len(first) + len(second))


def _private(text: str, folders: list[str], most: int) -> str:
    """Its start and its end, without secrets, personal data and this machine's paths."""
    if len(text) > 2 * _MARGIN:
        text = f"{text[:_MARGIN]}\n{text[-_MARGIN:]}"
    text = redact(without_private_paths(printable(text), folders)).strip()
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-(most // 2) :]}"


def _label(session: str) -> str:
    """The agent's id for a session, or a hash if that is not fit to be written down."""
    name = " ".join(session.split())
    is_plain = len(name) <= _LONGEST_SESSION and re.fullmatch(r"[\w .:-]+", name)
    return name if is_plain and redact(name) == name else digest(name)


def is_askable(excerpt: Excerpt) -> bool:
    """What screening would hold as a lesson is not put to a model either."""
    return not any(map(hazard, (excerpt.text, excerpt.context, excerpt.worked)))


class _OldRule(msgspec.Struct):
    statement: str
    quote: str


class _OldSession(msgspec.Struct):
    """As release 0.2.0 kept the rules that waited."""

    day: dt.date | None = None
    rules: dict[str, _OldRule] = {}


def read_excerpts(workspace: Workspace) -> dict[str, Excerpt]:
    folders = local_folders(workspace.root)
    old = {}
    for id_, session in _read(folders, "past-sessions", dict[str, _OldSession]).items():
        for key, rule in session.rules.items():
            text = rule.statement if rule.quote.endswith("…") else rule.quote
            if is_askable(excerpt := Excerpt("rule", text, _label(id_), session.day)):
                old[key] = excerpt
    return old | _read(folders, _EXCERPTS, dict[str, Excerpt])


def add_excerpts(workspace: Workspace, new: Mapping[str, Excerpt]) -> None:
    with appending(workspace):
        known = [*{**new, **read_excerpts(workspace)}.items()]
        known.sort(key=lambda item: item[1].day or dt.date.min)
        _write(writable_folder(workspace.root), _EXCERPTS, dict(known[-_MOST_EXCERPTS:]))


def read_settled(workspace: Workspace) -> dict[str, str]:
    """By an excerpt's key: `DROPPED`, the id of the entry that words it, or "" if it is open."""
    return _read([*local_folders(workspace.root), workspace.private], _SETTLED, dict[str, str])


def settle(workspace: Workspace, outcomes: Mapping[str, str]) -> None:
    if outcomes:
        with appending(workspace):
            _write(workspace.writable_private(), _SETTLED, {**read_settled(workspace), **outcomes})


def reopen(workspace: Workspace, entries: Collection[str]) -> None:
    """Ask again about the excerpts that these entries worded."""
    settle(workspace, {key: "" for key, id_ in read_settled(workspace).items() if id_ in entries})


def _read(folders: Iterable[Path], name: str, kind: type[dict[str, T]]) -> dict[str, T]:
    found: dict[str, T] = {}
    for folder in folders:
        with suppress(OSError, ValueError):
            found |= msgspec.msgpack.decode(read_regular(folder / name), type=kind)
    return found


def _write(folder: Path | None, name: str, content: object) -> None:
    if not folder:
        raise CuratorError("The cache cannot be written. Set CURATOR_CACHE to a folder that can.")
    with disk_errors():
        write_atomically(folder / name, msgspec.msgpack.encode(content), mode=0o600)
