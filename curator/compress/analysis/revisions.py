"""What later turns do to whole statements: repeat, replace, lift or finish them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from curator.compress.analysis import cues
from curator.compress.analysis.model import MEASURES, Event, Sentence
from curator.compress.analysis.words import NEGATIONS, VAGUE, plain, stems
from curator.text.advice import is_advice

_FRAME = VAGUE | set(stems("always todo task remind forget stop avoid decided live longer rule"))
_PERMITS = re.compile(r"(?i)\b(?:is|are) (?:now )?(?:fine|ok|okay|allowed)\b")
_SWAPS = re.compile(r"(?i)\binstead\b(?! of)|\bactually\b")
_LOOK_BACK = 30
_NEAR = 8
_Verdict = tuple[Literal["changed", "unsure", "closed"], str]


def revise(sentences: Sequence[Sentence]) -> Iterator[Event]:
    """Retire the statements that no longer hold. Values were followed before this."""
    by_word: defaultdict[str, list[Sentence]] = defaultdict(list)
    counts = Counter(word for sentence in sentences for word in set(stems(sentence.text)))
    subjects: dict[Sentence, list[str]] = {}
    said_last: Sentence | None = None  # by the user
    for new in sentences:
        if new.asks:
            continue
        subject = subjects[new] = [stem for stem in stems(new.text) if stem not in _FRAME]
        if (
            new.kind == "task"
            and len(subject) > 2
            and is_advice(new.text.partition(":")[2].strip() or new.text)
        ):
            del subject[0]  # its verb, which a report of it will not repeat
        retractable = said_last and (said_last.turn is new.turn or said_last.kind != "detail")
        if said_last and retractable and new.by_user and cues.RETRACTS.search(new.text):
            yield _retire(said_last, ("changed", "it was taken back"), new)
        said_last = new if new.by_user else said_last
        if swapped := _swapped_decision(new, by_word["<decision>"][-_LOOK_BACK:]):
            yield _retire(*swapped, new)
        words = [*subject, *_frames(new)]
        found = dict.fromkeys(old for word in words for old in by_word[word][-_LOOK_BACK:])
        for old in sorted(found, key=lambda old: -old.turn.index):
            if old.retired or old.turn is new.turn:
                continue
            if set(subject) == set(subjects[old]) and _is_restated(old, new):
                old.retired = True
            elif verdict := _verdict(old, new, subjects[old], subject, counts):
                yield _retire(old, verdict, new)
        if new.kind != "detail":
            for word in set(words):
                by_word[word].append(new)
    for sentence in subjects:
        _settle(sentence)
    _retire_replies(subjects)


def _retire_replies(subjects: dict[Sentence, list[str]]) -> None:
    """The assistant's "I'll use pandas" goes with the decision that it answered."""
    gone = {
        (s.turn.index + 1, subject[0])
        for s, subject in subjects.items()
        if s.retired and s.by_user and subject and s.kind != "task"
    }
    for sentence, subject in subjects.items():
        if not sentence.by_user and any((sentence.turn.index, word) in gone for word in subject):
            sentence.retired = True


def _retire(old: Sentence, verdict: _Verdict, new: Sentence) -> Event:
    event, reason = verdict
    old.retired = event != "unsure"
    if event == "changed" and new.kind == "detail":
        new.kind = "decision" if cues.LIFTS.search(new.text) else old.kind
    return Event(
        turn=new.turn.index,
        event=event,
        reason=reason,
        old=old.text,
        new=new.text,
        old_turn=old.turn.index,
    )


def _swapped_decision(new: Sentence, earlier: list[Sentence]) -> tuple[Sentence, _Verdict] | None:
    """ "Switch to MySQL instead" does not say what it replaces, so it is rarely sure."""
    bare = new.kind == "decision" and len(set(stems(new.text)) - _FRAME) == 1
    live = [old for old in earlier if not old.retired and old.turn is not new.turn]
    if not (bare and live and _SWAPS.search(new.text)):
        return None
    if len(live) == 1 or new.turn.index - live[-1].turn.index <= _NEAR:
        return live[-1], ("changed", "a later choice for the same thing")
    return live[-1], ("unsure", "it does not say which decision it replaces")


def _frames(sentence: Sentence) -> list[str]:
    """Statements may be about one thing and share no word: "I live in X", "I moved to Y"."""
    if sentence.kind == "person" and cues.HOME.search(sentence.text):
        return ["<home>"]
    return ["<decision>"] if sentence.kind == "decision" else []


def _denies(sentence: Sentence) -> bool:
    words = re.findall(r"[\w'’]+", re.sub(r"(?i)^no\b[,.]", "", sentence.text))
    return any(plain(word) in NEGATIONS or plain(word) in ("avoid", "stop") for word in words)


def _is_restated(old: Sentence, new: Sentence) -> bool:
    return old.kind == new.kind and _denies(old) == _denies(new) and old.by_user <= new.by_user


def _verdict(
    old: Sentence, new: Sentence, was: list[str], now: list[str], counts: Counter[str]
) -> _Verdict | None:
    # A word that is all over the conversation says little of which statement is meant.
    shared = sum(1 / counts[w] for w in set(was) if w in now) / (
        sum(1 / counts[w] for w in set(was)) or 1
    )
    if old.kind == "task":
        clauses = re.split(r"[;,] | but ", new.text)
        done = any(cues.FINISHED.search(c) and not cues.UNFINISHED.search(c) for c in clauses)
        ends = (done and new.kind != "task") or (new.by_user and cues.LIFTS.search(new.text))
        return ("closed", "the task was finished or dropped") if ends and shared >= 0.6 else None
    if not new.by_user or cues.ADDS.search(new.text):
        return None
    reason = _replaces(old, new, was, now, shared)
    if reason and new.hedged:
        return "unsure", "said with doubt, so not applied"
    return ("changed", reason) if reason else None


def _replaces(old: Sentence, new: Sentence, was: list[str], now: list[str], shared: float) -> str:
    cued = cues.CHANGE.search(new.text)
    if "<home>" in _frames(old) and "<home>" in _frames(new):
        return "a later statement of the same thing"
    denied = {word for p in new.phrases if p.negated for word in stems(p.text)} - _FRAME
    if was and was[0] in denied and denied <= set(was) and not _denies(old):
        return "its opposite was said"
    if (
        was
        and _denies(old)
        and not _denies(new)
        and _PERMITS.search(new.text)
        and now[:1] == was[:1]
    ):
        return "it was lifted"
    if shared >= 0.75 and len(set(now)) <= 2 * len(set(was)) + 1:
        if cues.LIFTS.search(new.text) and (_denies(old) != _denies(new) or not _denies(old)):
            return "it was lifted"
        if _denies(old) != _denies(new) and (cued or old.kind == new.kind):
            return "its opposite was said"
    if any(phrase.sort in MEASURES for phrase in old.phrases) or _denies(old) or _denies(new):
        return ""
    if new.kind not in (old.kind, "detail") or not was or not now or set(was) <= set(now):
        return ""
    same_subject = was[-1] == now[-1] or (len(was) > 2 and was[:-1] == now[:-1])
    if same_subject and old.kind in ("preference", "decision"):
        exclusive = old.kind == new.kind and (old.kind == "preference" or was[1:] == now[1:])
        corrects = cued if new.kind == old.kind else cues.CORRECTS.search(new.text)
        if corrects or exclusive or new.hedged:
            return "a later choice for the same thing"
    return ""


def _settle(sentence: Sentence) -> None:
    """A statement whose one name was replaced goes; one with a new figure is shown with that."""
    values = [phrase for phrase in sentence.phrases if phrase.sort != "term"]
    for phrase in sentence.phrases:
        latest = phrase.latest
        if sentence.kind == "detail" or sentence.retired or latest is phrase:
            continue
        if phrase.sort not in MEASURES and len(values) < 2:
            sentence.retired = True
            if latest.sentence.kind == "detail":
                latest.sentence.kind = sentence.kind
        elif len(stems(latest.sentence.text)) <= 4:  # it says no more than the new figure
            latest.sentence.kind = "detail"
