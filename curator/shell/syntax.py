"""Cut a shell line into its simple commands. It never raises: half a line gives a guess.

tree-sitter-bash says what is a word, a quote, a heredoc or a substitution. The words are then
grouped here in their order, since its tree can join two lines or give `a && b > f` to both.
"""

import posixpath
import re
import time
from collections.abc import Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tree_sitter import Language, Node

_MOST_SECONDS = 0.1  # of CPU; then the rest of the line is not read
_MOST_PIPES = 500  # the parser's time and memory grow with the square of a pipeline's length
_MOST_CHARACTERS, _MOST_NODES, _MOST_NESTING, _CHUNK = 100_000, 10_000, 20, 256
_QUOTED = ("string", "raw_string", "ansi_c_string", "translated_string")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_WORDS = frozenset(
    (
        *_QUOTED,
        *_SUBSTITUTIONS,
        *("word", "number", "concatenation", "variable_assignment", "variable_name"),
        *("simple_expansion", "expansion", "arithmetic_expansion", "brace_expression"),
        *("export", "declare", "local", "readonly", "unset", "==", "=~", "regex"),
    )
)
# The words of these are names, values and patterns.
_NO_COMMAND = ("for_statement", "case_statement", "case_item", "function_definition")
_OPAQUE = ("test_command", "binary_expression", "unary_expression", "postfix_expression")
_REDIRECTS = ("<", ">", ">>", ">|", "&>", "&>>", ">&", "<&", "<<<")
_SKIPPED = ("comment", "file_descriptor", "<<", "<<-", "heredoc_end", "$", ">&-", "<&-")


class Step:
    """One simple command."""

    def __init__(self, folder: str) -> None:
        self.words: list[str] = []  # without their quotes; variables are not expanded
        self.redirects: list[tuple[str, str]] = []  # such as (">>", "log.txt")
        self.input = ""  # a heredoc or a here-string
        self.fed_by: Step | None = None  # the step before it in a pipeline
        self.then = ""  # the operator after it
        self.folder = folder  # where `cd` has led, from where the line started

    def given(self) -> str:
        """Its standard input, if the line holds that."""
        return self.input or (self.fed_by.printed() if self.fed_by else "")

    def printed(self) -> str:
        """Its output, if the line holds that."""
        operands = [word for word in self.words[1:] if word not in ("-", "-e", "-n", "%s", "%s\\n")]
        if self.words[:1] in (["echo"], ["printf"]):
            return " ".join(operands).replace("\\n", "\n")
        return self.input if self.words[:1] == ["cat"] and not operands else ""


def steps(line: str, folder: str = "") -> list[Step]:
    """In the order that they start, so a substitution comes before its command."""
    from tree_sitter import Parser

    data = line[:_MOST_CHARACTERS].replace("\r\n", "\n").encode(errors="replace") + b"\n"
    *piped, rest = data.split(b"|", _MOST_PIPES)
    data = b"|".join([*piped, rest.replace(b"|", b" ")])
    until = time.thread_time() + _MOST_SECONDS

    def read(at: int, _: object) -> bytes:
        return data[at : at + _CHUNK] if time.thread_time() < until else b""

    return _Reader(data, folder, 0).read(Parser(_bash()).parse(read).root_node)


@cache
def _bash() -> "Language":
    from tree_sitter import Language

    # The package's own __init__ imports importlib.resources, which would slow a hook by a quarter.
    package: Any = find_spec("tree_sitter_bash")
    spec: Any = PathFinder.find_spec(
        "tree_sitter_bash._binding", package.submodule_search_locations
    )
    grammar = module_from_spec(spec)
    spec.loader.exec_module(grammar)
    return Language(grammar.language())


def _within(top: "Node", wanted: frozenset[str] | tuple[str, ...]) -> Iterator[tuple["Node", str]]:
    """The outermost wanted nodes and the other leaves, in order, each with its parent's type."""
    stack = [(child, top.type) for child in reversed(top.children)]
    for _ in range(_MOST_NODES):
        if not stack:
            return
        node, parent = stack.pop()
        if node.type in wanted or not node.child_count:
            yield node, parent
        else:
            stack += ((child, node.type) for child in reversed(node.children))


class _Reader:
    def __init__(self, data: bytes, folder: str, nesting: int) -> None:
        self._data, self._nesting = data, nesting
        self._folders = [folder]  # one for each open subshell
        self._step = Step(folder)
        self._found: list[Step] = []
        self._awaiting: list[Step] = []  # those whose heredoc is still to come
        self._redirect = ""

    def read(self, top: "Node") -> list[Step]:
        end = top.start_byte
        for node, parent in _within(top, _WORDS | {*_OPAQUE, "heredoc_body"}):
            gap = self._data[end : node.start_byte].replace(b"\\\n", b"")
            if b"\n" in gap or self._data.startswith(b"\n", node.start_byte):
                self._end("")
            end = node.end_byte
            self._substitute(node)
            if parent in _NO_COMMAND:
                self._end("")
            elif node.type not in _SKIPPED and not node.is_missing:
                self._take(node)
        self._end("")
        return self._found

    def _substitute(self, node: "Node") -> None:
        inner = [(node, "")] if node.type in _SUBSTITUTIONS else _within(node, _SUBSTITUTIONS)
        for each, _ in inner:
            if each.type in _SUBSTITUTIONS and self._nesting < _MOST_NESTING:
                self._found += _Reader(self._data, self._folders[-1], self._nesting + 1).read(each)

    def _take(self, node: "Node") -> None:
        step = self._step
        if node.type == "heredoc_start":
            self._awaiting.append(step)
        elif node.type == "heredoc_body":
            if self._awaiting:
                self._awaiting.pop(0).input = self._text(node)
        elif node.type in _REDIRECTS:
            self._redirect = node.type
        elif node.type not in _WORDS:
            self._end(node.type)
        elif self._redirect == "<<<":
            step.input, self._redirect = self._unquoted(node), ""
        elif self._redirect:
            step.redirects.append((self._redirect, self._unquoted(node)))
            self._redirect = ""
        else:
            step.words.append(self._unquoted(node))

    def _end(self, operator: str) -> None:
        step, self._redirect = self._step, ""
        is_empty = not step.words and not step.redirects
        if not is_empty:
            step.then = operator
            self._found.append(step)
        if step.words[:1] in (["cd"], ["pushd"]):
            self._folders[-1] = posixpath.join(step.folder, step.words[-1])
        if operator == "(":
            self._folders.append(self._folders[-1])
        elif operator == ")" and len(self._folders) > 1:
            self._folders.pop()
        self._step = Step(self._folders[-1])
        if is_empty:  # a pipeline may go on in the next line
            self._step.fed_by = step.fed_by
        if operator in ("|", "|&") and self._found:
            self._step.fed_by = self._found[-1]
            self._found[-1].then = operator

    def _text(self, node: "Node") -> str:
        return self._data[node.start_byte : node.end_byte].decode(errors="replace")

    def _unquoted(self, node: "Node") -> str:
        text = self._text(node)
        if node.type in ("concatenation", "variable_assignment"):
            return "".join(map(self._unquoted, node.children))
        if node.type == "raw_string":
            return text[1:-1]
        if node.type == "ansi_c_string":
            return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
        if node.type in _QUOTED:
            return re.sub(r'\\([$`"\\])|\\\n', r"\1", text.removeprefix("$")[1:-1])
        # Before a letter a backslash stays: there it is far more often part of a Windows path.
        return re.sub(r"\\(\W)", r"\1", text.lstrip("\n")) if "\\" in text else text
