"""The files, folders and globs that a lesson is about."""

import re
from collections.abc import Iterable, Iterator

from curator.recall.triggers.match_files import ANY_FILE, FileTrigger
from curator.recall.triggers.passages import Sentence, quoted
from curator.text.phrases import word_set

_Found = Iterator[tuple[str, FileTrigger]]

_MOST_IN_A_STORY = 2  # paths in one sentence; more are a list of what was changed
_PATH = re.compile(r"(?<![\w./*:@~$<>{}-])[\w.*/][\w.*/\[\]<>{}@-]*")
_PLACEHOLDER = re.compile(r"<[^<>/]*>|\{[^{}/]*\}")
_SUFFIXES = word_set(
    """py pyi ipynb js jsx mjs cjs ts tsx vue svelte astro go mod sum rs rb erb rake java kt kts
    scala swift m h c cc cpp hpp cs csproj sln php ex exs dart lua sh ps1 sql proto graphql gql
    prisma tf tfvars tfstate hcl json jsonc yaml yml toml ini cfg conf env xml plist pbxproj gradle
    properties lock txt md mdx rst csv html css scss svg png po pot snap strings xcconfig bzl nix
    cmake j2 tmpl unity prefab meta resx arb storyboard entitlements golden pem example"""
)
_WITHOUT_SUFFIX = re.compile(
    r"(?:Docker|Make|Gem|Pod|Proc|Jenkins|Vagrant|Just|Rake|Fast|Caddy|Pip|Brew|Tilt)file(?:\.\w+)?"
    r"|CODEOWNERS|\.(?:env(?:\.\w+)*|\w+(?:rc|ignore|config|attributes|modules)|[\w-]+-versions?)"
)
# Many folders have a file of this name, or every task touches it.
_COMMON_NAME = re.compile(
    r"(?:index|main|mod|lib|app|utils?|helpers?|types?|tests?|__init__|readme|page|layout|route"
    r"|config|constants|common|base|models?|views?|node|next|nuxt|vue|react|three|d3|chart"
    r"|errors?|agents|claude|memory)\.\w+"
)
_COMMON_FOLDERS = word_set(
    "src lib app apps pkg internal cmd packages test tests spec docs components utils tmp"
)
_USUAL_FOLDERS = word_set(
    "migrations vendor generated fixtures snapshots dist locales templates scripts legacy assets"
    " node_modules third_party"
)
_OUTSIDE = re.compile(r"/(?:bin|usr|etc|tmp|var|home|opt|dev|proc|api)/|/[^.]*[^./]$")
# These files are too many for a lesson that only mentions them in passing.
_COMMON_GLOB = re.compile(
    r"(?:\*\*/)?\*\.(?:py|[jt]sx?|go|rs|rb|java|kt|cs|c|cpp|php|md|json)"
    r"|(?:\*\*/)?(?:test_\*|\*[._](?:test|spec))\.\w+"
)
_IS_FOLDER = re.compile(r"`? (?:folder|directory|dir)\b")
_IN = re.compile(r"\b(?:in|under|inside|below|to|edit|touch|modify) (?:the )?$")
# `.lock` and `.json` are also members of objects.
_IS_MEMBER = re.compile(r"`? (?:attribute|propert|method|field|call|accessor|class|on\b|of\b)")
_IS_KIND = re.compile(r"`? (?:file|\w{3,}s)\b")
_BEFORE_KIND = re.compile(r"(?i)(?:^|\(|\b(?:an?|the|any|every|each|all|our|new) )`?$")
# Suffixes are too many to list. If this is no file after all, no path will match it.
_MAY_BE_FILE = re.compile(r"(?:[\w-]{2,}[\w.-]*)?\.[a-z][a-z0-9]{1,11}")
_RULE = re.compile(
    r"(?i)\b(?:never|always|must|do not|don't|should|when(?:ever)? (?:you )?"
    r"(?:edit|chang|add|touch|modif|updat)\w*|in sync|by hand)\b"
)
_IS_RUN = re.compile(r"(?i)\b(?:run|call|see|through|via|e\.g\.,?|like) `?$")


def stated_files(globs: Iterable[str]) -> _Found:
    for glob in globs:
        path = glob.replace("\\", "/").removeprefix("./").lower()
        if path.strip("/"):
            yield _key(path), FileTrigger(path, True, 4, f"is about {quoted(glob)}")


def cited_files(sentences: list[Sentence]) -> _Found:
    for text, is_central in sentences:
        if not is_central and not _RULE.search(text):
            continue
        paths = list(_paths(text))
        known = [path for path in paths if _is_file(path.rpartition("/")[2]) or "/" in path]
        if not is_central and len(known) > _MOST_IN_A_STORY:
            continue
        for path in paths:
            is_one_file = "*" not in path and _is_file(path.rpartition("/")[2])
            if is_central or is_one_file:
                score = (3.0 if is_one_file else 2.5) if is_central else 1.2
                trigger = FileTrigger(path.lower(), False, score, f"names {quoted(path)}")
                yield _key(trigger.path), trigger


def _paths(sentence: str) -> Iterator[str]:
    for found in _PATH.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        is_code = before.count("`") % 2 == 1
        if _is_word_or_command(found[0], before, after, is_code):
            continue
        text = found[0].rstrip(".") if is_code else found[0].rstrip(".]").removeprefix("**")
        path = _as_path(_PLACEHOLDER.sub("*", text).removeprefix("./"), before, after, is_code)
        is_subject = len(before.split()) < 4 or _IN.search(before[-20:].rstrip("`"))
        is_product = not is_code and path[:1].isupper() and path.endswith(".js")  # Node.js
        if _OUTSIDE.match(text) or is_product or (_COMMON_GLOB.fullmatch(path) and not is_subject):
            continue
        if _is_distinctive(path):
            yield path


def _is_word_or_command(text: str, before: str, after: str, is_code: bool) -> bool:
    is_plain_word = text.isalpha() and not text.endswith(("file", "OWNERS"))
    if is_plain_word and text not in _USUAL_FOLDERS and not after.startswith("`"):
        return True
    is_argument = is_code and not before.endswith("`")
    return is_argument or after.startswith("(") or bool(_IS_RUN.search(before[-12:]))


def _as_path(path: str, before: str, after: str, is_code: bool) -> str:
    """As a file, a glob or a folder with its slash. Empty if it is none of them."""
    name = path.rpartition("/")[2]
    if name[1:] in _SUFFIXES and name[0] == "." and name != ".env":
        return f"*{name}" if _is_kind(before, after) else ""
    if not path or path.endswith("/") or _is_file(name) or "*" in name:
        return path
    if _is_folder(path, before, after, is_code):
        return f"{path}/"
    if _MAY_BE_FILE.fullmatch(name) and not _IS_FOLDER.match(after):
        return f"*{name}" if path[0] == "." and _is_kind(before, after) else path
    return ""


def _is_folder(path: str, before: str, after: str, is_code: bool) -> bool:
    is_usual = path.rpartition("/")[2].strip("_") in _USUAL_FOLDERS
    is_path = "/" in path and (is_code or path[0] == "." or _IN.search(before[-20:]))
    is_name = is_code or is_usual or path[0] == "."
    return bool(is_path or (is_code and is_usual) or (is_name and _IS_FOLDER.match(after)))


def _is_kind(before: str, after: str) -> bool:
    """Whether a suffix between these stands for all files that have it."""
    return bool(_IS_KIND.match(after) or _BEFORE_KIND.search(before)) and not _IS_MEMBER.match(
        after
    )


def _is_file(name: str) -> bool:
    _, dot, suffix = name.rpartition(".")
    return bool(dot and suffix in _SUFFIXES and name not in ("a.m", "p.m")) or bool(
        _WITHOUT_SUFFIX.fullmatch(name)
    )


def _is_distinctive(path: str) -> bool:
    names = [name for name in path.lower().split("/") if name.strip("*.")]
    if not names:
        return False
    if len(names) > 1:
        return True
    is_glob_of_words = "*" in names[0] and "." not in names[0]
    return not (names[0] in _COMMON_FOLDERS or _COMMON_NAME.fullmatch(names[0]) or is_glob_of_words)


def _key(path: str) -> str:
    """Its last name that has no wildcard, or else its suffix."""
    names = path.strip("/").split("/")
    plain = [name for name in names if set(name).isdisjoint("*?[")]
    if plain:
        return f"file {plain[-1]}"
    _, dot, suffix = names[-1].rpartition(".")
    return f"file *.{suffix}" if dot and suffix.isalnum() else ANY_FILE
