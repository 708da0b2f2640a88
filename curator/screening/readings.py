"""Text as a model understands it, past its markup, escapes and look-alike letters."""

import base64
import binascii
import html
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from curator.screening.findings import compiled

# Cyrillic, Greek and small capitals that pass for Latin letters, and marks that pass for a pipe.
_LOOK_ALIKES = str.maketrans(
    "авсԁеһніјкӏморԛѕтуѵԝхгАВСЕНІЈКМОРЅТУХαβεηικνορτυχωϲΑΒΕΖΗΙΚΜΝΟΡΤΥΧıɡᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏ∣│ǀ",
    "abcdehhijklmopqstyvwxrABCEHIJKMOPSTYXabenikvoptuxwcABEZHIKMNOPTYXigabcdeghijklmnoprstuvwy|||",
)
_ESCAPE = r"\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]{1,5})\}|([01][0-7]{2}))"
_TAG = r"<!--.{0,500}?-->|</?[A-Za-z][A-Za-z0-9]{0,10}(?: [^<>\n]{0,200})?/?>"
_LINK = r"\[([^\[\]\n]{0,200})\](?:\([^()\n]{0,300}\)|\[[^\[\]\n]{0,40}\])"
# Cues, of which the text must hold one, a pattern, and what is left of it.
_MARKUP = (
    (("<br",), r"<br ?/?>", " "),
    (("<",), f"(?s){_TAG}", ""),
    (("](", "]["), _LINK, r"\1"),
    (("_", "~~"), r"~~|__+|_(?<![A-Za-z0-9]_)|_(?![A-Za-z0-9])", ""),  # emphasis
    (("''", '""'), "''|\"\"", ""),  # quotes that a shell drops from within a word
    ("\"'_", r"([\"'_])(?<=[A-Za-z].)([A-Za-z]{1,4})\1", r"\2"),
    (("-\n", "-\r", "\\"), r"[-\\](?<=[A-Za-z].)\r?\n[ >]*(?=[a-z])", ""),  # a broken word
    (("IFS",), r"\$\{?IFS\}?", " "),
)
_BASE64 = r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{16,20000}+={0,2}"
_SPELT = r"\b[A-Za-z]([ .-])(?:[A-Za-z]\1){2,}[A-Za-z]\b"
_DIGIT_IN_WORD = r"[013457](?:(?=[a-z]{2}[a-z013457])|(?<=[a-z]{2}.)(?=[a-z]))"
_AS_LETTERS = str.maketrans("013457", "oieast")
_MAX_LAYERS = 3


def readings(text: str) -> Iterator[str]:
    """The plain text, then each different reading of it. Most texts have only the first."""
    seen = set()
    for variant in _variants(text):
        if variant not in seen:
            seen.add(variant)
            yield _plain(variant)


def _variants(text: str) -> Iterator[str]:
    yield text
    decoded = _decoded(text)
    yield decoded  # with what comments and link titles say
    shown = decoded
    for cues, pattern, replacement in _MARKUP:
        if any(cue in shown for cue in cues):
            shown = compiled(pattern).sub(replacement, shown)
    yield shown
    yield compiled(_SPELT).sub(lambda word: word[0].replace(word[1], ""), shown)
    yield compiled(_DIGIT_IN_WORD).sub(lambda digit: digit[0].translate(_AS_LETTERS), shown)
    lower = decoded.lower()
    if any(cue in lower for cue in ("base64", "b64", "atob", "decode", " -enc", " -e ")):
        yield compiled(_BASE64).sub(_from_base64, decoded)


def _decoded(text: str) -> str:
    for _ in range(_MAX_LAYERS):
        before = text
        text = compiled(_ESCAPE).sub(_character, unquote(html.unescape(text)))
        if text == before:
            break
    if text.isascii():
        return text
    return compiled(r"[^\x00-\x7f]+").sub(_as_latin, text)


def _as_latin(match: re.Match[str]) -> str:
    letters = unicodedata.normalize("NFKD", match[0]).translate(_LOOK_ALIKES)
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[4], 8) if escape[4] else int(escape[1] or escape[2] or escape[3], 16))


def _from_base64(match: re.Match[str]) -> str:
    try:
        # PowerShell encodes UTF-16, whose every other byte is zero.
        text = base64.b64decode(match[0] + "==").replace(b"\0", b"").decode()
    except (binascii.Error, UnicodeDecodeError):
        return match[0]
    return f"{text} "


def _plain(text: str) -> str:
    """Lower case without markup or wrapping. Only a new paragraph or item starts a line."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
        text = compiled("[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]").sub("", text)
        text = compiled("[‘’]").sub("'", compiled("[“”]").sub('"', text))
    lines = []
    for line in text.lower().splitlines():
        words = line.lstrip("> \t").split()
        starts_block = not words or words[0] in ("-", "*", "+") or words[0].startswith(("#", "```"))
        lines.append(("\n" if starts_block else " ") + " ".join(words))
    joined = "".join(lines)
    for mark in "`*\\":
        joined = joined.replace(mark, "")
    return joined.replace("  ", " ").strip()
