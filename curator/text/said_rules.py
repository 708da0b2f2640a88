"""How much a person's prompt sounds like a standing rule, and which sentences state it.

A regression over the classes of wording in `rule_cues`. It loads no model, so a hook can use it.
"""

import json
import math
import re
from collections.abc import Iterator, Set
from functools import cache
from itertools import pairwise
from pathlib import Path

from curator.text.rule_cues import cues_in
from curator.text.typed_prose import typed_sentences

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
