"""The files, names, errors and commands that a lesson with no card quotes."""

import json
import re
from collections.abc import Iterator

from curator.model import Card
from curator.recall.document import Document
from curator.recall.triggers.filing import Filed, file_cards
from curator.recall.triggers.guess_commands import PROGRAMS, guessed_commands
from curator.recall.triggers.match_errors import GENERIC, is_code, tells_of_failure
from curator.screening import redact
from curator.text.markup import CODE_SPAN
from curator.text.sentences import sentences
from curator.text.words import SUFFIXES, code_names, split_words

_SHORT_ENTRY = 350  # characters. All of such an entry is its point; a longer one tells a story
_MOST_CHARACTERS, _MOST_PRINTED_LINES = 6_000, 5
_LEAST_LETTERS = 10  # of names. Shorter ones meet by chance
_QUOTATION = re.compile(
    r"`([^`\n]+)`|\"([^\"\n]+)\"|(?<!\w)'([^'\n]+)'(?!\w)|[“„「『«]([^“”」』»\n]+)[“”」』»]"
)
_PRINTED = re.compile(
    r"(?m)^[ \t>]*(?:E +)?((?:[\w.]*(?:Error|Exception)|(?i:error|fatal|panic)(?:\[\w+\])?): .+)"
)
_TYPED = re.compile(r"^[-.]|\w\(|[;{}]\s*$| =+ |=>| --?\w")  # code or a command, so no message
_PATH = re.compile(r"(?a)`([^`]*)`|(?<![\w./*:@~$-])([\w.*][\w.*/-]*)(?![\w(])")
_IS_PATH = re.compile(r"(?=.*(?:\.[a-z]\w+$|\w/|\.[chm]$))[\w.*][\w.*/\[\]-]*|[A-Z][a-z]+file")
# Many folders have a file of this name, or every task touches it.
_COMMON_NAME = re.compile(
    r"(?i)(?:index|main|mod|lib|app|utils?|types?|tests?|__init__|readme|page|layout|route|config"
    r"|models?|views?|agents|claude|memory|\*(?:\.test|\.spec)?)\.(?:py|[jt]sx?|go|rs|md|json)"
    r"|(?:src|lib|apps?|packages|tests?|docs|components)/|(?-i:[A-Z]\w+\.js)"
)


def triggers_of(document: Document) -> list[tuple[str, str, str]]:
    """Keys and literals, with their details as JSON."""
    found = [*file_cards(document), *guessed(document)]
    return [(key, literal, json.dumps(detail)) for key, literal, detail in found]


def guessed(document: Document) -> Iterator[Filed]:
    """For what the entry's own fields leave open."""
    written, fields = document.written, document.written.fields
    if document.lesson.has_card or (document.cards and fields.source == "transcript"):
        return
    point = document.advice
    if len(written.prose) <= _SHORT_ENTRY and written.prose.strip(" .") not in point:
        point += f"\n{written.prose}"
    point = point[:_MOST_CHARACTERS]
    errors = [*_errors(point, f"{point}\n{written.prose[:_MOST_CHARACTERS]}")]
    errors += _PRINTED.findall(written.text)[:_MOST_PRINTED_LINES]
    card = Card(
        document.lesson.entry,
        files=() if fields.files else tuple(dict.fromkeys(_files(point))),
        errors=tuple(error for error in dict.fromkeys(errors) if _is_telling(error)),
    )
    yield from file_cards(document._replace(cards=(card,)))
    yield from _names(document.advice)
    # A statement gives the remedy. What was seen is told before it, for match_errors.py.
    if seen := next(filter(tells_of_failure, sentences(written.prose[:_MOST_CHARACTERS])), ""):
        yield Filed(f"symptom {document.lesson.origin}", "", redact(seen))
    if not fields.commands:
        yield from (Filed(key, "", trigger) for key, trigger in guessed_commands(point))


def _names(statement: str) -> Iterator[Filed]:
    """Those in the first code that it quotes, which is its subject. An edit must have them all."""
    quoted = (code_names(span[2]) for span in CODE_SPAN.finditer(statement))
    names = sorted(next(filter(None, quoted), set()), key=lambda name: (-len(name), name))
    if sum(map(len, names)) >= _LEAST_LETTERS:
        yield Filed(f"name {names[0]}", "", names)


def _errors(point: str, prose: str) -> Iterator[str]:
    """Any quoted phrase will do, since only a log that has it can match."""
    quotations = [found[found.lastindex or 0] for found in _QUOTATION.finditer(prose)]
    messages = [
        text
        for text in quotations
        if (" " in text.strip() or not text.isascii())
        and (": " in text or not (_TYPED.search(text) or text.partition(" ")[0] in PROGRAMS))
        and len(split_words(text)) > (1 if text in point else 2)
    ]
    yield from messages
    # An exception or an errno covers many faults, so a message that has one must match whole.
    broad = {word for text in messages for word in re.findall(r"\b[A-Za-z]+\b", text)}
    yield from (
        word for word in re.findall(r"(?a)\w+", point) if is_code(word) and word not in broad
    )


def _is_telling(error: str) -> bool:
    words = split_words(error)
    is_everyday = GENERIC.issuperset(words) or error.lower() in GENERIC
    return not is_everyday or (len(words) > 4 and not {"'", '"'}.isdisjoint(error))


def _files(point: str) -> Iterator[str]:
    """What only looks like a path does no harm, since no file will match it."""
    for found in _PATH.finditer(point):
        path = (found[1] or (found[2] or "").rstrip(".")).removeprefix("./")
        if path[1:] in SUFFIXES and path[0] == "." and path != ".env":  # a suffix names no file
            path = f"*{path}" if point.startswith(" file", found.end()) else ""
        if _IS_PATH.fullmatch(path) and not _COMMON_NAME.fullmatch(path):
            # Prose cites a path from wherever its writer stood.
            yield f"**/{path}" if "/" in path.rstrip("/") and path[0] != "*" else path
