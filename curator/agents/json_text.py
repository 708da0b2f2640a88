"""Change values in a JSON file by byte range, so that its layout and comments stay."""

import json
import re
from collections.abc import Iterator
from typing import Any

import tree_sitter_json
from tree_sitter import Language, Node, Parser

from curator.text.regions import BOM, line_end

Keys = tuple[str | int, ...]  # the way to a value: names in objects, positions in arrays


class JsonText:
    """JSON that may have comments and trailing commas. Broken JSON raises `JSONDecodeError`."""

    def __init__(self, text: str) -> None:
        self._bom = BOM if text.startswith(BOM) else ""
        self._line_end = line_end(text).encode()
        indented = re.search(r'\n([ \t]+)"', text)
        self._step = indented[1] if indented else "  "
        self._read(text.removeprefix(BOM).encode())

    @property
    def text(self) -> str:
        return self._bom + self._data.decode()

    def get(self, keys: Keys, default: Any = None) -> Any:
        value = self.value
        for key in keys:
            if key not in (value.keys() if isinstance(key, str) else range(len(value))):
                return default
            value = value[key]
        return value

    def merge(self, keys: Keys, value: Any) -> None:
        """Write only what differs. Names that `value` lacks stay, and a missing parent is made."""
        if not _members(self._root):
            gap = self._line_end if self._data[-1:] not in (b"", b"\n") else b""
            self._read(self._data + gap + b"{}" + self._line_end)
        old = self.get(keys, ...)
        if old is ...:
            if self.get(keys[:-1], ...) is ...:
                self.merge(keys[:-1], {keys[-1]: value} if isinstance(keys[-1], str) else [value])
            else:
                self._append(keys, value)
        elif isinstance(old, dict) and isinstance(value, dict):
            for name, each in value.items():
                self.merge((*keys, name), each)
        elif isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
            for position, each in enumerate(value):
                self.merge((*keys, position), each)
        elif old != value:
            node = _value(self._find(keys))
            new = self._comments(node) + json.dumps(value, ensure_ascii=False).encode()
            self._read(self._data[: node.start_byte] + new + self._data[node.end_byte :])

    def remove(self, keys: Keys) -> None:
        """Take a value out, with its comma. Comments inside it stay."""
        node, data = self._find(keys), self._data
        start, end = node.start_byte, node.end_byte
        comments = self._comments(node)
        comma = self._comma_after(end)
        earlier = [each for each in _members(node.parent) if each.start_byte < start]
        if comma is None and earlier:
            comma = self._comma_after(earlier[-1].end_byte)
        if comma is not None:
            data = data[:comma] + data[comma + 1 :]
            start, end = (start - 1, end - 1) if comma < start else (start, end)
        before, after = data[:start], data[end:]
        tokens = [t for t in _tokens(self._root) if t.end_byte <= node.start_byte and t.type != ","]
        ends_comment = self._data.startswith(b"//", tokens[-1].start_byte)
        # The line end before it must stay if nothing else would close a comment.
        if not comments and (not ends_comment or re.match(rb"[ \t]*\r?\n", after)):
            before = before.rstrip()
        self._read(before + comments + after)

    def is_empty(self, keys: Keys) -> bool:
        """Whether this object or array has neither a value nor a comment."""
        return not _value(self._find(keys)).named_children

    def _read(self, data: bytes) -> None:
        parser = Parser(Language(tree_sitter_json.language()))
        # Its grammar lacks the plus of 1e+5 and trailing commas. The copies keep every offset.
        known = bytearray(re.sub(rb"(?<=\d[eE])\+", b"0", data))
        strict, comma, previous = bytearray(data), None, ""
        for token in _tokens(parser.parse(bytes(known)).root_node):
            start, end = token.byte_range
            if token.type == "comment":
                strict[start:end] = re.sub(rb"[^\n]", b" ", data[start:end])
                continue
            if comma is not None and token.type in ("}", "]"):
                strict[comma] = known[comma] = ord(" ")
            comma = start if token.type == "," and previous not in ("{", "[") else None
            previous = token.type
        self.value: Any = json.loads(strict.decode().rstrip() or "{}")
        self._data, self._root = data, parser.parse(bytes(known)).root_node
        if self._root.has_error:  # Python alone takes NaN and Infinity
            raise json.JSONDecodeError("A value is not valid JSON", "", 0)

    def _find(self, keys: Keys) -> Node:
        """An element of an array, or a name with its value. Of two equal names the last counts."""
        node = _members(self._root)[0]
        for key in keys:
            members = _members(_value(node))
            if isinstance(key, int):
                node = members[key]
            else:
                node = [pair for pair in members if self._name(pair) == key][-1]
        return node

    def _name(self, pair: Node) -> Any:
        name = _members(pair)[0]
        return json.loads(self._data[name.start_byte : name.end_byte])

    def _append(self, keys: Keys, value: Any) -> None:
        parent, data = _value(self._find(keys[:-1])), self._data
        members = _members(parent)
        end = len(data[: parent.end_byte - 1].rstrip())  # past any comment on the last member
        name = f"{json.dumps(keys[-1])}: " if isinstance(keys[-1], str) else ""
        outer, rest = self._indent(parent), data[end:]
        if members and b"\n" not in data[parent.start_byte : parent.end_byte]:
            new = f" {name}{json.dumps(value, ensure_ascii=False)}".encode()
        else:
            inner = self._indent(members[0]) if members else outer + self._step.encode()
            lines = f"\n{name}{json.dumps(value, indent=self._step, ensure_ascii=False)}"
            new = lines.encode().replace(b"\n", self._line_end + inner)
            if not members and b"\n" not in data[end : parent.end_byte]:
                rest = self._line_end + outer + rest
        last = members[-1].end_byte if members else end
        if members and self._comma_after(last) is None:
            self._read(data[:last] + b"," + data[last:end] + new + rest)
        else:
            self._read(data[:end] + new + (b"," if members else b"") + rest)

    def _comma_after(self, offset: int) -> int | None:
        """Read from the bytes, since the tree has no trailing commas."""
        gap = re.compile(rb"(?:\s|//[^\n]*|/\*.*?\*/)*+,", re.DOTALL).match(self._data, offset)
        return gap.end() - 1 if gap else None

    def _indent(self, node: Node) -> bytes:
        line = self._data[: node.start_byte].rpartition(b"\n")[2]
        return line[: len(line) - len(line.lstrip())]

    def _comments(self, node: Node) -> bytes:
        found = (token.byte_range for token in _tokens(node) if token.type == "comment")
        gap = self._line_end + self._indent(node)
        return b"".join(self._data[start:end].rstrip(b"\r") + gap for start, end in found)


def _members(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _value(member: Node) -> Node:
    return _members(member)[-1] if member.type == "pair" else member


def _tokens(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.children and child.type != "string":
            yield from _tokens(child)
        elif child.end_byte > child.start_byte:
            yield child
