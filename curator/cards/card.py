"""A card, and its file: YAML front matter for the keys, and the rule as the body."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace

import msgspec
import yaml
from frontmatter.default_handlers import YAMLHandler

from curator.cards.expressions import compiled
from curator.cards.globs import path_patterns
from curator.errors import RefusedError
from curator.model import Card
from curator.store import layout
from curator.store.files import decode
from curator.text.digest import digest

LONGEST_RULE = 400
MOST_BYTES = 32_000
_MOST_ITEMS = 40  # in one list
_LONGEST_NAME = 60
_LISTS = ("files", "code", "topics", "commands", "errors", "wrong", "unless")
_YAML = YAMLHandler()
KEYS = tuple(key.name for key in fields(Card))


def card_of(keys: Mapping[str, object]) -> Card:
    """From an answer or a file's keys. Raises `RefusedError` if it could not be matched."""
    given = {str(key).lower(): value for key, value in keys.items() if value is not None}
    if unknown := sorted(given.keys() - set(KEYS)):
        reason = f"`{unknown[0]}` is no key of a card. Use {', '.join(KEYS)}."
        raise RefusedError(reason, field=unknown[0])
    for key in _LISTS:
        if isinstance(given.get(key), str):
            given[key] = [given[key]]
    if isinstance(topics := given.get("topics"), list | tuple):
        given["topics"] = [each.split() if isinstance(each, str) else each for each in topics]
    try:
        card = msgspec.convert(given, Card)
    except msgspec.ValidationError as error:
        raise RefusedError(f"{error}. Mend that key.") from None
    card = replace(card, rule=" ".join(card.rule.split()))
    for key, fault in _faults(card):
        raise RefusedError(f"`{key}` {fault}", field=key)
    return card


def _faults(card: Card) -> Iterator[tuple[str, str]]:
    if len(card.rule) > LONGEST_RULE:
        yield "rule", f"has {len(card.rule)} characters. Say it in {LONGEST_RULE} at most."
    for key in _LISTS:
        items = getattr(card, key)
        if len(items) > _MOST_ITEMS:
            yield key, f"has more than {_MOST_ITEMS} items. Keep the best."
        if not all(item and all(map(str.strip, _parts(item))) for item in items):
            yield key, "has an empty item, which would match everything. Take it out."
    for key in ("code", "wrong", "unless"):
        for expression in getattr(card, key):
            try:
                compiled(expression)
            except ValueError as error:
                remedy = "Use RE2 syntax, which has no lookaround and no backreferences."
                yield key, f"has `{expression}`, which does not compile ({error}). {remedy}"
    try:
        path_patterns(card.files)
    except ValueError as error:
        yield "files", f"has a bad glob ({error}). Write globs as in .gitignore."


def _parts(item: str | tuple[str, ...]) -> tuple[str, ...]:
    return (item,) if isinstance(item, str) else item


def parse_card(path: str, data: bytes) -> Card:
    """Raises `RefusedError`, with the file and the line, if the card is damaged."""
    if len(data) > MOST_BYTES:
        raise RefusedError(f"a card has {MOST_BYTES:,} bytes at most. Shorten it.", path=path)
    text = decode(path, data).removeprefix("\ufeff").replace("\r\n", "\n")
    blank_lines = text.count("\n", 0, len(text) - len(text.lstrip()))
    try:
        matter, rule = _YAML.split(text.lstrip())
        keys = _YAML.load(matter)
    except Exception as error:  # the library lets its YAML parser's own errors through
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", "it needs its keys between two `---` lines")
        remedy = "Put each expression and glob in single quotes, or delete the card."
        line = blank_lines + (mark.line if mark else 0) + 1
        raise RefusedError(f"damaged card: {problem}. {remedy}", path=path, line=line) from None
    if not isinstance(keys, dict) or not _YAML.detect(text.lstrip()):
        reason = "damaged card: it must begin with its keys between two `---` lines."
        raise RefusedError(reason, path=path, line=1)
    try:
        return card_of(keys | ({"rule": rule} if rule.strip() else {}))
    except RefusedError as error:
        key = re.search(rf"(?im)^{re.escape(error.field)}:", text) if error.field else None
        line = text.count("\n", 0, key.start() if key else 0) + 1
        raise RefusedError(f"damaged card: {error.reason}", path=path, line=line) from None


def _given(card: Card) -> dict[str, object]:
    return {k.name: v for k in fields(card) if (v := getattr(card, k.name)) != k.default}


class _Dumper(yaml.SafeDumper):
    def choose_scalar_style(self) -> str:
        """Single quotes in lists: within them, a person can edit an expression with no escapes."""
        style: str = super().choose_scalar_style()
        if self.analysis and self.analysis.multiline:  # single quotes would fold some line breaks
            return '"'
        return "'" if self.flow_level and not style else style


def render_card(card: Card) -> bytes:
    keys = msgspec.json.decode(msgspec.json.encode(_given(card)))  # tuples as lists
    rule = keys.pop("rule", "")
    # A line for each key, so that a diff shows what changed.
    has_lists = any(isinstance(value, list) for value in keys.values())
    style = None if has_lists else False
    matter = _YAML.export(
        keys, Dumper=_Dumper, default_flow_style=style, sort_keys=False, width=MOST_BYTES
    )
    return (f"---\n{matter}\n---\n" + (f"{rule}\n" if rule else "")).encode()


def card_path(card: Card, statement: str) -> str:
    """Named after its rule. The hash keeps two branches from writing one file differently."""
    name = ""
    for word in re.findall(r"[a-z0-9]+", (card.rule or statement).lower()):
        if len(name + word) < _LONGEST_NAME:
            name += f"{word}-"
        else:
            break
    return f"{layout.CARDS}/{name}{card_hash(card)}.md"


def card_hash(card: Card) -> str:
    """Of what it says, so that a formatter's work is not taken for a person's edit."""
    return digest(msgspec.json.encode(_given(card), order="sorted"), 8)


def is_as_answered(path: str, card: Card) -> bool:
    """Whether its name still fits it. If not, a person wrote or edited it. No answer enforces."""
    return not card.enforce and path.endswith(f"{card_hash(card)}.md")
