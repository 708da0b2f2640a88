"""Whether the project's files have an identifier or a path: now, and at earlier commits."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress

import msgspec

from curator.store.git import trees
from curator.store.git.run import Git, GitError
from curator.text.cited import Cited
from curator.text.identifiers import is_own, words_among

_MEDIA = re.compile(r"(?i)\.(png|jpe?g|gif|webp|svg|ico|pdf|mp[34]|wav|woff2?|ttf|zip|gz)$")
# These mention names, of any project, and define none.
_NOT_CODE = re.compile(r"(?i)\.(mdx?|rst|txt|log|patch|diff|lock|sum|min\.js)$|-lock\.\w+$")


class Searched(msgspec.Struct):
    """The last search of the present files, so that the next reads only those that changed."""

    blobs: set[str] = set()
    holders: dict[str, str | None] = {}  # by word: a blob that has it, if any does


class CodeSearch:
    def __init__(self, git: Git, head: str, is_work: Callable[[str], bool], last: Searched) -> None:
        self._git, self._head, self._is_work = git, head, is_work
        self._files = trees.files_at(git, head)
        self.searched = last

    def absent(self, names: Collection[Cited]) -> set[Cited]:
        """Those that are surely not there now."""
        paths = {cited.name for cited in names if cited.is_path}
        words = {cited.name for cited in names if not cited.is_path}
        deleted = trees.deleted_since(self._git, self._head) if paths else set()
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
        return self._is_read(path) and not _NOT_CODE.search(path)

    def _own_words(self, blobs: set[str], words: set[bytes]) -> dict[str, list[str] | None]:
        """By blob; None where the clone lacks it."""
        found: dict[str, list[str] | None] = {}
        try:
            for blob, code in trees.texts(self._git, blobs if words else ()):
                if code is None:
                    found[blob] = None
                else:
                    found[blob] = [word for word in words_among(code, words) if is_own(word, code)]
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
            for blob, code in trees.texts(self._git, among if left else ()):
                if code is None:  # a file that this clone lacks may have any of them
                    return set()
                for word in words_among(code, left):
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
        steps = trees.steps(self._git, self._head, list(asked))
        names = {cited for each in asked.values() for cited in each}
        words = {cited.name.encode() for cited in names if not cited.is_path}
        paths = {cited.name for cited in names if cited.is_path}
        blobs = {b for step in steps.values() for p, b in step.items() if b and self._is_code(p)}
        # The present files are known to have none of the words.
        contents = self._own_words(blobs - self.searched.blobs, words)
        unread: set[str] = set()
        holders: dict[Cited, set[str]] = defaultdict(set)
        held: dict[str, list[Cited]] = {}

        def put(file: str, blob: str | None) -> None:
            for cited in held.pop(file, ()):
                holders[cited].discard(file)
            unread.discard(file)
            if blob and self._is_work(file):
                if contents.get(blob, ()) is None:
                    unread.add(file)
                held[file] = [Cited(path, True) for path in paths.intersection(_parts(file))]
                held[file] += (Cited(word, False) for word in contents.get(blob) or ())
                for cited in held[file]:
                    holders[cited].add(file)

        for file, blob in self._files.items() if paths else ():
            put(file, blob)
        found = {}
        for commit, step in steps.items():
            for file, new in step.items():
                put(file, new)
            for cited in asked[commit]:
                if holders[cited]:
                    found[commit, cited] = min(holders[cited], key=lambda path: (len(path), path))
                elif cited.is_path or not unread:
                    found[commit, cited] = ""
        return found


def _parts(path: str) -> Iterator[str]:
    """The ways to cite a file or a folder above it: people leave out the first folders."""
    names = path.split("/")
    for end in range(1, len(names) + 1):
        for start in range(end):
            yield "/".join(names[start:end])
