"""Find characters that a model reads and a reviewer cannot see."""

from curator.screening.findings import compiled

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


def hides_text(text: str) -> bool:
    """Joiners in emoji, Persian and Indic scripts and a byte order mark hide nothing."""
    if text.isascii():
        return False
    if compiled(_HIDDEN).search(compiled(_FLAG).sub(" ", text)):
        return True
    return bool(
        compiled(_DIRECTION_CONTROL).search(text) and not compiled(_RIGHT_TO_LEFT).search(text)
    )
