"""Find secrets that only their place gives away: in a URL, header, assignment or flag."""

import re
from collections.abc import Iterator

from curator.screening.findings import Finding, compiled, cued_matches, folded

# The patterns for places are matched against lower-case text.
_URL = r"://(?P<user>[^\s:/\"'`<>]{0,100}+):(?P<value>[^\s/\"`<>]{1,2000})@(?=[\w\[$<{])"
_VALUE = (
    r"(?:(?P<quote>\\?[\"'`])(?P<quoted>[^\"'`\r\n]{1,2000}?)(?P=quote)"
    r"|(?P<bare>(?:[^\s\"'`,;&\\]|&(?![\w-]{1,40}=|&))++))"
)
_NAME = (
    r"(?:(?P<password>pass(?:word|wd|phrase)|_pass|_pwd|(?<=;)pwd)|secret(?:[_-]?key(?:_base)?)?"
    r"|token|(?:api|access|auth|private|signing|encryption|master|app|subscription)[_ -]?key"
    r"|_auth|credentials?|(?<=[?&])sig)"
)
_ASSIGNMENT = (
    rf"{_NAME}(?:\\?[\"'`]\]?|\*\*)?"
    r"(?P<sign>(?:: str)?[ \t]{0,20}(?::=|=>|=(?!=)|:(?!:)(?:\*\*(?= ))?)[ \t]{0,20}"
    r"| (?:is|was)(?: now)?:? | (?!-))"
)
_NAME_CUES = ("pass", "pwd", "secret", "token", "key", "_auth", "credential", "sig=")
_HEADER = r"(?:\bbearer|authorization[\"']?[:=] ?[\"']?(?:basic|token)) +([\w.~+/-]{8,}+=*)"
_COMMAND = (
    r"(?:\bcurl\b.{0,200}? (?:-u ?|--user[ =])[\"']?[\w.@-]{1,80}:"
    r"|\bmysql(?:dump|admin)?\b.{0,200}? -p[\"']?"
    r"|\b(?:sshpass|docker login\b.{0,200}?) -p ?[\"']?"
    r"|\bredis-cli\b.{0,200}? -a [\"']?)([^\s\"'`]{4,}+)"
)

_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(*…/~]|\.\.?/|\$[{(]|%[({s]|%\w+%$|#\{|!(?:ref|vault|secret)|\w+://|arn:)"
    r"|(?-i:^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)$)|^\$env:|\$\{|\{\{|\{\w+\}|\.\.\.|…|\*\*\*|xxx|<\w"
    r"|redacted|placeholder|change[_-]?(?:me|it|this)|replace[_-]?me|^your|[_-]here$|^(.)\1*$"
    r"|^(?:dummy|fake|example|sample|test)(?:[_-][a-z_-]+)?$"
)
# Words that stand for a password, defaults that everyone knows, and values of settings.
_NOT_A_PASSWORD = (
    r"(?i)(?:(?:my|the|some|db|new|old|user|app|admin|root|api|access|current)[_-]?)?"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|pat)"
    r"|postgres|mysql|redis|root|admin|guest|user|x-oauth-basic|foo|bar|value|string|text"
    r"|true|false|null|none|nil|undefined|empty|required|optional|hidden|masked|include|omit"
    r"|(?:argon|sha|md|pbkdf|base|utf|aes|rsa|[hre]s|oauth|u?int|v|scram-sha)-?\d+(?:id?|d)?"
    r"(?:[-_][a-z]+\d*)*|\d+\+?-?(?:char|bit|byte|digit)[a-z]*|\d{1,3}(?:-\d{1,3})?[a-z]{0,2}"
)
_CODE = r"[A-Za-z_][\w.:]*[(\[<].*|[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?"
_VARIABLE_NAME = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"
_WORDS = r"(?:[A-Za-z][a-z]+\d{0,2}[-_./:])+[A-Za-z]*(?:\d{1,4}[a-z]{0,2})?"
_UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
# Tokens that mark a position or a request and open nothing.
_HARMLESS_OWNER = r"(?:page|next|continuation|sync|cancel|idempotency|design|public|by)[_ -]?$"


def find_passwords(text: str) -> Iterator[Finding]:
    """Passwords and tokens of no known format. The findings may overlap."""
    lower = folded(text)
    for match in cued_matches(_URL, lower, ["@"]):
        value = text[match.start("value") : match.end("value")]
        if _could_be_password(value) and match["value"] != match["user"]:
            yield Finding(*match.span("value"), "password in a URL")
    for match in cued_matches(_HEADER, lower, ["bearer", "authorization"]):
        value = text[match.start(1) : match.end(1)].rstrip(".")
        if _is_random(value):
            yield Finding(match.start(1), match.start(1) + len(value), "authorization header")
    for match in cued_matches(_COMMAND, lower, ["curl", "mysql", "sshpass", "docker l", "redis-c"]):
        value = text[match.start(1) : match.end(1)]
        is_port = value.isdigit() or compiled(r"\d+:\d+").fullmatch(value)
        if _could_be_password(value) and not is_port:
            yield Finding(*match.span(1), "password")
    read_to = 0
    for match in cued_matches(_ASSIGNMENT, lower, _NAME_CUES):
        if match.start() >= read_to and (value_match := compiled(_VALUE).match(text, match.end())):
            yield from _assigned(text, match, value_match)
            # A short value may hold another assignment; rereading long ones would be quadratic.
            if len(value_match[0]) > 100:
                read_to = value_match.end()


def _assigned(text: str, match: re.Match[str], written: re.Match[str]) -> Iterator[Finding]:
    start, end = written.span("quoted" if written["quote"] else "bare")
    value = text[start:end] if written["quote"] else text[start:end].rstrip(".:?)]}*")
    before = match.string[max(0, match.start() - 30) : match.start()]
    if not _could_be_password(value) or compiled(_VARIABLE_NAME).fullmatch(value):
        return
    if not written["quote"] and compiled(_CODE).fullmatch(text[start:end].rstrip(".)]}")):
        return
    if compiled(_HARMLESS_OWNER).search(before):
        return
    is_flag = bool(compiled(r"--[a-z-]*$").search(before))
    in_prose = not is_flag and match["sign"].strip(" :") in ("is", "was", "is now", "was now")
    in_prose = in_prose or (match["sign"] == " " and not is_flag)
    name = text[match.start() : match.start("sign")]
    if match["password"]:
        # After a colon or in a sentence, a plain word is more likely prose than a password.
        literal = written["quote"] not in (None, "`") and " " not in value
        setting = match["sign"] == "=" and (name.isupper() or is_flag or before[-1:] in ("?", ";"))
        found = _is_mixed(value) or (not in_prose and (literal or setting) and len(value) >= 6)
    elif compiled(_UUID).fullmatch(value):
        found = not in_prose and (name.lower() != "token" or before[-1:] == "_")
    elif in_prose:
        is_hash = compiled(r"[0-9a-f]+").fullmatch(value) and match["sign"] == " "
        found = len(value) >= 20 and _is_random(value) and not is_hash
    else:
        setting = match["sign"] == "=" and name.isupper() and len(value) >= 8
        found = _is_random(value) or ("secret" in name.lower() and (setting or _is_mixed(value)))
    if found:
        yield Finding(start, start + len(value), "password" if match["password"] else "credential")


def _could_be_password(value: str) -> bool:
    return (
        len(value) >= 3
        and not compiled(_PLACEHOLDER).search(value)
        and not compiled(_NOT_A_PASSWORD).fullmatch(value)
    )


def _is_mixed(value: str) -> bool:
    """Letters with digits or symbols, as people make passwords up."""
    return bool(
        compiled(r"[!-~]{6,}").fullmatch(value)
        and compiled(r"[A-Za-z]").search(value)
        and compiled(r"\d|[!@#$%^&]\w").search(value)
        and not compiled(r"(?:[a-z]+\d?[-/])+(?:v\d+|[a-z]+)|[\w/-]+\.[a-z]{1,4}").fullmatch(value)
    )


def _is_random(value: str) -> bool:
    """Made by a machine: long enough, and not a name put together from words."""
    if not compiled(r"[\w.~+/=%|:!@#$^&*-]{12,}").fullmatch(value):
        return False
    if compiled(_PLACEHOLDER).search(value) or compiled(_VARIABLE_NAME).fullmatch(value):
        return False
    if compiled(_WORDS).fullmatch(value) or not compiled("[A-Za-z]").search(value):
        return False
    case_changes = len(compiled("[a-z][A-Z]").findall(value))
    return bool(compiled(r"\d.*\d").search(value)) or case_changes * 6 > len(value)
