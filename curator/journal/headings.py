"""What the headings above an entry, and the labels in it, add to it: a negation or a condition."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from curator.journal.names import CONTENT, normal, role_of, section_kind
from curator.journal.parts import Part, Piece, joined
from curator.text.advice import is_advice, is_claim, is_imperative, length
from curator.text.dates import DATE
from curator.text.filler import is_placeholder
from curator.text.lazy import regex
from curator.text.markup import inline
from curator.text.negations import PROHIBITION_PATTERN
from curator.text.sentences import sentences

_SCOPE = r"(?: (?:in|on|for|with|when|during) .*)?"
_FAILS = r"(?:doesnt|dont|didnt|(?:does|do|did) not) work(?: well)?|(?:has |have )?failed"
# Each is matched against a heading's normal name, and gives the words that go before a statement.
_NEGATIVE = {
    "Never": r"(?:(?:things|what) (?:\w+ ){0,2})?(?:(?:you|we) )?(?:must |should )?never"
    r"(?: ever)?(?: (?:to )?do)?(?: (?:this|these|that|the following|list|rules))?(?: again)?",
    "Do not": r"(?:the |\w+ (?=donts))?(?:donts?|do nots?|(?:(?:you|we) )?must not)(?: do)?"
    r"(?: (?:this|these|that|the following|list))?|(?:what|things) (?:not to|to not) do(?: .*)?"
    r"|forbidden(?: \w+)?|prohibited(?: \w+)?|banned(?: \w+)?|not allowed|禁止|禁止事项|不要",
    "Avoid:": r"avoid(?: (?:this|these|the following))?|stop doing|反模式|避免"
    rf"|(?:\w+ )?(?:what|(?!ways|tips|steps|rules)\w+s) to avoid{_SCOPE}"
    rf"|(?:\w+ ){{0,2}}anti ?patterns?(?: to avoid)?{_SCOPE}"
    r"|bad(?: (?:practice|pattern|habit|idea|example)s?)?",
    "Did not work:": rf"(?:\w+ )?\w+s that (?:{_FAILS})|dead ends?"
    r"|(?:failed|rejected|abandoned) (?:approache|attempt|experiment|idea|alternative|option)s?",
    "Failed:": rf"(?:what )?(?:{_FAILS})",
    "Mistake:": r"(?:\w+ ){0,2}(?:mistakes|pitfalls|gotchas|traps|errors) to avoid|what went wrong"
    r"|(?:\w+ ){0,2}(?:mistakes|pitfalls)(?: made)?|do not repeat",
}
# People list remedies and findings under these too, so only a bare deed is marked.
_LOOSE = {"Failed:": "Did not work:", "Mistake:": "Mistake:"}
_POSITIVE = regex(
    r"dos?|always|do this|(?:do |what to do )?instead|good|best practices|fix(?:es)?|solutions?"
    r"|(?:\w+ ){1,2}work(?:s|ed)?(?: well)?|(?:\w+ ){0,2}(?:rules|lessons|learnings)(?: learned)?"
)
# "Dos and don'ts" holds both kinds.
_MIXED = regex(r"\b(?:and|vs|versus|or)\b|[&/]", re.I)
_CONDITION = regex(
    r"(?:when(?! to )|whenever|if|unless|before|after|while|during|only"
    r"|(?:on|in|for)(?! (?:progress|hold|review|general|short|summary|reference|later|the future)))"
    r" .*|.+[ (-]only\)?",
    re.I,
)
CONDITION_LABEL = (
    r"When(?: (?:not )?to (?:apply|use)| (?:it|this) applies)?|If|Unless|Trigger(?:s| conditions?)?"
    r"|(?:Applies|Apply|Use|Only|Except)(?: only)? (?:when|if)|Applies to"
    r"|Conditions?|Preconditions?"
)
# These labels do not divide an entry, so they may stand in the text of another part.
CONDITION_IN_TEXT = regex(rf"(?<!\S)(?=[A-Z])((?i:{CONDITION_LABEL})) ?[:：]\s*")
# Such a statement says for itself whether it is for or against.
_TAKES_A_SIDE = regex(
    r"(?:(?:when|if|for|in|on|before|after) [^,]{1,80}, )?"
    rf"(?:{PROHIBITION_PATTERN}|no|always|prefer|ensure|make sure|remember|instead)\b"
    r"|[^.;:—–]{0,60}\b(?:must|should)\b",
    re.I,
)
_FIELD_LINE = regex(r"([^\W\d][\w -]{1,24}?) ?(?:: |：)(.+)")
# A name such as "Learned from" or "Last seen" tells of the entry, where "Docker" names its subject.
_ABOUT_ENTRY = regex(
    r"(?:\w+ )?(?:\w+ed|found|seen|learnt|applies|relevant|valid) "
    r"(?:from|to|by|in|on|at|for|during)"
    r"|(?:first|last|times) \w+|owner|origin|ticket|occurrences|seen|added|affects"
)
_LONGEST_HEADING = 8
_LONGEST_LEADING_CONDITION = 100  # a longer one follows the advice
_LONGEST_CONDITION = 600
_NEXT_LABEL = regex(r" (?=[A-Z][a-z]+(?: [a-z]+)?: )")


@lru_cache(maxsize=1024)
def headings_of(context: str) -> tuple[str, ...]:
    """The plain wording of the headings and labels in an entry's context, innermost first."""
    names = []
    for line in context.splitlines():
        if not line.lstrip().startswith("|"):
            name = inline(re.sub(r"^\s*(?:#+|[-*+]|\d+[.)])\s+(?:\d+[.)] )?", "", line[:700]))
            names.append(re.sub(r"^[^\w`]+", "", name).rstrip(" :：#"))
    return tuple(
        name
        for name in reversed(names)
        if 0 < length(name) <= _LONGEST_HEADING
        or _CONDITION.fullmatch(name)
        or CONDITION_IN_TEXT.match(name)
    )


@lru_cache(maxsize=1024)
def negation_of(heading: str) -> str | None:
    """The words that say of one line what this heading says of all below it."""
    name = normal(heading)
    found = [words for words, names in _NEGATIVE.items() if re.fullmatch(names, name)]
    return found[-1] if found and not _MIXED.search(heading) else None


def negated(statement: str, headings: tuple[str, ...]) -> str:
    """The statement as the nearest heading that takes a side would have it read."""
    for heading in headings:
        if words := negation_of(heading):
            return _with_negation(statement, words)
        if _POSITIVE.fullmatch(normal(heading)):
            break
    return statement


def takes_a_side(statement: str) -> bool:
    return bool(_TAKES_A_SIDE.match(statement))


def _with_negation(statement: str, words: str) -> str:
    if takes_a_side(statement):
        return statement
    if words in _LOOSE:
        return f"{_LOOSE[words]} {statement}" if _is_deed(statement) else statement
    if words.endswith(":"):
        return f"{words} {statement}"
    if is_imperative(statement):
        first = statement.partition(" ")[0]
        return f"{words} {first.lower() if first[1:].islower() else first}{statement[len(first) :]}"
    return f"{'Never:' if words == 'Never' else 'Avoid:'} {statement}"


def _is_deed(statement: str) -> bool:
    """Whether it names something done, as "Mocking the clock" does, and says no more of it."""
    clause = re.split(r"[;:—–] | - ", sentences(statement)[0])[0].rstrip(".")
    return bool(re.match(r"[A-Za-z-]+(?:ing|ed) ", clause)) and not (
        is_imperative(clause) or re.search(r"\b(?:is|are|was|were|\w+n't)\b", clause)
    )


def conditioned(statement: str, headings: tuple[str, ...]) -> str:
    """The statement after the headings that say when it holds, such as "On Windows"."""
    for heading in headings:
        if not _CONDITION.fullmatch(heading) or section_kind(heading) or _is_headline(heading):
            continue
        # "When a job hangs, restart it" is a lesson of its own.
        is_whole = is_claim(heading) and ("," in heading or heading.lower().endswith(" only"))
        if not is_whole and heading.lower() not in statement.lower():
            statement = f"{heading}: {statement}"
    return statement


def _is_headline(heading: str) -> bool:
    """Whether it is set like an essay's title, where "on" means "about".

    The test is narrow, since a lost condition misleads and a needless one only takes room.
    """
    words = heading.split()
    in_title_case = not any(word[0].islower() for word in words if len(word) > 4)
    is_limit = words[-1].lower().strip("()") == "only"
    return (
        heading.lower().startswith("on the ") and not is_limit and len(words) > 4 and in_title_case
    )


def is_field_line(text: str) -> bool:
    """Whether a line of plain text is a name and a value that tell of an entry."""
    found = _FIELD_LINE.fullmatch(text)
    if not found or is_advice(found[2]):
        return False
    role = role_of(found[1])
    is_fact = role and role not in CONTENT and role != "notes" and not is_claim(found[2])
    return bool(is_fact or _ABOUT_ENTRY.fullmatch(normal(found[1])))


def conditions_in(part: Part) -> Iterator[tuple[str, str]]:
    """The labels in a part that say when its entry holds, each with its text."""
    if re.fullmatch(CONDITION_LABEL, name := normal(part.label), re.I):
        text = "; ".join(piece.text.rstrip(".;") for piece in part.pieces)
        members = re.split("[,;，]", text)
        are_keywords = part.role == "tags" and len(members) > 1 and max(map(length, members)) < 3
        if not are_keywords:
            yield name.capitalize(), text
        return
    for number, piece in enumerate(part.pieces):
        for label in CONDITION_IN_TEXT.finditer(piece.text) if piece.kind != "code" else ():
            below = takewhile(lambda each: each.kind == "item", part.pieces[number + 1 :])
            text = _NEXT_LABEL.split(piece.text[label.end() :])[0]
            yield label[1].capitalize(), text or "; ".join(each.text for each in below)


def with_conditions(statement: str, own: list[tuple[str, str]], headings: tuple[str, ...]) -> str:
    """The statement with the entry's own labelled conditions, and those that stand above it."""
    above = Part("body", "", [Piece("text", heading) for heading in headings])
    for label, condition in (*own, *conditions_in(above)):
        statement = _with_condition(statement, label, condition)
    return statement


def _with_condition(statement: str, label: str, condition: str) -> str:
    condition = condition.rstrip(".")
    has_it = set(normal(condition).split()) <= set(re.findall(r"[^\W_]+", statement.lower()))
    is_date = DATE.match(condition)
    if has_it or is_date or condition in statement or is_placeholder(condition):
        return statement
    if len(condition) > _LONGEST_CONDITION:
        condition = "too long to give here, so read the entry first"
    elif len(condition) <= _LONGEST_LEADING_CONDITION:
        if label in ("When", "If") and not condition.lower().startswith(("when", "if ", "only ")):
            return f"{label} {condition}: {statement}"
        if label in ("When", "If", "Applies when", "Applies to", "Condition", "When to apply"):
            return f"{condition}: {statement}"
    return joined([statement, f"{label}: {condition}."])
