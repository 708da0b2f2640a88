"""Tell text that holds no lesson: placeholders, bare commands, status lines and filler."""

import re

from curator.text.advice import (
    FINITE_VERB,
    PROSE_WORD,
    advises,
    bare,
    is_claim,
    is_imperative,
    is_report,
    length,
    teaches,
)
from curator.text.lazy import regex
from curator.text.markup import CODE_SPAN

_STATUS = regex(
    r"(?:files? (?:changed|modified|created|touched)|what was (?:implemented|done)|status|started"
    r"|(?:last )?updated|commit|branch|thread|todo|next steps?|verification|duration)\s?:"
    r"|(?:all )?(?:\d+(?:/\d+)? )?(?:the )?(?:tests?|checks?|build|lint|type ?check|ci)s?"
    r" (?:(?:is|are|all|still|now) )?(?:pass(?:ed|es|ing)?|green|succeeded|clean|ok)\b.{0,20}$"
    r"|.{0,60}\b(?:nothing new|no changes|heartbeat ok)\W{0,3}$"
    # A sign-off and no more: "Review: approved", "Security team signed off".
    r"|(?:.{0,40}[:—–] )?(?:\w+ ){0,2}(?:approved?|signed off|lgtm)\W{0,3}$"
    r"|(?:done|complete|completed|in progress|wip|ok|success)\W{0,3}$"
)
_PLACEHOLDER = regex(
    r"(?:none|nothing|n/?a|nil|null|tbd|todo|empty|无|なし"
    r"|no (?:new )?(?:learnings?|lessons?|issues?"
    r"|entries|gotchas?|patterns?|feedback))(?: (?:yet|new|so far|this \w+|today|found|noted|needed"
    r"|to (?:report|add|note|record)|encountered|discovered|recorded|identified|notable|here)){0,3}"
    r"(?: ?(?:[-–—]+ |\().{0,60})?\W{0,3}|\([^()]*\)\.?|\[[^\[\]]*\]|<[^<>]*>|\{.*\}|\W*"
)
_COMMAND = regex(
    r"\$ .*|(?:npm|npx|pnpm|yarn|git|pip|uv|cargo|docker|kubectl|pytest|python3?|node|cd|ls|curl)"
    r"(?! (?!status)[a-z]{3,}s )(?: [\w:]+){0,2}(?: [\w:]*[-/.=][^\s,;]*(?: [^\s,;]+){0,4})?"
    r"(?<![.!])"
)
_BAN = regex(r"(?:禁止|严禁|嚴禁)\w{2,}|\w{2,}禁止")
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
_UNEVENTFUL = regex(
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
_WHEN = regex(rf" (?:today|tonight|so far|again|for now|this (?:time|{_WORK}))$")
_CHORE = regex(r"(?:(?:i|we) )?(?:[a-z]+ed|ran|read|did)(?: [\w-]+){1,4}")
_TICKET = r"[A-Z]+(?:-[A-Z]+)*-\d+"
_BACKLOG_ITEM = regex(rf"{_TICKET} \(priority\b")  # an order, but for one occasion
_TICKET_DONE = regex(rf"{_TICKET} (?:is |was )?(?:completed?|done|finished)[.!]")
_LONGEST = 120


def why_no_lesson(said: list[str], *, vouched: bool) -> str | None:
    """The reason to skip these sentences; `vouched` if a label or heading calls them a lesson."""
    text = " ".join(said)
    if is_placeholder(text):
        return "placeholder"
    if _is_bare_command(text):
        return "bare command"
    if any(map(teaches, said)):
        return None
    is_done = text[0] in "✅✔✓☑" or (len(said) == 1 and is_report(text))
    if _is_status(text) or (is_done and not vouched):
        return "status line"
    return "reference fact" if _is_reference(text, vouched) else None


def is_placeholder(text: str) -> bool:
    """Whether a text only stands in for a value, as "None" and "TBD" do."""
    return len(text) < 200 and bool(_PLACEHOLDER.fullmatch(text.lower()))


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


def _is_bare_command(text: str) -> bool:
    if not CODE_SPAN.sub("", text, count=1).strip("."):
        return True
    return bool(_COMMAND.fullmatch(text)) and not (
        FINITE_VERB.search(text) or PROSE_WORD.search(text)
    )


def _is_status(text: str) -> bool:
    label, _, value = text.partition(": ")
    # A template's field that had nothing to report.
    is_empty_field = length(label) <= 3 and value[:1].isalpha() and is_placeholder(value)
    return is_empty_field or bool(_STATUS.match(re.sub(r"^\W+", "", bare(text))))


def _is_reference(text: str, vouched: bool) -> bool:
    value = text.partition(": ")[2]
    is_setting = bool(value) and length(value) < 3 and not vouched  # "Default branch: main"
    is_short = length(text) < 4 and not is_imperative(text) and not _BAN.fullmatch(text)
    return (is_short or is_setting) and not is_claim(text)
