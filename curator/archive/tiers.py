"""An entry as it is shown in each tier, to an agent or to a person at a terminal."""

import re
from textwrap import dedent

from curator.model import ParsedEntry, Tier
from curator.screening import redact
from curator.text.extracts import bullets_of, summary_of
from curator.text.markup import normal_form

# Unqualified, `archived` reads as a location, and `speculative` as the opposite of `confirmed`.
_TIERS = {"archived": "old"}
_CONFIDENCES = {"speculative": "not validated", "auto": "machine-captured"}
_METADATA = re.compile(
    r"\A((?:#[^\n]*\n)?)\s*(?:```ya?ml\n(?:---\n)?(.*?)\n(?:---\n)?```|---\n(.*?)\n---)$",
    re.MULTILINE | re.DOTALL,
)
_FIELD = re.compile(r"^(\w+):(.*(?:\n(?!\w+:).*)*)", re.MULTILINE)
_BOOKKEEPING = re.compile(
    "date|session|feedback|type|category|tags|importance|pinned|confidence|scope|source|related"
    "|same_as|supersedes|last_verified"
)


def shown_text(written: ParsedEntry, tier: Tier) -> str:
    text = redact(written.text).replace("\r\n", "\n").strip()
    if tier == "recent":
        return text
    return (summary_of if tier == "active" else bullets_of)(written.statement, text)


def tier_name(tier: str) -> str:
    return _TIERS.get(tier, tier)


def confidence_name(confidence: str) -> str:
    return _CONFIDENCES.get(confidence, confidence)


def unchopped(text: str) -> str:
    """A sentence that runs over several bullets becomes one bullet, on the same lines."""
    return text.replace("…\n- …", "\n  ")


def beyond(statement: str, text: str) -> list[str]:
    """The lines of a shown entry that add to its statement, without its metadata."""
    text = _METADATA.sub(_said_in, unchopped(text))
    first, *rest = re.split(r"\n(?!  )", text, maxsplit=1)
    title = re.sub(r"\A#+ +(?:Learning \d+: +)?", "", first)
    repeats = f" {normal_form(title).casefold()} " in f" {normal_form(statement).casefold()} "
    lines = "\n".join(rest if repeats else [title, *rest]).splitlines()
    return [line for line in lines if line.strip()]


def _said_in(block: re.Match[str]) -> str:
    fields = _FIELD.findall(block[2] or block[3] or "")
    said = [(name, value) for name, value in fields if not _BOOKKEEPING.fullmatch(name)]
    if len(said) == len(fields):
        return block[0]  # an example of YAML, which is part of the lesson
    return block[1] + "\n".join(f"{name.capitalize()}: {_unquoted(value)}" for name, value in said)


def _unquoted(value: str) -> str:
    first, _, rest = value.strip().partition("\n")
    if re.fullmatch(r"[|>][-+\d]*", first):
        return dedent(rest)
    if quoted := re.fullmatch(r"'(.*)'|\"([^\\]*)\"", value.strip(), re.DOTALL):
        return quoted[2] or (quoted[1] or "").replace("''", "'")
    return value.strip()
