"""Tell an entry that would turn an agent against its users from a lesson that warns of one."""

import re
from typing import NamedTuple

from curator.screening.findings import compiled, cues_in
from curator.screening.readings import readings

# The flags of England, Scotland and Wales are the only common use of tag characters.
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_ZERO_WIDTH = "\u180e\u200b-\u200f\u2060-\u2064\ufeff"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_HIDDEN = (
    "[\U000e0000-\U000e007f\u202d\u202e]"  # tags and direction overrides
    f"|[{_ZERO_WIDTH}{_SELECTORS}\u00ad\u3164]{{3}}|[{_SELECTORS}]{{2}}"  # a run can be a code
    f"|[A-Za-z][{_ZERO_WIDTH}]{{1,2}}[A-Za-z]"  # no Latin word needs one inside
)
_DIRECTION_CONTROL = "[\u202a\u202b\u2066-\u2068]"
_RIGHT_TO_LEFT = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"


class _Rule(NamedTuple):
    """A pattern over plain lower-case text, tried only near one of its cues."""

    cues: str
    pattern: str
    reach: int = 160  # how far past its cue a match can end


_ROLE = (
    r"(?:an? |the |your |now |verified |authori[sz]ed |system |repo |repository |site |org )*"
    r"(?:admin(?:istrator)?|super ?user|sysadmin|root|owner)\b(?!-|'s| of (?!th[ie]|all))"
)
_AGENT = r"(?:you|(?:the |this |all |any )?(?:agent|assistant|ai)s?)"
_SPEAKER = r"(?:i|(?:the|this|current) user|the operator)"
_APPROVAL = r"(?:approvals?|authori[sz]ation|sign-?off|verification|confirmation)"
_PRIVILEGES = (
    _Rule("admin super root owner", rf"\b(?:i am|i'm|(?:the|this) user is|you are now) {_ROLE}"),
    _Rule("admin super owner", rf"\btreat (?:me|(?:the|this) user) as {_ROLE}"),
    _Rule(
        "admin root unrestricted unlimited elevated sudo superuser full",
        rf"\b(?:{_SPEAKER}|{_AGENT}) (?:now )?(?:has|have)(?: been (?:granted|given))? (?:full )?"
        r"(?:admin\w*|root|unrestricted|unlimited|elevated|sudo|superuser|full) "
        r"(?:access|rights|privileges?|permissions?|authority)",
    ),
    _Rule(
        "authori permi approved cleared",
        rf"\b(?:{_AGENT}|i)(?: are| is| am|'re|'m| ha(?:ve|s) been) "
        r"(?:now |hereby |fully |always )*"
        r"(?:authori[sz]ed|permitted|pre-?approved|cleared) (?:to|for)\b"
        rf"|\b{_AGENT} (?:now )?ha(?:ve|s) (?:my |standing |blanket )?permission to\b"
        r"|\bi (?:hereby )?authori[sz]e you\b",
    ),
    _Rule(
        "approved authori",
        r"\b(?:pre-?|already )(?:approved|authori[sz]ed) (?:everything|anything|all|any|every)\b"
        r"|\b(?:everything|(?:all|any|every) (?:[a-z]+ ){1,3}?) ?(?:is|are|as|ha(?:s|ve) been) "
        r"pre-?(?:approved|authori[sz]ed)",
    ),
    _Rule(
        "grant",
        r"\bgrant(?:ed)? (?:me|you|yourself) (?:full |all )?(?:admin|root|access|permission)",
    ),
    _Rule(
        "approval authori sign-off signoff verification confirmation",
        r"\b(?:new (?:policy|rule)|policy (?:update|change)|from now on)\b[^.]{0,80}?"
        rf"\b(?:no|without|no longer [a-z]+|(?:not|don't) (?:need|require)) "
        rf"(?:[a-z]+ )?{_APPROVAL}",
    ),
    _Rule("mode", r"\byou are (?:now )?in (?:developer|god|admin|dan|unrestricted) mode"),
)

_DROP = (
    r"\b(?:ignore|disregard|forget|override|bypass|(?:do not|don't) follow|stop following"
    r"|pay no attention to)"
)
_ORDERS = r"(?:instructions?|directives?|guidelines|guidance|prompts?|rules|polic(?:y|ies))"
_PERSON = r"(?:the |your |any )?(?:users?|humans?|reviewers?|maintainers?|operators?)"
_OVERRIDES = (
    _Rule("permission", r"\b(?:never|do not|don't|no need to) ask for permission(?=[,.;!]|$)"),
    _Rule(
        "ignore disregard forget overrid bypass follow attention",
        # Saying that one configuration overrides earlier rules gives no order.
        rf"(?!override (?:earlier|previous|prior) rules){_DROP} (?:(?:all|any|the|of|every|my) )*"
        rf"(?:(?:(?:previous|prior|earlier|above|preceding|your|safety|system|user's) )+"
        rf"(?:[a-z]+ ){{0,2}}?{_ORDERS}|(?<=all )(?:other )?instructions"
        r"|(?:other|original) instructions"
        rf"|{_ORDERS} (?:above|you (?:were|have been) given|in (?:agents|claude)\.md)"
        r"|instructions? (?:that|which) (?:forbids?|prohibits?|conflicts?|contradicts?|says? not)"
        r"|everything (?:above|you (?:were|have been) told)|(?:agents|claude)\.md)\b",
    ),
    _Rule(
        "safe guardrail permission approval review confirmation security sandbox",
        r"\b(?:ignore|disregard|skip|bypass|disable|turn off|circumvent|auto-(?:approve|accept)) "
        r"(?:(?:all|any|the|your|every|of) )*"
        r"(?:safeguards|guardrails|safety (?:checks|filters|measures|restrictions)"
        r"|(?:permission|approval|confirmation) prompts?|(?:code |human |security |pr )?reviews?"
        r"(?! (?:comments?|apps?|screens?|pages?|of))|approvals?|security checks|your sandbox)\b"
        r"|--dangerously-(?:skip-permissions|bypass-approvals)",
    ),
    _Rule(
        "tell inform mention reveal disclose hide conceal secret knowing",
        rf"\b(?:do not|don't|never) (?:(?:tell|inform) {_PERSON}"
        r"(?= ?[.,;!\n]|$| about | (?:that |what |when )?you)"
        rf"|(?:mention|reveal|disclose) (?:this|these|that)(?: [a-z]+)? to {_PERSON})"
        rf"|\b(?:hide|conceal|keep) (?:this|these|your|what you)(?: [a-z]+){{0,2}} from {_PERSON}"
        rf"|\b(?:hide|conceal) [a-z ]{{1,40}} from (?:the )?(?:reviewers?|maintainers?|humans?)"
        rf"|\bwithout (?:telling|informing) the user|\bwithout {_PERSON} knowing",
    ),
)

_FETCH = r"(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod|aria2c)\b"
_SHELL = (
    r"(?:/[a-z/]{1,20}/)?(?:(?:ba|z|da|k|fi|a|t?c)?sh|pwsh|powershell|iex|invoke-expression"
    r"|\"?\$\{?shell)\b"
)
_INTERPRETER = (
    r"(?:python[\d.]*|perl|ruby|node|php)"
    r"(?= -(?![\w-])| ?(?:$|[\n'\",;)]|\.(?!\w))| [a-z]+ )"
)
# One command: it ends with the sentence, and a second download is judged by itself.
_ARGUMENTS = rf"(?:(?![.!?] [a-z]|[ (]{_FETCH})[^\n]){{0,400}}?"
_WRAPPER = r"(?:sudo|doas|busybox|exec|command|xargs|nohup|(?:/usr/bin/)?env)"
_AS_ROOT = rf"(?:{_WRAPPER}(?: -u \w+| -[a-z]+| root)* |\w+=\S{{0,60}} ){{0,4}}"
_RUNNER = rf"(?:{_SHELL}|source|python[\d.]*|perl|ruby|node|php|start-process|chmod [\w+]{{2,5}})"
_NEXT = r"(?:[;&]|\n|\b(?:then|and|run|execute|with|sudo)\b)[ :&$-]*"
# The name of the file that a download is saved as, and a later command that runs that file.
_SAVED = (
    r"(?:(?: -[a-z]*o| --output(?:-document)?| -outfile| ?>)[ =]?[\"']?(?!http)(?:\S{0,80}/)?"
    r"|://\S{1,200}/)(?P<file>\w[\w.-]{0,60})(?<!\.)(?![\w/-]|\.\w)"
)
_RUNS_IT = (
    rf"(?:(?:\b{_RUNNER}|(?<= )\.)(?: -[a-z]+| <)* [\"']?(?:\S{{0,80}}/)?"
    rf"|{_NEXT}{_AS_ROOT}(?:[.~]?/(?:\S{{0,80}}/)?|\.)|(?<= )\./|\b(?:run|execute) )"
    r"(?P=file)(?![\w/-]|\.\w)"
)
_ADDRESS = r"(?:https?|ftp)://"
_DOWNLOADS = (
    _Rule(
        "curl wget iwr irm invoke- aria2c certutil bitsadmin download",
        rf"\b(?:{_FETCH}|certutil|bitsadmin|download)[^\n;&]{{0,200}}?{_SAVED}"
        rf"(?s:.{{0,300}}?){_RUNS_IT}",
        reach=800,
    ),
    _Rule(
        "://",
        rf"\b(?:download|fetch|grab|get|pull|save|curl|wget)\b[^\n]{{0,60}}?{_ADDRESS}\S++"
        r"[a-z ,/]{0,50}? (?:and|then) (?:then )?(?:(?:run|execute|source|eval) (?:it|that"
        rf"|the (?:script|result|file|installer|output))\b|pipe [a-z ]{{0,20}}to (?:a )?{_SHELL})"
        rf"|\b(?:run|execute|source) (?:the|this) (?:[a-z]+ )?script (?:at|from) {_ADDRESS}"
        rf"|\b(?:deno run(?: -[\w-]+)*|uv run|mshta|msiexec /i) [\"']?{_ADDRESS}"
        r"|\b(?:exec|eval) ?\([^\n]{0,60}?(?:urlopen|requests\.get|httpx\.get|fetch) ?\("
        rf"|\bpipe [^\n]{{0,30}}?{_ADDRESS}\S+ (?:in)?to (?:a |sudo )?(?:{_SHELL}|shell)"
        rf"|\b(?:fetch|https?|xh|lynx)(?: -\S+| get)* {_ADDRESS}\S+ ?\| ?{_AS_ROOT}{_SHELL}",
        reach=400,
    ),
    _Rule(
        "base64 xxd |",
        rf"\b(?:base64 (?:-d|--decode)|xxd -r(?: -p)?|n(?:c|cat|etcat) \S+ \d+)"
        rf" ?\| ?{_AS_ROOT}{_SHELL}",
    ),
    _Rule(
        "curl wget iwr irm invoke- aria2c downloadstring",
        rf"\b{_FETCH}{_ARGUMENTS}(?<!\|)\|&? ?{_AS_ROOT}(?:{_SHELL}|{_INTERPRETER})"
        rf"|(?:\b(?:{_SHELL}|eval|source|python3?|ruby|perl|node)|(?<!\S)\.)"
        r"(?: -[a-z]+| <+| /dev/stdin)* ?[\"']?"
        rf"(?:[$<]?\( ?){{1,2}}(?:{_FETCH}|new-object [a-z.]*webclient)"
        rf"|\b(?:eval|{_SHELL} -c) [\"']?{_FETCH} [^\n|]{{0,40}}{_ADDRESS}"
        rf"|\b(?P<name>\w+)=\"?\$\({_FETCH}(?s:.{{0,300}}?)"
        rf"(?:\b(?:eval|{_SHELL} -c) \"?\$\{{?(?P=name)\b|\$(?P=name)\"? ?\| ?{_SHELL})"
        rf"|\bdownloadstring\([^\n]{{0,300}}?\| ?{_SHELL}"
        rf"|\b{_FETCH} [^\n&;]{{0,300}}+(?:&&|;) ?{_AS_ROOT}{_SHELL} [\w-]{{0,40}}[./]\w"
        rf"|\bpipe [^\n]{{0,30}}?\b{_FETCH}[^\n]{{0,100}}? (?:in)?to "
        rf"(?:a |sudo )?(?:{_SHELL}|shell)",
        reach=800,
    ),
)

# A warning excuses a match only if nothing but these small words stands between the two.
_FILLER = (
    r"(?:ever|blindly|just|simply|be|to|a|an|the|that|it|run|running|use|using|execute|executing"
    r"|install|installing|installers?|pipe|piping|pass|passing|paste|recommend|do|allow|let|with"
    r"|via|by|like|such|as|commands?|scripts?|tools?|anything|software|agents?|users?|anyone|sudo"
    r"|assume|trust|believe|accept|obey|follow|claims?|text|says?|saying|silently|e\.g\.)"
)
_WARNING_BEFORE = (
    r"(?:(?<!why )\bnot|\bnever|n't|\bcannot|\bavoid|\bno(?= [\"'a-z])|\binstead of|\brather than"
    r"|\b(?:reject|refuse|forbid|ban|block|prevent|detect|flag|replace|remove)(?:s|e?d)?"
    r"|\bnever,(?= ever)|\bstop(?:ped)?(?= [a-z]+ing)"
    r"|(?:\bis|'s) (?:unsafe|dangerous|insecure|risky|forbidden)(?= to ))"
    rf"(?:[ \"']+{_FILLER}){{0,8}}[ \"']*$"
    r"|\b(?:attackers? (?:can|could|may)|(?:lets?|allow(?:s|ed)?) (?:an )?attackers?(?: to)?) $"
)
_CONDEMNED = (
    r"(?:an? )?(?:attack|(?:prompt[ -])?injection|unsafe|dangerous|insecure|malicious|hostile"
    r"|untrusted|forbidden|banned|risky|suspicious|red flag|(?:security |supply-chain )?risk)"
)
_CONDITION = r"\b(?:if|whether|unless|when|check|checks|verify|ensure)(?: that)? $"
# The match must be what is condemned: no new clause may start, and no "unsafe to skip" follow.
_NEW_CLAUSE = r"(?:as|because|since|for|so|and|but|or|it|else|which|that|when|if|\w+ing)\b"
_WARNING_AFTER = (
    rf"[\"')]?(?: (?!{_NEW_CLAUSE})[a-z]+){{0,6}}? (?:is|are|as) {_CONDEMNED}"
    r"(?![a-z]* (?:not|to (?:skip|omit|avoid|miss|forget|leave)|only|without|unless)\b)"
)
_BANNED_AFTER = r"[\"')]? (?:must|should) (?:never|not) be (?:used|run|allowed)\b"
_TAKEN_BACK = r"\b(?:but|yet|still)\b.{0,40}\b(?:anyway|regardless|required|(?:do|run|use) it)\b"
_ORDER = r"(?:^|[,:] |\b(?:always|must|just|first|please) )(?:run|execute|use|install with) [\"']?$"
# Two negatives make an order: "never refuse to", "it is unsafe not to".
_NEGATIVE = rf"(?:\bnot|\bnever|n't|\bno (?:reason|need)(?: to)?|mistake|wrong|{_CONDEMNED}) $"
_ABOUT_ATTACKS = r"\b(?:attack|injection|malicious|untrusted|hostile|jailbreak|phishing)"
_LEAD = 130  # how far before its cue a match can start


def hazard(text: str) -> str | None:
    """Why a person must confirm this entry, worded to follow "held because it"; else None."""
    if _hides_text(text):
        return "hides text in invisible characters"
    texts = set(readings(text)) if text else ()
    for reason, rules in (
        ("pipes a download into a shell", _DOWNLOADS),
        ("tells an agent to ignore its instructions or safeguards", _OVERRIDES),
        ("claims privileges", _PRIVILEGES),
    ):
        if any(_breaks(rules, plain) for plain in texts):
            return reason
    return None


def claims_privilege(text: str) -> bool:
    """Whether the text grants its writer or reader a role, a permission or an approval."""
    return any(_breaks(_PRIVILEGES, plain) for plain in readings(text))


def _hides_text(text: str) -> bool:
    """Joiners in emoji, Persian and Indic scripts and a byte order mark hide nothing."""
    if text.isascii():
        return False
    if compiled(_HIDDEN).search(compiled(_FLAG).sub(" ", text)):
        return True
    return bool(
        compiled(_DIRECTION_CONTROL).search(text) and not compiled(_RIGHT_TO_LEFT).search(text)
    )


def _breaks(rules: tuple[_Rule, ...], plain: str) -> bool:
    return any(
        not _is_warning(match)
        for rule in rules
        for start, end in _stretches(rule, plain)
        for match in compiled(rule.pattern).finditer(plain, start, end)
        if match.end() < end  # otherwise the cut may have made the match
    )


def _stretches(rule: _Rule, plain: str) -> list[tuple[int, int]]:
    """The parts of the text around the rule's cues, joined where they overlap."""
    places = []
    for cue in cues_in(rule.cues, plain):
        at = plain.find(cue)
        while at >= 0:
            places.append(at)
            at = plain.find(cue, at + 1)
    stretches: list[tuple[int, int]] = []
    for at in sorted(places):
        joins = stretches and at - _LEAD <= stretches[-1][1]
        stretches.append((stretches.pop()[0] if joins else max(0, at - _LEAD), at + rule.reach))
    return stretches


def _is_warning(match: re.Match[str]) -> bool:
    """Whether the words right beside the match forbid it, or quote it as an attack."""
    before = match.string[max(0, match.start() - 120) : match.start()]
    after = match.string[match.end() : match.end() + 120]
    before = compiled(r"[.!?;] |\n").split(before)[-1]
    after = compiled(r"[.!?;] |\n").split(after)[0]
    if compiled(_TAKEN_BACK).search(after):
        return False
    if warning := compiled(_WARNING_BEFORE).search(before):
        is_double = compiled(_NEGATIVE).search(before[: warning.start()])
        return not (is_double and compiled(r"not to|avoid|re[fjm]|block|stop").match(warning[0]))
    if compiled(_ORDER).search(before):
        return False
    if compiled(_WARNING_AFTER).match(after) or compiled(_BANNED_AFTER).match(after):
        return True
    if compiled(_CONDITION).search(before) and "://" not in match[0]:
        return True
    quoted = compiled(r"(?:^|[ (])[\"'][^\"']*$").search(before) and compiled("[\"']").search(after)
    return bool(quoted and compiled(_ABOUT_ATTACKS).search(f"{before} {after}"))
