"""Read an agent's answers, and verify them against the workspace. Nothing is written here."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from curator.cards.card import card_of
from curator.cards.verify import screened, unfounded
from curator.errors import RefusedError
from curator.memory.card_evidence import fixes_of, invented, recent_trial
from curator.memory.state import PendingState
from curator.model import Card
from curator.refine.excerpts import Excerpts, Wording
from curator.results import Remark
from curator.screening import redact
from curator.text.phrases import printable, shorten

Json = Mapping[str, Any]
_START = re.compile(r"[^\s,\[\]]")  # past all that stands between the items of an array
_NAMED_ENTRY = re.compile(r'"(?:entry|excerpt)"\s*:\s*"([^"]*)"')
_LONGEST_REASON = 600


class Answer(NamedTuple):
    card: Card
    same_as: tuple[str, ...] | None
    opposes: tuple[str, ...]


@dataclass
class Verified:
    answers: list[Answer] = field(default_factory=list)
    wordings: list[Wording] = field(default_factory=list)  # about transcripts' excerpts
    refused: list[Remark] = field(default_factory=list)
    dropped: list[Remark] = field(default_factory=list)  # parts of answers that were accepted


def remark(entry: object, reason: str) -> Remark:
    """Both may quote an agent, and go into logs and terminals."""
    safe = shorten(redact(printable(reason)), _LONGEST_REASON)
    name = shorten(redact(printable(entry)), 80) if isinstance(entry, str) else None
    return Remark(entry=name, reason=safe)


def read_answers(text: str) -> Iterator[Json | Remark]:
    """Each object of JSON Lines or of an array, and a remark for each line that is neither."""
    decoder, text = json.JSONDecoder(strict=False), text.removeprefix("\ufeff")
    at = counted_to = 0
    line = 1
    while found := _START.search(text, at):
        start = found.start()
        line, counted_to = line + text.count("\n", counted_to, start), start
        end = text.find("\n", start)
        at = len(text) if end < 0 else end
        if text.startswith(("```", "~~~", "null"), start):
            at = start + len("null") if text[start] == "n" else at
            continue
        try:
            if text[start] != "{":
                raise ValueError("it does not begin with `{`")
            answer, at = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            named = _NAMED_ENTRY.search(text, start, at)
            fault = getattr(error, "msg", error)
            yield remark(
                named and named[1],
                f"Line {line} is not a JSON object ({fault}). Give one object on each line, "
                "and double each backslash in an expression.",
            )
        else:
            yield answer


def verify_answers(pending: PendingState, given: Iterable[Json | Remark], by: str) -> Verified:
    """`pending` must have been read without private files, whose entries take no answer."""
    verified, excerpts = Verified(), Excerpts(pending.context)
    for each in given:
        if isinstance(each, Remark):
            verified.refused.append(each)
            continue
        keys = {str(key).lower(): value for key, value in each.items() if value is not None}
        try:
            if "excerpt" in keys:
                verified.wordings.append(excerpts.wording(keys))
                continue
            answer = _answer(pending, keys, by)
        except RefusedError as error:
            verified.refused.append(remark(keys.get("excerpt", keys.get("entry")), error.reason))
            continue
        verified.answers.append(answer)
        if keys.get("enforce"):
            reason = "`enforce` was left out: only a person sets it, with `curator enforce`."
            verified.dropped.append(remark(answer.card.entry, reason))
    _weigh(pending, verified)
    _weigh_wordings(pending, verified)
    return verified


def _weigh(pending: PendingState, verified: Verified) -> None:
    """Hold the answers against the repository, all at once, so that it is read once."""
    answers, verified.answers = verified.answers, []
    trial = recent_trial(pending, (answer.card for answer in answers))
    fixes = fixes_of(pending, {answer.card.entry for answer in answers if answer.card.wrong})
    written = [pending.entries[answer.card.entry].written for answer in answers]
    rules = [(a.card, f"{w.context}\n{w.text}") for a, w in zip(answers, written, strict=True)]
    for answer, quoted in zip(answers, invented(pending, rules), strict=True):
        entry = answer.card.entry
        card, broad = trial.narrowed(answer.card, fixes.get(entry, ()))
        if quoted:
            verified.refused.append(remark(entry, unfounded(quoted)))
        elif broad and not card.has_triggers:
            remedy = "Give narrower triggers, or `always` if the lesson bears on all work."
            verified.refused.append(remark(entry, " ".join([remedy, *broad])))
        else:
            verified.answers.append(answer._replace(card=card))
            verified.dropped += (remark(entry, f"{each} It was left out.") for each in broad)


def _weigh_wordings(pending: PendingState, verified: Verified) -> None:
    wordings, verified.wordings = verified.wordings, []
    rules = [(wording.card, wording.source) for wording in wordings]
    for wording, quoted in zip(wordings, invented(pending, rules), strict=True):
        if quoted:
            verified.refused.append(remark(wording.card.entry, unfounded(quoted)))
        else:
            verified.wordings.append(wording)


def _answer(pending: PendingState, keys: Json, by: str) -> Answer:
    entry = _entry_id(pending, "entry", keys.get("entry"))
    same_as, opposes = (_others(pending, entry, key, keys) for key in ("same_as", "opposes"))
    if both := set(same_as) & set(opposes):
        raise RefusedError(f"{min(both)} is in both `same_as` and `opposes`. Choose one.")
    own = {key: value for key, value in keys.items() if key not in ("same_as", "opposes")}
    # An answer cannot sign with another's name, nor block anybody.
    card = card_of(own | {"entry": entry, "by": by, "enforce": False})
    card = screened(card) if card.lesson else Card(entry, by, lesson=False)
    return Answer(card, same_as if "same_as" in keys else None, opposes)


def _others(pending: PendingState, entry: str, key: str, keys: Json) -> tuple[str, ...]:
    given = keys.get(key, [])
    listed = given if isinstance(given, list | tuple) else [given]
    ids = {_entry_id(pending, key, each) for each in listed if each not in (None, "")}
    return tuple(sorted(ids - {entry}))


def _entry_id(pending: PendingState, key: str, given: object) -> str:
    if not isinstance(given, str):
        raise RefusedError(f"`{key}` needs an entry's id, as the question gives it.")
    id_ = given.strip().lower()
    id_ = pending.ledger.ids.get(id_, id_)
    entry = pending.entries.get(id_)
    if not entry or entry.written.private or id_ in pending.files.copied:
        raise RefusedError(
            f"`{key}` names `{given}`, which is no entry of a file in git. "
            "Copy the id from the question."
        )
    return id_
