"""Append a lesson to a session's inbox file, checked first and never twice."""

import datetime as dt
import io
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple, NoReturn

from curator.agents import AGENTS
from curator.agents.current_session import current_session
from curator.errors import RefusedError, for_field
from curator.git.history import current_branch
from curator.git.states import left_out, not_checked_out
from curator.journal import read_screened
from curator.memory.context import Context
from curator.model import AGENT_AUTHOR, CONFIDENCES, ENTRY_TYPES, FEEDBACKS, ParsedEntry
from curator.screening import find_secrets, redact
from curator.store.inbox import append, appending
from curator.store.logs import new_yaml
from curator.text import escape
from curator.text.markup import normal_form
from curator.text.phrases import printable
from curator.text.regions import gap_after, line_end
from curator.text.sentences import sentences

_TITLE = 300
_MAX_TEXT = 100_000
_LONGEST_SESSION = 200
_CHOICES = {"feedback": FEEDBACKS, "confidence": CONFIDENCES, "type": ENTRY_TYPES}


@dataclass(frozen=True, kw_only=True)
class Details:
    """An entry's optional fields, in the order in which they are written."""

    feedback: str | None = None
    type: str | None = None
    category: str | None = None
    tags: Sequence[str] = ()
    importance: int | None = None
    pinned: bool = False
    correction: bool = False
    files: Sequence[str] = ()
    commands: Sequence[str] = ()
    errors: Sequence[str] = ()
    confidence: str | None = None
    version: str | None = None
    source: str | None = None
    same_as: str | None = None
    supersedes: str | None = None
    related: Sequence[str] = ()
    expires: dt.date | None = None
    last_verified: dt.date | None = None
    why: str | None = None
    notes: str | None = None
    evidence: str | None = None


class Composed(NamedTuple):
    markdown: str
    written: ParsedEntry  # as the next run will read it


def compose(text: str, session: str, day: dt.date, details: Details, path: str) -> Composed:
    fields = {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(details).items()}
    for name in ("files", "commands", "errors"):
        if isinstance(fields[name], str):
            fields[name] = [fields[name]]
    _validate(text, fields)
    fields["author"] = AGENT_AUTHOR if agent_variable() else None
    statement, rest = _split_statement(text)
    markdown = _render_entry(
        statement, {"date": day, "session": session, **fields, "details": rest}
    )
    screened = read_screened(markdown.encode(), path)
    entries, reasons = screened.reading.entries, screened.reading.skipped
    if reasons and not entries:
        _refuse_text(f"is not a lesson ({next(iter(reasons))}). Say what to do, and why.")
    meant = session, details.feedback, details.confidence or "speculative", details.pinned
    if [(w.session, w.feedback, w.fields.confidence, w.fields.pinned) for w in entries] != [meant]:
        _refuse_text("would not read back as one entry. Say it in plainer words.")
    return Composed(markdown, entries[0])


def _split_statement(text: str) -> tuple[str, str]:
    """The first paragraph's opening sentences, and all the rest."""
    first, _, rest = text.replace("\r\n", "\n").strip().partition("\n")
    said = sentences(" ".join(first.split()))
    count = 1
    while count < len(said) and len(" ".join(said[: count + 1])) <= _TITLE:
        count += 1
    return " ".join(said[:count]), "\n".join([" ".join(said[count:]), rest]).strip()


def _render_entry(statement: str, fields: Mapping[str, object]) -> str:
    """All but the statement stands inside the YAML, where no text can start another entry."""
    # A space at a line's end would force quotes and escapes on the whole value.
    stripped = {
        name: "\n".join(map(str.rstrip, v.strip().split("\n"))) if isinstance(v, str) else v
        for name, v in fields.items()
    }
    given = {name: value for name, value in stripped.items() if value not in (None, "", [], False)}
    block = _as_yaml(given)
    title = escape.inline(statement)
    title = f"{title[:-1]}\\#" if title.endswith("#") else title
    return f"### {title}\n\n{escape.fenced(block, 'yaml')}\n"


def _as_yaml(fields: Mapping[str, object]) -> str:
    """A list stands on one line, and text of several lines as it was typed."""
    from ruamel.yaml.comments import CommentedSeq
    from ruamel.yaml.scalarstring import LiteralScalarString, SingleQuotedScalarString

    def in_list(item: object) -> object:
        # Left bare between brackets, `?` and `:` are not text to every reader.
        is_doubtful = (
            isinstance(item, str) and item.isprintable() and not {"?", ":"}.isdisjoint(item)
        )
        return SingleQuotedScalarString(str(item)) if is_doubtful else styled(item)

    def styled(value: object) -> object:
        if isinstance(value, list):
            items = CommentedSeq(map(in_list, value))
            items.fa.set_flow_style()
            return items
        return LiteralScalarString(value) if isinstance(value, str) and "\n" in value else value

    stream = io.StringIO()
    new_yaml().dump({name: styled(value) for name, value in fields.items()}, stream)
    return stream.getvalue()


def _refuse_text(fault: str) -> NoReturn:
    raise RefusedError(f"The text {fault}", field="text")


def _validate(text: str, fields: dict[str, object]) -> None:
    texts = [("text", text), *((k, v) for k, v in fields.items() if isinstance(v, str))]
    texts += ((k, str(item)) for k, v in fields.items() if isinstance(v, list) for item in v)
    if not text.strip() or sum(len(each) for _, each in texts) > _MAX_TEXT:
        _refuse_text(f"must have 1 to {_MAX_TEXT:,} characters, its fields included.")
    for name, known in _CHOICES.items():
        if fields[name] not in (None, *known):
            raise RefusedError(f"`{name}` must be one of {', '.join(known)}.")
    if fields["importance"] not in (None, *range(1, 11)):
        raise RefusedError("`importance` must be from 1 to 10.")
    for name, each in texts:
        with for_field(name):
            _screen(name, each)


def _screen(name: str, text: str) -> None:
    subject = "The text" if name == "text" else f"`{name}`"
    if secrets := find_secrets(text):
        raise RefusedError(
            f"{subject} holds a secret ({secrets[0].kind}), so nothing was written. "
            "Leave the value out."
        )
    if printable(text) != text.replace("\r\n", "\n"):
        raise RefusedError(f"{subject} holds control or invisible characters. Remove them.")


def _repeats(new: ParsedEntry, old: ParsedEntry) -> bool:
    """The same words in the same session, with nothing new on where or how firmly they hold."""
    now, before = new.fields, old.fields
    anchors = {*now.files, *now.commands, *now.errors}
    if anchors.difference(before.files, before.commands, before.errors):
        return False
    if now.correction > before.correction or now.pinned > before.pinned:
        return False
    return (new.session, new.feedback) == (old.session, old.feedback) and normal_form(
        new.prose
    ).casefold() == normal_form(old.prose).casefold()


def record(
    context: Context,
    path: str,
    entry: Composed,
    known: Iterable[ParsedEntry],
    dry_run: bool,
    insisting: bool = False,
) -> ParsedEntry | None:
    """Append the entry; or, if it repeats one, give that one. `insisting` wants its `same_as`."""
    workspace = context.workspace
    with appending(workspace):
        old = workspace.read(path) or b""
        if not old and path in left_out(workspace.git, [path]):
            raise not_checked_out(path)
        new = addition(old, path, entry, known, insisting)
        if isinstance(new, ParsedEntry):
            return new
        if not dry_run:
            append(workspace, path, new)
    return None


def addition(
    old: bytes,
    path: str,
    entry: Composed,
    known: Iterable[ParsedEntry] = (),
    insisting: bool = False,
) -> bytes | ParsedEntry:
    """What to append to a file that holds `old`; or the entry that this one repeats."""
    there = read_screened(old, path).reading.entries
    for other in (*there, *known):
        says_more = insisting and entry.written.fields.same_as != other.fields.same_as
        if _repeats(entry.written, other) and not says_more:
            return other
    end = line_end(old.decode())
    gap = gap_after(old.decode())
    # In an inbox of bullets, the next one must not be taken for part of this entry.
    has_bullets = any(w.text.lstrip()[:2] in ("- ", "* ") for w in there)
    closing = "---\n\n" if has_bullets else ""
    new = (gap + (entry.markdown + closing).replace("\n", end)).encode()
    keys = [w.key for w in read_screened(old + new, path).reading.entries]
    if keys != [*(written.key for written in there), entry.written.key]:
        raise RefusedError(
            "a new entry at its end would be taken for part of the last one. "
            "Close its open code fence or comment, or use another session.",
            path=path,
        )
    return new


def agent_variable() -> str | None:
    """The variable which shows that an agent runs this command, if one does."""
    names = (name for agent in AGENTS.values() for name in agent.variables)
    return next(filter(os.environ.get, names), None)


def agent_name() -> str:
    """Which agent runs this command, as far as its environment tells."""
    variable = agent_variable()
    return next((a.name for a in AGENTS.values() if variable in a.variables), AGENT_AUTHOR)


def session_and_stem(context: Context, given: str | None) -> tuple[str, str]:
    """The session's name, and the name of its files."""
    given = given or current_session(context.workspace.root, by_agent=bool(agent_variable()))
    name = " ".join(given.split())
    if name != redact(printable(name)) or len(name) > _LONGEST_SESSION:
        raise RefusedError(
            f"`session` has at most {_LONGEST_SESSION} printable characters, and no secret "
            "or personal data. Choose another.",
            field="session",
        )
    if name:
        return name, name
    # One person's day is one session, but their branches must not write the same file.
    name = f"{redact(context.workspace.git.author)} {context.today}"
    return name, f"{name} {current_branch(context.workspace.git)}".strip()
