"""Whether a card's triggers fit a task, an edit or an error. Hooks import this.

Each trigger has a *literal*: a piece of text without which it cannot match. The index files it
under three letters of that, so a hook compiles only the few expressions that stand a chance.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator.text.words import split_words

# Patterns stay as text, because compiling those that an event does not need would slow every hook.
_HUMP = r"(?<=[a-z])(?=[A-Z])"
_COLOUR = r"\x1b\[[0-9;]*[A-Za-z]"
# What differs from run to run: a rooted or deep path, a web address, or a hash.
_VARYING = r"""(?<!\S)(?:['"`(\[]*(?:/|~/|file:|https?:)|\S*\\|(?:[^\s/]*/){3})\S*"""
_HASH = r"\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
_PLACEHOLDER = r"<[^<>]*>|\{[^{}]*\}|%[sd]|\b(?:[XYN]|xxx+|foo)\b"
_NUMBER = r"(?<![\w.])\d+(?!\w|\.\d)"
# Numbers that tell one fault from another: a port, a code as in ORA-01555, or a status.
_TELLING_NUMBER = (
    r"(?:(?:\d\.\d+|localhost|::1|::|\]):|\bport |\b[A-Z]{2,5}-|\b(?:code|status|HTTP):? )(\d+)\b"
)
_EPHEMERAL_PORTS = range(32_768, 65_536)
_LABELS = frozenset(("error", "err", "fatal", "warning", "failed"))
_MOST_WORDS = 16
_MOST_SKIPPED = 4  # words of the log between two words of a message
_UNSPACED = "\u0e00"  # Thai, Chinese and Japanese come after this, and set no words apart


def trigrams(text: str) -> set[str]:
    """Each three letters in a row within a word."""
    words = set(re.findall(r"\w{3,}", text))
    return {word[n : n + 3] for word in words for n in range(len(word) - 2)}


def keys_in(folded: str, *kinds: str) -> list[str]:
    """Those under which a trigger for this text may be filed."""
    return [f"{kind}:{letters}" for letters in ("", *trigrams(folded)) for kind in kinds]


def task_text(task: str) -> str:
    """As `has_topic` takes it. The parts of `camelCase` are words, and so is the whole."""
    return f"{task}\n{re.sub(_HUMP, ' ', task)}".casefold()


def has_topic(beginnings: Iterable[str], task: str) -> bool:
    return all(_begins_a_word(beginning, task) for beginning in beginnings)


def _begins_a_word(beginning: str, text: str) -> bool:
    at = text.find(beginning)
    while at > 0 and all(c.isalnum() and c < _UNSPACED for c in text[at - 1 : at + 1]):
        at = text.find(beginning, at + 1)
    return at >= 0


class Log(NamedTuple):
    """What a failed command printed."""

    text: str
    words: list[str]
    numbers: set[str]


class Message(NamedTuple):
    """An error as a card gives it, without what differs from run to run."""

    text: str
    words: list[str]
    numbers: list[str]


def log_of(output: str) -> Log:
    text = re.sub(_COLOUR, "", output)
    return Log(" ".join(text.casefold().split()), _words(text), set(re.findall(r"\d+", text)))


def message_of(error: str) -> Message:
    fixed = re.sub(_PLACEHOLDER, " ", error)
    words = _words(fixed)[:_MOST_WORDS]
    # In a message of a word or two, any number is its point.
    numbers = re.findall(_TELLING_NUMBER if len(words) > 2 else _NUMBER, fixed)
    lasting = [n for n in numbers if len(n) != 5 or int(n) not in _EPHEMERAL_PORTS]
    if _LABELS.issuperset(words) and not lasting:  # only the whole text says anything
        words = []
    return Message(" ".join(error.casefold().split()), words, lasting)


def _words(text: str) -> list[str]:
    return split_words(re.sub(_HASH, " ", re.sub(_VARYING, " ", text)))


def has_error(message: Message, log: Log) -> bool:
    """Its very text, or its words in order and close together, with its telling numbers."""
    if not log.numbers.issuperset(message.numbers):
        return False
    whole = rf"(?a)(?<!\w){re.escape(message.text)}(?!\w)"
    if message.text in log.text and re.search(whole, log.text):
        return True
    words = message.words
    if len(words) > 4 and words[0] in _LABELS:  # each program puts its own label before a message
        words = words[1:]
    starts = (at for at, word in enumerate(log.words) if words and word == words[0])
    return any(_goes_on(words, log.words, at) for at in starts)


def _goes_on(words: Sequence[str], log: list[str], at: int) -> bool:
    for word in words:
        window = log[at : at + _MOST_SKIPPED + 1]
        if word not in window:
            return False
        at += window.index(word) + 1
    return True
