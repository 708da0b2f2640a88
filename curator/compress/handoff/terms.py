"""The words and the names from code that a sentence is about."""

import re

from curator.compress.analysis.words import stems

PATH = re.compile(
    r"(?<![\w./@:~-])/?(?:[\w.@-]{1,60}/){0,12}[\w-][\w.-]{1,80}\.(?:py|pyi|[cm]?[jt]sx?|go|rs|rb"
    r"|java|kt|swift|c|h|cc|cpp|hpp|cs|php|sh|sql|mdc?|ya?ml|toml|jsonl?|ini|cfg|txt|html|s?css"
    r"|vue|svelte|tf|proto|xml|gradle|lock|exs?|dart|scala|lua)\b"
)
CODE = re.compile(
    rf"`[^`\n]{{1,120}}`|{PATH.pattern}|\b[^\W_]{{1,40}}_\w+|\b[a-z]{{2,40}}[A-Z][a-z]\w*"
    r"|(?<![\w-])--[a-z][\w-]+|\b\w{2,60}\(\)"
)
_NAME = re.compile(
    rf"{PATH.pattern}|\b[^\W_]{{1,40}}_\w+|\b[A-Za-z][a-z]{{1,40}}[A-Z]\w+|(?<![\w-])--[a-z][\w-]+"
    r"|\b[A-Z]{2,10}-\d+|#\d+|\b\w{2,60}(?=\(\))|\b[a-z]{2,30}(?:-[a-z]{2,30}){2,}|https?://\S+"
)
_QUOTED = re.compile(r'`[^`]{1,120}`|"[^"]{1,120}"')
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")


def names_in(text: str) -> frozenset[str]:
    """Identifiers, files, flags, tickets and quoted words. A path counts as its last part."""
    names = [name.rpartition("/")[2] for name in _NAME.findall(text)]
    names += (quoted[1:-1] for quoted in _QUOTED.findall(text) if not _NAME.search(quoted))
    return frozenset(name.casefold() for name in names if name)


def words_in(text: str) -> frozenset[str]:
    """Stems, with identifiers taken apart: `RedisDeduper` is about Redis."""
    return frozenset(stems(_HUMP.sub(" ", text)))


def purpose_of(text: str) -> frozenset[str]:
    """The "storage" of "use MySQL for storage"."""
    purpose = re.search(r"\b(?:for|as) ((?:[\w-]+ ?){1,3})", text)
    return words_in(purpose[1]) if purpose else frozenset()


# The words of choosing and changing, which do not say what is chosen.
FRAME = words_in(
    "use switch change set add keep move bump raise lower drop back stay thought mind plan always"
    " avoid stop allowed new update done"
)
