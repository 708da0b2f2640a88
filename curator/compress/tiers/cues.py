"""The classes of wording that show what a sentence does in everyday talk.

Do not add an alternative to catch one sentence of a test or a data set.
"""

from curator.compress.model import words_in
from curator.recall.corrections import LEAD, OPENS, ORDER
from curator.text.phrases import cue

CONSTRAINT = cue(
    rf"{ORDER}|{OPENS}(?:require|make sure|ensure)\b"
    # Something is out of bounds.
    rf"|{OPENS}(?:(?:stay|keep|steer) (?:out of|away from|clear of)"
    r"|leave (?:\S+ ){1,5}(?:alone|untouched|unchanged|as (?:it )?is))\b"
    # A quantity has a bound.
    rf"|{OPENS}(?:keep|stay) (?:\S+ ){{0,4}}(?:under|below|above|within) \W?\d"
    r"|\b(?:has|have|needs?) to (?:be|stay|remain|have|support|work|keep|run)\b|\bshould(?: not"
    r"|n't)\b"
    r"|\b(?:can't|cannot|can not|won't) (?:ever )?(?:eat|have|exceed|spend|afford|use|go|be|pay"
    r"|change|touch|break|do|take|drink|run|allow)\b|\ballerg(?:y|ies|ic)\b|\bintoleran"
    r"|\b(?:at most|no (?:more|less|later|earlier|fewer) than|not exceed|at least \W?\d"
    r"|max(?:imum)?(?: of)? \W?\d|(?:under|below|less than|up to) [$€£]\d)"
    r"|\b(?:budget|deadline|limit|cap) (?:[\w-]+ ){0,4}?(?:is|of|to|:)"
    r"|\b(?:is|are) (?:required|mandatory|forbidden|off.limits|a must|not allowed)\b"
    r"|\b(?:before|after|on) (?:every|each)\b|\bunder no circumstances\b|\bnon-negotiable\b"
    rf"|\b(?:constraint|requirement|rule)s?:|{OPENS}no(?! (?:problem|worr|thank|need|that|prefer"
    r"|use|i\b|it|please|sorry|more\b|idea|rush))"
    r" (?:new|extra|external|breaking|[\w-]+ (?:allowed|anywhere|ever|at all)|[\w-]+s\b)"
    r"|^(?!.*(?:\d|\b(?:one|two|three|four|five)\b)).*\w only(?:\W*$|,| for\b)"
    r"|\b(?:that's|is) (?:a )?(?:hard|firm|strict)\b"
)
PREFERENCE = cue(
    r"\b(?:i|we) (?:\w+ly |always |much |do |now |also )?(?:prefer|hate|dislike|can't stand"
    r"|(?:don't|do not) like)\b|\b(?:i|we) (?:always|usually|generally|normally) \w"
    r"|\b(?:my|our) (?:favou?rite|preferred|preference)\b|\b(?:from now on|going forward"
    rf"|in (?:the )?future)\b|{OPENS}(?:(?:stop|quit) \w+ing|prefer|keep (?:\w+ ){{1,3}}"
    r"(?:short|brief|small|simple|concise))\b"
)
DECISION = cue(
    rf"{OPENS}(?:use|switch (?:\w+ ){{0,3}}?to|stick (?:with|to))\b(?! (?:it|that|this|them)\b)"
    r"|\b(?:let's|we'll|we will|we should|we're going to|we are going to|i'll) "
    r"(?:use|switch|stick|go with|adopt)\b(?! (?:it|that|this|them)\b)"
    r"|\b(?:we|i)(?:'ve| have)? (?:decided|agreed|settled|chose|chosen)\b|\bdecision(?: is|:)"
    r"|\blet's (?:keep|do|make|give|call|put)\b(?! (?:it|that|this)\W*$)|\b(?:i'd|i would) rather\b"
    r"|\b(?:can|could) we (?:stick|use|switch)\b"
    r"|\bwe(?:'re| are) (?:using|going with|switching)\b"
)
TASK = cue(
    r"\bto-?dos?\b|\b(?:open|next|another|new) (?:task|item|step)s?\b|\baction items?\b"
    r"|\btask(?: \d+)?:|\bremind (?:me|us) (?:to|about|that|on|at)\b|\b(?:don't|do not) forget\b"
    r"|\bremember to\b"
    r"|\bstill (?:need|needs|have|has) to\b|\bwe (?:also )?(?:need|have) to\b(?! be\b)"
    r"|\b(?:need|have|has) to\b.*\b(?:later|eventually|at some point|afterwards)\b"
    r"|\bfollow up\b|\b(?:haven't|have not|hasn't|has not) \w+ed\b.*\byet\b|\bleave it for\b"
    r"|\b(?:for|until) later\b(?! to)|\bleft to do\b"
    r"|\b(?:add|put) .* (?:to|on) (?:the|my|our) (?:list|backlog)\b"
)
LEFT_OPEN = cue(r"^todo|\bstill (?:has|have|needs?) to\b|\bremains? to be\b")
CHANGE = cue(
    r"\b(?:actually|instead|chang(?:e|ed|ing)|switch(?:ed)?|rather|correction|second thoughts?"
    r"|scratch that|make (?:it|that)|mov(?:e|ed)|bump(?:ed)?|raised?|lower(?:ed)?|increased?"
    r"|reduced?|updated?|renamed?|rescheduled?|postponed?|pushed|now|no longer|any ?more|i meant?"
    r"|(?:go\w*|went) (?:up|down) to|should be|sorry|wait)\b|^\W*(?:no"
    r"|nope)\b"
)
CORRECTS = cue(r"\b(?:actually|instead|chang(?:e|ed)|correction|make (?:it|that)|i meant?|sorry)\b")
CANCELS = cue(rf"^\W*{LEAD}cancel\b")
CANCELLED = cue(r"\b(?:is|are|was|were|been|'ve|have|i) (?:now )?cancell?ed\b")
HEDGE = cue(
    r"\b(?:maybe|might|perhaps|possibly|not (?:quite )?(?:sure|certain|decided)|unsure|undecided"
    r"|considering|thinking (?:about|of) (?:chang|switch|mov|rais|us)\w+|what if|wondering if we"
    r"|may (?:need|have|want) to|may (?:be|change|go|move))\b"
)
PROPOSES = cue(r"\b(?:how|what) about\b|\btry\b")
WANTS_ANOTHER = cue(
    r"\b(?:another|alternatives?|different|others?|else|any more|something (?:cheaper|better))\b"
    r"(?<!the other)"
)
AGREES = cue(r"\W*(?:yes|yeah|yep|sure|ok|okay|fine|that(?:'s| is| works| will| would| sounds))\b")
DECLINES = cue(r"\W*(?:no|nope|nah)\b")
BARE_NO = cue(r"\W*(?:no|nope|sorry|wait|actually)[.!]")
GOES_BACK = cue(r"\b(?:instead|change of plans?|correction|going back to|after all)\b")
LIKES = cue(
    r"\bi (?:really |do )?(?:like|love|enjoy) (?!to\b|it\b|that\b|this\b|the\b)|\ba fan of\b"
)
SUGGESTS = cue(r"\b(?:shall|should) (?:i|we)\b.*\?|\b(?:how|what) about\b")
THANKS = cue(r"\b(?:thanks?|thx|appreciate|bye|that(?:'s| is| will be) (?:all|it|enough))\b")
OPEN_QUESTION = cue(r"\b(?:what|when|where|which|who|how)\b")
CLOSES = cue(
    r"\b(?:good ?bye|bye|see you|take care|you(?:'re| are) (?:\w+ )?welcome|my pleasure"
    r"|(?:glad|happy) (?:to|i could) (?:be of |have )?(?:help|assist)\w*|have fun"
    r"|(?:have|enjoy|wish you) (?:an?|your|the rest of (?:your|the)) (?:\w+ ){0,2}"
    r"(?:day|one|night|evening|time))\b"
)
OFFERS_MORE = cue(r"\b(?:anything|something) (?:else|more|further)\b|\b(?:further|other) help")
NEW_REQUEST = cue(
    r"\b(?:(?:i|we)(?:'d|'ll| would| will)? (?:also |now )?(?:need|want|like)(?: to \w+)?"
    r"|looking for|(?:find|search for|book|get)(?: me| us)?) (?:an?|some) (?!\w+ one\b)"
    r"|\b(?:new|different|next) (?:topic|question|thing)\b|\bunrelated\b|\bmoving on\b"
)
WISH = cue(
    r"\b(?:(?:i|we)(?:'d|'m|'re| would| am| are)? (?:\w+ )?(?:need|want|wish|looking|feel\w*"
    r"|(?<=d )(?:like|love)|interested|thinking)|find|search|look(?:ing)? (?:for|up)|help me|book"
    r"|show me|get me"
    r"|tell me|check|(?:can|could|would|will) you|(?:is|are) there|what|how)\b"
)
REQUEST = cue(
    rf"{OPENS}(?:(?:can|could|would|will|may) (?:you|u|i|we)(?! (?:please )?(?:tell|know|let"
    r"|remind))"
    r"|shall we|(?:how|what) about|(?:is|are) there (?:any|an?)|do you have|any\b|i\b|what if|let"
    r"|would it be)|\binstead\b"
)
ASKS = cue(
    rf"^\W*{LEAD}(?:(?:what|how|where|who|which|why|whats)\b|(?:is|are|does|will|can|could|would"
    r"|do|did) (?:it|this|that|there|they|we|you|i|the)\b(?! (?:later|now|first)))"
)
READS_BACK = cue(r"\b(?:confirm|verif|double.check)")
FAILED = cue(
    r"\b(?:unable to|not able to|wasn't able|could(?: not|n't)|can(?:not|'t) (?:book|make|reserve)"
    r"|(?:was|were) (?:not successful|unsuccessful)|went wrong|(?:has|have) failed|failed to"
    r"|(?:is|was)(?: not |n't | un)available|no \w+ (?:is |are )?available|^sorry.*(?:how about"
    r"|instead))\b"
)
SUCCEEDED = cue(
    r"\b(?:success(?:ful(?:ly)?)?|(?:is|are|was|were|been|'ve|have|has|i) (?:now |all )?"
    r"(?:booked|reserved|confirmed|scheduled|made|set|initiated|completed?|purchased|bought"
    r"|sent))\b"
)
UNTIL = cue(r"\b(?:until|till|through|just for|only for|for)\s*$")
LASTING = cue(
    r"\b(?:never|always|usually|from now on|going forward|in (?:the )?future|every|each"
    r"|(?:stop|quit) \w+ing|prefer|hate|allerg\w+|instead of|rather than|do not|don't|avoid)\b"
)


# These stand before values of every sort, so they do not tell two values apart.
VAGUE = words_in("""
    book reserve reservation schedule change set add use date time day check move switch update keep
    new total place plan bump raise lower cost price including way number first
""")
