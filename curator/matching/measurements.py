"""Results that an author measured. Two runs of one remedy give two numbers, and no conflict."""

import re

_RESULT = re.compile(
    r"\b(?:faster|slower|speed-?ups?|speeds up|sped|improv(?:ed|es|ing|ement)|gain(?:ed|s)?"
    r"|reduc(?:ed|es|ing|tion)|sav(?:ed|es|ing|ings)|cuts|cutting|took|dropped|fell|boosts?)\b",
    re.IGNORECASE,
)
_NUMBER = r"\d[\d.,]*(?:\s?[-–]\s?\d[\d.]*)?"
_ROUGHLY = r"(?:[~≈]\s?|\b(?:about|roughly|around|nearly)\s)"
# "to 80%" is a setting that was chosen, as in "reducing the sample rate to 80%".
_AMOUNT = re.compile(
    rf"(?<!to )(?:{_ROUGHLY}{_NUMBER}\s?(?:%|(?:[x×]|m?s|[kmg]b)(?!\w))"
    rf"|(?<![\w.~≈]){_NUMBER}\s?(?:%|[x×](?!\w)))",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.;!?])(?=\s)")


def without_measurements(text: str) -> str:
    return "".join(
        _AMOUNT.sub("much", sentence) if _RESULT.search(sentence) else sentence
        for sentence in _SENTENCE_END.split(text)
    )
