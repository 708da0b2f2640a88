"""Write the sightings of wrong commands into the inbox, a few for each mistake."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from curator.engine.context import Context
from curator.engine.inbox import Details, compose, record
from curator.engine.steps import read_draft
from curator.engine.wrong_commands.sightings import Sighting
from curator.errors import RefusedError
from curator.recall.triggers.captured import SOURCE
from curator.results import CapturedEntry
from curator.store.sessions import session_file
from curator.text.digest import digest

_MOST_SESSIONS = 3  # a pattern needs three; more would only fill the inbox


def write_entries(
    context: Context, sightings: Sequence[Sighting], dry_run: bool
) -> tuple[list[CapturedEntry], dict[str, str]]:
    """The new entries, and each topic's statement. Its sightings all get that one, to group."""
    if not sightings:
        return [], {}
    by_topic = defaultdict(list)
    for sighting in sightings:
        by_topic[sighting.topic].append(sighting)
    draft = read_draft(context)
    # The ledger also remembers the entries that a person has deleted.
    seen = [s for s in draft.state.seen.values() if s.confidence == "auto"]
    cited = {entry.written.fields.evidence for entry in draft.memory.entries.values()}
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


def _evidence(sighting: Sighting) -> str:
    return f"turn {sighting.turn}"


def _write(
    context: Context, statement: str, errors: list[str], chosen: list[Sighting], dry_run: bool
) -> Iterator[CapturedEntry]:
    # Named by what it holds, so that no two branches write one file differently.
    path = session_file(f"{SOURCE}-{digest(repr([statement, *chosen]), 8)}", ".md")
    for sighting in chosen:
        details = Details(
            confidence="auto",
            source=SOURCE,
            commands=[sighting.command] if sighting.command else [],
            errors=errors,
            evidence=_evidence(sighting),
        )
        day = min(sighting.day or context.today, context.today)
        entry = compose(statement, sighting.session, day, details, path)
        if not record(context, path, entry, (), dry_run):
            written = entry.written
            yield CapturedEntry(
                id=written.key, statement=written.statement, session=sighting.session, file=path
            )
