"""The keys and values of a YAML block or a JSON line, all as text."""

import json
import re
import textwrap
from typing import Any

import yaml

from curator.journal.names import CONTENT, role_of
from curator.text.dates import BadValueError
from curator.text.lazy import regex

Pairs = list[tuple[str, list[str]]]

KEY_LINE = regex(r"""["']?([^\W\d][\w -]{0,40}?)["']? ?(?::(?!//)|：)[ \t]*(.*)""")
# Roles whose value decides how an entry counts, and so is never guessed.
DECISIVE = ("date", "session", "feedback")
EMPTY = ("", "~", "-", "null", "none", "n/a")  # the ways to give a key no value

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_KEY_IN_LINE = regex(r"(?<!\S)([A-Za-z][\w-]{1,40}):(?=\s|$)")
_MAX_BRACKETS = 200


def yaml_pairs(lines: list[str], *, reflowed: bool = False) -> Pairs:
    """Read key by key, so that a value such as `reason: Wrong tool: too big` spoils nothing.

    `reflowed` is for a block without a fence, which a formatter may have wrapped as prose.
    """
    if lines and lines[0][:1] in (" ", "\t"):
        lines = textwrap.dedent("\n".join(lines)).split("\n")
    chunks: list[tuple[str, list[str]]] = []
    for line in _unwrapped(lines) if reflowed else lines:
        if line[:1] == "#" or line.rstrip() in ("", "---", "..."):
            continue
        if key := KEY_LINE.match(line):
            chunks.append((key[1], [key[2].rstrip()]))
        elif not chunks:
            raise _bad_yaml(line)
        elif role_of(chunks[-1][0]) in DECISIVE and chunks[-1][1][0]:
            stray = KEY_LINE.match(line.strip())
            if not (stray and role_of(stray[1])):
                raise _bad_yaml(line)
            chunks.append((stray[1], [stray[2]]))
        else:
            chunks[-1][1].append(line)
    pairs: Pairs = []
    for name, (first, *rest) in chunks:
        if role_of(name) == "metadata" and not first and rest and KEY_LINE.match(rest[0].strip()):
            pairs += [(key, _values(key, value, [])) for key, value in _nested(rest)]
        else:
            pairs.append((name, _values(name, first, rest)))
    return pairs


def front_matter_pairs(lines: list[str]) -> Pairs:
    """The front matter that these lines hold, delimiters included."""
    from frontmatter.default_handlers import YAMLHandler

    # Only the split is used: its loader turns `no` into False and stops at an impossible date.
    matter, _ = YAMLHandler().split("\n".join(lines) + "\n---\n")
    return yaml_pairs(matter.strip("\n").split("\n"))


def json_pairs(line: str) -> Pairs:
    """The members of one JSON object."""
    try:
        record = json.loads(line, parse_int=str, parse_float=str)
        if isinstance(record, dict):
            if isinstance(record.get("metadata"), dict):
                record = record.pop("metadata") | record
            return [(_text(name), _members(value)) for name, value in record.items()]
    except (ValueError, RecursionError):
        pass
    raise BadValueError("this line is not a JSON object; write one complete object on each line")


def _members(value: Any) -> list[str]:
    return [_text(v) for v in (value if isinstance(value, list) else [value]) if v is not None]


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half a surrogate pair, which no file can hold.
    return text.encode(errors="replace").decode()


def _nested(lines: list[str]) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    for line in map(str.strip, lines):
        if key := KEY_LINE.match(line):
            found.append((key[1], key[2]))
        else:
            name, value = found.pop()
            found.append((name, f"{value}, {line[2:]}".lstrip(", ") if line[0] == "-" else value))
    return found


def _values(name: str, first: str, rest: list[str]) -> list[str]:
    if re.fullmatch(r"[|>][-+\d]{0,2}", first):
        return ["\n".join(map(str.strip, rest))]
    if first[:1] in ("[", "{", '"', "'", "", "#"):
        source = "\n".join([f"k: {first}", *(f" {line}" for line in rest)])
        scalars = _scalars(source)
        if scalars is not None:
            return scalars[1:]
        closer = {"[": "]", "{": "}"}.get(first[:1], first[:1])
        if closer not in source[4:] or role_of(name) in DECISIVE:
            raise _bad_yaml(f"{name}: {first}")
    # "#12" is a reference far more often than a comment.
    comment = r"\s#\s" if role_of(name) not in DECISIVE else r"\s#(?!\d)"
    first = first if role_of(name) in CONTENT else re.split(comment, first, maxsplit=1)[0]
    return [" ".join([first, *map(str.strip, rest)]).strip()]


def _scalars(source: str) -> list[str] | None:
    """Taken from the event stream, where aliases cannot multiply and nothing is converted."""
    if source.count("[") + source.count("{") > _MAX_BRACKETS:
        return None
    try:
        events = yaml.parse(source, Loader=_LOADER)
        return [event.value for event in events if isinstance(event, yaml.ScalarEvent)]
    except (yaml.YAMLError, UnicodeError):
        return None


def _unwrapped(lines: list[str]) -> list[str]:
    """One line for each key, however the lines were broken."""
    text = " ".join(re.sub(r"^- ", ", ", line.strip()) for line in lines if line.strip("- "))
    text = re.sub(r"\\(?=[*_\[\]#])", "", text).replace(": , ", ": ")
    starts: list[int] = []
    in_prose = False
    for key in _KEY_IN_LINE.finditer(text):
        role, lower = role_of(key[1]), key[1].islower()
        if (lower and (role or "_" in key[1])) or (not in_prose and (role or lower or not starts)):
            starts.append(key.start())
            in_prose = role in CONTENT or role in ("notes", "evidence")
    chunks = (text[a:b] for a, b in zip(starts, [*starts[1:], len(text)], strict=False))
    return [re.sub(r"^(\S+:) [|>][-+]?(?= )", r"\1", chunk) for chunk in chunks]


def _bad_yaml(line: str) -> BadValueError:
    return BadValueError(
        f"the YAML cannot be read at {line.strip()[:40]!r}; "
        "write one `key: value` on each line, and close every quote and bracket"
    )
