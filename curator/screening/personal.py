"""Find personal data by its layout, its checksum and the words beside it; shorten private paths.

An entry's id is a hash of its redacted text, so finding more here, or less, changes ids in stored
ledgers. That is why the cues stay as released, odd ones included. Conversations have no such ids:
widen what is found in them in compress/privacy/phones.py.
"""

import re
from collections.abc import Iterable, Iterator

from curator.screening.findings import Finding, compiled, cued_matches, is_allowed, through_escapes

_LETTER = r"A-Za-z0-9\u00c0-\u024f\u0370-\u052f"
_EMAIL = (
    rf"(?<![{_LETTER}])[{_LETTER}](?:[{_LETTER}_.%+-]|'(?=\w)){{0,63}}+"
    rf"@(?:[{_LETTER}-]{{1,63}}+\.){{1,8}}[A-Za-z]{{2,24}}(?![A-Za-z0-9]|\.[A-Za-z0-9])"
)
_NOT_AN_EMAIL = (
    r"(?i)^git@|@[\d.]+x?\.[a-z]+$|@v?\d+\.\d"
    r"|\.(?:png|jpe?g|gif|svg|webp|js|ts|css|json|ya?ml|service|timer|socket|local|internal)$"
)
_LOGIN_BEFORE = (
    r"(?:://[^\s/?]*|\b(?:ssh|scp|sftp|rsync|mosh|ssh-copy-id)"
    r"(?: +-[\w-]+(?: +[^\s-]\S*)?| +[^\s/.]*[/.]\S*){0,6} +)\Z"
)
_IBAN = (
    r"(?i)\b[a-z]{2}\d\d(?:[a-z0-9]{11,30}|(?:[ -][a-z0-9]{4}){2,7}(?:[ -][a-z0-9]{1,3})?)"
    r"(?![a-z0-9])"
)
_NUMBER = (
    r"[+(\d](?:\d|(?<=\d)[ .\u00a0-](?=\(?\d)|(?<=[+(\d])\)[ .-]?(?=[\d(])|\((?=\d)|\+(?=\d))*+"
)
_EXTENSION = r" ?(?:x|ext\.? ?)\d{1,6}\b"

_CARD_LAYOUT = r"\d{12,19}|\d{4}([ -])(?:\d{4}\1\d{4}\1\d{1,4}(?:\1\d{3})?|\d{6}\1\d{4,5})"
_CARD_ISSUER = r"(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12}"
_CARD_CUE = r"\b(?:cards?|cc|visa|mastercard|amex|maestro|credit|debit|pan)(?:\b|_)"
_SSN_CUE = r"(?:\b|_)(?:ssn|social security)"
_PHONE_CUE = (
    r"(?:phone|\b(?:tel|mobile|cell|fax|desk|office|whatsapp|sms|hotline|landline))"
    r"(?:[ _]?(?:number|no|is|at|on)\b|[\s\"'*:=.#]){0,8}$"
    r"|\b(?:call|ring|dial|text|reach|contact)(?:ed|ing)?"
    r"(?: (?:me|us|him|her|them|back))*:? $"
    r"|\b(?:call|phon|ring|dial|text|reach|contact|answer|messag|sms)[a-z]*"
    r"(?: [a-z']+){0,3} (?:at|on|to|my(?: [a-z]+){1,2}):? $"
)
_PHONE_LABEL_AFTER = r"[ -]\(?(?:office|fax|mobile|cell|home|work|phone)\)?(?! [a-z])\b"
_NORTH_AMERICAN = r"(?:(?:00)?1[ .-])?(?:\([2-9]\d\d\)[ -]?\d{3}[ .-]|[2-9]\d\d([.-])\d{3}\1)\d{4}"
_NOT_A_PHONE = (
    r"(?:19|20)\d\d([.-])\d\d?\1\d\d?(?: \d+)?|\d\d?([.-])\d\d?\2(?:19|20)\d\d"
    r"|\d{1,3}(?:\.\d{1,3}){3}|\+?\d+\.\d+|\d+\.\d\.[\d.]+|\+?\d{1,3}(?:[ .]?000)+"
)
_ID_BEFORE = (
    r"(?:\b|_)(?:id|run|job|build|order|invoice|ticket|issue|trace|commit|seed|version|timestamp"
    r"|sku|part|tracking|serial)(?: (?:number|no))?[\s\"'`:=#.]{0,4}\Z"
)
# Beside the word "card", any number with the checksum is redacted. Only these lengths are issued.
_ISSUED_CARD = rf"{_CARD_ISSUER}|4\d{{12}}|[3-6]\d{{15}}|(?:4\d|6[27])\d{{17}}"
# Payment providers publish numbers for tests. Most repeat a digit or a group, or start alike.
_TEST_CARD = (
    r"\d*(?:(\d)\1{6}|(\d{2,4})\2{3})\d*|400000\d+|4000056655665556|4012888888881881"
    r"|5200828282828210|2223003122003222|378282246310005|371449635398431|378734493671000"
    r"|30569309025904|38520000023237|3056930009020004|36227206271667|6011000990139424"
    r"|3530111333300000|3566002020360505|5610591081018250|4005519200000004|4009348888881881"
    r"|4012000033330026|4012000077777777|2223000048400011|4917610000000000|6011981111111113"
)
# Every card, IBAN and SSN has this, and most text has not.
_LONG_NUMBER = r"\d(?:[ .\u00a0-]?\d){8}|\b[A-Za-z]{2}\d\d[ -]?[A-Za-z0-9]{4}"

# Paths that give away a person's name or folders.
_NAME = r"(?:\\ |[^\s\\/'\"`:;,|&<>()])+"
_ABSOLUTE = re.compile(
    r"(?:(?<![\w.…/:*})\]-])|(?<=file://)|(?<=\s-[A-Za-z])|(?<=:)(?=/[^/]))"
    rf"(?:~\w*|\$HOME|[A-Za-z]:(?:[\\/]+Users[\\/]+[\w.-]+(?: [\w.-]+)+(?=[\\/]))?|(?=/))"
    rf"(?:[\\/]+{_NAME})+"
)
_SHARED = ("/usr/", "/bin/", "/sbin/", "/etc/", "/dev/")
_HOME = re.compile(r"(?i)[\\/](?:home|users)[\\/]+[^\\/]+$")


def find_account_numbers(text: str) -> list[Finding]:
    """The cards, IBANs and SSNs that count as secrets.

    They are some of `find_personal`'s findings, unchanged, so what is redacted stays the same.
    """
    found = find_personal(text) if compiled(_LONG_NUMBER).search(text) else []
    values = ((each, text[each.start : each.end]) for each in found)
    return [each for each, value in values if _is_real(each.kind, value) and not is_allowed(value)]


def _is_real(kind: str, value: str) -> bool:
    digits = compiled(r"\D").sub("", value)
    if kind == "card":
        is_issued = compiled(_ISSUED_CARD).fullmatch(digits)
        return bool(is_issued and not compiled(_TEST_CARD).fullmatch(digits))
    return kind == "IBAN" or (kind == "SSN" and not digits.startswith("000"))


def find_personal(text: str) -> list[Finding]:
    """Emails, phones, cards, IBANs and SSNs in `text`, in order and without overlap."""
    return through_escapes(text, _personal)


def _personal(text: str) -> Iterator[Finding]:
    yield from _emails(text)
    yield from _ibans(text)
    yield from _numbers(text)


def _emails(text: str) -> Iterator[Finding]:
    for match in cued_matches(_EMAIL, text, ["@"]):
        start, end = match.span()
        is_remote = compiled(r":[\w~/]").match(text, end) and "/" in text[end : end + 40]
        is_login = compiled(_LOGIN_BEFORE).search(text[max(0, start - 100) : start])
        if not (is_remote or is_login or compiled(_NOT_AN_EMAIL).search(match[0])):
            yield Finding(start, end, "email")


def _ibans(text: str) -> Iterator[Finding]:
    for digits in compiled(r"\d(?<=\b[A-Za-z]{2}\d)\d").finditer(text):
        match = compiled(_IBAN).match(text, digits.start() - 2)
        if not match or sum(map(str.isdigit, match[0])) < 8:
            continue
        from stdnum import iban

        # A short word after a spaced IBAN looks like one more group.
        for candidate in (match[0], match[0].rsplit(" ", 1)[0], match[0].rsplit(" ", 2)[0]):
            if iban.is_valid(candidate, check_country=False):
                yield Finding(match.start(), match.start() + len(candidate), "IBAN")
                break


def _numbers(text: str) -> Iterator[Finding]:
    for match in compiled(_NUMBER).finditer(text):
        start, end = match.span()
        if end - start < 7:
            continue
        number = match[0].replace("\u00a0", " ")
        # Brackets around the whole number are not part of it.
        if number[0] == "(" and (")" not in number or number.rstrip(" .-").endswith(")")):
            start, number = start + 1, number[1:]
        before, after = text[max(0, start - 60) : start].lower(), text[end : end + 30].lower()
        extension = compiled(_EXTENSION).match(after)
        if compiled(r"(?:[a-z0-9_/]|\w-|\d\.)\Z").search(before[-2:]):
            continue
        if not extension and compiled(r"[a-z_%]|-(?!office|fax|mobile)\w").match(after):
            continue
        if card := _card(number, before, after):
            yield Finding(start, start + len(card), "card")
        elif _is_ssn(number, before):
            yield Finding(start, end, "SSN")
        elif _is_phone(number, before, after[extension.end() :] if extension else after):
            yield Finding(start, end + (extension.end() if extension else 0), "phone")


def _card(number: str, before: str, after: str) -> str | None:
    """The card that `number` starts with; an expiry date or a security code may follow it."""
    if len(number) > 40 or follows_id_label(before):
        return None
    for candidate in (number, number.rsplit(" ", 1)[0]):
        if not compiled(_CARD_LAYOUT).fullmatch(candidate):
            continue
        digits = compiled(r"\D").sub("", candidate)
        cued = compiled(_CARD_CUE).search(f"{before} {after}") and digits[0] != "0"
        if cued or compiled(_CARD_ISSUER).fullmatch(digits):
            from stdnum import luhn

            if luhn.is_valid(digits):
                return candidate
    return None


def _is_ssn(number: str, before: str) -> bool:
    if compiled(r"\d{3}([ .-]?)\d\d\1\d{4}").fullmatch(number) and compiled(_SSN_CUE).search(
        before
    ):
        return True
    return bool(
        compiled(r"(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}").fullmatch(number)
        and not follows_id_label(before)
    )


def cannot_be_phone(number: str, after: str) -> bool:
    """Whether it is too short or long, or is a date, version, IP address or measurement."""
    digits = sum(map(str.isdigit, number))
    if not 7 <= digits <= 15 or compiled(_NOT_A_PHONE).fullmatch(number):
        return True
    return bool(
        compiled(r" ?(?:[kmg]i?b|bytes|ms|ns|rows|tokens|lines|times|items)\b").match(after)
    )


def follows_id_label(before: str) -> bool:
    """Whether the lower-case text before a number calls it an order, a build or the like."""
    return bool(compiled(_ID_BEFORE).search(before))


def _is_phone(number: str, before: str, after: str) -> bool:
    if cannot_be_phone(number, after):
        return False
    digits = sum(map(str.isdigit, number))
    if number.isdigit() and number[0] != "0" and before.endswith(" to ") and digits < 10:
        return False  # a limit that something is set to
    if compiled(_PHONE_CUE).search(before) or compiled(_PHONE_LABEL_AFTER).match(after):
        return True
    if compiled(r"\(?\+[1-9]").match(number):
        return digits >= (10 if number[1:].isdigit() else 8)
    return bool(compiled(_NORTH_AMERICAN).fullmatch(number) and not follows_id_label(before))


def without_private_paths(text: str, folders: Iterable[str]) -> str:
    """Paths within the folders become relative. Of any other, only the last name is left."""
    for folder in sorted({each.rstrip("\\/") for each in folders} - {""}, key=len, reverse=True):
        start = rf"(?<![\w.-]){re.escape(folder)}"
        text = re.sub(rf"{start}[\\/](?=[\w.])", "", text)
        text = re.sub(rf"{start}(?![\w.-])", ".", text)
    return _ABSOLUTE.sub(lambda found: _last_name(found[0]), text)


def _last_name(path: str) -> str:
    *folders, name = re.split(r"/|\\(?! )", path)
    if path.startswith(_SHARED) or folders == [""]:
        return path
    return "…" if _HOME.search(path) else f"…/{name}"
