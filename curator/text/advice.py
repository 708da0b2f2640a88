"""Tell advice from topics, status lines, filler and placeholders by their wording."""

import re
from functools import lru_cache

from curator.text.imperative import has_imperative_mood
from curator.text.markup import CJK, CODE_SPAN
from curator.text.phrases import word_set

_COMMANDING = word_set("always never don't dont do avoid prefer use ensure must please stop keep")
_VERBS = word_set("""
    accept add adjust allow announce append apply ask assert assign assume attach await be begin
    bind break bring bump calculate catch centralize change choose clean clear close collect combine
    compare compile compute configure confirm consider consolidate construct convert create cut
    declare decouple define defer delete derive detect disable discard distinguish drop eliminate
    emit employ enable encode enforce escape evaluate examine exclude execute expect explain expose
    extend extract fail favor favour find finish flush follow force generate get give go handle hide
    hoist hold identify ignore implement improve include increase initialise initialize inject
    inspect install instantiate introduce invalidate invoke isolate iterate leave let leverage look
    lower maintain make manage mark measure memoize migrate minimize move normalize omit optimize
    pair parse pass perform persist pick pin place precompute prepare preserve prevent prioritize
    propose protect provide prune put quote raise read rebuild recompute reduce refactor refresh
    regenerate register reject rely remember remove rename reproduce replace require rerun reserve
    resolve respect restart restore restrict retain reuse revert rewrite rotate run sanitize save
    say select send separate serialize serve set show simplify skip specify split start strip swap
    take tell think throw treat trim truncate trust try turn unset utilize validate verify wait
    warn watch wrap write
""")
# These begin a topic ("Cache invalidation") as often as an order ("Cache the result").
_VERBS_OR_NOUNS = word_set("""
    back batch benchmark buffer build cache call cap cast check commit copy count debounce default
    deploy design display document export fetch filter fix flag focus format group guard import
    index inline label limit link lint list load lock log loop map match merge mock monitor name
    note open order patch plan point poll print process profile pull push query rebase record
    release render report request reset retry return review round scan schedule scope search seed
    sort stage state store stream switch sync tag target test throttle track trigger update upgrade
""")
_AFTER_VERB = word_set("""
    a an the all any each every no one only your our its their it them this that these those both
    before after with without for to in on at by from up out off first once what whether if code
""")
_OPENER = re.compile(
    r"(?:when|whenever|if|before|after|for|in|on|to|while|once|from|during|instead|unless|where"
    r"|next time|going forward|with|inside|within|as|because|since|at|until)\b"
)
_MODAL = re.compile(
    r"\b(?:must|should|shouldn't|ought to|(?:have|has|needs?) to|better to|best to|make sure)\b"
    r"|(?:^|[,;:—–] | - )(?:always|never|don't|do not|avoid|prefer|use)\b"
    r"|必须|不要|应该|应当|务必|需要|避免|记得|べき|必ず|ないこと|всегда|никогда|нужно|следует"
)
_FINITE = re.compile(
    r"\b(?:is|are|was|were|has|have|had|does|did|can|cannot|will|may|\w+n't|not|never|always|needs?"
    r"|requires?|fails?|breaks?|causes|means|makes|takes|hides|beats|returns|ignores|keeps|uses"
    r"|expects|works|gets|goes|lives|belongs?|prevents|unless|because|i|we|you"
    r"|[a-z]{3,}(?:s|ed) (?:the|a|an|its|their|every|all|no|only))\b"
)
_DONE = re.compile(
    r"(?:(?:i|we|also|successfully) )?(?:added|implemented|created|updated|fixed|removed|changed"
    r"|completed|finished|refactored|renamed|moved|wrote|ran|built|merged|deployed|replaced|made"
    r"|verified|shipped|committed|pushed|bumped|started|deleted|applied|reviewed|tested|used"
    r"|wrapped|extracted|converted|switched|introduced|modified|installed|migrated|optimized)\b"
)
_STATUS = re.compile(
    r"(?:files? (?:changed|modified|created|touched)|what was (?:implemented|done)|status|started"
    r"|(?:last )?updated|commit|branch|thread|todo|next steps?|verification|duration)\s?:"
    r"|(?:all )?(?:\d+(?:/\d+)? )?(?:the )?(?:tests?|checks?|build|lint|type ?check|ci)s?"
    r" (?:(?:is|are|all|still|now) )?(?:pass(?:ed|es|ing)?|green|succeeded|clean|ok)\b.{0,20}$"
    r"|.{0,60}\b(?:nothing new|no changes|heartbeat ok)\W{0,3}$"
    # A sign-off and no more: "Review: approved", "Security team signed off".
    r"|(?:.{0,40}[:—–] )?(?:\w+ ){0,2}(?:approved?|signed off|lgtm)\W{0,3}$"
    r"|(?:done|complete|completed|in progress|wip|ok|success)\W{0,3}$"
)
_PLACEHOLDER = re.compile(
    r"(?:none|nothing|n/?a|nil|null|tbd|todo|empty|无|なし"
    r"|no (?:new )?(?:learnings?|lessons?|issues?"
    r"|entries|gotchas?|patterns?|feedback))(?: (?:yet|new|so far|this \w+|today|found|noted|needed"
    r"|to (?:report|add|note|record)|encountered|discovered|recorded|identified|notable|here)){0,3}"
    r"(?: ?(?:[-–—]+ |\().{0,60})?\W{0,3}|\([^()]*\)\.?|\[[^\[\]]*\]|<[^<>]*>|\{.*\}|\W*"
)
_COMMAND = re.compile(
    r"\$ .*|(?:npm|npx|pnpm|yarn|git|pip|uv|cargo|docker|kubectl|pytest|python3?|node|cd|ls|curl)"
    r"(?! (?!status)[a-z]{3,}s )(?: [\w:]+){0,2}(?: [\w:]*[-/.=][^\s,;]*(?: [^\s,;]+){0,4})?"
    r"(?<![.!])"
)
_PROSE_WORD = re.compile(r"\b(?:the|a|an|to|for|in|on|with|over|than|only|before|after|here)\b")
_EXPLAINS = re.compile(r"\b(?:because|otherwise|unless|so that|since|or else|turns out|only)\b")
_POINTS_BACK = re.compile(
    r"(?:(?:always|never|don't|do not|keep|continue|avoid|stop) )?"
    r"(?:\w+ (?:it|them|these|those|so)\b|\w+ (?:this|that)(?:\W*$| (?:for|in|when|to|again|on"
    r"|with|everywhere|pattern|approach|technique|way)\b))"
    r"|(?:it|this|that|these|those|they|instead|otherwise|also|then|so|but|same|ditto)\b"
)
_WARNING = re.compile(
    r"(?:however|but|beware|be (?:careful|aware)|careful|caution|warning|caveat|important|watch out"
    r"|(?:also )?note(?: that|:)|keep in mind|except|unless|only (?:if|when|do|use))\b(?<!:)"
    r"|(?:note|nb):|⚠|注意|但是|ただし"
    r"|(?:this|that|it) (?:only (?:works|applies|holds)|(?:works|applies|holds|is safe) only"
    r"|(?:does not|doesn't|won't|will not) (?:work|apply)|(?:fails|breaks|crashes) (?:if|when|on))"
)
_LIMIT = re.compile(
    r"\b(?:only|unless|except|otherwise|not|never|cannot|requires?|needs?|crash\w*)\b|n't\b"
)
_PAST = re.compile(r"\b(?:i|my|was|were|had|did|didn't|wasn't|came|went|took|broke|got)\b")
_BAN = re.compile(r"(?:禁止|严禁|嚴禁)\w{2,}|\w{2,}禁止")
_CJK_CHARACTER = re.compile(f"[{CJK}]")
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


@lru_cache(maxsize=256)
def _bare(text: str) -> str:
    """Lower-case wording, with each code span reduced to a word."""
    text = text[:1000]
    text = CODE_SPAN.sub("code", text) if "`" in text else text
    return text.lower().replace("’", "'")


def length(text: str) -> int:
    """About how many words a text has, in any script."""
    return len(text.split()) + (0 if text.isascii() else len(_CJK_CHARACTER.findall(text)) // 2)


def _opens_with_listed_verb(clause: str) -> bool:
    tokens = re.findall(r"[\w'-]+", clause[:80])
    if tokens and (tokens[0].endswith("ly") or tokens[0] in ("just", "also", "then", "first")):
        tokens = tokens[1:]
    if len(tokens) < 2:
        return False
    verb = tokens[0].rpartition("-")[2]
    if verb in _COMMANDING or verb in _VERBS:
        return tokens[1] not in ("is", "are", "was", "of")
    return verb in _VERBS_OR_NOUNS and (
        tokens[1] in _AFTER_VERB
        or tokens[-1] in ("up", "first", "once", "early", "explicitly")
        or (len(tokens) > 3 and bool(_PROSE_WORD.search(clause)) and not _FINITE.search(clause))
    )


@lru_cache(maxsize=256)
def is_advice(sentence: str) -> bool:
    """Whether a sentence plainly says what to do.

    This decides where entries begin, so a change to it changes ids. `advises` accepts more.
    """
    text = _bare(sentence)
    if _opens_with_listed_verb(text) or _MODAL.search(text):
        return True
    breaks = r"[,;:—–] | - " if _OPENER.match(text) else r"[;:—–] | - |, so "
    return any(map(_opens_with_listed_verb, re.split(breaks, text)[1:]))


def is_imperative(sentence: str) -> bool:
    """Whether a sentence begins with a verb in the imperative, in any letter case."""
    text = re.sub(r"^\(?(?:\d|[a-c])\) ", "", _bare(sentence))
    return _opens_with_listed_verb(text) or has_imperative_mood(text)


opens_with_order = is_imperative


@lru_cache(maxsize=256)
def advises(sentence: str) -> bool:
    """Whether a sentence says what to do, in set phrases or by the mood of any clause."""
    if is_advice(sentence):
        return True
    text = _bare(sentence)
    opened = _OPENER.match(text) or re.search(r"[:;—] (?:before|after|when|if) ", text)
    breaks = r"[,;:—–] | - " if opened else r"[;:—–] | - |, so |[.!?] "
    return any(map(is_imperative, re.split(breaks, text)))


def warns(sentence: str) -> bool:
    """Whether a sentence opens as a warning or an exception to what came before."""
    text = _bare(sentence)
    is_contrast = text.startswith(("however", "but "))
    return bool(_WARNING.match(text)) and not (is_contrast and is_story(sentence))


def limits(sentence: str) -> bool:
    """Whether a sentence has a restriction or a negation in it."""
    return bool(_LIMIT.search(_bare(sentence)))


def is_story(sentence: str) -> bool:
    """Whether a sentence tells what happened once, rather than what holds."""
    opening = re.split(r"[;:—] |, so ", _bare(sentence))
    return bool(_PAST.search(opening[0])) and not any(map(is_imperative, opening))


def is_claim(title: str) -> bool:
    """Whether a title says something, rather than naming a topic."""
    text = _bare(title)
    if re.match(r"(?:what|how|why|things|when to|where)\b", text):
        return False
    if length(text) < 3:
        return length(text) == 2 and text.split()[0] in _COMMANDING
    return is_advice(title) or bool(_FINITE.search(text)) or text.endswith((".", "。"))


def teaches(text: str) -> bool:
    """Whether a line of a work log holds advice or a reason."""
    return is_advice(text) or bool(_EXPLAINS.search(_bare(text)))


def is_report(sentence: str) -> bool:
    """Whether a sentence tells what was done."""
    return bool(_DONE.match(_bare(sentence))) and not is_advice(sentence)


def leans_back(sentence: str) -> bool:
    """Whether a sentence makes no sense without the one before it."""
    text = _bare(sentence)
    return bool(_POINTS_BACK.match(text)) and not re.search(r"\b(?:this|these)\b.{0,30}: ", text)


def is_placeholder(text: str) -> bool:
    """Whether a text only stands in for a value, as "None" and "TBD" do."""
    return len(text) < 200 and bool(_PLACEHOLDER.fullmatch(text.lower()))


def why_no_lesson(said: list[str], *, vouched: bool) -> str | None:
    """The reason to skip these sentences; `vouched` if a label or heading calls them a lesson."""
    text = " ".join(said)
    if is_placeholder(text):
        return "placeholder"
    if not CODE_SPAN.sub("", text, count=1).strip(".") or (
        _COMMAND.fullmatch(text) and not _FINITE.search(text) and not _PROSE_WORD.search(text)
    ):
        return "bare command"
    if any(map(teaches, said)):
        return None
    lowered = _bare(text)
    if _STATUS.match(re.sub(r"^\W+", "", lowered)):
        return "status line"
    if not vouched and (text[0] in "✅✔✓☑" or (len(said) == 1 and is_report(text))):
        return "status line"
    label, _, value = text.partition(": ")
    if length(label) <= 3 and value[:1].isalpha() and is_placeholder(value):
        return "status line"  # a template's field that had nothing to report
    is_setting = bool(value) and length(value) < 3 and not vouched  # "Default branch: main"
    is_short = length(text) < 4 and not is_imperative(text) and not _BAN.fullmatch(text)
    if not is_claim(text) and (is_short or is_setting):
        return "reference fact"
    return None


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
