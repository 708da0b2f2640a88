"""The three JSON files beside memory.md, and reading a snapshot back."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from curator.agents.conversation import Conversation, turns_hash
from curator.compress.compressor import Attempt, Compressor
from curator.compress.verification import Score
from curator.errors import RefusedError
from curator.text.digest import digest

FORMAT = 1
_METHOD = (
    "Facts, constraints and entities come from curator's own extractor, run on the original turns, "
    "so this test cannot see what the extractor missed. Add your own facts with --facts."
)


@dataclass(frozen=True, slots=True)
class Resumed:
    snapshot_id: str
    turns: int
    first_recent: int


def snapshot(
    thread: Conversation, compressor: Compressor, result: Attempt, resumed: Resumed | None
) -> dict[str, Any]:
    memory = result.memory
    return {
        "format": FORMAT,
        "snapshot_id": f"snap-{digest(f'{compressor.budget} {memory.text}')}",
        "thread_id": compressor.thread_id,
        "kind": memory.layout.kind,
        "resumed_from": resumed.snapshot_id if resumed else None,
        "status": _status(result.verdict.passed),
        "turn_count": len(thread.turns),
        "turns_hash": turns_hash(thread.turns),
        "token_budget": compressor.budget,
        "actual_tokens": memory.tokens,
        "entities": result.entities,
        "summary": [
            {"turns": [part.first, part.last], "text": part.text} for part in memory.summary
        ],
        "recent_turns": [
            {"turn": turn.index, "role": turn.role, "text": turn.text, "timestamp": turn.time}
            for turn in memory.recent
        ],
        "files": memory.files,
    }


def checked(result: Attempt) -> str:
    yours = ", and so are your facts" if result.verdict.given.total else ""
    return f"whether {result.memory.layout.checked} are in memory.md{yours}"


def not_checked(result: Attempt) -> str:
    advice = "" if result.verdict.given.total else "; name the facts that you need with --facts"
    return f"what curator overlooked, and whether what it kept is true and still holds{advice}"


def recall_report(result: Attempt, attempts: Sequence[Attempt]) -> dict[str, Any]:
    verdict = result.verdict
    return {
        "format": FORMAT,
        "status": _status(verdict.passed),
        "method": _METHOD,
        "checked": checked(result),
        "not_checked": not_checked(result),
        "fact_recall": _score(verdict.recall),
        "constraint_preservation": _score(verdict.constraints),
        "entity_accuracy": _score(verdict.accuracy),
        "given_facts": _score(verdict.given) if verdict.given.total else None,
        "attempts": [
            {
                "allocation": each.allocation,
                "status": _status(each.verdict.passed),
                "fact_recall": round(each.verdict.recall.share, 3),
                "tokens": each.memory.tokens,
                "chosen": each is result,
            }
            for each in attempts
        ],
    }


def audit_log(thread: Conversation, compressor: Compressor) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "thread_id": compressor.thread_id,
        "skipped": thread.skipped,
        "events": compressor.events,
    }


def as_json(document: dict[str, Any]) -> str:
    return json.dumps(msgspec.to_builtins(document), indent=2, ensure_ascii=False) + "\n"


def _status(passed: bool) -> str:
    return "PASS" if passed else "FAIL"


def _score(score: Score) -> dict[str, Any]:
    return {
        "score": round(score.share, 3),
        "needed": score.needed,
        "kept": score.kept,
        "total": score.total,
        "missed": [{"fact": f.forms[0], "type": f.kind, "turn": f.turn} for f in score.missed],
    }


def resume(text: str, source: str, thread: Conversation) -> Resumed:
    """Check that the thread begins with the turns that the snapshot was made from."""
    try:
        old = json.loads(text)
        version, count, known = int(old["format"]), int(old["turn_count"]), old["turns_hash"]
        first_recent = min((int(turn["turn"]) for turn in old["recent_turns"]), default=count)
        resumed = Resumed(str(old["snapshot_id"])[:40], count, first_recent)
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise RefusedError(
            "this is not a snapshot. Give the memory_snapshot.json of an earlier run.",
            path=source,
            line=getattr(error, "lineno", 1),
        ) from error
    if version > FORMAT:
        raise RefusedError(
            "a newer curator wrote this snapshot. Upgrade curator.", path=source, line=1
        )
    if len(thread.turns) < count or turns_hash(thread.turns[:count]) != known:
        raise RefusedError(
            f"The thread does not begin with the {count:,} turns that {source} was made from. "
            "Give the whole thread, or leave out --resume."
        )
    return resumed
