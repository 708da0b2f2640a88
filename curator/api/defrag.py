"""`defrag`: report what tidying would do, and do it as one commit if asked."""

from collections.abc import Collection
from dataclasses import replace
from typing import get_args

from curator.api.health.reach import hooked_agents, reach, reaches_an_agent
from curator.choices import DEFRAG_STEPS
from curator.curation import defrag, quality
from curator.curation.lookup import in_order_of_precedence
from curator.curation.score import score_parts
from curator.engine import views
from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import plan_memory
from curator.engine.steps import match, promote, read_matched_draft
from curator.errors import RefusedError
from curator.model import Memory, Move
from curator.results import Defrag, Grade, Resemblance
from curator.store.facts import Link


@retried
def defragment(
    context: Context, steps: Collection[str], keep: defrag.Keep, apply: bool, dry_run: bool
) -> Defrag:
    if not set(steps) <= set(DEFRAG_STEPS) or keep not in get_args(defrag.Keep):
        strategies = ", ".join(get_args(defrag.Keep))
        raise RefusedError(
            f"The steps are {', '.join(DEFRAG_STEPS)}; the strategies, {strategies}."
        )
    if not apply and not dry_run:
        return _tidy(read_matched_draft(context), steps or DEFRAG_STEPS, keep)[0]
    with changing(context, "defrag", dry_run=dry_run) as job:
        draft = job.draft
        draft.record(match(draft))
        found, moves = _tidy(draft, steps or DEFRAG_STEPS, keep)
        draft.record(promote(draft))
        return replace(found, report=job.apply(plan_memory(draft, moves)))


def _tidy(draft: Draft, steps: Collection[str], keep: defrag.Keep) -> tuple[Defrag, list[Move]]:
    memory, sources = draft.memory, draft.files.archivable_sources
    hooked = hooked_agents(draft.context)
    reaches = reaches_an_agent(reach(draft, hooked), hooked)
    before = sum(score_parts(draft.ageing(sources), reaches).values())
    comparing = "duplicates" in steps or "links" in steps
    pairs = defrag.compared(draft.state, memory, draft.context.matcher) if comparing else []
    same = defrag.duplicates(pairs) if "duplicates" in steps else []
    related = list(defrag.related(pairs, memory)) if "links" in steps else []
    low = _low_quality(memory) if "quality" in steps else []
    for each in same:
        into, other = in_order_of_precedence([memory.patterns[side] for side in each.sides])
        draft.record([defrag.joining(into, other, keep)])
    draft.record(Link(*each.sides) for each in related)
    moves = defrag.dead_wood(draft.ageing(sources)) if "stale" in steps else []
    found = Defrag(
        duplicates=[_resemblance(memory, each) for each in same],
        low_quality=low,
        related=[_resemblance(memory, each) for each in related],
        stale=views.move_infos(moves),
        score_before=before,
        score_after=sum(
            score_parts(draft.ageing(sources), reaches, {m.id for m in moves}).values()
        ),
    )
    return found, moves


def _low_quality(memory: Memory) -> list[Grade]:
    grades = []
    for pattern in memory.patterns.values():
        for entry in (entry for entry in pattern.entries if entry.location == "live"):
            lacking, written = quality.lacks(entry, pattern), entry.written
            grades.append(
                Grade(
                    id=entry.id,
                    statement=written.statement,
                    source=written.source,
                    line=written.line,
                    score=quality.score(lacking),
                    lacks=lacking,
                )
            )
    return sorted((g for g in grades if g.score < quality.LOW), key=lambda grade: grade.score)


def _resemblance(memory: Memory, each: defrag.Likeness) -> Resemblance:
    return Resemblance(
        sides=[views.mention(memory, side) for side in each.sides],
        words=round(each.words, 2),
        meaning=None if each.meaning is None else round(each.meaning, 2),
    )
