"""Reduce a conversation to what the shortlist of rules and the counts of repeats need."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from curator.conversations.turns import Conversation, Turn
from curator.recall.session_start import bare_words
from curator.recall.triggers.error_words import FAILURE
from curator.screening import redact
from curator.sources.transcripts import rules_in
from curator.store.past_sessions import Failure, PastSession, Place, Said
from curator.text.digest import digest
from curator.text.phrases import printable
from curator.text.private_paths import without_private_paths

NOTE_CHARACTERS = 300
_QUOTE, _COMMAND, _OUTPUT = 600, 400, 1_000
_MARGIN = 4_000  # redacted beyond a cut, so that no secret is cut before it is recognised
_LONGEST_SESSION = 100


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
