"""The summary's lines, each with its note if the lesson cites something that is gone."""

from curator.curation.summary import wanted_lines
from curator.engine.citations import broken_citations
from curator.engine.draft import Draft
from curator.render.outdated import LABEL, outdated_note
from curator.render.outline import Outline
from curator.render.summary import Line


def summary_lines(draft: Draft, written: Outline) -> list[Line]:
    """What the summary should say. A note is part of its line, so both fit the cap or neither."""
    memory, citations = draft.memory, broken_citations(draft)
    notes = {p.id: outdated_note(citations.of(p)) for p in memory.lessons}
    lines = wanted_lines(memory, written, draft.context.settings.min_sessions, draft.today)
    return [
        line._replace(text=f"{line.text} ({LABEL.lower()}: {note})")
        if (note := notes.get(line.pattern or ""))
        else line
        for line in lines
    ]
