"""Cut prose and code into the terms by which they are compared."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from curator.text.lazy import regex

EDIT = "|"  # in the index, leads the terms that edits are compared by

# Words that say nothing of a subject: grammar, small talk, and the verbs of any request.
STOP_WORDS = frozenset(
    """a about above after again all also always am an and another any anything are aren around as
    at avoid back be because been before being below better between both but by can cannot come
    could did didn do does doesn doing don done down during each either else ensure even ever every
    everything few fine first for from further get gets getting give go goes going good got great
    had has have having he hello help her here hey hi him his how however if in instead into is isn
    it its just keep know last let like ll look looks lot make makes many may maybe me might more
    most much must my need needs never new next nice no nor not nothing now of off ok okay on once
    one only or other our out over own please prefer put quite rather re really right said same say
    says see seems shall she should since so some something still such sure take tell than thank
    thanks that the their them then there these they thing things think this those though through to
    too try two under until up upon us use used uses using ve very via want wants was wasn way we
    well were what when whenever where whether which while who why will with within without won
    would yeah yes yet you your""".split()  # noqa: SIM905 - a list would take a line for each
)
# German can be ASCII too. Some of its stop words name things in English: "die", "bin", "MIT".
GERMAN = frozenset(
    """aber auch auf aus bei beim bitte danke dann darf das dass dem diese dieser dieses durch
    dürfen ein eine einem einen einer eines etwas für ganz gibt haben ich immer ist jetzt kann
    kein keine können mach mache machen macht mehr muss müssen nach nein nicht nie niemals noch
    nur oder ohne schon sehr sich sind soll sollen sollte sonst über und uns unter vom von vor
    warum weil weiter wenn werden wie wieder wir wird wurde zu zum zur""".split()  # noqa: SIM905
)
_MAYBE_GERMAN = "ab alle als bin bis da den der des die du er es gut hat hier im ja mal man mit sie"
_STOP_WORDS_WITH_GERMAN = STOP_WORDS.union(GERMAN, _MAYBE_GERMAN.split())
_ASCII_WORD = regex(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*")
_CODE_TOKEN = regex(r"--?[A-Za-z][\w-]*|[A-Za-z_]\w*|\d+|[^\w\s]")
# A comment or an import names things without doing anything.
_INERT = regex(r'(?:^|\s)(?:#|//|--) .*|^\s*(?:"""|/\*|\* |(?:from \S+ )?import ).*')
_BOOLEAN = regex(r"(?i)(?:\W ?)?(?:true?|false?)(?: \W)?")
# "query", "queries", "queried" and "querying" all end up as "quer".
_ENDING = regex(r"(?<=\w\w\w)(?:[iy]?(?:ing|(?<!e)ed|es)|y?(?<!s)s|e|y)$")
_STEM_LENGTH = 6
SUFFIXES = frozenset(
    """py pyi ipynb js jsx mjs cjs ts tsx vue svelte astro go mod sum rs rb erb rake java kt kts
    scala swift m h c cc cpp hpp cs csproj sln php ex exs dart lua sh ps1 sql proto graphql gql
    prisma tf tfvars tfstate hcl json jsonc yaml yml toml ini cfg conf env xml plist pbxproj gradle
    properties lock txt md mdx rst csv html css scss svg png po pot snap strings xcconfig bzl nix
    cmake j2 tmpl unity prefab meta resx arb storyboard entitlements golden pem example""".split()  # noqa: SIM905
)
# Suffixes of one language, under the first of them.
_SAME_LANGUAGE = {
    suffix: group[0]
    for group in map(
        str.split,
        (
            "js jsx ts tsx mjs cjs vue svelte",
            "sh bash zsh",
            "yml yaml",
            "css scss sass less",
            "c h cc cpp hpp",
            "html htm",
            "py pyi",
            "md mdx rst txt",
            "java kt",
        ),
    )
    for suffix in group
}


def words(text: str) -> dict[str, str]:
    """Each stem of `stems`, with the first word that has it."""
    found: dict[str, str] = {}
    for word in dict.fromkeys(content_words(text)):
        found.setdefault(stem(word), word)
    return found


def stems(text: str) -> list[str]:
    """The stems of a text's words in order, with repeats and without stop words."""
    return [stem(word) for word in content_words(text)]


def content_words(text: str) -> list[str]:
    """The words of `split_words` that are neither stop words nor single letters."""
    every = split_words(text)
    stop_words = STOP_WORDS if GERMAN.isdisjoint(every) else _STOP_WORDS_WITH_GERMAN
    return [word for word in every if len(word) > 1 and word not in stop_words]


def split_words(text: str) -> list[str]:
    """The words in order and in lower case. `camelCase` and `snake_case` come apart.

    Bare numbers are left out, and so are the stop words of scripts other than Latin.
    """
    every = _other_words(text) if has_other_letters(text) else _ASCII_WORD.findall(text)
    return [word.lower() for word in every]


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """What the forms of a word share, in any letter case."""
    word = word.lower()
    if not word.isascii():
        from curator.text import scripts

        word = scripts.stem(word)
        if not word.isascii():
            return word
    word = _ENDING.sub("", word)
    if len(word) > 3 and word[-1] == word[-2]:  # "logging" meets "log"
        word = word[:-1]
    return word[:_STEM_LENGTH]


def has_other_letters(text: str) -> bool:
    """Than those of ASCII. Dashes, ticks and emoji are no letters."""
    return not text.isascii() and any(c.isalpha() and not c.isascii() for c in set(text))


def is_pair(term: str) -> bool:
    """Of Chinese characters, which may or may not be a word."""
    return "\u3400" <= term[0] <= "\u9fff"


def _other_words(text: str) -> Iterator[str]:
    from curator.text.scripts import pieces

    for piece in pieces(text):
        yield from _ASCII_WORD.findall(piece) if piece.isascii() else [piece]


# The stems of what nearly every coding task says. Alone they bring no lesson to mind.
ROUTINE = frozenset(
    words(
        """add app branch bug build call change check chore clean code comment commit continue
        create default delete doc edit error example fail feat feature file find fix folder function
        implement improve issue line main merge method move name open pass plan pr problem project
        push read refactor remove rename repo repository return review run script set show start
        step stop task test time update user value version work write"""
    )
)


def edit_terms(code: str) -> set[str]:
    """Names, their words, and pairs of tokens, so that `.lower(` is more than the word "lower"."""
    lines = [_INERT.sub("", line) for line in code.split("\n")]
    terms = {f"~{term}" for term in words(" ".join(lines))}
    for tokens in map(_CODE_TOKEN.findall, lines):
        terms.update(token for token in tokens if len(token) > 1 and not token.isdigit())
        terms.update(f"{a} {b}" for a, b in pairwise(tokens))
    return {term for term in terms if not _BOOLEAN.fullmatch(term)}


def code_names(code: str) -> set[str]:
    """Names of several words, such as `send_mail` and `pickle.loads`. One word is anybody's."""
    code = "\n".join(_INERT.sub("", line) for line in code.split("\n"))
    joined = re.findall(r"(?<!\w)(?=([A-Za-z_]\w+\.([A-Za-z_]\w+)))", code)
    names = {name for name in re.findall(r"\w+", code) if re.search(r"[a-z][A-Z]|[^\W_]_\w", name)}
    return names | {name for name, last in joined if last not in SUFFIXES}


def language(path: str) -> str:
    """By its suffix; a file without one, such as a Dockerfile, by its name."""
    suffix = path.rpartition("/")[2].rpartition(".")[2].lower()
    return _SAME_LANGUAGE.get(suffix, suffix)


def is_test(path: str) -> bool:
    return bool(re.search(r"(?i)(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-]|$)", path))
