"""The error messages and codes that a lesson quotes."""

import re
from collections.abc import Iterable, Iterator

from curator.recall.triggers.error_words import FAILURE, GENERIC, is_code, plain, tokens
from curator.recall.triggers.match_errors import ErrorTrigger, error_key
from curator.recall.triggers.passages import Sentence, quoted
from curator.recall.triggers.programs import PROGRAMS
from curator.text.words import STOP_WORDS, has_other_letters

_Found = Iterator[tuple[str, ErrorTrigger]]

_MOST_WORDS = 16
_MOST_PRINTED_LINES = 5
_MAY_QUOTE = re.compile(
    r"[`\"“「『«]|\s'|^'|[A-Z]{2}|\d{3}|Error|Exception|Warning"
)  # only saves time
_QUOTATION = re.compile(
    r"`([^`]+)`|\"([^\"]+)\"|“([^”]+)”|(?<!\w)'([^']+)'(?!\w)|[„「『«]([^“」』»]+)[“」』»]"
)
_PLACEHOLDER = re.compile(r"<[^<>]*>|\{[^{}]*\}|%[sd]|\b(?:[XYN]|xxx+|foo)\b")
_SOURCE_CODE = re.compile(r"\w\(|[;{}]\s*$| =+ |=>")
_STATEMENT = re.compile(r"(?:if|except|raise|throw|catch|return|import|def|func|const|let) ")
_PORT = re.compile(r":\d{3,5}\b")
_PRINTED = re.compile(
    r"(?m)^[ \t>]*(?:E +)?((?:[\w.]*(?:Error|Exception)|(?i:error|fatal|panic)(?:\[\w+\])?): .+)"
)


def stated_errors(errors: Iterable[str]) -> _Found:
    for text in errors:
        yield from _trigger(text, 4, is_stated=True)


def quoted_errors(sentences: list[Sentence], whole_entry: str) -> _Found:
    for text, is_central in sentences:
        if not _MAY_QUOTE.search(text):
            continue
        in_messages: set[str] = set()
        for found in _QUOTATION.finditer(text):
            quotation = found[found.lastindex or 0]
            if _is_message(quotation, is_central):
                in_messages.update(tokens(plain(quotation)))
                yield from _trigger(quotation, 3.5 if is_central else 3)
        for word in dict.fromkeys(tokens(plain(text))):
            if not is_code(word):
                continue
            is_constant = "_" in word and not re.search("ERR|FAIL|INVALID|NOT_|DENIED", word)
            # An exception or an errno covers many faults, so a quoted message must match whole.
            is_broad = word.isalpha() and word in in_messages
            if not is_constant and not is_broad:
                yield from _trigger(word, 3 if is_central else 1.5)
    for line in _PRINTED.findall(whole_entry)[:_MOST_PRINTED_LINES]:
        yield from _trigger(line, 3)


def _is_message(quotation: str, is_central: bool) -> bool:
    words = quotation.split()
    if len(words) == 1 and has_other_letters(quotation):  # Chinese and Japanese have no spaces
        words = tokens(quotation)
    if len(words) < 2 or words[0].startswith(("-", "./")) or _STATEMENT.match(quotation):
        return False
    if FAILURE.search(quotation) and ": " in quotation:
        return True
    if words[0] in PROGRAMS and "ERR" not in quotation:
        return False
    if FAILURE.search(quotation):
        return len(words) > 4 or not _SOURCE_CODE.search(quotation)
    said = tokens(quotation.lower())
    is_distinctive = len(said) > 1 and not GENERIC.issuperset(said)
    # Any other phrase that the lesson quotes counts, since only a log that has it can match.
    is_typed = " -" in quotation or _SOURCE_CODE.search(quotation)
    return is_central and is_distinctive and not is_typed


def _trigger(message: str, score: float, is_stated: bool = False) -> _Found:
    words = [word.lower() for word in tokens(plain(_PLACEHOLDER.sub(" ", message)))][:_MOST_WORDS]
    distinctive = [word for word in words if word not in GENERIC]
    if not words or (not is_stated and STOP_WORDS.issuperset(words)):
        return
    if len(words) == 1 and " " in message.strip() and not distinctive:
        return
    # A refused connection is told from others by its port.
    needs_port = _PORT.search(message) and all("refused" in word for word in distinctive)
    is_generic = bool(needs_port or (not distinctive and not is_stated))
    trigger = ErrorTrigger(
        words, is_generic, score + len(distinctive) / 50, f"names {quoted(message)}"
    )
    yield error_key(max(distinctive or words, key=len)), trigger
