"""Find secrets that only their place gives away: in a URL, header, assignment or flag."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from curator.screening.findings import Finding, compiled, cued_matches, folded
from curator.screening.values import (
    CODE,
    UUID,
    VARIABLE_NAME,
    could_be_password,
    is_mixed,
    is_name,
    is_random,
    is_surely_random,
)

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

# Tokens that mark a position or a request and open nothing.
_HARMLESS_OWNER = r"(?:page|next|continuation|sync|cancel|idempotency|design|public|by)[_ -]?$"


class _Assignment(NamedTuple):
    """What stands before a value, in order: `DB_`, `PASSWORD`, `=` and any quotation mark."""

    before: str
    name: str
    sign: str
    quote: str | None

    @property
    def is_flag(self) -> bool:
        return bool(compiled(r"--[a-z-]*$").search(self.before))

    @property
    def in_prose(self) -> bool:
        is_verb = self.sign.strip(" :") in ("is", "was", "is now", "was now")
        return (is_verb or self.sign == " ") and not self.is_flag


def find_passwords(text: str) -> Iterator[Finding]:
    """Passwords and tokens of no known format. The findings may overlap."""
    lower = folded(text)
    for match in cued_matches(_URL, lower, ["@"]):
        value = text[match.start("value") : match.end("value")]
        if could_be_password(value) and match["value"] != match["user"]:
            yield Finding(*match.span("value"), "password in a URL")
    for match in cued_matches(_HEADER, lower, ["bearer", "authorization"]):
        value = text[match.start(1) : match.end(1)].rstrip(".")
        if is_random(value):
            yield Finding(match.start(1), match.start(1) + len(value), "authorization header")
    for match in cued_matches(_COMMAND, lower, ["curl", "mysql", "sshpass", "docker l", "redis-c"]):
        value = text[match.start(1) : match.end(1)]
        is_port = value.isdigit() or compiled(r"\d+:\d+").fullmatch(value)
        if could_be_password(value) and not is_port:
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
    if not could_be_password(value) or compiled(VARIABLE_NAME).fullmatch(value):
        return
    if not written["quote"] and compiled(CODE).fullmatch(text[start:end].rstrip(".)]}")):
        return
    if compiled(_HARMLESS_OWNER).search(before):
        return
    name = text[match.start() : match.start("sign")]
    place = _Assignment(before, name, match["sign"], written["quote"])
    if _is_password(value, place) if match["password"] else _is_key(value, place):
        yield Finding(start, start + len(value), "password" if match["password"] else "credential")


def _is_password(value: str, place: _Assignment) -> bool:
    if place.in_prose:  # there a plain word is more likely prose than a password
        return is_mixed(value) and not is_name(value)
    literal = place.quote not in (None, "`") and " " not in value
    is_setting = place.name.isupper() or place.is_flag or place.before[-1:] in ("?", ";")
    return is_mixed(value) or ((literal or (place.sign == "=" and is_setting)) and len(value) >= 6)


def _is_key(value: str, place: _Assignment) -> bool:
    name = place.name.lower()
    if compiled(UUID).fullmatch(value):
        return not place.in_prose and (name != "token" or place.before[-1:] == "_")
    if place.in_prose:
        is_hash = compiled(r"[0-9a-f]+").fullmatch(value) and place.sign == " "
        return len(value) >= 20 and is_surely_random(value) and not is_hash
    is_code = not place.quote and place.sign != "=" and is_name(value)
    if is_code and not is_surely_random(value):
        return False
    is_setting = place.sign == "=" and place.name.isupper() and len(value) >= 8
    return is_random(value) or ("secret" in name and (is_setting or is_mixed(value)))
