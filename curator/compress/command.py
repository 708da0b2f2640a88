"""`compress`: a conversation to a verified memory within a token budget."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from curator.agents import sessions
from curator.agents.conversation import Turn
from curator.agents.logs import MAX_THREAD_BYTES
from curator.agents.process import ProgramError, run_program, words_of
from curator.capture.inbox import Details, compose, record, session_and_stem
from curator.compress import outputs
from curator.compress.abstractive import NotKeptError, rewritten
from curator.compress.compressor import MIN_BUDGET, Compressor, analyse, best
from curator.compress.model import Sentence
from curator.compress.privacy import load_policy
from curator.compress.tiers import Tiers, cues, phrasing
from curator.compress.verification import Expected, Score
from curator.errors import RefusedError, disk_errors
from curator.memory.context import Context
from curator.recall.corrections import is_for_now, states_rule, typed_lines, without_reminder
from curator.results import Compression, MissedFact, Recall
from curator.screening import redact
from curator.store.files import read_text
from curator.store.inbox import session_file

MOST_FACTS = 2_000
_SHAPE = 'Give one fact a line, or a JSON list of texts or of {"forms": ["…"], "turn": 3}.'


def read_expected(text: str, source: str) -> list[Expected]:
    if source.lower().endswith(".json") or text.lstrip().startswith(
        ("{", '["', "[{", "[\n", "[\r")
    ):
        facts = [_fact(item, source, n) for n, item in enumerate(_listed(text, source), 1)]
    else:
        lines = (line.strip().removeprefix("- ").strip() for line in text.splitlines())
        facts = [Expected((line,), None, "given") for line in lines if line and line[:2] != "# "]
    if not 0 < len(facts) <= MOST_FACTS:
        raise RefusedError(f"it must hold 1 to {MOST_FACTS:,} facts. {_SHAPE}", path=source, line=1)
    return facts


def _listed(text: str, source: str) -> list[Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise RefusedError(f"not valid JSON. {_SHAPE}", path=source, line=line) from error
    facts = document.get("facts") if isinstance(document, dict) else document
    return facts if isinstance(facts, list) else []


def _fact(item: Any, source: str, number: int) -> Expected:
    record = item if isinstance(item, dict) else {"forms": item}
    forms = next((record[key] for key in ("forms", "value", "text", "fact") if key in record), None)
    forms = forms if isinstance(forms, list) else [forms]
    if not forms or not all(isinstance(f, str | int | float) and str(f).strip() for f in forms):
        raise RefusedError(f"fact {number} has no text. {_SHAPE}", path=source)
    turn = record.get("turn")
    return Expected(tuple(map(str, forms)), turn if isinstance(turn, int) else None, "given")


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
                lambda prompt: run_program(words_of(judge), redact(prompt), settings.judge_timeout),
            )
            attempts.append(result)
            abstractive = "kept"
        except (NotKeptError, ProgramError) as error:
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
        kind=compressor.layout.kind,
        checked=outputs.checked(result),
        not_checked=outputs.not_checked(result),
        thread_id=compressor.thread_id,
        turns=len(thread.turns),
        skipped=dict(thread.skipped),
        new_turns=len(thread.turns) - resumed.turns if resumed else None,
        compacted=result.allocation != "folded in",
        budget=options.budget,
        tokens=result.memory.tokens,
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
    for text, sentence in lasting(compressor.turns, compressor.coding):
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


def lasting(turns: Sequence[Turn], is_coding: bool) -> Iterator[tuple[str, Sentence]]:
    """The user's rules and preferences that can be saved as they were said, with no review."""
    typed = {t.index: " ".join(typed_lines(t.text)) for t in turns if t.role == "user"}
    for sentence in analyse(Tiers, turns).sentences:
        # A placeholder means nothing outside this conversation.
        is_masked = any(phrase.sort == "masked" for phrase in sentence.phrases)
        if sentence.retired or not sentence.by_user or is_masked or is_for_now(sentence.text):
            continue
        was_typed = " ".join(sentence.text.split()) in typed.get(sentence.turn.index, "")
        is_rule = was_typed and states_rule(sentence.text)
        if not is_coding:  # a booking is full of "I'd rather" and "before you book"
            is_reminder = without_reminder(sentence.text) != sentence.text
            is_rule = (is_rule and is_reminder) or _is_taste(sentence)
        if is_rule:
            text = without_reminder(phrasing.statement(sentence))
            # Nor does a day, unless it only tells when the rule was said before.
            if not any(phrase.sort == "day" and phrase.text in text for phrase in sentence.phrases):
                yield text[:1].upper() + text[1:], sentence


def _is_taste(sentence: Sentence) -> bool:
    """A preference in everyday talk. Among a coding session's orders, these cues mislead."""
    if sentence.section in ("detail", "task", "person"):
        return False
    corrects = sentence.section == "decision" and cues.DECLINES.match(sentence.turn.text)
    return bool(corrects or sentence.section == "preference" or cues.LASTING.search(sentence.text))
