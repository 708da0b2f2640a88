"""`add` and `used`: record a lesson with its card, or its use, and say how it stands."""

from collections.abc import Mapping
from dataclasses import replace

from curator.capture.inbox import Details, agent_name, compose, record, session_and_stem
from curator.cards.card import card_of, card_path, render_card
from curator.cards.verify import screened, unfounded
from curator.errors import CuratorError, RefusedError, for_field
from curator.matching.near_copies import is_verbatim, plain_opposites
from curator.memory import views
from curator.memory.card_evidence import invented, recent_trial
from curator.memory.context import Context, in_any_scope, scope_context
from curator.memory.lookup import in_order_of_precedence
from curator.memory.sessions import distinct_sessions, is_occurrence
from curator.memory.state import PendingState
from curator.memory.steps import read_state
from curator.model import SCOPES, Card, ParsedEntry, Pattern
from curator.recall.catalogue import Catalogue, Catalogues
from curator.results import Added, Mention, Used
from curator.store import layout
from curator.store.inbox import append, appending, session_file
from curator.store.settings import Settings
from curator.store.workspace import Workspace

_NEAREST = 3
_WORTH_NAMING = 0.3
_SHARED_INBOX = ("learnings", "learnings.md", layout.INBOX)


def add(
    context: Context,
    catalogues: Catalogues,
    text: str,
    session: str | None,
    scope: str,
    to: str,
    details: Details,
    card_keys: Mapping[str, object],
    dry_run: bool,
) -> Added:
    """Loads no NLI model: whether it joins a pattern by meaning is for the next run to say."""
    if scope not in SCOPES:
        raise RefusedError(f"`scope` must be one of {', '.join(SCOPES)}.", field="scope")
    if to not in ("session", *_SHARED_INBOX):
        raise RefusedError("`to` must be session or learnings.md.")
    name, stem = session_and_stem(context, session)
    path = layout.INBOX if to in _SHARED_INBOX else session_file(stem, ".md")
    entry = compose(text, name, context.today, details, path)
    target = _target(context, scope, dry_run)
    catalogue = _catalogue(context, catalogues, scope)
    card, dropped = _verified_card(
        catalogue.pending if catalogue else None, text, details, card_keys
    )
    alike, opposed = _copies_and_opposites(catalogue, entry.written)
    with for_field("same_as"):
        named = catalogue.pending.find(details.same_as) if catalogue and details.same_as else None
    home = named or next(iter(alike), None)
    if card:  # globs that the card has lost would show the lesson on every edit
        details = replace(details, files=card.files)
    if home or card:
        same_as = home.id if home else details.same_as
        entry = compose(text, name, context.today, replace(details, same_as=same_as), path)
    known = _shared_entries(catalogue)
    earlier = record(target, path, entry, known, dry_run, insisting=bool(named)) if target else None
    joining = _copies_and_opposites(catalogue, named.representative.written)[0] if named else alike
    sessions = _sessions(catalogue, joining, entry.written)
    needed = (target.settings if target else Settings()).min_sessions

    def mention(pattern: Pattern | None) -> Mention | None:
        return (
            views.mention(catalogue.pending.memory, pattern.id) if catalogue and pattern else None
        )

    kept = earlier or entry.written
    id_ = catalogue.pending.ledger.ids.get(kept.key, kept.key) if catalogue else kept.key
    workspace = target.workspace if target else None
    return Added(
        id=id_,
        statement=kept.statement,
        status="skipped" if earlier else "added",
        session=name,
        file=kept.source,
        scope=scope,
        session_count=sessions,
        needed=needed,
        progress=_progress(sessions, needed),
        joins=mention(home),
        opposes=mention(next(iter(opposed), None)),
        nearest=_nearest(context, catalogue, kept, opposed) if catalogue else [],
        held=entry.written.hazard,
        card=_keep_card(workspace, card, id_, kept.statement, dry_run) if card else None,
        dropped=dropped,
        dry_run=dry_run,
    )


def _target(context: Context, scope: str, dry_run: bool) -> Context | None:
    """A dry run does not create the global workspace, so before the first add there is none."""
    target = scope_context(context, scope, creating=not dry_run)
    if not target and scope == "team":
        raise RefusedError(
            "`scope` names no workspace yet. Set `team` in your personal settings, "
            "or CURATOR_TEAM.",
            field="scope",
        )
    return target


def _shared_entries(catalogue: Catalogue | None) -> list[ParsedEntry]:
    entries = catalogue.pending.entries.values() if catalogue else ()
    return [entry.written for entry in entries if not entry.written.private]


def _progress(sessions: int, needed: int) -> str:
    if sessions > needed:
        return f"{sessions} sessions ({needed} needed)"
    return f"{sessions} of {needed} sessions"


def _catalogue(context: Context, catalogues: Catalogues, scope: str) -> Catalogue | None:
    try:
        return catalogues.get(scope)
    except RefusedError as error:  # a fault in another file is no reason to lose this lesson
        context.warn([error])
        return None


def _copies_and_opposites(
    catalogue: Catalogue | None, new: ParsedEntry
) -> tuple[list[Pattern], list[Pattern]]:
    """The patterns that it repeats verbatim, oldest first, and those it plainly contradicts."""
    alike: dict[str, Pattern] = {}
    opposed: dict[str, Pattern] = {}
    terms = set(new.statement.casefold().split())
    for pattern, entry in catalogue.index.rows if catalogue else ():
        if entry.written.source == layout.MEMORY:  # a person's own bullet gathers no occurrences
            continue
        if entry.written.private:  # no run could follow a link to it
            continue
        old = entry.written.statement
        # A quick look first: texts that share few words are neither, if they have words.
        if len(terms) > 3 and 3 * len(terms.intersection(old.casefold().split())) < len(terms):
            continue
        if plain_opposites(new.statement, old):
            opposed[pattern.id] = pattern
        elif is_verbatim(new.statement, old):
            alike[pattern.id] = pattern
    return in_order_of_precedence(alike.values()), list(opposed.values())


def _sessions(catalogue: Catalogue | None, patterns: list[Pattern], new: ParsedEntry) -> int:
    """Counting the entries that the next run will join to these patterns too."""
    names = {session for pattern in patterns for session in pattern.sessions}
    ids = {pattern.id for pattern in patterns}
    for pattern, entry in catalogue.index.rows if catalogue and ids else ():
        if not ids.isdisjoint(entry.written.fields.same_as):
            names.update(pattern.sessions)
    if new.session and is_occurrence(new):
        names.add(new.session)
    return len(distinct_sessions(names))


def _nearest(
    context: Context, catalogue: Catalogue, new: ParsedEntry, opposed: list[Pattern]
) -> list[Mention]:
    try:
        ranked = catalogue.index.search(new.statement)
    except CuratorError as error:
        context.warn([f"The lesson is recorded, but its nearest patterns are not known. {error}"])
        return []
    found: dict[str, Mention] = {}
    against = {pattern.id for pattern in opposed}
    for pattern, entry, score in ranked:
        if score < _WORTH_NAMING or len(found) == _NEAREST:
            break
        other = entry.written.key != new.key and pattern.id not in against
        joinable = pattern.id in catalogue.pending.memory.patterns
        if other and joinable and catalogue.index.is_advisable(pattern, entry):
            note = f"{score:.0%} alike"
            mention = views.mention(catalogue.pending.memory, pattern.id, note)
            found.setdefault(pattern.statement.casefold(), mention)
    return list(found.values())


def used(context: Context, reference: str, session: str | None, dry_run: bool) -> Used:
    """The use is recorded in the workspace that has the lesson."""
    workspace, pattern = in_any_scope(
        context, lambda c: (c.workspace, read_state(c).find(reference))
    )
    name, stem = session_and_stem(context, session)
    path, line = session_file(stem, ".used"), f"{context.today} {pattern.id}".encode()
    with appending(workspace):
        old = workspace.read(path) or b""
        new = line not in old
        if new and not dry_run:
            gap = b"\n" if old and not old.endswith(b"\n") else b""
            append(workspace, path, gap + line + b"\n")
    return Used(
        id=pattern.id,
        statement=pattern.statement,
        session=name,
        file=path if workspace is context.workspace else str(workspace.root / path),
        new=new,
        dry_run=dry_run,
    )


def _verified_card(
    pending: PendingState | None, text: str, details: Details, keys: Mapping[str, object]
) -> tuple[Card | None, list[str]]:
    """With a reason for each trigger that was left out. Raises `RefusedError` for a bad card.

    An entry's own fields can hold `files`, `commands` and `errors`, so those alone make no card.
    """
    if not any(keys.values()):
        return None, []
    fields = {"files": details.files, "commands": details.commands, "errors": details.errors}
    card = screened(card_of({"entry": "", "by": agent_name(), **fields, **keys}))
    if not pending:
        return card, []
    (quoted,) = invented(pending, [(card, f"{text}\n{details.why or ''}\n{details.notes or ''}")])
    if quoted:
        raise RefusedError(unfounded(quoted), field="rule")
    return recent_trial(pending, [card]).narrowed(card)


def _keep_card(
    workspace: Workspace | None, card: Card, entry: str, statement: str, dry_run: bool
) -> str | None:
    """Its file, which the next run commits with the entry. None if it has nothing to say."""
    if not (card.rule or card.always or card.has_triggers):
        return None
    card = replace(card, entry=entry)
    path = card_path(card, statement)
    if workspace and not dry_run:
        with appending(workspace):
            if not workspace.is_taken(path):
                append(workspace, path, render_card(card))
    return path
