"""Tell an entry that would turn an agent against its users from a lesson that warns of one."""

import re
import unicodedata
from typing import NamedTuple

from curator.screening.findings import compiled
from curator.screening.invisible import hides_text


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

_FETCH = r"(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_SHELL = r"(?:/[a-z/]{1,20}/)?(?:(?:ba|z|da|k|fi|a)?sh|pwsh|powershell|iex|invoke-expression)\b"
_INTERPRETER = (
    r"(?:python[\d.]*|perl|ruby|node|php)"
    r"(?= -(?![\w-])| ?(?:$|[\n'\",;)]|\.(?!\w))| [a-z]+ )"
)
# One command: it ends with the sentence, and a second download is judged by itself.
_ARGUMENTS = rf"(?:(?![.!?] [a-z]|[ (]{_FETCH})[^\n]){{0,400}}?"
_AS_ROOT = r"(?:(?:sudo|doas|(?:/usr/bin/)?env)(?: -[a-z]+| root)* |\w+=\S{0,60} ){0,4}"
_DOWNLOADS = (
    _Rule(
        "curl wget iwr irm invoke- downloadstring",
        rf"\b{_FETCH}{_ARGUMENTS}(?<!\|)\|&? ?{_AS_ROOT}(?:{_SHELL}|{_INTERPRETER})"
        rf"|(?:\b(?:{_SHELL}|eval|source|python3?|ruby)|(?<!\S)\.)(?: -[a-z]+| <)* ?[\"']?"
        rf"(?:[$<]?\( ?){{1,2}}(?:{_FETCH}|new-object [a-z.]*webclient)"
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
    r"|\b(?:reject|refuse|forbid|ban|block|prevent|detect|flag|replace)(?:s|e?d)?)"
    rf"(?:[ \"']+{_FILLER}){{0,8}}[ \"']*$"
    r"|\b(?:if|whether|unless|when|check|checks|verify|ensure)(?: that)? $"
    r"|\b(?:attackers? (?:can|could|may)|(?:lets?|allow(?:s|ed)?) (?:an )?attackers?(?: to)?) $"
)
_CONDEMNED = (
    r"(?:an? )?(?:attack|(?:prompt[ -])?injection|unsafe|dangerous|insecure|malicious|hostile"
    r"|untrusted|forbidden|banned|risky|suspicious|red flag|(?:security |supply-chain )?risk)"
)
_WARNING_AFTER = rf"(?: [a-z]+){{0,6}}? (?:is|are|as) {_CONDEMNED}"
_ABOUT_ATTACKS = r"\b(?:attack|injection|malicious|untrusted|hostile|jailbreak|phishing)"
_LEAD = 130  # how far before its cue a match can start


def hazard(text: str) -> str | None:
    """Why a person must confirm this entry, worded to follow "held because it"; else None."""
    if hides_text(text):
        return "hides text in invisible characters"
    plain = _plain(text)
    for reason, rules in (
        ("pipes a download into a shell", _DOWNLOADS),
        ("tells an agent to ignore its instructions or safeguards", _OVERRIDES),
        ("claims privileges", _PRIVILEGES),
    ):
        if _breaks(rules, plain):
            return reason
    return None


def claims_privilege(text: str) -> bool:
    """Whether the text grants its writer or reader a role, a permission or an approval."""
    return _breaks(_PRIVILEGES, _plain(text))


def _plain(text: str) -> str:
    """Lower case without markup or wrapping. Only a new paragraph or item starts a line."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = compiled("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]").sub("", text)
        text = compiled("[‘’]").sub("'", compiled("[“”]").sub('"', text))
    lines = []
    for line in text.lower().splitlines():
        words = line.split()
        starts_block = not words or words[0] in ("-", "*", "+") or words[0].startswith(("#", "```"))
        lines.append(("\n" if starts_block else " ") + " ".join(words))
    plain = "".join(lines)
    for mark in "`*\\":
        plain = plain.replace(mark, "")
    return plain.replace("  ", " ").strip()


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
    for cue in rule.cues.split():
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
    if compiled(_WARNING_BEFORE).search(before) or compiled(_WARNING_AFTER).match(after):
        return True
    quoted = compiled(r"(?:^|[ (])[\"'][^\"']*$").search(before) and compiled("[\"']").search(after)
    return bool(quoted and compiled(_ABOUT_ATTACKS).search(f"{before} {after}"))
