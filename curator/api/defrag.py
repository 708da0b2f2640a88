"""`defrag`: report what tidying would do, and do it as one commit if asked."""

from collections.abc import Collection
from dataclasses import replace
from typing import get_args

from curator.api.health import score_parts
from curator.api.rulings import in_order_of_precedence
from curator.curation import defrag, quality
from curator.engine import views
from curator.engine.apply import perform
from curator.engine.context import Context
from curator.engine.draft import Draft, current
from curator.engine.plan import make_plan
from curator.errors import RefusedError
from curator.model import Memory, Move, Plan
from curator.results import Defrag, Grade, Resemblance
from curator.store.facts import Link

STEPS = ("duplicates", "quality", "links", "stale")


def defragment(
    context: Context, steps: Collection[str], keep: defrag.Keep, apply: bool, dry_run: bool
) -> Defrag:
    if not set(steps) <= set(STEPS) or keep not in get_args(defrag.Keep):
        raise RefusedError(
            f"The steps are {', '.join(STEPS)}; the strategies, {', '.join(get_args(defrag.Keep))}."
        )
    findings = []

    def planner(draft: Draft) -> Plan:
        found, moves = _tidy(draft.match(), steps or STEPS, keep)
        findings.append(found)
        return make_plan(draft, lambda _: moves)

    if not apply and not dry_run:
        return _tidy(current(context).match(), steps or STEPS, keep)[0]
    report = perform(context, "defrag", planner, dry_run=dry_run)
    return replace(findings[-1], report=report)


def _tidy(draft: Draft, steps: Collection[str], keep: defrag.Keep) -> tuple[Defrag, list[Move]]:
    memory, before = draft.memory, sum(score_parts(draft).values())
    comparing = "duplicates" in steps or "links" in steps
    pairs = defrag.compared(draft.state, memory, draft.context.matcher) if comparing else []
    same = defrag.duplicates(pairs) if "duplicates" in steps else []
    related = list(defrag.related(pairs, memory)) if "links" in steps else []
    low = _low_quality(memory) if "quality" in steps else []
    for each in same:
        into, other = in_order_of_precedence([memory.patterns[side] for side in each.sides])
        draft.record([defrag.joining(into, other, keep)])
    draft.record(Link(*each.sides) for each in related)
    moves = defrag.dead_wood(draft.ageing()) if "stale" in steps else []
    found = Defrag(
        duplicates=[_resemblance(memory, each) for each in same],
        low_quality=low,
        related=[_resemblance(memory, each) for each in related],
        stale=views.move_infos(moves),
        score_before=before,
        score_after=sum(score_parts(draft, {move.id for move in moves}).values()),
    )
    return found, moves


def _low_quality(memory: Memory) -> list[Grade]:
    grades = [
        Grade(
            id=entry.id,
            statement=entry.written.statement,
            source=entry.written.source,
            line=entry.written.line,
            score=score,
            lacks=lacking,
        )
        for pattern in memory.patterns.values()
        for entry in pattern.entries
        if entry.location == "live"
        if (score := quality.score(lacking := quality.lacks(entry, pattern))) < quality.LOW
    ]
    return sorted(grades, key=lambda grade: grade.score)


def _resemblance(memory: Memory, each: defrag.Likeness) -> Resemblance:
    return Resemblance(
        sides=[views.mention(memory, side) for side in each.sides],
        words=round(each.words, 2),
        meaning=None if each.meaning is None else round(each.meaning, 2),
    )
