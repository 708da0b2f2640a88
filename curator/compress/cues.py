"""The classes of wording that show what a sentence does. The three tiers have more of their own.

Do not add an alternative to catch one sentence of a test or a data set.
"""

import re

from curator.recall.corrections import HABIT, LEAD, OPENS, ORDER
from curator.text.phrases import cue, word_set

PREPOSITIONS = word_set("""
    about above across after against around at before behind below between by during for from in
    inside into near of on onto outside over past per since through till to toward towards under
    until via with within
""")
# What adds nothing in talk, though it may in a lesson, and so is not on the shared stop list.
SMALL_TALK = word_set("""
    able across actually against ah ahead already alright alternative alternatives although amazing
    anyone anyway anywhere appreciate arent asap ask assist assistance available awesome bad behind
    believe best bit brb btw bye called cant care certainly confirm confirmation confirmed
    confirming cool correct couldn course currently definitely detail details didnt different doesnt
    dont enjoy especially etc exactly excellent fantastic favor favour feel feeling find finding fit
    fits following fond forgot found glad gonna goodbye gotten guess happy hardly hasn haven helping
    hmm hope hoping id ideally idk ill im info information inside interested interesting isnt itself
    ive k kind kindly later lets liked little located looking lots love lovely madam made making
    mind mine moment mood mustn myself nah named near needed neither nobody none nope noted oh ones
    onto option options others ours outside particular past per perfect perhaps planning pleasure
    pls possible possibly preferably preference preferred pretty probably recommend remember request
    require sadly search searching seeing seem shouldn show simply sir somebody someone somewhere
    soon sorry sort sound sounds specific specifically stuff successfully suggest suggestion
    suggestions suit suitable suits suppose taking thats theirs theres thinking thought thx till
    toward towards trying type ugh um understood unfortunately verify wait wanna wanted welcome
    whatever whats whom whose wish wonderful wont work works wouldn yea yep youre yours yup
""")

# What a person says.
_BOUNDS = (  # what is out of bounds in the task at hand
    rf"{OPENS}(?:no (?:new|extra|breaking|more)|stay (?:out|away)|keep (?:\S+ ){{1,4}}(?:under"
    r"|below|short|small|simple|concise|minimal)"
    r"|leave (?:\S+ ){1,5}(?:alone|untouched|unchanged))\b"
    r"|\b(?:has|have|needs?) to (?:be|stay|remain|keep|support)\b|\boff.limits\b|\bnot allowed\b"
    r"|\b(?:constraint|requirement)[,:]|\b(?:at most|style guide|spelling|house style)\b"
)
RULE = cue(f"{ORDER}|{HABIT}|{_BOUNDS}")
FOR_NOW = cue(r"\b(?:don't|do not) \w+ (?:anything|any (?:code|changes))(?: yet|\W*$|,)")
RULES_HEADING = cue(r"\b(?:req(?:uirement)?s|constraints|rules|conventions|non-goals)\b")
CHOICE = cue(
    rf"{OPENS}(?:use|switch|go (?:with|for)|keep|make (?:it|that)|call it|put|rename|move|set"
    r"|leave|require|default)\b|\blet's\b|\binstead\b|\brather\b|\bshould\b|\bwe(?:'ll| will)\b"
    r"|\b(?:i|we) (?:want|decided|agreed|chose|need)|\bi'd like\b|\bhow about\b|\bafter all\b"
)
REQUEST = cue(
    r"\b(?:can|could|would|will|shall) (?:you|we|u|it(?= (?:say|be|use|show)))\b"
    r"(?! (?:please )?(?:tell|explain|show|print"
    r"|give me|remind|see|help me understand))|\b(?:how|what) about\b|\blet's\b|\bwhat if we\b"
    r"|\bplease\b|\bany chance\b"
)
QUESTION = cue(
    rf"\?\W*$|^{LEAD}(?:what'?s?|why|how|where|who|which|(?:is|are|does|did|do) (?:it|we|you|the"
    r"|there|this)|(?:can|could) you (?:tell|explain|show|print|give me))\b"
)
DOUBT = cue(r"\b(?:maybe|perhaps|not sure|i wonder|what if|idk)\b")
AGREES = cue(
    r"\W*(?:yes|yeah|yep|sure|ok|okay|fine|agreed|go ahead|do (?:it|that)|sounds good|lgtm)\b"
)
PICKS = re.compile(r"(?:^|\b(?i:option|think|with|do) )\(?([A-D1-4])(?:\)|\W*$|[,.] )")
ROUTINE = cue(
    rf"^{LEAD}(?:let's |can you |go ahead and )?(?:(?:commit|push|continue|proceed|keep going"
    r"|carry on|try again|retry|stop|(?:re-?)?run (?:\w+ ){0,2}(?:tests?|suite|it)|(?:fix|do) (?:it"
    r"|that|this))\b[\s,+]*(?:and |it |this |that |please |now )*)+\w*\W*$"
)
ASIDE = cue(
    r"\b(?:brb|afk|lunch|coffee|dinner|weekend|tonight|lol|haha|good (?:morning|night)|bye)\b"
)
COMPLAINT = cue(
    r"\b(?:still (?:fail|not|see|get|broken|show|happen)\w*|(?:does|did|is|are)(?: not|n't) work\w*"
    r"|not working|broken?|crash\w*|dies|hangs?|fail(?:s|ed|ing)|(?:seeing|getting|got) (?:\w+ )"
    r"{0,3}errors?|why did(?:n't)? you|you (?:forgot|missed|didn't))\b"
)

# What either side says of work that is left.
TASK = cue(
    r"\bto.?do(?: list)?:|\bstill (?:needs?|ha(?:ve|s)) to\b|\bstill (?:open|pending|missing)\b"
    r"|\bremains?(?: to be\b|\W*$)|\bnot (?:\w+ ){0,2}yet\b|n't (?:\w+ ){1,4}yet\b|\bfollow.up\b"
    r"|\b(?:for|until) (?:later|(?:a|the) future|another (?:day|time|pr))\b|\bleft to do\b"
    r"|\b(?:half|part) ?way through\b"
    r"|\bdefer(?:red)?\b|\bout of scope\b|\bnext (?:step|up)s?(?: is|:| would)|\bdon't forget\b"
    r"|\byou(?:'ll| will) need to\b|\b(?:separate|later|future) (?:pr|task|ticket)\b"
)
TASKS_HEADING = cue(
    r"\b(?:to.?dos?|remaining|next steps?|what's (?:left|next)|left(?= to|:)|pending|follow.ups?"
    r"|open (?:items|questions|issues)|still(?= to| open)|not (?:yet )?done|known issues)\b"
)

# What the agent says.
NARRATION = cue(
    r"^(?:\w+[,!] |now |first |next |then |so )*(?:let me|let's|i'll|i will|i(?: also)? need to"
    r"|i'm going to|i should\b(?! have)|(?:running|checking|looking|reading)\b)|^now\b.*:$"
)
EDITS = cue(r"\b(?:add|remove|replace|rename|move|fix|create|delete|switch|use|revert|change)\b")
COURTESY = cue(
    r"^(?:you're (?:\w+ )?right|(?:good|great) (?:question|catch|point|call|idea)|i apologi[sz]e"
    r"|sorry|no response requested|now i (?:have|understand|see|can)|here(?:'s| is| are))\b"
    r"|\blet me know\b|\bfeel free\b|^(?:i )?(?:found|see) (?:it|the \w+|an? \w+)\W*$"
)
CAUSE = cue(
    r"\b(?:root cause|(?:issue|problem|bug|cause|reason|culprit|fix) (?:is|was)|caused by|due to"
    r"|turn(?:s|ed) out|fixed by|(?:did|does)(?: not|n't) (?:help|work)|i tried|reverted"
    r"|happened because|(?:is|was|were) (?:missing|wrong|not being)|(?:was|were|is)n't being)\b"
    r"|\bi (?:shouldn't have|should have|neglected|forgot|\w+ly assumed)\b|\bmy mistake\b"
    r"|^(?:the )?(?:problem|issue|bug|cause|fix):"
)
FAILURE = cue(
    r"\b(?:fail(?:s|ed|ing|ures?)|broke\w*|crash\w*|time[sd] out|hangs?|regression|mistake|rejected"
    r"|race|deadlock|leaks?|incorrect\w*|wrong\w*|overw(?:ri|ro)t\w+|hard-?coded|mismatch|stale"
    r"|(?:could|can)(?: ?not|n?'t)|unable|bug)\b|(?-i:\w(?:Error|Exception)\b)"
)
IN_VAIN = cue(
    r"\b(?:i tried|reverted|rolled (?:it )?back|(?:did|does)(?: not|n't) (?:help|work|fix)"
    r"|same (?:\w+ )?(?:errors?|failures?)|still fails?|no (?:luck|effect)|(?:isn't|wasn't) it)\b"
)
TRIES = cue(r"\btry\b|\?$")
BARE_HEADING = cue(r"(?:summary|changes|what\b|key \w+|done|completed|result)[\w ']{0,25}:?$")
WEIGHING = cue(
    r"\b(?:pros?|cons?|options?|alternatives?|approach\w*|strateg\w+|would|could|possible"
    r"|trade-?offs?|examples?|benefits|considerations)\b"
)
CAUSE_HEADING = cue(r"\b(?:problem|causes?|bug|issue|fix|wrong)\b")
DONE = cue(
    r"(?:^|[-–—:,] |\b(?:i|we|i've|i have|and|also|successfully|been|is|are|was|were) )"
    r"(?:added|removed|created|updated|changed|fixed|implemented|renamed|moved|replaced|deleted"
    r"|refactored|extracted|switched|wrote|rewrote|wrapped|merged|converted|migrated|regenerated"
    r"|introduced|configured|installed|disabled|enabled|simplified|resolved|done|finished|ported"
    r"|completed?|filed|set)\b|\bnow (?:\w+s|\d+)\b|\b(?:is|are|will) now\b|\bnow\W*$|^staying\b"
)
DONE_HEADING = cue(
    r"\b(?:summary|changes?|implemented|completed?|done|fixed|added|updated|after|decisions?)\b"
)
PROPOSAL = cue(
    r"\b(?:i(?:'d| would)? (?:suggest|recommend|propose)|recommend(?:ed|ation)|i'd|shall i"
    r"|should i|want me to|would you like|we (?:could|should|can)|going to use)\b"
)
UNREAL = cue(
    r"\b(?:would|could|might|may|maybe|possibly|either|if|unless|once|when|should|must|will|needs?)\b"
)
CHECKS = cue(
    r"\b(?:tests?|suite|lint\w*|build|ci|type.?check\w*|checks)\b.{0,60}\b(?:pass(?:es|ed|ing)?"
    r"|green|clean|succeed\w*|fail(?:s|ed|ing)?)\b|\b\d+ (?:passed|failed)\b"
)
SHIPPED = {
    "commit": cue(r"(?:^|\b(?:i|i've|is|are|been|and|changes|successfully) )committed\b(?!\.\w)"),
    "push": cue(r"\bpushed\b"),
    "branch": cue(r"\brebased?\b.*\b(?:onto|complete\w*)|\bmerged\b.{0,60}\binto\b"),
    "pull request": cue(r"/pull/\d+|\b(?:pr|pull request)\b.*\b(?:created|opened)|\bpr #\d+"),
    "ticket": cue(r"\b(?:created|filed|opened|logged)\b.{0,40}(?-i:\b[A-Z]{2,10}-\d+)"),
    "release": cue(r"\b(?:deployed|released|published) (?:to|as|on)\b"),
}

# Going back on something.
REJECTS = cue(
    rf"(?:{OPENS}(?:let's |we'll |we can )?(?:scrap|drop|ditch|forget(?: about)?|abandon|remove"
    r"|delete|revert|undo|get rid of|rip out|no more|replace|(?:don't|do not) use|stop using"
    r"|swap(?: out)?|rename|not use|(?:switch|move) (?:away )?(?:from|off))"
    r"|\b(?:not|no longer|n't) (?:going to use|using)|\bmy mind (?:about|on)"
    r"|\b(?:chang|switch|mov|migrat)\w+ (?:\w+ ){1,3}from|\binstead of|\brather than|, not"
    r"|\b(?:no longer|don't|do not) (?:need|want))"
    r" (?:the |that |this |our |using )*(?P<what>(?:`[^`]+`|[\w/#+-]+(?:\.\w+)* ?){1,4})"
)
GIVEN_UP = cue(
    r"(?:^|[,;] )(?P<what>[\w.-]+) (?:is out\b(?! of)|was a (?:mistake|bad idea)|is (?:a )?no.go"
    r"|(?:won't|isn't going to) (?:work|do|cut it)|is overkill|has to go)"
)
UNDONE = cue(
    r"\b(?:deleted|removed|reverted|dropped|replaced|switched from) (?:the )?"
    r"(?P<what>`[^`]+`|[\w./-]+)"
)
CHANGES = cue(
    r"\b(?:actually|instead|make (?:it|that)|back to|bump\w*|rais\w+|lower\w*|increas\w+|reduc\w+"
    r"|chang\w+|switch\w*|move|now|not \d|goes to|set|should be|after all|wait)\b|^no\b"
)
RETHINKS = cue(
    r"\b(?:after all|second thoughts?|changed? (?:my mind|of plans?)|actually|switch(?:ing)? to"
    r"|instead(?! of)|(?:go|going|switch) back to)\b|^no[,.]? (?:use|go with)\b"
)
RETRACTS = cue(r"\b(?:(?:scratch|scrap|forget|ignore|undo|revert) that|never ?mind)(?=\W*$|[,.])")
SELECTS = cue(r"\b(?:use|using|go(?:ing)? with|switch(?:ing)? to|back to|bring in)\b")
LETS = cue(r"let's do \w+\W*$")
FORBIDS = cue(r"\b(?:never|not|don't|no|avoid|stop)\b(?![,.])")
PERMITS = cue(r"\b(?:(?:you|we) (?:can|may)|fine|allowed|(?:ok|okay) to|go ahead|now)\b")

# Who someone is, and what they have done.
_TIES = (
    "wife|husband|partner|son|daughter|kid|child|mother|mom|mum|father|dad|sister|brother|friend"
    "|colleague|coworker|boss|manager|lead|assistant|doctor|client|reviewer|teammate|landlord"
)
PERSON = cue(
    r"\b(?:my name(?: is|'s)|call me (?-i:[A-Z])|(?:i'm|i am|this is) (?-i:[A-Z][a-z]+)\b)"
    r"|\b(?:i|we)(?:'ve| have)? (?:now |just )?(?:live in|live at|work (?:at|for|as)|moved to)\b"
    r"|\b(?:i'm|i am) (?:an? (?!bit|little|lot|fan)|based in|from |vegetarian|vegan|\d+ years)"
    rf"|\b(?:my|our) (?:\w+ )?(?:{_TIES})(?:'s name)?(?: is|,)? (?-i:[A-Z][a-z])"
    rf"|(?-i:[A-Z][a-z]+)(?: is|,) (?:my|our) (?:\w+ )?(?:{_TIES})\b"
    r"|\b(?:my|our) (?:\w+ ){1,3}is (?:now )?\[[A-Z_]+_\d+\]"
)
TIE = cue(rf"\b(?:my|our) (?:\w+ )??({_TIES})\b")
HOME = cue(r"\b(?:live (?:in|at)|moved to|based in)\b")
ADDS = cue(r"\b(?:also|too(?! \w)|as well|another|second|plus|in addition)\b")
FINISHED = cue(
    r"\b(?:done|finished|completed?|added|implemented|fixed|merged|wrote|written|created|updated"
    r"|sent|booked|paid|called|renewed|shipped|resolved|removed|handled|sorted)\b"
)
UNFINISHED = cue(r"\b(?:not|n't|still|yet|will|'ll|need|needs|once|when|after|if|open|left)\b")
