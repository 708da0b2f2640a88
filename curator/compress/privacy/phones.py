"""Phone numbers in conversations: those that need no cue, and the spellings of one number."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from curator.screening.findings import Finding
from curator.screening.personal import cannot_be_phone, follows_id_label

if TYPE_CHECKING:
    from phonenumbers import PhoneNumber

# Two to four groups of digits, not within a path, a hash or a longer row of numbers.
_GROUPED = re.compile(
    r"(?<![\w/.+#-])(?<!\d )(?:\(\d{2,5}\) ?|\d{2,5}[ -])(?:\d{2,4}[ -]){0,2}\d{3,8}"
    r"(?![\w%/]|[ .,:-]\d)"
)
_LABEL_AFTER = re.compile(r"(?i)-(?:home|work|office|mobile|cell|fax|phone)\b(?!-)")
# English-speaking countries whose numbers start with 0 at home. North America's do not, and
# "256 512 1024" would be a valid one.
_REGIONS = ("GB", "IE", "AU", "NZ", "ZA", "IN")


def find_national_phones(text: str) -> Iterator[Finding]:
    """Numbers such as 020 7946 0958, which `find_personal` finds only after words like "call"."""
    for match in _GROUPED.finditer(text):
        start, end = match.span()
        before, after = text[max(0, start - 60) : start].lower(), text[end : end + 30].lower()
        if cannot_be_phone(match[0], after) or follows_id_label(before):
            continue
        in_a_longer_name = re.match(r"-\w", after)
        if _LABEL_AFTER.match(after) or (not in_a_longer_name and _is_national(match[0])):
            yield Finding(start, end, "phone")


def national_digits(written: str) -> str:
    """The digits without a country code or leading zero, then any extension after an "x"."""
    if written.lstrip("(").startswith(("+", "00", "1-", "1 ")):
        number = _parsed("+" + written.lstrip("(+0"), None)
        if number and len(str(number.national_number)) >= 8:
            extension = f"x{number.extension}" if number.extension else ""
            return f"{number.national_number}{extension}"
    return re.sub(r"[^\dx]", "", written.lower()).lstrip("0")


def _is_national(written: str) -> bool:
    if not re.match(r"\(?0[1-9]", written):
        return False
    from phonenumbers import is_valid_number

    readings = (_parsed(written, region) for region in _REGIONS)
    return any(number and is_valid_number(number) for number in readings)


def _parsed(written: str, region: str | None) -> "PhoneNumber | None":
    import phonenumbers  # slow to import, and most conversations hold no phone number

    try:
        return phonenumbers.parse(written, region)
    except phonenumbers.NumberParseException:
        return None
