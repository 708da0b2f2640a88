"""From a hook's event to what the agent is told. Only a violation is said twice in one context."""

from collections.abc import Callable
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, NamedTuple

from curator.agents.events import STARTS, STOP_HEADING, HookEvent, Hooks
from curator.recall import session_start
from curator.recall.fresh import fresh_index
from curator.recall.index import Opening, RecallIndex, SummaryLine
from curator.recall.query import Lesson, Query, Recalled, note, notes, query_of
from curator.recall.select import recall
from curator.recall.shown import Row, Shown, prune_sessions, write_log
from curator.store import layout
from curator.text.digest import digest

if TYPE_CHECKING:
    from curator.recall.checks import Finding

_OWN_FILES = (
    layout.MEMORY,
    layout.SUMMARY,
    layout.SESSIONS,
    layout.INCIDENTS,
    layout.CARDS + "/",
    layout.LEDGER,
    layout.DAILY_ARCHIVE,
    layout.COLD,
)
_LESSON_SUFFIXES = (".md", ".mdc", ".markdown", ".txt", ".yaml", ".yml", ".jsonl")
_STARTED = "start"
_HURRIED, _CAUGHT_UP = "start without the index", "rest of the start"
_DENIAL_HEADING = "This command was not run. A person here confirmed a lesson about it:"
_DENIAL_ENDING = "If the lesson does not apply, running the same command again is allowed."
_REFUSAL_HEADING = "This edit was not made. It breaks a rule that a person here enforces:"
_REFUSAL_ENDING = "Write it as the rule says. If the rule cannot apply here, tell the user."
_STOP_ENDING = "Mend what is a mistake. Leave what is not, or is not your work."
_MOST_LISTED = 10  # lessons, in a refusal or at a stop


class Reply(NamedTuple):
    text: str = ""
    denies: bool = False


def reply_to(root: Path, hooks: Hooks, event: HookEvent, command: str) -> Reply:
    """`command` is how the agent is told to start curator."""
    if event.kind in STARTS:
        index = fresh_index(root, whole=True)
        start = _respond_to_start(root, hooks, event, _opening(index), command)
        _watch(root, hooks, event, index)
        if not event.prompt:
            return start
        first = _respond_in_turn(root, hooks, event._replace(kind="prompt"), index, command)
        return Reply(f"{start.text}\n\n{first.text}".strip())
    if event.kind == "compact":  # the context is emptied, so its lessons may be shown again
        Shown(root, event.session, event.subagent).claim([], forget=True)
        return Reply()
    if event.kind == "stop":
        return _respond_to_stop(root, hooks, event)
    if STOP_HEADING in event.prompt:
        return Reply()
    index = fresh_index(root) if event.prompt or any(event.call) else None
    reply = _respond_in_turn(root, hooks, event, index, command)
    if event.kind != "before-tool" and (rest := _rest_of_start(root, hooks, event, index)):
        return Reply(f"{rest}\n\n{reply.text}".strip())
    return reply


def _respond_in_turn(
    root: Path, hooks: Hooks, event: HookEvent, index: RecallIndex | None, command: str
) -> Reply:
    _watch(root, hooks, event, index)
    if event.prompt:
        from curator.agents.prompts import own_words

        event = event._replace(prompt=own_words(event.prompt))
    if event.kind == "before-tool" and event.call.edits:
        return _respond_before_edit(root, hooks, event, index)
    reply = _respond(root, hooks, event, index) if index else Reply()
    if event.kind == "prompt" and (line := _ask_to_record(root, hooks, event, command)):
        return Reply(f"{reply.text}\n\n{line}".strip())
    return reply


def _opening(index: RecallIndex | None) -> Opening | None:
    return index.opening() if index and not index.is_partial else None


def _rest_of_start(root: Path, hooks: Hooks, event: HookEvent, index: RecallIndex | None) -> str:
    """What a start had to leave out, since the index was not ready. It comes once."""
    shown = Shown(root, event.session, event.subagent)
    known = shown.keys()
    opening = _opening(index) if _HURRIED in known and _CAUGHT_UP not in known else None
    if not opening or not shown.claim([_CAUGHT_UP]):
        return ""
    files = hooks.instruction_files(root)
    loaded = session_start.loaded_bullets(root, files, hooks.follows_imports)
    new = shown.claim(map(_rule_key, opening.new_rules)) or set()
    rules = [rule for rule in opening.new_rules if _rule_key(rule) in new]
    rules = [rule for rule in rules if session_start.bare_words(rule.text) not in loaded]
    told = session_start.stored_bullets(root, proven=True)
    summary = session_start.summary(root, opening.summary, loaded | told)
    text = session_start.start_text(summary, rules, "", hooks.most_characters // 2)
    if text:
        row = _text_row("The rest of the summary", "the index is now ready", text)
        _log(root, hooks, event, event.kind, [row])
    return text


def _respond_to_start(
    root: Path, hooks: Hooks, event: HookEvent, opening: Opening | None, command: str
) -> Reply:
    """The summary and the new standing rules, less what the agent has already."""
    files = hooks.instruction_files(root)
    loaded = session_start.loaded_bullets(root, files, hooks.follows_imports)
    unsure = set() if opening else {_HURRIED}
    if not opening:  # a person may have deleted any of these since the summary was written
        opening, loaded = Opening(), loaded | session_start.stored_bullets(root, proven=False)
    rules = [
        rule for rule in opening.new_rules if session_start.bare_words(rule.text) not in loaded
    ]
    keys = {_STARTED, *unsure, *map(_rule_key, rules)}
    shown = Shown(root, event.session, event.subagent)
    new = None if event.start == "unkept" else shown.claim(keys, forget=event.start == "emptied")
    if event.start == "forked" or (new is None and event.start == "resumed"):
        return Reply()
    if new is None:
        new = keys
    rules = [rule for rule in rules if _rule_key(rule) in new]
    summary = session_start.summary(root, opening.summary, loaded) if _STARTED in new else ""
    how = session_start.how_to_record(command, event.session) if _STARTED in new else ""

    rows = [_text_row(rule.text, "a new standing rule", rule.text, rule.id) for rule in rules]
    if how:
        said = "The summary, and how to record a lesson" if summary else "How to record a lesson"
        rows.append(_text_row(said, "at every start", summary + how))
    _log(root, hooks, event, event.kind, rows)
    prune_sessions(root)
    return Reply(session_start.start_text(summary, rules, how, hooks.most_characters))


def _watch(root: Path, hooks: Hooks, event: HookEvent, index: RecallIndex | None) -> None:
    """Note what is there as a session or a turn begins, so that its stop does not blame that."""
    begins = event.kind in ("session-start", "prompt") and event.session
    is_subagent = event.subagent and event.kind == "prompt"
    if begins and not is_subagent and "stop" in hooks.events and index and index.has_checks():
        from curator.recall.checks.stop import watch

        watch(root, event)


def _respond_to_stop(root: Path, hooks: Hooks, event: HookEvent) -> Reply:
    index = fresh_index(root)
    if not index or not index.has_checks():
        return Reply()
    from curator.recall.checks.stop import left_behind

    lines = _listed(root, hooks, event, left_behind(root, index, event, _is_work(root, index)))
    return Reply("\n".join([STOP_HEADING, *lines, _STOP_ENDING]) if lines else "")


def _respond_before_edit(
    root: Path, hooks: Hooks, event: HookEvent, index: RecallIndex | None
) -> Reply:
    """Warnings wait until the edit is made, since only then do all agents listen."""
    if not index or not index.has_checks():
        return Reply()
    from curator.recall.checks.edits import foresee

    found = foresee(root, index, event, _is_work(root, index))
    lines = _listed(root, hooks, event, [each for each in found if each.lesson.enforced])
    return Reply("\n".join([_REFUSAL_HEADING, *lines, _REFUSAL_ENDING]), True) if lines else Reply()


def _listed(root: Path, hooks: Hooks, event: HookEvent, found: "list[Finding]") -> list[str]:
    """A note for each lesson, which is also logged."""
    from curator.recall.checks import places

    lessons = {each.lesson.key: each.lesson for each in found}
    listed = sorted(lessons.values(), key=lambda lesson: not lesson.enforced)[:_MOST_LISTED]
    told = [Recalled(each, f"at {places(found, each)}", False, each.tokens) for each in listed]
    denies = event.kind == "before-tool"
    if told:
        _log(root, hooks, event, "edit" if denies else "stop", [*map(_lesson_row, told)], denies)
    return [note(each.lesson, each.reason) for each in told]


def _respond(root: Path, hooks: Hooks, event: HookEvent, index: RecallIndex) -> Reply:
    """To a prompt or a tool call."""
    found = _query_at(root, hooks, index, event)
    if not found:
        return Reply()
    name, queries = found
    shown = Shown(root, event.session, event.subagent)
    known = shown.keys()
    is_before = event.kind == "before-tool"

    def is_known(each: Recalled) -> bool:
        if each.blocks and is_before:
            return _denial_key(each.lesson) in known
        # The summary was read long before the command that it warns of, or its error.
        is_for_command = event.call.command and not each.file
        return each.lesson.key in known or (each.lesson.in_summary and not is_for_command)

    def is_loaded(each: Recalled) -> bool:
        if each.file and hooks.agent in each.lesson.in_rules_of and _loads_rules(hooks, event):
            return True
        if not each.lesson.instruction_files or (event.call.command and not each.file):
            return False
        opened = "" if event.call.command else each.file  # a shell's `cat` loads nothing
        files = each.lesson.instruction_files
        return any(session_start.has_loaded(root, hooks, path, opened) for path in files)

    recalled = recall(index, *queries, is_known=is_known, is_loaded=is_loaded)
    denies = is_before and any(each.blocks for each in recalled)
    if not recalled or (is_before and not denies and not hooks.listens_before_tool):
        return Reply()
    recalled = _claim_denials(shown, recalled) if denies else _claim(shown, recalled, is_before)
    if not recalled:
        return Reply()
    _log(root, hooks, event, name, [*map(_lesson_row, recalled)], denies)
    if not denies:
        return Reply(notes(recalled))
    lines = [note(each.lesson, each.reason) for each in recalled]
    return Reply("\n".join([_DENIAL_HEADING, *lines, _DENIAL_ENDING]), denies=True)


def _loads_rules(hooks: Hooks, event: HookEvent) -> bool:
    """Whether the call made the agent load the rule files for its files."""
    from curator.agents.loading import RULE_FOLDERS

    is_unread = any(edit.is_whole for edit in event.call.edits)
    return not event.call.command and (not is_unread or RULE_FOLDERS[hooks.agent].on_write)


def _query_at(
    root: Path, hooks: Hooks, index: RecallIndex, event: HookEvent
) -> tuple[str, list[Query]] | None:
    """With its name in the log."""
    if event.kind == "prompt":
        return "prompt", [query_of(root, root, task=event.prompt)]
    if event.call.command:
        return _command_queries(root, hooks, index, event)
    if event.kind != "after-tool":
        return None
    queries = _file_queries(root, hooks, index, event)
    return ("edit" if _is_edit(event) else "read", queries) if queries else None


def _is_edit(event: HookEvent) -> bool:
    return any(edit.new or edit.replaced for edit in event.call.edits)


def _file_queries(root: Path, hooks: Hooks, index: RecallIndex, event: HookEvent) -> list[Query]:
    start, call = Path(event.folder or root), event.call
    every = (query_of(root, start, files=[edit.path], code=edit.new) for edit in call.edits)
    is_work = _is_work(root, index)
    queries = [q for q in every if q.files and is_work(q.files[0])]
    if _is_edit(event) and index.has_checks():
        from curator.recall.checks.edits import written

        found = written(root, index, event, is_work, hooks.hears_twice)
        queries = [q._replace(violations=found.get(q.files[0], ())) for q in queries]
    return queries


def _command_queries(
    root: Path, hooks: Hooks, index: RecallIndex, event: HookEvent
) -> tuple[str, list[Query]] | None:
    """For the line itself and, once it has run, for its failure and its files."""
    from curator.shell.commands import parse, working

    query = query_of(root, root, command=event.call.command, error=event.output)
    commands = parse(query.command)
    ours = [each.program == "curator" for each in working(commands) if not each.step.fed_by]
    if ours and all(ours):
        return None
    if event.kind == "before-tool":
        return "command", [query]
    from curator.recall.shell_edits import shell_edits
    from curator.shell.outcome import has_failed

    edits = shell_edits(commands, Path(event.folder or root, event.call.folder))
    files = _file_queries(root, hooks, index, event._replace(call=event.call._replace(edits=edits)))
    if not any(ours) and has_failed(commands, query.error, event.failed):
        return "failure", [query, *files]
    return "command", [query._replace(error=""), *files]


def _is_work(root: Path, index: RecallIndex) -> Callable[[str], bool]:
    """A test for paths, which files of lessons fail."""

    def is_work(path: str) -> bool:
        if path.startswith(_OWN_FILES):
            return False
        may_hold = PurePosixPath(path).suffix in _LESSON_SUFFIXES
        return not (may_hold and str(root / path) in index.about("stamps"))

    return is_work


def _ask_to_record(root: Path, hooks: Hooks, event: HookEvent, command: str) -> str:
    """The line for a prompt that looks like a correction. It needs no lessons and no index."""
    if event.subagent:  # its prompts come from another agent
        return ""
    from curator.recall.corrections import request_to_record  # tool calls need not compile its cues

    line = request_to_record(event.prompt, command, event.session)
    # One prompt can arrive through two hook files.
    if not line or Shown(root, event.session).claim([f"asked {digest(event.prompt)}"]) == set():
        return ""
    row = _text_row("How to record a correction", "the prompt looks like one", line)
    _log(root, hooks, event, "prompt", [row])
    return line


def _claim(shown: Shown, recalled: list[Recalled], is_before: bool) -> list[Recalled]:
    new = shown.claim(each.lesson.key for each in recalled)
    if new is None:  # with no record, speak only after a tool, or each call would hear it twice
        return [] if is_before else recalled
    return [each for each in recalled if each.violation or each.lesson.key in new]


def _claim_denials(shown: Shown, recalled: list[Recalled]) -> list[Recalled]:
    """None of them unless the denial is on record: otherwise the retry would be denied too."""
    blocking = [each for each in recalled if each.blocks]
    keys = [key for each in blocking for key in (each.lesson.key, _denial_key(each.lesson))]
    new = shown.claim(keys) or set()
    return [each for each in blocking if _denial_key(each.lesson) in new]


def _rule_key(rule: SummaryLine) -> str:
    """Not the lesson's id, which would keep it from being shown for its command."""
    return f"rule {rule.id or rule.text}"


def _denial_key(lesson: Lesson) -> str:
    return f"denied {lesson.key}"


def _log(
    root: Path, hooks: Hooks, event: HookEvent, occasion: str, rows: list[Row], denied: bool = False
) -> None:
    who = {"session": session_start.session_name(event.session), "agent": hooks.agent}
    write_log(root, [{**who, "moment": occasion, "denied": denied, **row} for row in rows])


def _lesson_row(recalled: Recalled) -> Row:
    lesson = recalled.lesson
    about = {"id": lesson.id, "entry": lesson.entry, "statement": lesson.statement}
    return about | {"reason": recalled.reason, "tokens": recalled.tokens}


def _text_row(statement: str, reason: str, text: str, id_: str = "") -> Row:
    tokens = len(text.encode()) // 4 + 1  # a hook cannot wait for the tokenizer
    return {"id": id_, "entry": "", "statement": statement, "reason": reason, "tokens": tokens}
