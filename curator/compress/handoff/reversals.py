"""Retire the notes that a later turn went back on. No value is ever put into another sentence."""

import re
from collections.abc import Iterator, Sequence

from curator.compress.analysis.model import Event
from curator.compress.analysis.words import PREPOSITIONS
from curator.compress.handoff import wording as w
from curator.compress.handoff.figures import refigured
from curator.compress.handoff.note import Note
from curator.compress.handoff.terms import FRAME, purpose_of, words_in
from curator.text.tokens import rarity

_NAMING = re.compile(r"\b([a-z]{4,20}) (?:(?:should be|is|to|called) )?`?([A-Z]\w*(?:[-_]\w+)+)")
_PARTIAL = ("it was dropped by name", "a later value", "a later name")
_ENDS_A_NAME = {
    *PREPOSITIONS,
    "and",
    "back",
    "because",
    "since",
    "anymore",
    "entirely",
    "altogether",
}
_ANY_CHOICE = words_in("idea approach plan version solution")
_NEAR = 3  # exchanges
_LOOK_BACK = 600  # notes; this bounds the work in a very long session


def retire_reversed(notes: Sequence[Note]) -> Iterator[Event]:
    for new in notes:
        if new.section is None and not (new.by_user and w.RETRACTS.search(new.text)):
            continue
        earlier = [
            old
            for old in notes[max(0, new.place - _LOOK_BACK) : new.place]
            if old.section not in (None, "problem") and not old.retired
        ]
        reply = [n for n in notes[new.place + 1 : new.place + 6] if n.exchange == new.exchange]
        found = dict.fromkeys(_rejected(new, earlier), "it was dropped by name")
        if new.by_user and not new.pasted:
            found |= dict.fromkeys(refigured(new, reply, earlier), "a later value")
            found |= dict.fromkeys(_renamed(new, earlier), "a later name")
            found |= dict.fromkeys(_rethought(new, earlier), "a later choice")
            found |= dict.fromkeys(_after_all(new, earlier), "a later choice")
            found |= dict.fromkeys(_lifted(new, earlier), "its opposite was said")
        if found and new.by_user and new.section:
            new.weight, new.essential = max(new.weight, 2.5), True
        for old, reason in found.items():
            if old.section == "goal":  # the hand-off needs it, whatever became of a part of it
                old.lead = "(changed since: see the decisions)" if new.by_user else old.lead
                continue
            rest = _without_stale_clause(old, new) if reason in _PARTIAL else ""
            for gone in [old] if rest else [old, *_echoes(old, new, earlier)]:
                if not gone.retired:
                    yield gone.end("changed", reason, new)
            if rest:
                old.retired = False
                old.reword(rest)


def _without_stale_clause(old: Note, new: Note) -> str:
    """The rest of "events: a, b, c" still holds after "drop c". Nothing, if its start is stale."""
    clauses = old.text.split(", ")
    shared = [len(words_in(clause) & new.words - FRAME) for clause in clauses]
    stale = shared.index(max(shared))
    if stale == 0 or shared.count(shared[stale]) > 1 or not old.by_user:
        return ""
    return ", ".join([*clauses[:stale], "[…]", *clauses[stale + 1 :]])


def _echoes(old: Note, new: Note, earlier: list[Note]) -> Iterator[Note]:
    """The agent's "I'll use Redis" goes with the decision that it answered."""
    dropped = old.words - new.words - FRAME
    for note in earlier:
        if note.exchange == old.exchange and note.section == "decision":
            if old.by_user and not note.by_user and note.words & dropped:
                yield note
            elif note.by_user and not old.by_user and note.words and note.words <= dropped:
                yield note  # "make it 20" says nothing more


def _rejected(new: Note, earlier: list[Note]) -> Iterator[Note]:
    """ "Scrap Redis", "X instead of Y", and the agent's "I deleted `dedupe.py`"."""
    cues = (w.REJECTS, w.GIVEN_UP) if new.by_user else (w.UNDONE,)
    for match in (match for cue in cues for match in cue.finditer(new.text)):
        spoken = match["what"].split()
        ends = [n for n, word in enumerate(spoken) if word in _ENDS_A_NAME]
        what = " ".join(spoken[: min(ends, default=len(spoken))])
        if re.match(r"(?: ?\w+){0,2} ?to \d", new.text[match.start("what") + len(what) :]):
            continue  # "drop the pool to 10" keeps the pool
        words = words_in(what) - FRAME - _ANY_CHOICE
        named = {name for name in new.names if name in what.casefold()}
        if not new.by_user and w.NARRATION.match(new.text):
            continue
        if not (named or (words and new.by_user)):
            continue
        proper = what[:1].isupper()
        for old in earlier:
            if old.turn is new.turn or _turns_down(old, words):
                continue
            if named:
                hit = named <= old.names and (new.by_user or not old.by_user)
            else:  # one plain word is too little to go on, unless it was only just said or chosen
                sure = proper or len(words) > 1 or new.exchange - old.exchange <= _NEAR
                hit = words <= old.words and bool(sure or w.SELECTS.search(old.text))
            if hit:
                yield old


def _turns_down(old: Note, words: frozenset[str]) -> bool:
    """It agrees with the later note, or is a rule, which only its opposite can lift."""
    matches = (*w.REJECTS.finditer(old.text), *w.UNDONE.finditer(old.text))
    forbids = old.section == "constraint" and w.FORBIDS.search(old.text)
    return bool(forbids) or any(words & words_in(match["what"]) for match in matches)


def _renamed(new: Note, earlier: list[Note]) -> Iterator[Note]:
    """ "The header should be X-New" after "header X-Old"."""
    named = dict(_NAMING.findall(new.text)) if w.CHANGES.search(new.text) else {}
    for old in earlier if named else []:
        was = _NAMING.findall(old.text)
        differs = any(named.get(thing, name) != name for thing, name in was if words_in(thing))
        if differs and old.turn is not new.turn and old.section == "decision":
            yield old


def _rethought(new: Note, earlier: list[Note]) -> Iterator[Note]:
    """ "Actually, …", "… after all" and "scratch that" do not name what they replace."""
    own = [old for old in earlier[::-1] if old.by_user and old.weight > 1]
    if w.RETRACTS.search(new.text):
        yield from (old for old in own[:1] if new.exchange - old.exchange <= 1)
    cued = any(w.RETHINKS.search(line) for line in new.turn.text.splitlines() if new.text in line)
    choosing = w.SELECTS.search(new.text) or (cued and w.LETS.match(new.text))
    subject = new.words - FRAME
    for old in own:
        if old.turn is new.turn or old.section == "task":
            continue
        shared = subject & old.words
        alike = len(shared) >= max(2, len(old.words - FRAME) / 2)
        close = shared or new.exchange - old.exchange <= _NEAR
        corrects = w.RETHINKS.search(new.text) and old.section == "decision"
        both_choose = choosing and w.SELECTS.search(old.text) and not w.FORBIDS.search(old.text)
        if both_choose and purpose_of(old.text) and purpose_of(old.text) == purpose_of(new.text):
            if not subject <= old.words:
                yield old
        elif (cued and both_choose and close) or (corrects and alike):
            yield old
            return


def _after_all(new: Note, earlier: list[Note]) -> list[Note]:
    """It answers whatever was last decided about its rarest subject."""
    if "after all" not in new.text:
        return []
    said = [o for o in earlier if o.by_user and o.turn is not new.turn and o.section == "decision"]
    known = sorted((new.words - FRAME) & {word for old in said for word in old.words})
    rarest = max(known, key=rarity, default="")
    return [old for old in said if rarest in old.words][-1:]


def _lifted(new: Note, earlier: list[Note]) -> Iterator[Note]:
    forbids = bool(w.FORBIDS.search(new.text))
    if not (forbids or w.PERMITS.search(new.text)):
        return
    for old in earlier:
        if old.by_user and old.turn is not new.turn and bool(w.FORBIDS.search(old.text)) != forbids:
            clause = re.split(r"[,;] ", old.text)[0]
            was = words_in(clause) - FRAME
            turned = bool(w.FORBIDS.search(clause)) != forbids
            only_that = was and was <= new.words and len(new.words) <= 2 * len(was) + 1
            if turned and only_that and old.weight > 1:
                yield old
