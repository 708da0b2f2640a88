"""The cause and the remedy that the message of a fix gives, with labels or in prose."""

import re

from curator.sources.prose import ITEM, OPENS, Captured
from curator.text.advice import advises, is_advice, leans_back, opens_with_order
from curator.text.markup import inline
from curator.text.sentences import sentences

_CAUSE = re.compile(r"(?:[-*] |#+ )?\**(?:root cause|cause)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_REMEDY = re.compile(r"(?:[-*] |#+ )?\**(?:fix|remedy|solution)\**(?::\**|$)\s*(.*)", re.IGNORECASE)
_FIX = re.compile(r"(?i)\W*(?:\w+(?:\([^)]*\))?!?: )?(?:fix|hotfix|bugfix)")
_EXPLAINS = re.compile(
    r"(?i)\b(?:because|caus(?:e|es|ed|ing)|due to|(?:led|leads|leading) to|result(?:s|ed|ing) in"
    r"|which (?:made|makes|meant|means|left|leaves|broke|breaks)|unlike)\b|, so (?!that)"
)
_GOES_WRONG = re.compile(
    r"(?i)\b(?:fail|crash|panic|deadlock|leak|hang(?:s|ed|ing)|hung|broke|corrupt|timed? out"
    r"|silently|overflow|threw|throws|raise[sd]|rejects|ignores|drops|truncates|never)"
)
_REMEDIED = re.compile(
    r"(?i)(?:we |i )?(?:switched|changed|moved|replaced|wrapped|pinned|used|passed"
    r"|fixed (?:\w+ )?by|the (?:fix|solution) (?:is|was))\b|(?:we now|now we) "
    r"|\w+ing .{3,80} (?:fixes|avoids|prevents|solves|resolves) "
)
# What else a commit did, which is no remedy: "Add a regression test", "Update the docs".
_CHORE = re.compile(
    r"(?i)^(?:also|review) "
    r"|\b(?:tests?|specs?|coverage|docs?|documentation|comments?|readme|changelog|wording)\b"
)
# A subject that answers a reviewer or a linter: what follows holds for this change alone.
_REVIEW_ROUND = re.compile(r"(?i)\b(?:review(?:er)?s?|feedback|typos?|lint\w*|format\w*)\b")
_LONGEST = 420  # characters, of the cause and the remedy together


def fix_in(pieces: list[str]) -> list[Captured]:
    cause, remedy = (_labelled(label, pieces[1:]) for label in (_CAUSE, _REMEDY))
    if not (cause and remedy) and pieces and _FIX.match(pieces[0]):
        cause, remedy = _in_prose(pieces)
    if not (cause and remedy):
        return []
    remedy = remedy[0].upper() + remedy[1:] if remedy.split()[0].isalpha() else remedy
    # "Close it first" and "Switched to a queue" say nothing without the cause before them.
    if leans_back(remedy) or not advises(remedy):
        return [Captured(f"{cause} {remedy}")]
    return [Captured(remedy, cause)]


def _labelled(label: re.Pattern[str], pieces: list[str]) -> str | None:
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=False):
        if found := label.fullmatch(piece):
            return inline(found[1] or ITEM.sub("", following, count=1)) or None
    return None


def _in_prose(pieces: list[str]) -> tuple[str | None, str | None]:
    """A sentence on what went wrong, and the first near it that says what to do."""
    if _REVIEW_ROUND.search(pieces[0]):
        return None, None
    said = [s for piece in pieces[1:] if not OPENS.match(piece) for s in sentences(inline(piece))]
    told = [n for n, sentence in enumerate(said) if not _is_remedy(sentence)]
    causes = [n for n in told if _EXPLAINS.search(said[n])]
    causes = causes or [n for n in told if _GOES_WRONG.search(said[n])]
    if not causes:
        return None, None
    at = causes[0]
    cause = said[at]
    if at and leans_back(cause):
        cause = f"{said[at - 1]} {cause}"
    near = [*said[at + 1 : at + 4], *said[max(at - 1, 0) : at]]
    remedy = next((s for s in near if _is_remedy(s) and s not in cause), None)
    if not remedy or _CHORE.search(remedy[:40]) or len(cause + remedy) > _LONGEST:
        return None, None
    return cause, remedy


def _is_remedy(sentence: str) -> bool:
    is_order = opens_with_order(sentence) or is_advice(sentence)
    return sentence[-1] != ":" and (is_order or bool(_REMEDIED.match(sentence)))
