"""`compress`: a conversation to a verified memory within a token budget."""

import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from curator.agents import sessions
from curator.compress import outputs
from curator.compress.abstractive import NotKeptError, rewritten
from curator.compress.compressor import MIN_BUDGET, Compressor, best
from curator.compress.expected import read_expected
from curator.compress.handoff.detection import is_coding
from curator.compress.verification import Score
from curator.conversations.privacy import load_policy
from curator.conversations.reader import MAX_THREAD_BYTES
from curator.engine.context import Context
from curator.engine.inbox import Details, compose, record, session_and_stem
from curator.errors import RefusedError, disk_errors
from curator.results import Compression, MissedFact, Recall
from curator.screening import redact
from curator.sources.transcripts import lasting
from curator.store.files import read_text
from curator.store.sessions import session_file
from curator.text.command import JudgeError, consult


@dataclass(frozen=True, kw_only=True)
class Options:
    budget: int
    facts: Path | None
    policy: Path | None
    resume: Path | None
    learn: bool
    abstractive: bool
    judge: str | None
    dry_run: bool


def compress(context: Context, file: Path, out: Path, options: Options) -> Compression:
    settings, start = context.settings, context.start
    judge = options.judge or settings.judge
    _check(options, judge, start / out)
    thread = sessions.read_thread(start / file, str(file), start)
    facts, snapshot = options.facts, options.resume
    given = read_expected(read_text(start / facts, MAX_THREAD_BYTES), str(facts)) if facts else []
    resumed = (
        outputs.resume(read_text(start / snapshot, MAX_THREAD_BYTES), str(snapshot), thread)
        if snapshot
        else None
    )
    policy = load_policy(options.policy and start / options.policy)
    use_model = settings.matcher != "lexical"
    compressor = Compressor(thread, options.budget, given, policy, context.models, use_model)
    attempts = compressor.attempts(resumed.first_recent if resumed else None)
    result, abstractive = best(attempts), None
    if options.abstractive and judge:
        try:
            result = rewritten(
                compressor,
                result,
                lambda prompt: consult(judge, redact(prompt), settings.judge_timeout),
            )
            attempts.append(result)
            abstractive = "kept"
        except (NotKeptError, JudgeError) as error:
            abstractive = f"not kept, because {error}"
    files = {
        "memory.md": result.memory.text,
        "memory_snapshot.json": outputs.as_json(
            outputs.snapshot(thread, compressor, result, resumed)
        ),
        "recall_report.json": outputs.as_json(outputs.recall_report(result, attempts)),
        "audit_log.json": outputs.as_json(outputs.audit_log(thread, compressor)),
    }
    if not options.dry_run:
        _write(start / out, files)
    verdict = result.verdict
    return Compression(
        status="PASS" if verdict.passed else "FAIL",
        kind=outputs.kind_of(result),
        checked=outputs.checked(result),
        not_checked=outputs.not_checked(result),
        thread_id=compressor.thread_id,
        turns=len(thread.turns),
        skipped=dict(thread.skipped),
        new_turns=len(thread.turns) - resumed.turns if resumed else None,
        compacted=result.allocation != "folded in",
        budget=options.budget,
        tokens=result.tokens,
        entities=dict(Counter(entity.type for entity in result.entities)),
        events=dict(Counter(event.event for event in compressor.events)),
        recall=_recall(verdict.recall),
        constraints=_recall(verdict.constraints),
        entity_accuracy=_recall(verdict.accuracy),
        given_facts=_recall(verdict.given) if given else None,
        abstractive=abstractive,
        learnt=_learn(context, compressor, options.dry_run) if options.learn else None,
        memory=result.memory.text,
        files=[str(out / name) for name in files],
        dry_run=options.dry_run,
    )


def _check(options: Options, judge: str | None, out: Path) -> None:
    if options.budget < MIN_BUDGET:
        raise RefusedError(
            f"A budget of {options.budget:,} tokens is under the minimum of {MIN_BUDGET}. "
            f"Use --budget {MIN_BUDGET} or more; 1200 suits 200 turns."
        )
    if options.abstractive and not judge:
        raise RefusedError(
            "--abstractive needs a judge. Name its command with --judge, such as `claude -p`."
        )
    if out.exists() and not out.is_dir():
        raise RefusedError(f"{out} is a file. Name a folder with --out.")


@disk_errors()
def _write(folder: Path, files: dict[str, str]) -> None:
    """All are written before any replaces the last run's, so a full disk leaves those whole."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        for name, text in files.items():
            Path(scratch, name).write_bytes(text.encode())
        for name in files:
            Path(scratch, name).replace(folder / name)


def _recall(score: Score) -> Recall:
    missed = [MissedFact(turn=fact.turn, text=fact.forms[0]) for fact in score.missed]
    return Recall(
        score=round(score.share, 3),
        needed=score.needed,
        passed=score.passed,
        kept=score.kept,
        total=score.total,
        missed=missed,
    )


def _learn(context: Context, compressor: Compressor, dry_run: bool) -> list[str]:
    """Add to the inbox, with the thread as the session. Gives the statements that are new."""
    session, stem = session_and_stem(context, compressor.thread_id[:200])
    path, added = session_file(stem, ".md"), []
    analysis = compressor.analysis
    for text, sentence in lasting(analysis, is_coding(analysis.turns)):
        time = sentence.turn.time
        day = min(time.date(), context.today) if time else context.today
        details = Details(source="conversation", evidence=f"turn {sentence.turn.index}")
        try:
            entry = compose(text, session, day, details, path)
        except RefusedError as error:
            context.warn([f"Turn {sentence.turn.index} was not added to the inbox. {error}"])
            continue
        if not record(context, path, entry, (), dry_run):
            added.append(entry.written.statement)
    return added
