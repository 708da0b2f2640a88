"""Find the stretches of a file that are not Markdown prose.

A Markdown parser lets an unclosed fence swallow the rest of the file and takes a YAML block for a
rule and a heading, so these are lifted out before it runs.
"""

import re
from bisect import bisect_right

from curator.journal.echoes import summary_end
from curator.journal.lines import Block
from curator.journal.names import CONTENT, role_of
from curator.journal.pairs import DECISIVE, KEY_LINE
from curator.text import fences
from curator.text.lazy import regex

_BULLET = regex(r"(?:[-*+]|\d+[.)]) +")
_CONFLICT_MARK = regex(r"(?:<{7}|>{7}|\|{7}|>(?: >){6})(?: .*)?")
_HEADING = regex(r"#{1,6} ")
_ENTRY_HEADING = regex(r"#{1,6} +(?:learning \d|\[?\d{4}-\d\d-\d\d\]? [-–—] )", re.I)
_OWN_COMMENT = regex(r"<!--\s*curator:\s*(\w*).*-->")
_EXAMPLE_LANGUAGES = ("", "md", "markdown", "text", "txt")
_LONGEST_YAML = 300
_FENCES_AHEAD = 40


def _fence_on_bullet(line: str) -> fences.Fence | None:
    bullet = _BULLET.match(line)
    return fences.parse(line[bullet.end() :]) if bullet else None


class NonProse:
    """Scans `texts` once. Comments and conflict markers are blanked in it; `prose` also lacks
    the lines of `blocks`."""

    def __init__(self, texts: list[str], *, json_lines: bool) -> None:
        self.texts = texts
        self.prose = list(texts)
        self.blocks: list[Block] = []
        self._fences = {n: fence for n, text in enumerate(texts) if (fence := fences.parse(text))}
        self._fence_indexes = list(self._fences)
        self._missing: set[str] = set()
        wrapper_end = self._unwrap()
        index = 0
        while index < len(texts):
            line = texts[index].lstrip()
            if index == wrapper_end:
                index = self._lift(Block("marker", index, index + 1))
            elif line and (json_lines or re.match(r'\{ ?"', texts[index])):
                index = self._lift(Block("json", index, index + 1, line))
            elif fence := _fence_on_bullet(line):
                # The parser reads it; its closing line must only not be taken for an opening.
                index = (self._closer(index, fence, example=False) or index) + 1
            elif line and line[0] in "`~<>|=-#":
                index = self._scan_line(index, line)
            else:
                index += 1

    def _unwrap(self) -> int | None:
        """A file that opens with a Markdown fence was pasted with it. Give its closing line."""
        first = next((n for n, text in enumerate(self.texts) if text), 0)
        fence = self._fences.get(first)
        if not fence or fence.language not in ("", "md", "markdown"):
            return None
        if not fence.language and not "".join(self.texts[first + 1 : first + 2]).startswith("# "):
            return None
        self._blank(first, first + 1)
        # Fences within it come in pairs, so its own is the one left over.
        inner = None
        for index in self._fence_indexes[1:]:
            if inner is None:
                inner = index
            elif self._fences[index].info and not self._fences[inner].info:
                break  # a sample in an entry that was appended later
            elif self._fences[index].closes(self._fences[inner]):
                inner = None
        return inner if inner is not None and not self._fences[inner].info else None

    def _scan_line(self, index: int, line: str) -> int:
        """Lift what starts on this line, if anything does; give the next line to look at."""
        if fence := self._fences.get(index):
            return self._fence(index, fence)
        if self.texts[index] == "---" and (end := self._yaml_end(index)):
            return self._lift(Block("yaml", index, end, "\n".join(self.texts[index + 1 : end])))
        if own := _OWN_COMMENT.fullmatch(line):
            last = self._find(r"\s*<!--\s*curator:end", index) if own[1] == "begin" else None
            return self._lift(Block("own" if last else "marker", index, (last or index) + 1))
        if self.texts[index][0] == "#" and (end := summary_end(self.texts, index)):
            return self._lift(Block("own", index, end))
        if line.startswith("<!--"):
            last = self._find(r".*-->", index)
            if last is not None and self.texts[last].endswith("-->") and not self._trails(index):
                return self._blank(index, last + 1)
            return (last or index) + 1
        if _CONFLICT_MARK.fullmatch(line) or (line == "=" * 7 and not self._underlines(index)):
            return self._blank(index, index + 1)
        return index + 1

    def _trails(self, index: int) -> bool:
        """Whether this is the id of one of our bullets, wrapped onto a line of its own."""
        return self.texts[index].lstrip().startswith("<!-- p-")

    def _underlines(self, index: int) -> bool:
        return index > 0 and 0 < len(self.texts[index - 1]) <= 12

    def _find(self, pattern: str, start: int) -> int | None:
        # A search that failed once would fail again from any later line.
        if pattern not in self._missing:
            match = re.compile(pattern).match
            for index in range(start, len(self.texts)):
                if match(self.texts[index]):
                    return index
            self._missing.add(pattern)
        return None

    def _lift(self, block: Block) -> int:
        self.blocks.append(block)
        self.prose[block.start : block.end] = [""] * (block.end - block.start)
        # A rule keeps what follows from joining a list that came before.
        self.prose[block.start] = "***" if block.kind != "unclosed" else ""
        return block.end

    def _blank(self, start: int, end: int) -> int:
        self.texts[start:end] = self.prose[start:end] = [""] * (end - start)
        return end

    def _fence(self, index: int, fence: fences.Fence) -> int:
        language = fence.language
        last = self._closer(index, fence, example=language in _EXAMPLE_LANGUAGES)
        if last is None:
            return self._lift(Block("unclosed", index, index + 1))
        if fence.indent and self._in_list(index):
            return last + 1
        code = "\n".join(self.texts[index + 1 : last])
        return self._lift(Block("code", index, last + 1, code, language=language))

    def _in_list(self, index: int) -> bool:
        """Whether an indented fence continues a list item, and so is the parser's to read."""
        before = (t for t in reversed(self.prose[max(index - 5, 0) : index]) if t)
        return bool(re.match(r"\s|[-*+] |\d+[.)] ", next(before, "")))

    def _closer(self, index: int, opener: fences.Fence, *, example: bool) -> int | None:
        """The line that closes this fence, or None if it seems to have been left open."""
        first, depth = bisect_right(self._fence_indexes, index), 0
        for last in self._fence_indexes[first : first + _FENCES_AHEAD]:
            if not self._fences[last].closes(opener):
                continue
            if self._fences[last].info:
                # An example of Markdown may hold fences of its own; any other fence was left open.
                if not example:
                    return None
                depth += 1
            elif depth:
                depth -= 1
            else:
                inside = () if example else self.texts[index:last]
                return None if any(map(_ENTRY_HEADING.match, inside)) else last
        return None

    def _yaml_end(self, index: int) -> int | None:
        """Where the YAML that this `---` opens ends, or None if it is only a rule."""
        first = self._next_text(index + 1)
        if not self._opens_yaml(first, front_matter=not any(self.texts[max(index - 9, 0) : index])):
            return None
        gap = None
        for last in range(first, min(first + _LONGEST_YAML, len(self.texts))):
            line = self.texts[last]
            if line == "---" and not self._inside_value(index, last):
                # One line may close this block and open the next.
                shared = any(self.texts[last + 1 : last + 2]) and self._starts_record(last + 1)
                return last if shared else last + 1
            if (gap and _HEADING.match(line)) or _ENTRY_HEADING.match(line):
                return gap or last
            if not line:
                gap = gap or last
        return gap or (last + 1 if last + 1 == len(self.texts) else None)

    def _next_text(self, index: int) -> int:
        return index + 1 if self.texts[index : index + 1] == [""] else index

    def _keys(self, first: int) -> list[str | None]:
        """The roles of the keys in the paragraph that starts here."""
        roles: list[str | None] = []
        for line in self.texts[first : first + 30]:
            if line in ("", "---"):
                break
            if key := KEY_LINE.match(line):
                roles.append(role_of(key[1]))
            elif not roles and line[0] != "#":
                break
        return roles

    def _starts_record(self, first: int) -> bool:
        return any(role in DECISIVE for role in self._keys(first))

    def _opens_yaml(self, first: int, *, front_matter: bool) -> bool:
        roles = self._keys(first)
        if not roles or self.texts[first].startswith("##"):
            return False
        tight = self.texts[first - 1] == "---"
        if not tight and self.texts[first][0] == "#":
            return False
        if not (tight or self.texts[first][0].islower()):
            return roles[0] in DECISIVE
        return (front_matter and tight) or any(r and (tight or r not in CONTENT) for r in roles)

    def _inside_value(self, opener: int, rule: int) -> bool:
        """Whether a formatter has pulled this `---` out of the last value of the block."""
        if self.texts[opener + 1] or not re.search(r":\s\|", " ".join(self.texts[opener:rule])):
            return False
        first = self._next_text(rule + 1)
        ahead = self.texts[first : first + 30]
        if "---" not in ahead[1:] or self._starts_record(first):
            return False
        between = ahead[: ahead.index("---")]
        return bool(between) and all(line and line[0] != "#" for line in between)
