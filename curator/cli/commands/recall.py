"""`curator recall`. With a current index, cli/main.py answers through cli/quick.py instead."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from curator.cli.annotations import Annotation, print_annotations
from curator.cli.app import Json, Limit, PlainCommand, app, open_curator
from curator.cli.terminal import heading, print_json, print_notes, say, table
from curator.errors import RefusedError
from curator.recall.query import note
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator.results import DiffLesson, RecalledLesson, RecallLog, Replay

_MOST_LISTED = 10


@app.command(cls=PlainCommand)
def recall(
    context: typer.Context,
    revisions: Annotated[
        str | None,
        typer.Argument(
            metavar="RANGE",
            help="With --diff: a commit, or a range like main...HEAD. Default: uncommitted work.",
        ),
    ] = None,
    task: Annotated[str | None, typer.Option(metavar="TEXT", help="What you are to do.")] = None,
    file: Annotated[
        list[str] | None, typer.Option(metavar="PATH", help="A file that you are to change.")
    ] = None,
    code: Annotated[str | None, typer.Option(metavar="TEXT", help="Code that you write.")] = None,
    command: Annotated[str | None, typer.Option(metavar="TEXT", help="A command to run.")] = None,
    error: Annotated[
        str | None, typer.Option(metavar="TEXT", help="An error that you met.")
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Name the lessons that a change runs into.")
    ] = False,
    github: Annotated[
        bool, typer.Option("--github", help="With --diff: print GitHub annotations.")
    ] = False,
    replay: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Show what would have come on the last N commits."),
    ] = None,
    log: Annotated[
        bool, typer.Option("--log", help="List the last 20 things that hooks showed, and why.")
    ] = False,
    limit: Limit = None,
    as_json: Json = False,
) -> None:
    """Give the lessons that apply to a task, file, code, command or error; mostly none."""
    has_query = bool(file) or any(text is not None for text in (task, code, command, error))
    if revisions is not None and not diff:
        raise RefusedError("A range needs --diff. For words, use `curator recall --task TEXT`.")
    if [has_query, diff, bool(replay), log].count(True) != 1:
        raise RefusedError(
            "Say what you are doing with --task, --file, --code, --command or --error, as in "
            '`curator recall --task "add a webhook"`. Or use --diff, --replay or --log alone.'
        )
    if github and (as_json or not diff):
        raise RefusedError("--github goes with --diff, and without --json.")
    if limit and not log:
        raise RefusedError("--limit goes with --log. Recall gives three lessons at most.")
    curator = open_curator(context.obj)
    show: Callable[[Any], None]
    result: Any
    if log:
        result = curator.recall_log(limit=limit) if limit else curator.recall_log()
        show = print_log
    elif replay:
        result, show = curator.recall_replay(replay), print_replay
    elif diff:
        result = curator.recall_diff(revisions)
        show = print_notices if github else print_diff_lessons
    else:
        texts = {"task": task, "code": code, "command": command, "error": error}
        result = curator.recall(files=file or (), **{k: text or "" for k, text in texts.items()})
        show = print_recalled
    if as_json:
        show = print_json
    show(result)


def print_recalled(found: Sequence["RecalledLesson"]) -> None:
    print_notes([(lesson, lesson.reason) for lesson in found])


def print_diff_lessons(found: Sequence["DiffLesson"]) -> None:
    for lesson in found:
        say((f"{' '.join(lesson.file.splitlines())}:{lesson.file_line}", "bold"))
        say("  ", note(lesson, lesson.reason))
    if not found:
        print_notes([])


def print_replay(replay: "Replay") -> None:
    told = [commit for commit in replay.commits if commit.lessons]
    for commit in told:
        say((f"{commit.commit[:7]} {commit.subject}", "bold"))
        for lesson in commit.lessons:
            say("  ", note(lesson, lesson.reason))
    notes = counted(sum(len(commit.lessons) for commit in told), "note")
    heading(f"{notes} on {len(told)} of {counted(len(replay.commits), 'commit')}")
    most = replay.most_shown[:_MOST_LISTED]
    table(([counted(m.commits, "commit"), m.id, shorten(m.statement, 70)] for m in most), "  ")
    if most:
        say("If one is not useful: `curator mute ID`, or with `--file GLOB` only in some files.")
    if replay.unanswered:
        lessons = counted(replay.unanswered, "lesson")
        say(f"Waiting for a card: {lessons}. `curator refine` makes their recall precise.")


def print_notices(found: Sequence["DiffLesson"]) -> None:
    notices = (
        Annotation("notice", f.file, f.file_line, f.id, note(f, f.reason).removeprefix("- "))
        for f in found
    )
    print_annotations(notices, "curator recall --diff")


def print_log(log: "RecallLog") -> None:
    if not log.tokens_by_session:
        say("No hook has shown a lesson here yet. `curator install hooks` sets them up.")
        return
    for shown in log.shown:
        when = shown.time[:19].replace("T", " ")
        verb = "denied at" if shown.denied else "shown at"
        tokens = counted(shown.tokens, "token")
        say((f"{when}  {shown.agent} {shown.session}  {verb} {shown.moment}, {tokens}", "dim"))
        say("  ", f"{shown.id}  {shown.statement}".strip())
        say(f"  Why: {shown.reason}")
    sessions = counted(len(log.tokens_by_session), "session")
    heading(f"{counted(log.tokens, 'token')} in {sessions}")
    listed = dict.fromkeys(shown.session for shown in log.shown)
    table(([name or "(no session)", f"{log.tokens_by_session[name]:,}"] for name in listed), "  ")
