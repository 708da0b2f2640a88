"""Lessons from commands that an agent called wrongly, and then rightly."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from curator.agents.conversation import Conversation, Turn
from curator.capture.fixes import Fix, find_fix
from curator.capture.inbox import Details, compose, record
from curator.capture.past_sessions import session_label
from curator.capture.usage_errors import UsageError, has_all, is_help, steps_of, usage_error
from curator.errors import RefusedError
from curator.memory.context import Context
from curator.memory.steps import read_state
from curator.recall.triggers.extract import SOURCE, would_recall
from curator.results import CapturedEntry
from curator.screening import redact
from curator.screening.personal import without_private_paths
from curator.store.inbox import session_file
from curator.text.digest import digest
from curator.text.markup import code_span
from curator.text.phrases import printable, shorten

_MOST_TRIES = 5  # commands after the failure, among which one must work
_LONGEST_LINE = 8_000
_LONGEST_QUOTE, _LONGEST_ERROR = 300, 100
_TOLD_BY_NAME = ("program", "option", "subcommand", "ignored", "glob")
_MOST_SESSIONS = 3  # a pattern needs three; more would only fill the inbox


class Occurrence(NamedTuple):
    """All its text is redacted, and has no path of the person's machine."""

    topic: str  # how the statement opens; the same for each occurrence of one mistake
    statement: str
    command: str  # the wrong form; empty if only the error tells it from the right one
    error: str
    quote: str
    turn: str  # the same in each fork that copies it
    session: str
    day: dt.date | None
    is_marked: bool  # the log says that the command failed, and not only its output


def occurrences_in(conversation: Conversation, root: str) -> Iterator[Occurrence]:
    def clean(text: str) -> str:
        text = without_private_paths(text[:_LONGEST_LINE], [conversation.folder, root])
        return redact(printable(text))

    for position, turn in enumerate(conversation.turns):
        error = _error_in(turn)
        if not turn.command or not error:
            continue
        retries = list(_retries(conversation.turns, position, error))
        if not retries:
            continue
        lines = [clean(line) for line in error.lines[:8]]
        error = error._replace(message=clean(error.message), lines=lines)
        failed = clean(turn.command.line)
        for worked in map(clean, retries):
            if fix := find_fix(error, failed, worked):
                right = [worked, *_plain_successes(conversation, error)]
                if fix.is_wrong_form and not _tells_apart(fix, right):
                    fix = fix._replace(is_wrong_form=False)
                if fix.is_wrong_form or _message(error):
                    yield _occurrence(conversation, turn, failed, error, fix)
                break


def surest(occurrences: Sequence[Occurrence]) -> list[Occurrence]:
    """A complaint with no failure may be a log that was printed. It counts where proof is short."""
    marked = Counter(
        topic for topic, _ in {(s.topic, s.session) for s in occurrences if s.is_marked}
    )
    return [each for each in occurrences if each.is_marked or marked[each.topic] < 2]


def _tells_apart(fix: Fix, right: list[str]) -> bool:
    """Whether recall would speak before the wrong command, and before none that worked."""
    form, remedy = fix.subject, fix.remedy
    speaks = partial(would_recall, form, remedy)
    return speaks(form) and not any(map(speaks, right))


def _plain_successes(conversation: Conversation, error: UsageError) -> list[str]:
    """A script that one folder lacks may be in another. A pipe or a list could hide a failure."""
    if error.fault != "subcommand":
        return []
    lines = {t.command.line for t in conversation.turns if t.command and not _error_in(t)}
    return [line for line in lines if not re.search(r"[|;\n]", line)]


def _error_in(turn: Turn) -> UsageError | None:
    if not turn.command:
        return None
    return usage_error(turn.text, turn.command.failed) or (
        UsageError("other", "", [""]) if turn.command.failed else None
    )


def _retries(turns: Sequence[Turn], position: int, error: UsageError) -> Iterator[str]:
    """The commands that worked soon after."""
    is_certain = error.fault in _TOLD_BY_NAME or is_help(error.message)
    left = 1 if error.fault == "other" else _MOST_TRIES
    failed = turns[position].command
    steps = steps_of(failed.line[:_LONGEST_LINE]) if failed else []
    has_edited, got_past = False, set()
    for turn in (turns[n] for n in range(position + 1, len(turns))):
        has_edited = has_edited or bool(turn.files)
        if not turn.command:
            continue
        again = _error_in(turn)
        is_past_it = not again or again.fault != error.fault
        if is_past_it and not has_edited:
            got_past.add(turn.command.line)
        # An edit may be what made it work, unless the error had gone before that.
        if not again and (is_certain or turn.command.line in got_past):
            yield turn.command.line
        if is_past_it and has_all(steps, steps_of(turn.command.line[:_LONGEST_LINE])):
            return  # so the call was right, and something else was missing
        left -= 1
        if not left:
            return


def _occurrence(
    conversation: Conversation, turn: Turn, failed: str, error: UsageError, fix: Fix
) -> Occurrence:
    message = _message(error)
    said = f" with {code_span(message)}" if message else ""
    subject = code_span(shorten(" ".join(fix.subject.split()), _LONGEST_ERROR))
    topic = f"{subject} fails here" if fix.is_wrong_form else f"{subject} can fail here{said}"
    session = session_label(conversation)
    return Occurrence(
        topic=topic,
        statement=f"{topic}{said if fix.is_wrong_form else ''}. {fix.remedy}",
        command=fix.subject if fix.is_wrong_form else "",
        error=message,
        quote=shorten(" ".join(failed.split()), _LONGEST_QUOTE),
        turn=digest(turn.id or f"{turn.time or session} {turn.index} {failed}"),
        session=session,
        day=turn.time.date() if turn.time else None,
        is_marked=bool(turn.command and turn.command.failed),
    )


def _message(error: UsageError) -> str:
    """Without what differs from one time to the next."""
    if is_help(error.message):
        return ""
    if error.fault == "glob":
        return "no matches found"
    message = re.sub(r'^\{\s*"\w+":\s*"', "", error.message)  # an answer in JSON
    message = re.split(r"\. |\.?\\n| \(| at <|; ", message)[0]
    return shorten(" ".join(message.split()).strip(" .:*"), _LONGEST_ERROR)


def write_entries(
    context: Context, occurrences: Sequence[Occurrence], dry_run: bool
) -> tuple[list[CapturedEntry], dict[str, str]]:
    """The new entries, and each topic's statement. Its occurrences all get that one, to group."""
    if not occurrences:
        return [], {}
    by_topic = defaultdict(list)
    for occurrence in occurrences:
        by_topic[occurrence.topic].append(occurrence)
    pending = read_state(context)
    # The ledger also remembers the entries that a person has deleted.
    seen = [s for s in pending.ledger.seen.values() if s.confidence == "auto"]
    cited = {entry.written.fields.evidence for entry in pending.memory.entries.values()}
    added: list[CapturedEntry] = []
    statements = {}
    for topic, found in by_topic.items():
        earlier = [s for s in seen if s.statement.startswith((f"{topic}.", f"{topic} with "))]
        commonest = Counter(each.statement for each in found).most_common(1)[0][0]
        statements[topic] = earlier[0].statement if earlier else commonest
        sessions = {each.session for each in earlier}
        new = {
            s.session: s for s in found if s.session not in sessions and _evidence(s) not in cited
        }
        chosen = list(new.values())[: max(_MOST_SESSIONS - len(sessions), 0)]
        errors = list(dict.fromkeys(each.error for each in found if each.error))[:3]
        try:
            added += _write(context, statements[topic], errors, chosen, dry_run)
        except RefusedError as error:
            context.warn([f"One lesson was passed over. {error}"])
    return added, statements


def _evidence(occurrence: Occurrence) -> str:
    return f"turn {occurrence.turn}"


def _write(
    context: Context, statement: str, errors: list[str], chosen: list[Occurrence], dry_run: bool
) -> Iterator[CapturedEntry]:
    # Named by what it holds, so that no two branches write one file differently.
    path = session_file(f"{SOURCE}-{digest(repr([statement, *chosen]), 8)}", ".md")
    for occurrence in chosen:
        details = Details(
            confidence="auto",
            source=SOURCE,
            commands=[occurrence.command] if occurrence.command else [],
            errors=errors,
            evidence=_evidence(occurrence),
        )
        day = min(occurrence.day or context.today, context.today)
        entry = compose(statement, occurrence.session, day, details, path)
        if not record(context, path, entry, (), dry_run):
            written = entry.written
            yield CapturedEntry(
                id=written.key, statement=written.statement, session=occurrence.session, file=path
            )
