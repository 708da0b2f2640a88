"""Retire the sentences that a later turn went back on, repeated or finished."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from curator.compress import cues
from curator.compress.model import Event, Sentence, stems, words_in
from curator.text.tokens import rarity
from curator.text.words import split_words

# The words of choosing and changing, which do not say what is chosen.
_FRAME = words_in(
    "use switch change set add keep move bump raise lower drop back stay thought mind plan always"
    " avoid stop allowed new update done"
)
_NAMING = re.compile(r"\b([a-z]{4,20}) (?:(?:should be|is|to|called) )?`?([A-Z]\w*(?:[-_]\w+)+)")
_PARTIAL = ("it was dropped by name", "a later value", "a later name")
_ENDS_A_NAME = {
    *cues.PREPOSITIONS,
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
_LOOK_BACK = 600  # sentences; this bounds the work in a very long session
_FIGURE = re.compile(
    r"(?i)(?<![\w.#/:=-])(?<!line )(?<!step )(?:\d+(?:\.\d+)*(?![\d/:_-]|[a-z]\w{2})"
    r"|(?:three|four|five|six|seven|eight|nine|ten|twelve|twenty|fifty)\b)"
)
_UNFIT = "too|not|wrong|already|taken|busy|in use|unavailable"
_DENIED = re.compile(rf"\b(?:not|from|instead of) (\d[\d.]*\b)|^(\d+) (?:is|was) (?:{_UNFIT})\b")
_LABEL = re.compile(r"\b[A-Z][a-z]+ $")  # "May 15", "Node 20"
# These count things of every sort, so two figures that share one may both hold.
_COMMON_UNITS = words_in("ms s seconds minutes hours days weeks kb mb gb percent times lines tests")
_SHORT = 16  # words
_COVERED = 0.6  # of a task's words
_TASK_WORDS = words_in("add update write fix create todo need later remain task")


class _Figure(NamedTuple):
    value: str
    near: frozenset[str]  # the words around it, which say what it measures
    unit: frozenset[str]


def retire(sentences: Sequence[Sentence]) -> Iterator[Event]:
    """The sentences have their sections and weights by now."""
    for new in sentences:
        retracts = new.by_user and cues.RETRACTS.search(new.text)
        if (new.section or retracts) and not new.asks:
            window = sentences[max(0, new.place - _LOOK_BACK) : new.place]
            earlier = [old for old in window if old.section and not old.retired]
            following = sentences[new.place + 1 : new.place + 6]
            reply = [each for each in following if each.exchange == new.exchange]
            for old, reason in _reversed_by(new, reply, earlier).items():
                yield from _reverse(old, new, reason, earlier)
    yield from _close_tasks(sentences)


def without_repeats(sentences: Iterable[Sentence]) -> list[Sentence]:
    """The last of those with the same words in one section. Even "not" and "before" count."""
    latest = {(s.section, s.words, frozenset(split_words(s.text))): s for s in sentences}
    return sorted(latest.values(), key=lambda sentence: sentence.place)


def _reversed_by(
    new: Sentence, reply: list[Sentence], earlier: list[Sentence]
) -> dict[Sentence, str]:
    """Each with the reason."""
    stated = [old for old in earlier if old.section not in ("problem", "detail")]
    found = dict.fromkeys(_rejected(new, stated), "it was dropped by name")
    if new.by_user and not new.pasted:
        # A sentence that is cut into phrases stays, and is shown with the new figure.
        whole = [old for old in stated if not old.phrases]
        found |= dict.fromkeys(_refigured(new, reply, whole), "a later value")
        found |= dict.fromkeys(_renamed(new, stated), "a later name")
        found |= dict.fromkeys(_rethought(new, stated), "a later choice")
        found |= dict.fromkeys(_after_all(new, stated), "a later choice")
        found |= dict.fromkeys(_outgrown(new, stated), "a later statement of the same thing")
        found |= dict.fromkeys(_lifted(new, stated), "its opposite was said")
    return found


def _reverse(old: Sentence, new: Sentence, reason: str, earlier: list[Sentence]) -> Iterator[Event]:
    if new.hedged:
        yield old.end("unsure", "said with doubt, so not applied", new)
        return
    if new.by_user and new.section:
        new.weight, new.essential = max(new.weight, 2.5), True
        if new.section == "detail":
            new.section = old.section if old.section in ("preference", "person") else "decision"
    if old.section == "goal":  # the hand-off needs it, whatever became of a part of it
        old.lead = "(changed since: see the decisions)" if new.by_user else old.lead
    elif reason in _PARTIAL and (rest := _without_stale_clause(old, new)):
        yield old.end("changed", reason, new)
        old.retired = False
        old.reword(rest)
    else:
        for gone in (old, *_echoes(old, new, earlier)):
            if not gone.retired:
                yield gone.end("changed", reason, new)


def _without_stale_clause(old: Sentence, new: Sentence) -> str:
    """The rest of "events: a, b, c" still holds after "drop c". Nothing, if its start is stale."""
    clauses = old.text.split(", ")
    shared = [len(words_in(clause) & new.words - _FRAME) for clause in clauses]
    stale = shared.index(max(shared))
    if stale == 0 or shared.count(shared[stale]) > 1 or not old.by_user or old.phrases:
        return ""
    return ", ".join([*clauses[:stale], "[…]", *clauses[stale + 1 :]])


def _echoes(old: Sentence, new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    """The agent's "I'll use Redis" goes with the decision that it answered."""
    dropped = old.words - new.words - _FRAME
    for sentence in earlier:
        if sentence.exchange == old.exchange and sentence.section in ("decision", "detail"):
            if old.by_user and not sentence.by_user and sentence.words & dropped:
                yield sentence
            elif (
                sentence.by_user
                and not old.by_user
                and sentence.words
                and sentence.words <= dropped
            ):
                yield sentence  # "make it 20" says nothing more


def _rejected(new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    """ "Scrap Redis", "X instead of Y", and the agent's "I deleted `dedupe.py`"."""
    for what in _dropped_things(new):
        words = words_in(what) - _FRAME - _ANY_CHOICE
        named = {name for name in new.names if name in what.casefold()}
        if not (named or (words and new.by_user)):
            continue
        for old in earlier:
            if named:
                hit = named <= old.names and (new.by_user or not old.by_user)
            else:  # one plain word is too little to go on, unless it was only just said or chosen
                sure = what[:1].isupper() or len(words) > 1 or new.exchange - old.exchange <= _NEAR
                hit = words <= old.words and bool(sure or cues.SELECTS.search(old.text))
            if hit and old.turn is not new.turn and not _turns_down(old, words):
                yield old


def _dropped_things(new: Sentence) -> Iterator[str]:
    if not new.by_user and cues.NARRATION.match(new.text):
        return
    for cue in (cues.REJECTS, cues.GIVEN_UP) if new.by_user else (cues.UNDONE,):
        for match in cue.finditer(new.text):
            spoken = match["what"].split()
            ends = [n for n, word in enumerate(spoken) if word in _ENDS_A_NAME]
            what = " ".join(spoken[: min(ends, default=len(spoken))])
            # "drop the pool to 10" keeps the pool
            if not re.match(r"(?: ?\w+){0,2} ?to \d", new.text[match.start("what") + len(what) :]):
                yield what


def _turns_down(old: Sentence, words: frozenset[str]) -> bool:
    """It agrees with the later sentence, or is a rule, which only its opposite can lift."""
    matches = (*cues.REJECTS.finditer(old.text), *cues.UNDONE.finditer(old.text))
    forbids = old.section == "constraint" and cues.FORBIDS.search(old.text)
    return bool(forbids) or any(words & words_in(match["what"]) for match in matches)


def _renamed(new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    """ "The header should be X-New" after "header X-Old"."""
    named = dict(_NAMING.findall(new.text)) if cues.CHANGES.search(new.text) else {}
    for old in earlier if named else []:
        was = _NAMING.findall(old.text)
        differs = any(named.get(thing, name) != name for thing, name in was if words_in(thing))
        if differs and old.turn is not new.turn and old.section == "decision":
            yield old


def _rethought(new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    """ "Actually, …", "… after all" and "scratch that" do not name what they replace."""
    own = [old for old in earlier[::-1] if old.by_user and old.weight > 1]
    if cues.RETRACTS.search(new.text):
        yield from (old for old in own[:1] if new.exchange - old.exchange <= 1)
    own = [old for old in own if old.turn is not new.turn and old.section != "task"]
    cued = any(
        cues.RETHINKS.search(line) for line in new.turn.text.splitlines() if new.text in line
    )
    chooses = cues.SELECTS.search(new.text) or (cued and cues.LETS.match(new.text))
    yield from _replaced_choices(
        new, own, cued, [old for old in own if chooses and _is_choice(old)]
    )


def _is_choice(sentence: Sentence) -> bool:
    return bool(cues.SELECTS.search(sentence.text)) and not cues.FORBIDS.search(sentence.text)


def _replaced_choices(
    new: Sentence, own: list[Sentence], cued: bool, choices: list[Sentence]
) -> Iterator[Sentence]:
    """`own` is what the user said, newest first; `choices` those that choose, as `new` does."""
    subject, purpose, corrects = (
        new.words - _FRAME,
        _purpose_of(new.text),
        cues.RETHINKS.search(new.text),
    )
    for old in own:
        shared = subject & old.words
        alike = old.section == "decision" and len(shared) >= max(2, len(old.words - _FRAME) / 2)
        close = shared or new.exchange - old.exchange <= _NEAR or len(own) == 1
        if old in choices and purpose and purpose == _purpose_of(old.text):
            if not subject <= old.words:
                yield old
        elif (cued and old in choices and close) or (corrects and alike):
            yield old
            return


def _outgrown(new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    """A person has one home, and one taste in a thing, unless they say "also"."""
    if cues.ADDS.search(new.text):
        return
    prefers = new.section == "preference" or cues.RETHINKS.search(new.text)
    for old in (old for old in earlier if old.turn is not new.turn and not old.words <= new.words):
        both = old.text, new.text
        moved = old.section == new.section == "person" and all(map(cues.HOME.search, both))
        same_thing = old.section == "preference" and stems(old.text)[-1:] == stems(new.text)[-1:]
        if moved or (prefers and same_thing and not any(map(cues.FORBIDS.search, both))):
            yield old


def _after_all(new: Sentence, earlier: list[Sentence]) -> list[Sentence]:
    """It answers whatever was last decided about its rarest subject."""
    if "after all" not in new.text:
        return []
    said = [o for o in earlier if o.by_user and o.turn is not new.turn and o.section == "decision"]
    known = sorted((new.words - _FRAME) & {word for old in said for word in old.words})
    rarest = max(known, key=rarity, default="")
    return [old for old in said if rarest in old.words][-1:]


def _lifted(new: Sentence, earlier: list[Sentence]) -> Iterator[Sentence]:
    forbids = bool(cues.FORBIDS.search(new.text))
    if not (forbids or cues.PERMITS.search(new.text)):
        return
    for old in earlier:
        if (
            old.by_user
            and old.turn is not new.turn
            and bool(cues.FORBIDS.search(old.text)) != forbids
        ):
            clause = re.split(r"[,;] ", old.text)[0]
            was = words_in(clause) - _FRAME
            turned = bool(cues.FORBIDS.search(clause)) != forbids
            only_that = was and was <= new.words and len(new.words) <= 2 * len(was) + 1
            if turned and only_that and old.weight > 1:
                yield old


def _refigured(new: Sentence, reply: list[Sentence], earlier: list[Sentence]) -> Iterator[Sentence]:
    """Those with a figure that `new` gives another value."""
    figures = _figures(new)
    if not figures or len(new.words) > _SHORT or new.section not in ("decision", "constraint"):
        return
    denied = ["".join(groups) for groups in _DENIED.findall(new.text)]
    values = {figure.value for figure in figures}.difference(denied)
    # The reply to "make it 20" says what is now 20.
    told = [*figures, *(f for each in reply for f in _figures(each) if f.value in values)]
    purpose = _purpose_of(new.text)
    for old in earlier:
        its = _purpose_of(old.text)
        if old.turn is new.turn or (purpose and its and not purpose & its):
            continue  # "5 retries for reads", "3 retries for writes"
        stale = (was for was in _figures(old) if was.value not in values)
        if any(_is_replaced(was, old, new, figures, told, denied) for was in stale):
            yield old


def _is_replaced(
    was: _Figure,
    old: Sentence,
    new: Sentence,
    figures: list[_Figure],
    told: list[_Figure],
    denied: list[str],
) -> bool:
    subject = frozenset().union(*(figure.near for figure in figures))
    shared = was.near & frozenset().union(*(figure.near for figure in told))
    if was.value in denied and (shared or not subject or len(was.value) > 2):
        return True
    if len(shared) >= 2 or _measures_the_same(was, old.by_user, figures, subject):
        return True
    recent = new.exchange - old.exchange <= 1
    fits = (recent or len(was.near) <= 2 or len(subject) <= 1) if shared else recent and not subject
    return fits and bool(cues.CHANGES.search(new.text))


def _measures_the_same(
    was: _Figure, by_user: bool, figures: list[_Figure], subject: frozenset[str]
) -> bool:
    if not by_user:
        return any(figure.near and figure.near <= was.near for figure in figures)
    same_unit = was.unit - _COMMON_UNITS and was.unit in [figure.unit for figure in figures]
    return bool(same_unit or (was.near - _COMMON_UNITS and was.near <= subject))


def _figures(sentence: Sentence) -> list[_Figure]:
    found = []
    for match in _FIGURE.finditer(sentence.text):
        before = re.split(r"[,;] ", sentence.text[: match.start()])[-1]
        after = "".join(re.split(r"[,;.] ", sentence.text[match.end() :])[0].split()[:1])
        near = words_in(" ".join([sentence.lead, *before.split()[-4:], after])) - _FRAME
        label = _LABEL.search(before, 1)
        unit = frozenset([label[0]]) if label else words_in(after)
        found.append(_Figure(match[0].lower(), frozenset(x for x in near if not x.isdigit()), unit))
    return found


def _purpose_of(text: str) -> frozenset[str]:
    """The "storage" of "use MySQL for storage"."""
    purpose = re.search(r"\b(?:for|as) ((?:[\w-]+ ?){1,3})", text)
    return words_in(purpose[1]) if purpose else frozenset()


def _close_tasks(sentences: Sequence[Sentence]) -> Iterator[Event]:
    reports = [(each, words_in(clause)) for each in sentences for clause in _finished(each)]
    spread = Counter(word for sentence in sentences for word in sentence.words)
    for task in (s for s in sentences if s.section == "task" and s.words and not s.retired):
        # A word that is all over the conversation says little of which task is meant.
        about = {word: 1 / spread[word] for word in sorted(task.words - _TASK_WORDS or task.words)}
        needed = _COVERED * sum(about.values())
        for report, said in reports:
            later = report.turn.index > task.turn.index
            if later and sum(about[word] for word in about if word in said) >= needed:
                yield task.end("closed", "the task was finished", report)
                break


def _finished(sentence: Sentence) -> Iterator[str]:
    """Its clauses that report something done."""
    if sentence.section in (None, "task") or sentence.asks:
        return
    for clause in re.split(r"; | but ", sentence.text):
        did = not sentence.by_user and cues.DONE.search(clause) and not cues.NARRATION.match(clause)
        if did or (cues.FINISHED.search(clause) and not cues.UNFINISHED.search(clause)):
            yield clause
