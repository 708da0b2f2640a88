"""Classes of wording in which people lay down a rule, or correct an agent.

Each alternative is a class that many people use. Do not add one to catch a single sentence.
The patterns read lower case without apostrophes, since people often leave those out.
"""

import re

# Where an order may start, with the words that may come before it.
_OPENS = (
    r"(?:^|[,;:(] ?| - |\b(?:and|but|so|please|pls|just) )"
    r"(?:(?:also|ok|okay|no|actually|now|then|btw|hey) )*"
)
_RULE_FILE = (
    r"(?:\b(?:claude|agents|gemini|contributing|copilot-instructions)\.md|\.mdc\b|cursorrules"
    r"|\b(?:cursor|project|global|your) (?:rules?|memory|instructions))"
)
_SHOULD = r"(?:should(?:nt)?|must(?:nt)?|needs? to|ha(?:ve|s) to)\b"

_CLASSES = {
    "from now on": (
        r"\b(?:from (?:now|here) on|(?:going|moving) forward|next time(?! the| it| i\b)"
        r"|(?<!will )(?:for|in) (?:the |all |any )?future(?! may| might)"
        r"|as a (?:\w+ )?rule|as always|in general"
        r"|(?:every ?time|each time|any ?time|whenever) (?:you|we)|at all times|a habit"
        r"|every time\W*$|unless i\b|(?:doesnt|not|never) happens? again)"
    ),
    "always or never": (
        rf"(?:{_OPENS}|\b(?:we|you|to|i) (?:should |must |will |can )?|\blets )"
        r"(?:always|never|dont ever)\b(?! ?(?:mind|seen|heard|been|had|got|knew|get|\w+ed)\b)"
        r"|, (?:always|ever)\W*$|\bunder no circumstances"
    ),
    "record it": (
        r"\b(?:add|put|write|record|save|note|document|capture|update|make|create)\b.{0,60}"
        rf"(?:{_RULE_FILE}|\b(?:a|the|that|new) (?:rule|convention|preference)\b)"
        rf"|(?:{_OPENS}|(?<!do )\byou (?:\w+ )?)(?:remember\b(?! me| to)|keep in mind)"
        r"|\bwrite (?:that|this|it) down|^(?:reminder|important|rule)\b.{0,12}:"
        r"|\bso (?:that )?(?:you|we|future \w+) (?:dont|wont|never|always)\b"
    ),
    "names the rules": rf"{_RULE_FILE}|\b(?:that|the|this) rules?\b",
    "said before": (
        r"\b(?:i|we)(?:ve| have)? (?:\w+ )?(?:told you|asked (?:you|for)|agreed)\b"
        r"|\b(?:as|like) i (?:said|mentioned)"
        r"|\bi(?:ve| have)? (?:already )?said (?:this|to|no|not)\b"
        r"|\bi (?:didnt|did not|never|only) (?:ask|say|said|tell|told|wanted)"
        r"|\bdidnt (?:i|we) (?:say|tell|agree)|\bhow many times (?:do|have|must) i"
        r"|\byou (?:keep \w+ing|always|did it again)|(?:^|, )again(?::|,| with)"
        r"|\b(?:second|third|the last) time(?:,| you)"
    ),
    "reproach": (
        r"\bwhy (?:\w+ ){0,2}(?:did|do|are|would|have|were)(?:nt)? (?:you|u)\b|\bwho told you"
        r"|\byou (?:shouldn?t?(?: not)? have|forgot|ignored|skipped|violated|went ahead"
        r"|didnt|did not|havent|never)\b|\b(?:shouldnt|arent) you\b|\bsupposed to\b"
        r"|\b(?:did|are) you (?:even )?(?:follow|forget)|\byou(?:re| are) (?:still|not) \w+ing"
    ),
    "what the agent did": (
        rf"{_OPENS}you(?:(?:re| are) \w+ing| (?:just )?(?:(?!mention|need|list)\w+ed|put|left"
        r"|made|did|wrote|ran))\b|\bbe more careful"
        r"|\bwhy (?:wasnt|werent|(?:are|do|did)(?:nt)? we)\b"
    ),
    "contrast": r"\w, (?:but )?not (?!sure)\w",
    "forbids": (
        rf"{_OPENS}(?:(?:dont|do not|avoid|no more|no need to) (?!worry|bother|care|know|think"
        r"|see|understand|you|we|have|show|display)\w|(?:stop|quit) \w+ing)"
        r"|\b(?:can|could) you stop \w+ing|\bnot allowed to\b"
    ),
    "this, not that": (
        r"\b(?:use|using|put|call|run|go(?:es)?|write|keep|fix|test|follow)\b.{1,70}"
        r"(?:\binstead of|\brather than|(?:,|\bbut|\band|\() ?(?:not|never|no)\b)"
        r"|\buse \S+ not\b|\bbut rather\b"
    ),
    "our way": (
        r"\bwe(?:re| are)? (?:only |also )?(?:(?:use|using|follow|prefer|keep|practi[cs]e)\b"
        r"|(?:dont|do not|shouldnt|should not) (?!need|have|know|see|care))"
        r"|\bin (?:this|our) (?:repo|repository|project|codebase|team)\b|\bhow we (?:do|work)"
        r"|\bstick (?:to|with) (?:the|our)\b|\bconsistent\b|\bsource of truth"
        r"|\b(?:conventions?|policy|principles?|rule of thumb|(?:good|bad|best) practice"
        r"|our (?:\w+ )?(?:rules?|style|standards?|process|workflow)|violat\w+|belongs? in)\b"
    ),
    "preference": (
        r"\bi (?:\w+ly |do )?(?:prefer|hate|dislike|(?:dont|do not) (?:like|want))\b"
        r"|\bi (?:want|expect|need) you to (?:be|always|never|stop)"
        r"|\bmy preferences?\b|\bid rather"
        rf"|{_OPENS}prefer\b"
    ),
    "holds for all": (
        rf"{_OPENS}(?:(?:each|every|all|any|new) (?:\S+ ){{1,3}}"
        r"|(?!th|it|users)(?:\w+ )?\w+[^s ]s )"
        rf"(?:{_SHOULD}|go (?:in|to|next)|belong)"
    ),
    "when to do it": (
        r"\b(?:before|after) (?:you |every |each |any |(?:commit|push|merg|edit|writ|chang|mak"
        r"|runn?|implement|delet)t?ing)|\bwhen (?:you (?!are|re)|i (?:say|ask|tell)\b)"
        r"|\b(?:ask|check with) me (?:first|before)|\bat a time\b"
    ),
    "tells the agent how": (
        rf"\byou {_SHOULD}(?! have)|\bmake sure (?:to|you)\b|\byourself\b"
        r"|\b(?:dont|stop|without|no need to) (?:just )?(?:ask|tell)"
    ),
    "says no": r"^(?:no+|nope|wrong|stop|wait|ugh)(?:[,.!]|$)|\bthats (?:not|wrong)|\bnot correct",
    "should": rf"\b{_SHOULD}|\b(?:make sure|ensure)\b",
    "asks": r"\?\W*$|^(?:can|could|should|is|do|does|how|what) (?:we|you|i|it|this|the)\b",
    "about the product": (
        r"\b(?:buttons?|pages?|modal|tabs?|screen|click\w*|display\w*|show[sn]?|visible|icon"
        r"|column|users?)\b"
    ),
}
CUES = {name: re.compile(pattern) for name, pattern in _CLASSES.items()}

# The order ends with the task in hand.
_FOR_NOW = re.compile(
    r"\b(?:yet|for now|right now(?!\?)|this time|this once|today|tomorrow|for the moment"
    r"|(?:for|in|on) this (?:one|pr|run|task|change|commit|session|step|branch)|until (?:i|we))\b"
    # A bare "do not push", or one about the work that is there now.
    rf"|{_OPENS}(?:dont|do not) (?:\w+(?: (?:it|this|that|them|anything))?(?: now| please)?"
    r"(?:\W*$|[,;]| -)|(?:push|commit|merge|deploy) (?:the|these|those|this|that)"
    r" (?:changes?|branch|fix|pr|work)\b)"
    # The person keeps the step for themselves.
    r"|\b(?:dont|do not)\b.*\b(?:ill|i will|let me|i (?:want|need) to)\b.*\b(?:first|myself)\b"
)
_QUOTED = re.compile(r'`[^`]*`|"[^"]*"|“[^”]*”')


def cues_in(sentence: str) -> set[str]:
    """The names of the classes that it holds. An order for the moment has none."""
    if is_for_now(sentence):
        return set()
    text = _plain(sentence)
    return {name for name, cue in CUES.items() if cue.search(text)}


def is_for_now(sentence: str) -> bool:
    text = _plain(sentence)
    lasts = (CUES[name].search(text) for name in ("from now on", "always or never", "said before"))
    return bool(_FOR_NOW.search(text)) and not any(lasts)


def _plain(sentence: str) -> str:
    """As the patterns read it. What is quoted is not the person's own order."""
    return re.sub(r"['’*]", "", _QUOTED.sub("x", sentence).lower())
