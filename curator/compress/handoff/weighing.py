"""Give each sentence of a coding session its section and weight, by who said it, where and how."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from curator.compress import cues
from curator.compress.handoff.progress import mark_goal
from curator.compress.model import LONGEST_LEAD, Section, Sentence
from curator.text.advice import is_imperative

_SPEC = 12  # sentences; a longer prompt is a plan or a pasted document
_ON_TOPIC = 0.3  # of the words
_SHORT_REPLY = 4  # sentences
_DANGLES = re.compile(r"\b(?:that|to|with|by|including|following|are|is|now|and):$")
_ASIDE = re.compile(r"\([^()]*\)")
_Verdict = tuple[Section | None, float]
_SHORT_REPORT = 5  # sentences


def weigh(sentences: Sequence[Sentence]) -> None:
    turns = [list(group) for _, group in groupby(sentences, lambda sentence: sentence.turn.index)]
    for number, said in enumerate(turns):
        before = turns[number - 1] if number else []
        after = turns[number + 1] if number + 1 < len(turns) else []
        if said[0].by_user:
            _sort_prompt(said, before if before and not before[0].by_user else [])
        else:
            _sort_reply(said, closing=not after or after[0].by_user)
        for sentence in said:
            _give_context(sentence)
    _explain_deferrals(sentences)
    for _, exchange in groupby(sentences, lambda sentence: sentence.exchange):
        _read_exchange(list(exchange))
    mark_goal(turns)
    _drop_small_talk(sentences)


def _explain_deferrals(sentences: Sequence[Sentence]) -> None:
    """ "Leave this for later" is about what the person last asked."""
    asked = None
    for sentence in (sentence for sentence in sentences if sentence.by_user):
        leans = len(sentence.words) < 4 and re.search(r"\b(?:this|that|it)\b", sentence.text)
        if (
            sentence.section == "task"
            and leans
            and asked
            and sentence.exchange - asked.exchange <= 1
        ):
            sentence.lead = f"(on: {asked.text})"
        elif (
            sentence.text.endswith("?")
            and len(sentence.words) > 2
            and len(sentence.text) <= LONGEST_LEAD
        ):
            asked = sentence


def _drop_small_talk(sentences: Sequence[Sentence]) -> None:
    """A remark with no sign of its own must share its subject with the work."""
    subjects = {
        word
        for sentence in sentences
        if sentence.weight >= 1 or sentence.names
        for word in sentence.words
    }
    for sentence in sentences:
        plain = sentence.weight < 1 and not (
            sentence.names or sentence.listed or sentence.section == "problem"
        )
        if plain and len(sentence.words & subjects) < _ON_TOPIC * len(sentence.words):
            sentence.section = None


def _give_context(sentence: Sentence) -> None:
    """An item says little without the words over its list, and under "Never:" the opposite."""
    if not sentence.listed or sentence.lead or cues.COURTESY.match(sentence.heading):
        return
    if not sentence.by_user and cues.BARE_HEADING.match(sentence.heading):
        return
    stands_alone = len(sentence.words) > 3 and (sentence.by_user or cues.DONE.search(sentence.text))
    if cues.FORBIDS.search(sentence.heading) or not stands_alone:
        if 0 < len(sentence.heading) <= LONGEST_LEAD:
            sentence.lead = f"{sentence.heading.rstrip(':.')}:"
        elif not sentence.by_user:
            sentence.weight *= 0.6


def _sort_prompt(said: list[Sentence], reply: list[Sentence]) -> None:
    for sentence in said:
        sentence.section, sentence.weight = _of_person(sentence)
        own_words = sentence in said[:2] or sentence is said[-1]
        if len(said) > _SPEC and not own_words:
            sentence.weight *= 0.6 if sentence.section == "constraint" else 0.4
    for sentence, following in pairwise(said if len(said) <= _SHORT_REPLY else []):
        # "Stop adding docstrings. Public functions only."
        if sentence.weight >= 2 and following.section == "decision" and following.weight < 1:
            following.section, following.weight = sentence.section, 1.5
    if reply:
        _read_as_answer(said, reply)


def _of_person(sentence: Sentence) -> _Verdict:
    text = sentence.text
    asks = bool(cues.QUESTION.search(text)) and not cues.REQUEST.search(text)
    if sentence.pasted:
        return "problem", 1.0
    if _is_idle(sentence):
        return None, 0
    if (
        _is_under(sentence, cues.TASKS_HEADING)
        or text.startswith("[ ]")
        or (cues.TASK.search(text) and not asks)
    ):
        return "task", 2.0
    if cues.FOR_NOW.search(text):
        return "decision", 0.5
    unsure = asks or cues.DOUBT.search(text)
    if _is_under(sentence, cues.RULES_HEADING) or (
        cues.RULE.search(_ASIDE.sub("", text)) and not unsure
    ):
        return "constraint", 2.5
    if cues.COMPLAINT.search(text):
        return "problem", 1.2
    return (None, 0) if unsure else ("decision", _weight_of_wish(sentence))


def _is_idle(sentence: Sentence) -> bool:
    text = sentence.text
    aside = cues.ASIDE.search(text) and not sentence.names
    lead_in = text.endswith(":") and len(sentence.words) < 5
    empty = not (sentence.words or cues.SELECTS.search(text))
    return bool(empty or cues.ROUTINE.match(text) or aside or lead_in)


def _is_under(sentence: Sentence, heading: re.Pattern[str]) -> bool:
    return sentence.listed and bool(heading.search(sentence.heading))


def _weight_of_wish(sentence: Sentence) -> float:
    text = sentence.text
    if cues.CHOICE.search(text) or cues.REJECTS.search(text) or cues.GIVEN_UP.search(text):
        return 2.0
    if cues.REQUEST.search(text) or is_imperative(text):
        return 1.4 if len(sentence.words) > 1 else 0.5
    # A remark is a fact about the work only if it has something definite in it.
    if sentence.names or sentence.listed or re.search(r"(?<![\d-])\d+(?![\d-])|`", text):
        return 1.4
    return 0.8 if len(sentence.words) > 3 else 0


def _read_as_answer(said: list[Sentence], reply: list[Sentence]) -> None:
    """ "Yes", "B)" and "30 days" decide something that only the turn before puts into words."""
    first, chosen = said[0], None
    bare_figure = len(first.words) < 5 and first.weight and re.search(r"\d", first.text)
    if picked := cues.PICKS.search(first.text):
        label = re.compile(rf"(?:Option )?\(?{picked[1]}[).:] ")
        chosen = next((sentence for sentence in reply[::-1] if label.match(sentence.text)), None)
    elif cues.AGREES.match(first.text) and len(first.words) < 2:
        chosen = next(
            (sentence for sentence in reply[::-1] if cues.PROPOSAL.search(sentence.text)), None
        )
    if chosen and len(chosen.words) > 2:
        chosen.section, chosen.weight, chosen.lead = "decision", 2.0, "(agreed)"
    elif bare_figure and reply[-1].text.endswith("?") and len(reply[-1].text) <= LONGEST_LEAD:
        first.lead, first.weight = f"(asked: {reply[-1].text})", 2.0


def _sort_reply(said: list[Sentence], closing: bool) -> None:
    """A turn that closes an exchange reports; those before it mostly say what comes next."""
    for sentence in said:
        sentence.section, sentence.weight = _of_agent(sentence, closing)
    for sentence, following in pairwise(said):
        goes_on = not (following.listed or cues.NARRATION.match(following.text))
        if (
            sentence.section == "problem"
            and sentence.weight > 1.2
            and following.section == "work"
            and goes_on
        ):
            following.section, following.weight = "problem", max(following.weight, 1.1)


def _of_agent(sentence: Sentence, closing: bool) -> _Verdict:
    text = sentence.text
    if len(sentence.words) < 2 or text.endswith("?"):
        return None, 0
    if cues.NARRATION.match(text):
        return ("work", 0.4) if sentence.names and cues.EDITS.search(text) else (None, 0)
    if text.endswith(":"):
        if not (sentence.names and cues.DONE.search(text)) or _DANGLES.search(text):
            return None, 0
        sentence.text = text = text[:-1]
    if cues.COURTESY.search(text) and not sentence.names and len(sentence.words) < 7:
        return None, 0
    left = _is_under(sentence, cues.TASKS_HEADING) or cues.TASK.search(text)
    if left and closing and not cues.DONE.match(text):
        return "task", 1.0
    return _of_report(sentence, closing)


def _of_report(sentence: Sentence, closing: bool) -> _Verdict:
    text = sentence.text
    real = 0.6 if cues.UNREAL.search(text) else 1.0
    if _is_under(sentence, cues.WEIGHING):
        return "work", 0.25
    if cues.CAUSE.search(text):
        return "problem", 1.6
    if cues.DONE.search(text):
        return "work", (1.4 if closing else 1.0) * real
    if cues.FAILURE.search(text) and real == 1 and not sentence.listed:
        return "problem", 1.3
    if any(cue.search(text) for cue in (cues.CHECKS, *cues.SHIPPED.values())):
        return "work", real
    return _of_remark(sentence, closing, real)


def _of_remark(sentence: Sentence, closing: bool, real: float) -> _Verdict:
    if cues.CAUSE_HEADING.search(sentence.heading) and len(sentence.heading.split()) < 5:
        return "problem", 0.9 * real
    if closing and cues.DONE_HEADING.search(sentence.heading):
        return "work", 1.1
    if cues.PROPOSAL.search(sentence.text) or re.match(r"(?:Option )?[A-D][):]", sentence.text):
        return None, 0  # unless the person takes it up
    if len(sentence.words) < 4 and not sentence.names:
        return None, 0
    return "work", (0.7 if closing and not sentence.listed else 0.5) * real


def _read_exchange(sentences: list[Sentence]) -> None:
    """A prompt and its reply may each say what the other means."""
    prompt = [sentence for sentence in sentences if sentence.by_user]
    replies = [sentence for sentence in sentences if not sentence.by_user]
    if not (prompt and replies) or _mark_tried_in_vain(prompt, replies):
        return
    closing = [sentence for sentence in replies if sentence.turn is replies[-1].turn]
    if _decides(prompt):
        if len(closing) <= _SHORT_REPORT:
            _confirm(closing)
    elif _acted_on(prompt, closing):
        for sentence in prompt:
            sentence.weight = (
                1.0 if sentence.section and len(sentence.words) > 1 else sentence.weight
            )
    elif prompt[-1].section is None and cues.QUESTION.search(prompt[-1].text):
        _answer(prompt[-1], closing)


def _mark_tried_in_vain(prompt: list[Sentence], replies: list[Sentence]) -> bool:
    """What did not help is no decision. Gives whether the exchange was such a try."""
    tries = [s for s in prompt if cues.TRIES.search(s.text) or cues.DOUBT.search(s.text)]
    first = [s for s in replies if s.turn is replies[0].turn][:_SHORT_REPORT]
    if not (tries and any(cues.IN_VAIN.search(s.text) for s in first)):
        return False
    for sentence in (*tries, *first):
        if sentence.section in ("decision", "work"):
            sentence.section, sentence.weight = "problem", 0.8 if sentence.by_user else 1.6
    return True


def _decides(prompt: list[Sentence]) -> bool:
    agrees = len(prompt) == 1 and len(prompt[0].words) < 2 and cues.AGREES.match(prompt[0].text)
    return bool(agrees) or any(s.section == "decision" and s.weight > 1 for s in prompt)


def _acted_on(prompt: list[Sentence], closing: list[Sentence]) -> bool:
    """However it was put, a remark that the agent answered with a change was a request."""
    remarks = [sentence for sentence in prompt if sentence.section]
    plain = 0 < len(remarks) <= _SHORT_REPORT and all(sentence.weight < 1 for sentence in remarks)
    return plain and bool(cues.DONE.search(closing[0].text))


def _confirm(closing: list[Sentence]) -> None:
    """ "pool_size is now 20" spells out what "make it 20" meant."""
    for sentence in closing:
        if sentence.section == "work" and cues.DONE.search(sentence.text):
            sentence.section = "decision"


def _answer(question: Sentence, closing: list[Sentence]) -> None:
    answer = next((sentence for sentence in closing[:3] if sentence.section), None)
    quotable = len(question.words) > 1 and len(question.text) <= LONGEST_LEAD
    if answer and quotable and not (answer.listed or answer.lead):
        answer.lead, answer.weight = f"(asked: {question.text})", max(answer.weight, 0.9)
