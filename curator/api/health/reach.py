"""Whether the lessons get to agents."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

from curator.agents import AGENTS, hooks_of
from curator.engine.agent_files import has_hooks_for
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.recall.lessons import may_be_shown
from curator.recall.search_index import SearchIndex
from curator.recall.session_start import loaded_bullets
from curator.recall.shown import read_log
from curator.render.outline import outline
from curator.results import Reach
from curator.store import layout
from curator.text.phrases import counted

_LATELY_DAYS = 7


def hooked_agents(context: Context) -> list[str]:
    """The log counts too, because a person may keep the hooks in their own settings."""
    called = [row["agent"] for row in _shown_lately(context)]
    return [name for name in AGENTS if name in called or has_hooks_for(context.workspace, name)]


def reach(draft: Draft, hooked: Sequence[str]) -> Reach:
    context = draft.context
    index = SearchIndex("project", draft.ageing(), context.matcher)
    recallable = len({p.id for p, entry in index.rows if may_be_shown(index, p, entry)})
    in_summary = len(outline(context.workspace.read_text(layout.SUMMARY)).bullets)
    agents = [name for name in AGENTS if name in hooked or _loads_summary(draft, name)]
    lessons = counted(recallable, "lesson")
    if not recallable:
        headline = "There is no lesson to give an agent yet."
    elif hooked:
        headline = f"{lessons} can be recalled to {', '.join(hooked)}."
    elif agents and not in_summary:
        headline = f"The summary is empty, and no hook recalls the {lessons} here."
    elif agents:
        headline = f"Agents load only the summary: no hook recalls the {lessons} here."
    else:
        headline = f"No agent is given the {lessons} here."
    return Reach(
        headline=headline,
        recallable=recallable,
        in_summary=in_summary,
        agents=agents,
        shown_lately=len({str(row["id"]) for row in _shown_lately(context) if row["id"]}),
    )


def reaches_an_agent(found: Reach, hooked: Sequence[str]) -> bool:
    return bool(found.recallable and (hooked or (found.agents and found.in_summary)))


def _loads_summary(draft: Draft, agent: str) -> bool:
    """From a region, or through an import or a link."""
    root, hooks = draft.context.workspace.root, hooks_of(agent)
    paths = hooks.instruction_files(root)
    if any(file.target.path in paths for file in draft.files.agent_files):
        return True
    summary = loaded_bullets(root, [layout.SUMMARY], follows_imports=False)
    return bool(summary) and summary <= loaded_bullets(root, paths, hooks.follows_imports)


def _shown_lately(context: Context) -> list[dict[str, Any]]:
    since = str(context.today - dt.timedelta(days=_LATELY_DAYS))
    return [row for row in read_log(context.workspace.root) if str(row["time"]) >= since]
