"""Tell a person's own words from what they pasted, and whether those sound like a rule.

This is the one list of such cues. It only has to be good enough to ask an agent, which judges:
do not add an alternative to catch a single sentence.
"""

import re
from collections.abc import Iterator

from curator.recall.session_start import session_option
from curator.text.fences import in_code
from curator.text.phrases import cue
from curator.text.sentences import sentences

# People put their own words before or after a long paste, so only the ends are read.
_MOST_AT_EACH_END = 3000
_MOST_SCANNED = 50_000  # at each end, for the fences of code blocks
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)]) +")
_PASTED_LINE = re.compile(
    r"""(?:[>$#|❯⏺⎿✓✗⨯│{}<+]|//|/\*|at \S+ \(|File "|\[?\d+[-:/]\d\d|\[[\w :.-]+\] )"""
    r"|(?:\w*(?:Error|Exception|Warning)|error|warning|fatal|hint|npm \w+!?)(?:\[\w+\])?:"
    r"|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FAIL(?:ED)?|E)\b[: ]|\S+:\d+[: ]|.*[{};]$"
)
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”')

# Words that may come before an order without changing it, and where an order may start.
LEAD = r"(?:(?:and|also|but|so|oh|ok|okay|no|nope|yes|actually|please|pls|just|btw|now|then),? )*"
OPENS = rf"(?:^|[,;:] | [-–—] |\b(?:and|but|so) ){LEAD}"
_LASTS = (
    rf"(?:{OPENS}|\b(?:you|we|should|to) )(?:always|never)\b(?! ?(?:mind|been|heard|seen|had|be)\b)"
    r"|\b(?:from now on|going forward|as a rule|(?:before|after) (?:every|each|any))\b"
    r"|^in (?:the )?future\b"
)
ORDER = (
    rf"{_LASTS}|\bmust(?:n't)?\b(?! say| have been)|\b(?:ask|check with) (?:me|us) (?:first|before)"
    rf"|{OPENS}(?:avoid|stop \w+ing|only (?:ever )?use|do not|don't)\b"
    r"(?! (?:worry|care|mind|know|think|ask|bother|forget|need|you|we|see|get)\b)"
)
HABIT = (
    rf"{OPENS}prefer\b|\b(?:i|we) (?:prefer|told you|(?:do not|don't) (?:want|use))\b"
    r"|(?:^|, )we use\b|\b(?:conventions?|stick (?:to|with)|make sure (?:to|you|we))\b"
    r"|\b(?:remember|reminder|important)[,:]"
)
_CORRECTS = (
    r"\buse\b.{1,70}(?:\binstead of|\brather than|, not)\b|\b(?:as|like) i said\b"
    r"|\bwhy (?:did|do|are|would)(?:n't)? you\b|\byou (?:forgot|keep|should(?:n't)?)\b"
)
_RULE = cue(f"{ORDER}|{HABIT}|{_CORRECTS}")
# These two are compiled on first use, which few prompts come to.
# The order ends with the task in hand, or is a bare "do not push".
_FOR_NOW = (
    r"\b(?:yet|for now|right now|this time|today|until (?:i|we)|(?:for|in) this (?:one|pr|task))\b"
    rf"|{OPENS}(?:don't|do not) \w+(?: (?:it|this|that|anything|the (?:branch|changes?)))?"
    r"(?:\W*$|[,;])"
)
_REMINDER = (
    r"^(?:(?:as|like) i (?:said|mentioned)|i(?:'ve| have)? (?:already )?(?:told you|said))"
    r"[\w ]{0,25}?(?:[,:]| -| that| to) +"
)


def typed_lines(prompt: str) -> Iterator[str]:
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
        is_prose = 2 * sum(map(str.isalpha, text)) >= len(text)
        if is_prose and not _PASTED_LINE.match(text):
            yield text


def is_for_now(sentence: str) -> bool:
    return bool(cue(_FOR_NOW).search(sentence)) and not cue(_LASTS).search(sentence)


def sounds_like_rule(sentence: str) -> bool:
    own = _QUOTED.sub("x", sentence)  # what is quoted is not the person's own order
    return bool(_RULE.search(own)) and not is_for_now(own)


def has_rule(prompt: str) -> bool:
    return any(sounds_like_rule(each) for line in typed_lines(prompt) for each in sentences(line))


def states_rule(sentence: str) -> bool:
    """Whether it can be saved in these words: a question or a reproach still has to be worded."""
    rule = without_reminder(sentence)
    is_indirect = rule.endswith(("?", ":")) or re.search(
        r"(?i)\b(?:why|you forgot|you keep)\b", rule
    )
    return (
        len(rule.split()) >= 3
        and not is_indirect
        and (sounds_like_rule(rule) or (rule != sentence and not is_for_now(rule)))
    )


def without_reminder(sentence: str) -> str:
    """Less an opening such as "I told you last week,"."""
    return cue(_REMINDER).sub("", sentence)


def request_to_record(prompt: str, command: str, session: str) -> str:
    """One line, or nothing if the prompt does not look like a correction."""
    if not has_rule(prompt):
        return ""
    return (
        "If the user has just corrected you or set a rule, and it is meant to outlast this task, "
        f'record it: `{command} add "the rule" --correction{session_option(session)}`'
    )
