"""What a policy wants taken out of each turn. Patterns go first, and the model only if needed."""

import re
from collections.abc import Sequence
from pathlib import Path

from curator.compress.privacy.address_words import HOME_UNIT
from curator.compress.privacy.addresses import Address, Belief, find_addresses
from curator.compress.privacy.names import NER, tagger
from curator.compress.privacy.phones import find_national_phones
from curator.compress.privacy.policy import Policy
from curator.errors import RefusedError
from curator.screening import find_credentials, find_personal
from curator.screening.findings import Finding, merged

_WINDOW = 40  # characters on each side of a doubtful address
_MOST_DOUBTS = 32  # the patterns' guess stands for the rest, so that the model's time is bounded

# Whose address it is: a person's (`address`), or a business's (`venue_address`).
_REACH = 160
_SHORT_LEAD_IN = 25  # "Sure, it is at": the address answers the question before it
_SENTENCE_END = re.compile(r"(?<!\b[A-Z][a-z])(?<!\b[A-Z])[.!?]\s+(?=\S)")
_HOME = re.compile(
    r"\b(?:my|our|your|his|her)(?: \w+)? (?:address(?:es)?|house|place|flat|apartment)\b"
    r"|\b(?:mum|mom|dad|mother|father|parent|sister|brother|son|daughter|friend|aunt|uncle"
    r"|grand\w{2,6})['’]?s\b"
    r"|\b(?:home(?! depot)|lives?(?= (?:at|on|in)\b|\?)|lived|living at|resid(?:es?|ing|ence)"
    r"|billing|shipping|mailing|postal|deliver\w{0,3}|ship(?:ped|s)?|on file"
    r"|mov(?:e|ed|ing) (?:in|out|to|from)|pick(?:ing)? (?:me|us|you|him|her) up)\b"
    r"|\b(?:sen[dt]|mail(?:ed)?)(?: \w+){0,4} to:?\s{0,3}\Z",
    re.IGNORECASE,
)
_SOMEONES = re.compile(r"(?<!\b[Ii]t)['’]s (?:house|place|flat|apartment)\b")
_VENUE = re.compile(
    r"\b(?:restaurant|caf[eé]|bar|pub|bakery|hotel|hostel|motel|museum|gallery|theat(?:er|re)"
    r"|cinema|stadium|arena|venue|concert|conference|airport|station|clinic|hospital|dentist"
    r"|pharmacy|salon|gym|shop|store|mall|library|school|university|church|office|branch)\b"
    r"[^.!?\n]{0,40}?(?:\b(?:at|on|is|in)|[,:(]) ?\Z"
    r"|\b(?:cab|taxi|ride|uber|lyft|directions|take (?:me|us)|drive (?:me|us))\b"
    r"[^.!?\n]{0,40}?\bto \Z"
    r"|\b(?:destination|venue)\b|\bwhere\b[^.!?\n]{0,30}\b(?:go|going|headed|heading)\b"
    r"|\b(?:table|room|reservation|tickets?)\b[^.!?\n]{0,30}\bat \Z",
    re.IGNORECASE,
)
_HOME_AFTER = re.compile(
    r"[ ,(]{1,3}(?:(?:which|that|it)(?: is|['’]s) |is |as )?"
    r"(?:(?:my|our|your|his|her) (?:\w+ )?(?:home|house|address|place|flat)|where \w+ lives?)\b",
    re.IGNORECASE,
)
_HOME_UNIT = re.compile(rf"\b{HOME_UNIT}")


def detect(
    turns: Sequence[tuple[str, str]],
    policy: Policy,
    models_dir: Path | None,
    use_model: bool,
    about_code: bool,
) -> list[list[Finding]]:
    """Each turn's values that are not to be kept, in order and without overlap."""
    named = [kind for kind in ("person", "place") if policy.action(kind) != "keep"]
    if named and not use_model:
        raise RefusedError(
            f"The policy takes out `{named[0]}`, which only the model {NER.name} can find, "
            f'and models are turned off. Allow the model, or set `{named[0]}` to "keep".'
        )
    texts = [text for _, text in turns]
    addresses = _addresses(turns, policy, models_dir, use_model, about_code)
    found = [_by_pattern(text) + more for text, more in zip(texts, addresses, strict=True)]
    if named:
        rest = [_blanked(text, findings) for text, findings in zip(texts, found, strict=True)]
        for findings, names in zip(found, tagger(models_dir).names(rest), strict=True):
            findings += [name for name in names if name.kind in named]
    return [merged(f for f in findings if policy.action(f.kind) != "keep") for findings in found]


def _by_pattern(text: str) -> list[Finding]:
    secrets = [finding._replace(kind="secret") for finding in find_credentials(text)]
    found = secrets + [f._replace(kind=f.kind.lower()) for f in find_personal(text)]
    # Part of an IBAN or a key can look like a phone number.
    return found + list(find_national_phones(_blanked(text, found)))


def _addresses(
    turns: Sequence[tuple[str, str]],
    policy: Policy,
    models_dir: Path | None,
    use_model: bool,
    about_code: bool,
) -> list[list[Finding]]:
    texts = [text for _, text in turns]
    questions = ["", *(text if text.endswith("?") else "" for text in texts)]
    found = [find_addresses(*pair) for pair in zip(texts, questions, strict=False)]
    if about_code:  # there "move to 3 Redis nodes" is far likelier than a street without its type
        found = [[a for a in each if a.belief == Belief.SURE] for each in found]
    kinds = _kinds(turns, found)
    doubts = _doubts(texts, found)
    verdicts = {street: a.belief == Belief.LIKELY for street, (_, a) in doubts.items()}
    asked = [doubts[street] for street in doubts if policy.action(kinds[street]) != "keep"]
    if asked and use_model:
        verdicts |= _model_verdicts(asked[:_MOST_DOUBTS], models_dir)
    return [
        [Finding(a.start, a.end, kinds[a.street]) for a in each if verdicts.get(a.street, True)]
        for each in found
    ]


def _doubts(texts: list[str], found: list[list[Address]]) -> dict[str, tuple[str, Address]]:
    """The first mention, with its text, of each street that no mention makes sure."""
    sure = {a.street for addresses in found for a in addresses if a.belief == Belief.SURE}
    doubts: dict[str, tuple[str, Address]] = {}
    for text, addresses in zip(texts, found, strict=True):
        for address in addresses:
            if address.street not in sure:
                doubts.setdefault(address.street, (text, address))
    return doubts


def _model_verdicts(doubts: list[tuple[str, Address]], models_dir: Path | None) -> dict[str, bool]:
    """The model often takes a foreign street for a person or a firm, so any name is some proof."""
    windows = [text[max(0, a.start - _WINDOW) : a.end + _WINDOW] for text, a in doubts]
    verdicts = {}
    for (_, address), names in zip(doubts, tagger(models_dir).names(windows), strict=True):
        start = min(address.start, _WINDOW)
        end = start + address.end - address.start
        seen = {name.kind for name in names if name.start < end and name.end > start}
        verdicts[address.street] = (
            bool(seen) if address.belief == Belief.LIKELY else "place" in seen
        )
    return verdicts


def _blanked(text: str, findings: list[Finding]) -> str:
    """The text without the findings, at the same offsets. What is within one shares its fate."""
    pieces = []
    done = 0
    for start, end, _ in merged(findings):
        pieces += [text[done:start], "*".ljust(end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _kinds(turns: Sequence[tuple[str, str]], found: Sequence[Sequence[Address]]) -> dict[str, str]:
    """The kind of each street address: that of its first mention, unless one calls it a home."""
    result: dict[str, str] = {}
    for turn, ((role, text), addresses) in enumerate(zip(turns, found, strict=True)):
        for address in addresses:
            before = _lead_in(text, address.start, turns[turn - 1][1] if turn else "")
            if _is_home(role, text, address, before):
                result[address.street] = "address"
            elif role == "assistant" or _VENUE.search(before):
                result.setdefault(address.street, "venue_address")
            else:
                result.setdefault(address.street, "address")
    return result


def _lead_in(text: str, start: int, previous: str) -> str:
    own = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
    if start <= _SHORT_LEAD_IN and previous.endswith("?"):
        return f"{_SENTENCE_END.split(previous[-_REACH:])[-1]} {own}"
    return own


def _is_home(role: str, text: str, address: Address, before: str) -> bool:
    if _HOME.search(before) or _SOMEONES.search(before) or _HOME_AFTER.match(text, address.end):
        return True
    # The assistant also gives out flats that are to let.
    return role != "assistant" and bool(_HOME_UNIT.search(text, address.start, address.end))
