"""Take a heading or the start of a bullet apart: date, id, session label, tags and wording."""

import datetime as dt
import re
from dataclasses import dataclass
from itertools import islice

from curator.text.dates import DATE, TIME, UNFILLED, BadValueError, date_of
from curator.text.lazy import regex

LEARNING_NUMBER = regex(r"(?:learning|lesson) #?\d{1,9}(?: ?[:：]|\.(?= )| [-–—]+(?= )|$) ?", re.I)
_ID = regex(
    r"\[?((?:LRN|ERR|FEAT|LES|LSN|LL|ADR|DEC|L|D)-\d[\w-]*|L\d{2,4}(?=[:\]]| [-–—])"
    r"|(?i:learning|lesson|rule|mistake|gotcha|pattern|decision|entry|insight) #?\d+"
    r"(?= ?[:.–—(-]|$))\]?"
)
_KIND = regex(r"(?:lesson|learning|rule|gotcha|til|mistake|insight)(?: learned)? ?[:：] ?", re.I)
_ONE_LABEL = (
    r"(?:(?!UTF|SHA|ISO|RFC|CVE|AES|GPT|TLS|HTTP|ES-)[A-Z]{1,8}-\d+[a-z]?"
    r"|(?i:session|task|iteration|story|sprint|phase|wave|run) #?[A-Z]?\d+(?:[.-]\d+)*[a-z]?)\b"
)
_LABEL = regex(
    rf"\[?({_ONE_LABEL}(?:(?: through | to | and |, | ?[&/+–] ?){_ONE_LABEL}){{0,9}})\]?"
    r"(?= ?[-–—:：(|,]|$| [A-Z])|(?i:session|task|story) ?[:：] ?(.{1,80})"
)
_NAMED_SESSION = regex(r" ?[(\[]session[:=] ?([^()\[\]]{1,80})[)\]]", re.I)
_TAG = regex(r"\[([\w /-]{1,24})\](?= \S)")
_ORDINAL = regex(rf"\d{{1,3}}[.)] |{TIME}", re.I)
_SEPARATORS = " -–—:：|,·"
_NOT_WRITTEN_THEN = regex(r"(?i)(?:updated|installed|since|until|due|started|by|before):? $")


@dataclass(slots=True)
class Title:
    """`text` is the wording that remains; `fault` says why a date in it cannot be used."""

    text: str
    date: dt.date | None = None
    fault: str | None = None
    id: str | None = None
    label: str | None = None
    session: str | None = None
    tags: tuple[str, ...] = ()
    announced: bool = False  # it began with "Lesson:" or the like


def native_title(text: str) -> Title:
    """The heading of a native entry loses its number and nothing else."""
    if number := LEARNING_NUMBER.match(text):
        return Title(text[number.end() :], id=number[0].rstrip(_SEPARATORS + "."))
    return heading_title(text) if DATE.match(text.lstrip("[")) or _ID.match(text) else Title(text)


def heading_title(text: str) -> Title:
    title = Title(text)
    _take_date(title, heading=True)
    title.text = re.sub(r"^[^\w\[`.<(\"'$@/~-]+", "", title.text)
    if ordinal := _ORDINAL.match(title.text):
        _drop(title, ordinal)
    if found := _ID.match(title.text):
        title.id = found[1]
        _drop(title, found)
    elif found := _LABEL.match(title.text):
        title.label = found[1] or found[2]
        _drop(title, found)
    elif found := _KIND.match(title.text):
        title.announced = found.end() < len(title.text)
        _drop(title, found)
    _take_tags(title)
    if title.text[:1] == "[" and title.text.find("]") == len(title.text) - 1:
        title.text = title.text[1:-1]
    return title


def lead_title(text: str) -> Title:
    """The same for a bullet or a paragraph, where a date in mid-sentence is part of the story."""
    title = Title(text)
    _take_date(title, heading=False)
    if (found := _ID.match(title.text)) and title.text[found.end() :][:1] in ":.":
        title.id = found[1]
        _drop(title, found)
    _take_tags(title)
    return title


def _drop(title: Title, found: re.Match[str]) -> None:
    title.text = _trimmed(title.text[found.end() :])


def _trimmed(text: str) -> str:
    """Without the separator at its start; the dashes of a flag such as --force stay."""
    return re.sub(r"^(?:[ –—:：|,·]|[-.]{1,2}(?= |$))+", "", text)


def _take_tags(title: Title) -> None:
    while len(title.tags) < 5 and (tag := _TAG.match(title.text)):
        title.tags += (tag[1],)
        _drop(title, tag)
    if named := _NAMED_SESSION.search(title.text):
        title.session = named[1].strip()
        title.text = _trimmed(title.text[: named.start()] + title.text[named.end() :])


def _take_date(title: Title, *, heading: bool) -> None:
    text = title.text
    if unfilled := UNFILLED.match(text):
        _drop(title, unfilled)
        return
    if not re.search(r"\d\d", text):
        return
    for found in islice(DATE.finditer(text), 10):
        before, after = text[: found.start()], text[found.end() :]
        opened = before[-1:] in ("(", "[", "（")
        if opened and after[:1] in (")", "]", "）"):
            before, after = before[:-1].rstrip(), after[1:]
            is_stamp = heading or not before or after[:2].strip() in ("", ".", ":", "-", "—", "–")
        elif before:
            apart = before.rstrip()[-1:] in "-–—:|,([" or len(before.split()) == 1
            is_stamp = heading and apart and not _NOT_WRITTEN_THEN.search(before[-20:])
            before = before.rstrip(_SEPARATORS)
            after = _trimmed(after) if opened else after  # what else the brackets hold stays
        else:
            is_stamp = not re.match(r"-\w", after)
        if is_stamp:
            title.text = before + after if before else _trimmed(after)
            try:
                title.date = date_of(found)
            except BadValueError as error:
                title.fault = str(error)
            return
