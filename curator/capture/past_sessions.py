"""What was read from agents' transcripts, and what became of it. It stays on this machine.

The redacted text is in the cache, since the transcripts can give it again. What was worded or
dropped cannot be made again, so it is kept, as hashes, where cleaning the cache does not reach.
"""

import datetime as dt
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from curator.agents.conversation import Conversation, Turn
from curator.errors import CuratorError, disk_errors
from curator.recall.corrections import WORTH_OFFERING, said_rule
from curator.recall.session_start import bare_words
from curator.recall.triggers.error_words import FAILURE
from curator.screening import redact
from curator.screening.personal import without_private_paths
from curator.store.files import read_regular, write_atomically
from curator.store.inbox import appending
from curator.store.local import local_folders, writable_folder
from curator.store.workspace import Workspace
from curator.text.digest import digest
from curator.text.phrases import printable

T = TypeVar("T")
DROPPED = "dropped"
_SESSIONS, _SETTLED = "past-sessions", "settled-rules"
_MOST_SESSIONS = 2_000
NOTE_CHARACTERS = 300
_QUOTE, _COMMAND, _OUTPUT = 600, 400, 1_000
_MARGIN = 4_000  # redacted beyond a cut, so that no secret is cut before it is recognised
_LONGEST_SESSION = 100


class Place(msgspec.Struct, frozen=True):
    """Where in its session something happened."""

    index: int
    time: float | None

    def is_after(self, other: "Place") -> bool:
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        return self.index > other.index


class Said(msgspec.Struct, frozen=True):
    """A person's turn that may state a rule."""

    statement: str
    quote: str
    score: float
    place: Place


class Failure(msgspec.Struct, frozen=True):
    command: str
    output: str
    failed: bool  # False if it only looks so, behind a pipe
    place: Place


class PastSession(msgspec.Struct, eq=False):
    """`rules` and `failures` are by a key that is the same in every copy of the turn.

    It is equal only to itself, so it can be a key: a fork and its origin share one object.
    """

    day: dt.date | None = None
    turns: set[str] = set()  # the keys of the person's turns, which tie a fork to its origin
    rules: dict[str, Said] = {}
    failures: dict[str, Failure] = {}
    told: dict[str, Place] = {}  # the words of each note from a hook, and its first showing

    def absorb(self, other: "PastSession") -> None:
        self.day = min(filter(None, (self.day, other.day)), default=None)
        self.turns |= other.turns
        self.rules |= other.rules
        self.failures |= other.failures
        for words, place in other.told.items():
            if words not in self.told or self.told[words].is_after(place):
                self.told[words] = place


def read_sessions(workspace: Workspace) -> dict[str, PastSession]:
    """By the agent's id for each."""
    return _read(local_folders(workspace.root), _SESSIONS, dict[str, PastSession])


def add_sessions(workspace: Workspace, new: Iterable[tuple[str, PastSession]]) -> None:
    """A session that is known gains what is new in it, so reading it twice changes nothing."""
    with appending(workspace):
        sessions = read_sessions(workspace)
        for id_, session in new:
            sessions.setdefault(id_, PastSession()).absorb(session)
        newest = sorted(sessions, key=lambda id_: sessions[id_].day or dt.date.min)
        kept = {id_: sessions[id_] for id_ in newest[-_MOST_SESSIONS:]}
        _write(writable_folder(workspace.root), _SESSIONS, kept)


def read_settled(workspace: Workspace) -> dict[str, str]:
    """By a suggested rule's key: `DROPPED`, or the id of the entry that words it."""
    return _read([*local_folders(workspace.root), workspace.private], _SETTLED, dict[str, str])


def settle(workspace: Workspace, outcomes: Mapping[str, str]) -> None:
    with appending(workspace):
        _write(workspace.writable_private(), _SETTLED, {**read_settled(workspace), **outcomes})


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


class SuggestedRule(NamedTuple):
    turn: Turn
    statement: str  # the person's own sentences, whole and not yet redacted
    score: float  # from 0 to 1


def rules_in(conversation: Conversation) -> list[SuggestedRule]:
    """The person's turns that seem to state a standing rule, in the order that they were said."""
    typed = (turn for turn in conversation.turns if turn.role == "user")
    said = (SuggestedRule(turn, *said_rule(turn.text)) for turn in typed)
    return [rule for rule in said if rule.score >= WORTH_OFFERING]


def private(text: str, folder: str) -> str:
    """Without secrets, personal data and this machine's paths. `folder` is the project's."""
    return redact(without_private_paths(printable(text), [folder]))


def session_label(conversation: Conversation) -> str:
    """Its id, or a hash if that is not fit to be written down."""
    name = " ".join(conversation.id.split())
    is_plain = len(name) <= _LONGEST_SESSION and re.fullmatch(r"[\w .:-]+", name)
    return name if is_plain and redact(name) == name else digest(name or conversation.turns[0].text)


def reduced(conversation: Conversation) -> PastSession:
    turns, clean = conversation.turns, partial(private, folder=conversation.folder)
    session = PastSession(day=next((t.time.astimezone().date() for t in turns if t.time), None))
    session.turns = {_key(conversation, turn) for turn in turns if turn.role == "user"}
    # The best last, so that a turn counts once, with its likeliest rule.
    for rule in sorted(rules_in(conversation), key=lambda rule: rule.score):
        statement, quote = " ".join(clean(rule.statement).split()), _quote(rule.turn.text, clean)
        said = Said(statement, quote, rule.score, _place(rule.turn))
        session.rules[_key(conversation, rule.turn)] = said
    for turn in turns:
        if failure := _failure(turn, clean):
            session.failures[digest(_key(conversation, turn) + failure.command)] = failure
    by_index = {turn.index: turn for turn in turns}
    for index, text in conversation.told:
        place = _place(by_index[index]) if index in by_index else Place(index, None)
        for note in _notes(text):
            session.told.setdefault(note, place)
    return session


def without_forks(sessions: Mapping[str, PastSession]) -> dict[str, PastSession]:
    """Those that share a turn become one. Every id leads to it."""
    families: dict[str, list[str]] = {}
    owners: dict[str, str] = {}
    for id_, session in sessions.items():
        kin = {owners.setdefault(turn, id_) for turn in session.turns} - {id_}
        family = sorted({id_, *(member for other in kin for member in families[other])})
        families |= dict.fromkeys(family, family)
    merged: dict[str, PastSession] = {}
    for id_, family in families.items():
        merged[id_] = merged.setdefault(family[0], PastSession())
        merged[id_].absorb(sessions[id_])
    return merged


def distinct(sessions: Iterable[PastSession]) -> list[PastSession]:
    return list(dict.fromkeys(sessions))


def _key(conversation: Conversation, turn: Turn) -> str:
    return digest(ascii(turn.id or (turn.time or (conversation.id, turn.index), turn.text)))


def _place(turn: Turn) -> Place:
    return Place(turn.index, turn.time.timestamp() if turn.time else None)


def _quote(text: str, clean: Callable[[str], str]) -> str:
    whole = clean(text[: _QUOTE + _MARGIN]).strip()
    return whole if len(whole) <= _QUOTE else whole[:_QUOTE].rsplit(maxsplit=1)[0] + " …"


def _failure(turn: Turn, clean: Callable[[str], str]) -> Failure | None:
    command, output = turn.command, turn.text
    if not command:
        return None
    # A pipeline ends with the status of its last program, as in `make | tail`.
    hidden = "|" in command.line and len(output) <= _OUTPUT and FAILURE.search(output)
    if not (command.failed or hidden):
        return None
    if len(output) > _OUTPUT:  # a usage error comes first, and most others last
        half = _OUTPUT // 2
        output = f"{clean(output[:_MARGIN])[:half]}\n{clean(output[-_MARGIN:])[-half:]}"
    else:
        output = clean(output)
    return Failure(clean(command.line[:_MARGIN])[:_COMMAND], output, command.failed, _place(turn))


def _notes(told: str) -> Iterator[str]:
    for line in told.splitlines():
        if line.startswith("- "):
            yield bare_words(redact(line[:_MARGIN]))[:NOTE_CHARACTERS]
