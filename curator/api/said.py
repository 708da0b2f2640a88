"""`said`: word or drop the rules that people stated in past sessions."""

from collections.abc import Callable, Sequence

from curator.engine import said_rules as shortlist
from curator.engine.context import Context
from curator.engine.inbox import Details, compose, record, session_and_stem
from curator.engine.outside_judge import BATCH, ask_about_rules
from curator.engine.past_sessions import private
from curator.engine.said_rules import Group
from curator.errors import RefusedError
from curator.results import SaidRuleInfo, SettledRule
from curator.store.past_sessions import DROPPED, settle
from curator.store.sessions import session_file
from curator.text.command import JudgeError
from curator.text.phrases import printable

_MOST_CHARACTERS = 1_000
Confirm = Callable[[str, str], None]  # is given the entry's id and its statement


def said_rules(context: Context) -> list[SaidRuleInfo]:
    return shortlist.shortlist(context.workspace)


def word(
    context: Context, reference: str, text: str, dry_run: bool, confirm: Confirm | None = None
) -> SettledRule:
    """Only a person's wording comes with `confirm`."""
    group = shortlist.find(shortlist.waiting(context.workspace), reference)
    return _word(context, group, text, "transcript", dry_run, confirm)


def drop(context: Context, references: Sequence[str], dry_run: bool) -> list[SettledRule]:
    waiting = shortlist.waiting(context.workspace)
    groups = {g.id: g for g in (shortlist.find(waiting, each) for each in references)}
    return [_drop(context, group, dry_run) for group in groups.values()]


def judge(context: Context, command: str | None, dry_run: bool) -> list[SettledRule]:
    command = command or context.settings.judge
    if not command:
        raise RefusedError("There is no judge. Name one, as in `--judge 'claude -p'`.")
    groups = {group.id: group for group in shortlist.waiting(context.workspace)}
    # One that an instruction file holds needs a person's rewording there, not a second copy.
    rules = [r for r in said_rules(context) if r.id in groups and not (r.held or r.already_in)]
    if not rules:
        return []
    try:
        verdicts = ask_about_rules(rules[:BATCH], command, context.settings.judge_timeout)
    except JudgeError as error:
        raise JudgeError(f"The judge settled nothing: {error}. The rules still wait.") from error
    settled = []
    for rule, answer in verdicts:
        try:
            if answer.verdict == "drop":
                settled.append(_drop(context, groups[rule.id], dry_run))
            elif answer.verdict == "rule":
                wording = answer.wording or ""
                settled.append(_word(context, groups[rule.id], wording, "judge", dry_run))
        except RefusedError as error:
            context.warn([f"The judge's wording of {rule.id} was passed over. {error}"])
    return settled


def _word(
    context: Context,
    group: Group,
    text: str,
    source: str,
    dry_run: bool,
    confirm: Confirm | None = None,
) -> SettledRule:
    line = " ".join(text.split())
    if not 0 < len(line) <= _MOST_CHARACTERS or printable(line) != line:
        raise RefusedError(f"Give a wording of 1 to {_MOST_CHARACTERS:,} printable characters.")
    session, _ = session_and_stem(context, None)
    path = session_file(f"said-{context.today}-{group.id}", ".md")
    details = Details(correction=True, source=source)
    entry = compose(
        private(line, str(context.workspace.root)), session, context.today, details, path
    )
    written = record(context, path, entry, (), dry_run) or entry.written
    if not dry_run:
        if confirm:  # first: if it fails, the rule still waits and can be worded again
            confirm(written.key, written.statement)
        settle(context.workspace, {saying.key: written.key for saying in group.sayings})
    return SettledRule(
        id=group.id,
        outcome="confirmed" if confirm else "reported",
        statement=written.statement,
        entry=written.key,
        dry_run=dry_run,
    )


def _drop(context: Context, group: Group, dry_run: bool) -> SettledRule:
    if not dry_run:
        settle(context.workspace, {saying.key: DROPPED for saying in group.sayings})
    statement = group.best.statement
    return SettledRule(id=group.id, outcome="dropped", statement=statement, dry_run=dry_run)
