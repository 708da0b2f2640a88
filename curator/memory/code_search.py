"""The identifiers and paths that a text cites, and whether the project's files have them."""

import os
import re
import string
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import msgspec

from curator.git import objects
from curator.git.run import Git, GitError
from curator.text.markup import CODE_SPAN

_COMPOUND = re.compile(r"_[A-Za-z0-9]|[a-z0-9][A-Z]")  # snake_case or camelCase
_WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
_WORDS_ALONE = bytes(byte if byte in _WORD_BYTES else ord(" ") for byte in range(256))
_REACH = 200  # of a line, on each side of a word: a minified file is one line
_DECLARES = re.compile(
    r"\b(?:def|class|function|fun|fn|func(?: \(.*\))?|const|let|var|val|type|interface|struct"
    r"|enum|trait|module|define|void)\s+(?:mut |self\.|[*$])?$"
)
_STARTS_STATEMENT = re.compile(r"\s*(?:export |self\.|this\.|[@$])?")
# With no space before it, `=` gives a value to somebody else's argument or attribute.
_ASSIGNS = re.compile(r"(?:: [\w\[\], .|]+)?\s+:?=(?!=)|\([^()]*\)\s*\{")
_COMMENT = re.compile(r"(?:^|\s)(?:#|//|/\*|--)\s|^\s*\*\s")
_IMPORT = re.compile(r"^\s*(?:import|from|use|using)\s|\brequire\(")
_FILE = re.compile(r"(?<![\w./:~-])(?:\./)?(\.?\w[\w-]*(?:[/.][\w-]+)*\.[A-Za-z]\w{0,7})(?![\w/(])")
_FOLDER = re.compile(r"(?:\./)?([\w.-]+(?:/[\w.-]+)+|[\w.-]+(?=/))/?")
_PATH_OR_ADDRESS = re.compile(r"(?<!\S)[^\s/]*/\S*\.\w\S*")
_WORD = re.compile(r"(?<!\w)[A-Za-z_][A-Za-z0-9_]{2,99}(?!\w)")
_ONE_NAME = re.compile(r"[@$.]?\w+(?:(?:\.|::|->|#)\w+)*(?:\(.*\))?")
_COLOUR = re.compile(r"#[0-9A-Fa-f]{3,8}\b")
# Outside backticks, a capital first letter may be a product's, as in GitHub.
_COMPOUND_IN_PROSE = re.compile(r"_[A-Za-z0-9]|^[a-z]{2,}[A-Z]")
_LONGEST_PATH = 250
_MEDIA = re.compile(r"(?i)\.(png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|wav|woff2?|ttf|zip|gz)$")
# These mention names, of any project, and define none.
_NOT_CODE = re.compile(r"(?i)\.(mdx?|rst|txt|log|patch|diff|lock|sum|min\.js)$|-lock\.\w+$")


class Cited(NamedTuple):
    name: str
    is_path: bool


@lru_cache(maxsize=1 << 15)
def cited_in(text: str) -> tuple[Cited, ...]:
    """All that has the shape of one. Only the repository can tell `os.path` from a file."""
    spans = [_COLOUR.sub("", span[2]).strip() for span in CODE_SPAN.finditer(text)]
    paths = _FILE.findall(text)
    paths += (folder[1] for folder in map(_FOLDER.fullmatch, spans) if folder)
    words = []
    for span in spans:
        if not _FOLDER.fullmatch(span):
            own = span.partition("(")[0] if _ONE_NAME.fullmatch(span) else ""
            words += _WORD.findall(own)
            words += filter(_COMPOUND.search, _WORD.findall(_PATH_OR_ADDRESS.sub(" ", span)))
    prose = _PATH_OR_ADDRESS.sub(" ", CODE_SPAN.sub(" ", text))
    for word in _WORD.finditer(prose):
        if _COMPOUND_IN_PROSE.search(word[0]) or prose.startswith("()", word.end()):
            words.append(word[0])
    found = [Cited(word, False) for word in words]
    found += (Cited(path, True) for path in paths if len(path) < _LONGEST_PATH)
    return tuple(dict.fromkeys(found))


def is_code(path: str) -> bool:
    return not (_MEDIA.search(path) or _NOT_CODE.search(path))


class Searched(msgspec.Struct):
    """The last search of the present files, so that the next reads only those that changed."""

    blobs: set[str] = set()
    holders: dict[str, str | None] = {}  # by word: a blob that has it, if any does


class CodeSearch:
    def __init__(self, git: Git, head: str, is_work: Callable[[str], bool], last: Searched) -> None:
        self._git, self._head, self._is_work = git, head, is_work
        self._files = objects.files_at(git, head)
        self.searched = last

    def absent(self, names: Collection[Cited]) -> set[Cited]:
        """Those that are surely not there now."""
        paths = {cited.name for cited in names if cited.is_path}
        words = {cited.name for cited in names if not cited.is_path}
        deleted = objects.deleted_since(self._git, self._head) if paths else set()
        for file in self._files.keys() - deleted:
            paths.difference_update(_parts(file))
            words.difference_update(re.findall(r"\w+", file))  # a module may never name itself
        # A file that git has stopped tracking may still be there.
        absent = {Cited(p, True) for p in paths if not os.path.lexists(self._git.root / p)}
        with suppress(GitError):  # how some versions of git answer for a blob that is not there
            absent.update(Cited(word, False) for word in self._absent_words(words))
        return absent

    def _is_read(self, path: str) -> bool:
        return self._is_work(path) and not _MEDIA.search(path)

    def _is_code(self, path: str) -> bool:
        return self._is_work(path) and is_code(path)

    def _own_words(self, blobs: set[str], words: set[bytes]) -> dict[str, list[str] | None]:
        """By blob; None where the clone lacks it."""
        found: dict[str, list[str] | None] = {}
        try:
            for blob, code in objects.texts(self._git, blobs if words else ()):
                if code is None:
                    found[blob] = None
                else:
                    found[blob] = [word for word in _words_among(code, words) if is_own(word, code)]
        except GitError:
            return dict.fromkeys(blobs)
        return found

    def _absent_words(self, words: set[str]) -> set[str]:
        last = self.searched
        blobs = {blob for path, blob in self._files.items() if self._is_read(path)}
        holders = {word: last.holders[word] for word in words & last.holders.keys()}
        holders = {word: blob for word, blob in holders.items() if not blob or blob in blobs}
        unknown = words - holders.keys()
        holders |= dict.fromkeys(unknown)
        unseen = {word for word, blob in holders.items() if not blob}
        for among, wanted in ((blobs - last.blobs, unseen), (blobs & last.blobs, unknown)):
            left = {word.encode() for word in wanted if not holders[word]}
            for blob, code in objects.texts(self._git, among if left else ()):
                if code is None:  # a file that this clone lacks may have any of them
                    return set()
                for word in _words_among(code, left):
                    holders[word] = blob
                    left.remove(word.encode())
                if not left:
                    break
        self.searched = Searched(blobs, holders)
        return {word for word, blob in holders.items() if not blob}

    def earlier(self, asked: Mapping[str, Collection[Cited]]) -> dict[tuple[str, Cited], str]:
        """For absent names, by commit: a file that had each, or "". Unknown ones are left out.

        Commits that are near in time should be near in `asked`, since each is read as a change
        of the one before.
        """
        steps = objects.steps(self._git, self._head, list(asked))
        names = {cited for each in asked.values() for cited in each}
        words = {cited.name.encode() for cited in names if not cited.is_path}
        paths = {cited.name for cited in names if cited.is_path}
        blobs = {b for step in steps.values() for p, b in step.items() if b and self._is_code(p)}
        # The present files are known to have none of the words.
        contents = self._own_words(blobs - self.searched.blobs, words)
        tree = _Tree(paths, contents, self._is_work)
        tree.update(self._files if paths else {})
        found = {}
        for commit, step in steps.items():
            tree.update(step)
            for cited in asked[commit]:
                if (file := tree.holder(cited)) is not None:
                    found[commit, cited] = file
        return found


class _Tree:
    """Which files have the wanted names, as one commit after another changes them."""

    def __init__(
        self, paths: set[str], words: Mapping[str, list[str] | None], is_work: Callable[[str], bool]
    ) -> None:
        self._paths, self._words, self._is_work = paths, words, is_work
        self._unread: set[str] = set()
        self._holders: dict[Cited, set[str]] = defaultdict(set)
        self._held: dict[str, list[Cited]] = {}

    def update(self, blobs: Mapping[str, str | None]) -> None:
        for file, blob in blobs.items():
            for cited in self._held.pop(file, ()):
                self._holders[cited].discard(file)
            self._unread.discard(file)
            if blob and self._is_work(file):
                self._add(file, self._words.get(blob, []))

    def holder(self, cited: Cited) -> str | None:
        """A file that has it, or "". None if one that the clone lacks may have it."""
        if self._holders[cited]:
            return min(self._holders[cited], key=lambda path: (len(path), path))
        return "" if cited.is_path or not self._unread else None

    def _add(self, file: str, words: list[str] | None) -> None:
        if words is None:
            self._unread.add(file)
        self._held[file] = [Cited(path, True) for path in self._paths.intersection(_parts(file))]
        self._held[file] += (Cited(word, False) for word in words or ())
        for cited in self._held[file]:
            self._holders[cited].add(file)


def _parts(path: str) -> Iterator[str]:
    """The ways to cite a file or a folder above it: people leave out the first folders."""
    names = path.split("/")
    for end in range(1, len(names) + 1):
        for start in range(end):
            yield "/".join(names[start:end])


def _words_among(code: bytes, wanted: set[bytes]) -> set[str]:
    """Those that the code has as whole words."""
    return {word.decode() for word in wanted.intersection(code.translate(_WORDS_ALONE).split())}


def is_own(word: str, code: bytes) -> bool:
    """Whether the name is the project's. A library's name stays valid when its last use goes."""
    uses = [use for use in _uses(word, code) if not _COMMENT.search(use[0])]
    if any(_is_declaration(before, after) for before, after in uses):
        return True
    if not _COMPOUND.search(word) or any(_IMPORT.search(before + after) for before, after in uses):
        return False
    # Settings, columns and variables of the environment are used with no declaration.
    if word.isupper() or word.startswith("_"):
        return bool(uses)
    return any(not before.endswith(".") and not after.startswith("=") for before, after in uses)


def _is_declaration(before: str, after: str) -> bool:
    if _IMPORT.search(before + after):
        return False
    starts = _STARTS_STATEMENT.fullmatch(before)
    return bool(_DECLARES.search(before) or (starts and _ASSIGNS.match(after)))


def _uses(word: str, code: bytes) -> Iterator[tuple[str, str]]:
    """What stands before and after the word, on each line that has it."""
    for found in re.finditer(rb"\b%s\b" % word.encode(), code):
        before = code[max(found.start() - _REACH, 0) : found.start()].rpartition(b"\n")[2]
        after = code[found.end() : found.end() + _REACH].partition(b"\n")[0]
        yield before.decode(errors="replace"), after.decode(errors="replace")
