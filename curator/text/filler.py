"""Recognise a line that only says how a session went."""

import re

from curator.text.advice import advises, teaches

_WORK = (
    r"(?:session|run|day|night|shift|iteration|loop|cycle|pass|task|stor(?:y|ie)|step|phase|work"
    r"|heartbeat|check|job|test|build|typecheck|lint|system|service|everything|all|thing)s?"
)
_WELL = (
    r"(?:normal(?:ly)?|smooth(?:ly)?|successful(?:ly)?|clean(?:ly)?|fine|well|good|ok(?:ay)?|green"
    r"|quiet|clear|healthy|nominal|uneventful|routine|idle|as (?:usual|expected|planned)"
    r"|without (?:any )?(?:issue|error|incident|problem)s?)"
)
_ENDED = r"(?:ended|finished|completed?|done|went|ran|worked|passed|pass(?:es|ing)?|started|looks?)"
_NEWS = (
    r"(?:issue|error|problem|change|update|blocker|incident|alert|action|surprise|news|message"
    r"|lesson|learning|finding|task|e?mail|anomalie|failure|regression|work|activity|progress)s?"
)
_UNEVENTFUL = re.compile(
    r"nothing(?: (?:new|else|much|notable|noteworthy|urgent|special|unusual|significant|major"
    r"|important|interesting|happened|changed|learned|pending|found|left|of note|to \w+))*"
    rf"|no (?:\w+ ){{0,2}}{_NEWS}(?: or \w+)?(?: (?:were |was )?(?:\w+ed|found|seen|to \w+))?"
    rf"|(?:[\w#/-]+ ){{0,2}}{_WORK}(?: [\w#/-]*\d\w*)?(?: of \d+)?(?: (?:is|are|was|were|still))*"
    rf" (?:{_ENDED}(?: {_WELL})?|{_WELL})"
    rf"|(?:another |just |an? )*(?:{_WELL}|regular|standard|ordinary) (?:\w+ )?{_WORK}"
    rf"|(?:{_ENDED} {_WELL})|(?:business|same) as (?:usual|yesterday|before)"
    rf"|(?:continu|mov|proceed|start)(?:ing|ed) (?:on )?(?:to |with )?(?:the )?next {_WORK}"
    r"|(?:still )?(?:waiting for|awaiting) (?:\w+ )?(?:input|instructions|tasks?)|standing by"
)
_WHEN = re.compile(rf" (?:today|tonight|so far|again|for now|this (?:time|{_WORK}))$")
_CHORE = re.compile(r"(?:(?:i|we) )?(?:[a-z]+ed|ran|read|did)(?: [\w-]+){1,4}")
_TICKET = r"[A-Z]+(?:-[A-Z]+)*-\d+"
_BACKLOG_ITEM = re.compile(rf"{_TICKET} \(priority\b")  # an order, but for one occasion
_TICKET_DONE = re.compile(rf"{_TICKET} (?:is |was )?(?:completed?|done|finished)[.!]")
_LONGEST = 120


def is_filler(statement: str) -> bool:
    """Whether it says that nothing happened or that work went on, and no more than that."""
    if _BACKLOG_ITEM.match(statement) or (_TICKET_DONE.match(statement) and not teaches(statement)):
        return True
    if len(statement) > _LONGEST or "`" in statement:
        return False
    pieces = re.split(r"[,;:.!()—–]| - | and ", statement.lower())
    clauses = [_WHEN.sub("", piece.strip()) for piece in pieces if piece.strip()]
    others = [clause for clause in clauses if not _UNEVENTFUL.fullmatch(clause)]
    if len(others) == len(clauses) or not all(map(_CHORE.fullmatch, others)):
        return False
    return not teaches(statement) and not any(map(advises, others))
