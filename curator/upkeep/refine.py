"""`refine`: hand out the next questions, and commit the answers as cards."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import msgspec

from curator.capture.inbox import agent_name
from curator.capture.past_sessions import settle
from curator.cards.card import card_hash, card_path, is_as_answered, render_card
from curator.memory import steps
from curator.memory.apply import retried
from curator.memory.cards import accepted_rules, gone_names
from curator.memory.context import Context
from curator.memory.state import PendingState
from curator.model import Card, Change
from curator.refine.answers import Answer, Json, read_answers, remark, verify_answers
from curator.refine.excerpts import plan_wordings, with_excerpts
from curator.refine.questions import BATCH, next_questions
from curator.results import Questions, Refinement, Remark
from curator.store.records import Answered
from curator.text.phrases import counted
from curator.upkeep.change import changing, plan_memory


def questions(context: Context, most: int | None) -> Questions:
    asked = next_questions(steps.read_state(context, with_private=False), most or BATCH)
    return with_excerpts(asked, context.workspace, most or BATCH)


@retried
def submit(
    context: Context,
    answers: str | Sequence[Json],
    by: str | None = None,
    dry_run: bool = False,
    given_up: Sequence[str] = (),
) -> Refinement:
    """One commit for all that is accepted, and none if that changes nothing.

    The entries in `given_up` keep what they have, and are not asked about again.
    """
    given = list(read_answers(answers)) if isinstance(answers, str) else answers
    with changing(context, "refine", dry_run=dry_run) as job:
        job.pending.record(steps.reopen_by_wording(job.pending))
        verified = verify_answers(job.pending, given, by or agent_name())
        filing = _Filing(job.pending, verified.answers)
        filing.close(given_up, by or agent_name())
        report = replace(job.start, status="success")
        worded = plan_wordings(context.workspace, verified.wordings)
        if filing.records or filing.changes or worded.changes:
            job.pending.amend_cards(filing.cards)
            job.pending.record(filing.records)
            job.pending.record(steps.follow_answers(job.pending))
            plan = plan_memory(job.pending)
            changes = (*filing.changes, *worded.changes, *plan.changes)
            notes = filing.notes(len(worded.added))
            # Matching is left to the next run, which is not for want of time.
            report = job.apply(replace(plan, changes=changes, notes=notes, unjudged=0))
    if not dry_run:
        settle(context.workspace, worded.outcomes)
    answered = [each.card for each in verified.answers] + [each.card for each in verified.wordings]
    return Refinement(
        **vars(report),
        accepted=list(dict.fromkeys(card.entry for card in answered)),
        worded=worded.added,
        refused=verified.refused,
        dropped=[*verified.dropped, *filing.dropped],
    )


class _Filing:
    """The card files and ledger records for some answers. Earlier answers' cards make way."""

    def __init__(self, pending: PendingState, answers: Iterable[Answer]) -> None:
        self._pending = pending
        self.cards = dict(pending.files.cards)
        self.changes: list[Change] = []
        self.records: list[Answered] = []
        self.dropped: list[Remark] = []
        self._files: dict[str, dict[str, Card]] = defaultdict(dict)  # by entry, then by path
        for path, card in self.cards.items():
            self._files[pending.ledger.id_of(card.entry)][path] = card
        by_entry: dict[str, list[Answer]] = defaultdict(list)
        for answer in answers:
            by_entry[answer.card.entry].append(answer)
        for entry, own in by_entry.items():
            self._file(entry, own)

    def close(self, entries: Iterable[str], by: str) -> None:
        ledger = self._pending.ledger
        for entry in filter(self._pending.entries.__contains__, entries):
            last = ledger.answers.get(entry) or Answered(entry, by, key=ledger.seen[entry].key)
            gone = gone_names(self._pending, entry)
            self.records.append(msgspec.structs.replace(last, gone=gone))

    def _file(self, entry: str, answers: Sequence[Answer]) -> None:
        ledger, statement = self._pending.ledger, self._pending.entries[entry].written.statement
        given = [answer.card for answer in answers]
        new = {card_path(c, statement): c for c in given if c.rule or c.always or c.has_triggers}
        lesson = any(card.lesson for card in given)
        old = {path: c for path, c in self._files[entry].items() if is_as_answered(path, c)}
        if theirs := self._persons_file(entry, old, new):
            if new or not lesson:
                reason = f"No card was changed, since a person wrote or edited {theirs}."
                self.dropped.append(remark(entry, reason))
            new, lesson = old, True
        self._replace(old, new)
        opposes = {other for answer in answers for other in answer.opposes}
        said = [answer.same_as for answer in answers if answer.same_as is not None]
        record = Answered(
            entry,
            given[0].by,
            key=ledger.seen[entry].key,
            lesson=lesson,
            cards=tuple(sorted(map(card_hash, new.values()))),
            same_as=tuple(sorted(set().union(*said) - opposes)) if said else None,
            opposes=tuple(sorted(opposes)),
            accepted=accepted_rules(self._pending, entry, changed=old.keys() != new.keys()),
            gone=gone_names(self._pending, entry),
        )
        if record != ledger.answers.get(entry):
            self.records.append(record)

    def _persons_file(self, entry: str, old: dict[str, Card], new: dict[str, Card]) -> str | None:
        """A card of this entry that is theirs, even one that their edit has damaged."""
        taken = filter(self._pending.context.workspace.is_taken, new)
        return min({*self._files[entry], *taken} - old.keys(), default=None)

    def _replace(self, old: dict[str, Card], new: dict[str, Card]) -> None:
        for path in sorted(old.keys() - new.keys()):
            self.changes.append(Change(path, self._pending.context.workspace.read(path), None))
            del self.cards[path]
        for path in sorted(new.keys() - old.keys()):
            self.changes.append(Change(path, None, render_card(new[path])))
            self.cards[path] = new[path]

    def notes(self, worded: int) -> tuple[str, ...]:
        """The first is the commit's subject."""
        written = sum(change.after is not None for change in self.changes)
        counts = (
            (written, "wrote {}", "card"),
            (worded, "worded {} from transcripts", "lesson"),
            (len(self.records), "recorded the answers about {}", "entry"),
            (len(self.changes) - written, "removed {} of earlier answers", "card"),
            (sum(not record.lesson for record in self.records), "found no lesson in {}", "entry"),
        )
        return tuple(text.format(counted(number, noun)) for number, text, noun in counts if number)
