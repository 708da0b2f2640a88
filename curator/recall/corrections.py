"""Tell a prompt that sounds like a standing rule, and ask the agent to record it.

The score is a regression over the wordings in `rule_cues`. It loads no model, so hooks can use it.
"""

import json
import math
import re
from collections.abc import Iterator, Set
from functools import cache
from itertools import pairwise
from pathlib import Path

from curator.recall.rule_cues import cues_in
from curator.recall.session_start import session_option
from curator.text.fences import in_code
from curator.text.sentences import sentences

# People put their own words before or after a long paste, so only the ends are read.
_MOST_AT_EACH_END = 3000
_MOST_SCANNED = 50_000  # at each end, for the fences of code blocks
_LONGEST_SENTENCE = 500
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) +")
_PASTED_LINE = re.compile(
    r"""(?:[>$#|❯⏺⎿✓✗⨯│{}<+]|//|/\*|at \S+ \(|File "|\[?\d+[-:/]\d\d|\[[\w :.-]+\] )"""
    r"|(?:\w*(?:Error|Exception|Warning)|error|warning|fatal|hint|npm \w+!?)(?:\[\w+\])?:"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?|E)\b[: ]|\S+:\d+[: ]|.*[{};]$"
)
WEIGHTS = Path(__file__).with_name("rule_weights.json")  # from benchmarks/fit_rules.py
# These are set on public sessions; see docs/said-rules.md.
WORTH_OFFERING = 0.5
WORTH_ASKING = 0.3  # lower, since the agent is there to judge, and a line costs little
_WORTH_SAVING = 0.6  # higher, since nobody reviews it first

_POINTS_BACK = re.compile(r"\b(?:this|that|it)\b", re.IGNORECASE)
# These show that there is a rule, but somebody still has to word it.
_INDIRECT = {"asks", "reproach", "what the agent did", "names the rules"}
_REMINDER = re.compile(
    r"^(?:(?:as|like) i (?:said|mentioned)|i(?:['’]?ve| have)? (?:already )?(?:told you|said))"
    r"[\w ]{0,25}?(?:[,:]| -| that| to) +",
    re.IGNORECASE,
)
_ABOUT_RULES = re.compile(r"(?<!\bas a )\brules?\b(?!:| of thumb)", re.IGNORECASE)
_FEWEST_WORDS = 3


def typed_sentences(prompt: str) -> Iterator[str]:
    """Leaves out code blocks, quoted replies, headings, and lines of logs or code."""
    if len(prompt) > 2 * _MOST_SCANNED:
        prompt = f"{prompt[:_MOST_SCANNED]}\n{prompt[-_MOST_SCANNED:]}"
    lines = [line for line in prompt.lstrip("\ufeff").splitlines() if line.strip()]
    end, size = 0, sum(map(len, lines))
    for line, is_code in zip(lines, in_code(lines), strict=True):
        start, end = end, end + len(line)
        if is_code or _MOST_AT_EACH_END < start < size - _MOST_AT_EACH_END:
            continue
        text = _LIST_MARK.sub("", " ".join(line[:_MOST_AT_EACH_END].split()))
        if not _PASTED_LINE.match(text):
            yield from filter(_is_prose, sentences(text))


def _is_prose(sentence: str) -> bool:
    letters = sum(character.isalpha() or character == " " for character in sentence)
    return len(sentence) <= _LONGEST_SENTENCE and letters >= 0.7 * len(sentence)


def said_rule(prompt: str) -> tuple[str, float]:
    """The sentence or two that are most like a rule, and their score from 0 to 1."""
    return max(_passages(prompt), key=lambda passage: passage[1], default=("", 0.0))


def stands_alone(sentence: str) -> bool:
    """Whether it states a rule outright, so that it can be saved in these words."""
    cues = cues_in(sentence)
    rule = without_reminder(sentence)
    if cues & _INDIRECT or _ABOUT_RULES.search(rule) or "said before" in cues_in(rule):
        return False
    return len(rule.split()) >= _FEWEST_WORDS and _score(cues) >= _WORTH_SAVING


def without_reminder(sentence: str) -> str:
    """Less an opening such as "I told you last week,"."""
    return _REMINDER.sub("", sentence)


def _score(cues: Set[str]) -> float:
    weights = _weights()
    return 1 / (1 + math.exp(-weights["bias"] - sum(weights[cue] for cue in sorted(cues))))


def _passages(prompt: str) -> Iterator[tuple[str, float]]:
    """Single sentences come first, so that two win only if they say more."""
    said = [(sentence, cues_in(sentence)) for sentence in typed_sentences(prompt)]
    for place, (sentence, cues) in enumerate(said):
        if place and "record it" in cues and _POINTS_BACK.search(sentence):
            sentence = _joined(said[place - 1][0], sentence)  # "Remember that." says nothing alone
        yield sentence, _score(cues)
    for (first, its_cues), (second, more_cues) in pairwise(said):
        yield _joined(first, second), _score(its_cues | more_cues)


def _joined(first: str, second: str) -> str:
    return f"{first}{'.' if first[-1].isalnum() else ''} {second}"


@cache
def _weights() -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())
    return weights


def request_to_record(prompt: str, command: str, session: str) -> str:
    """One line, or nothing if the prompt does not look like a correction."""
    if said_rule(prompt)[1] < WORTH_ASKING:
        return ""
    return (
        "If the user has just corrected you or set a rule, and it is meant to outlast this task, "
        f'record it: `{command} add "the rule" --correction{session_option(session)}`'
    )
