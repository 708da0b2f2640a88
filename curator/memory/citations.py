"""Lessons that cite an identifier or a path which the code once had, and has no more."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from weakref import WeakKeyDictionary

import msgspec

from curator.git.history import current_names
from curator.git.objects import files_at
from curator.git.run import Git, GitError
from curator.memory.anchors import arrival_commits, work_filter
from curator.memory.code_search import Cited, CodeSearch, Searched, cited_in
from curator.memory.state import PendingState
from curator.memory.views import is_gone, outdated_note
from curator.model import Entry, Memory, Pattern
from curator.results import Citation
from curator.store import layout
from curator.store.cache import Cache
from curator.store.local import stamps

# A change log goes on naming what was removed.
_CHANGE_LOG = re.compile(
    r"(?i)(?:^|/)(?:change-?log|changes|history|news|release[-_]?notes)(?:\.(?:md|rst|txt))?$"
)


@dataclass
class Citations:
    """What is gone, for every lesson of a workspace."""

    by_entry: dict[str, list[Citation]] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)  # tell when the answer may have changed

    def of(self, pattern: Pattern) -> list[Citation]:
        return self.by_entry.get(pattern.representative.id, [])

    def withhold(self, pattern: Pattern, entry: str, words: str) -> bool:
        """Whether what would be shown names something gone. A person's lesson gets only a note."""
        named = {cited.name for cited in cited_in(words)} if entry in self.by_entry else set()
        gone = (cited.path for cited in self.by_entry.get(entry, ()))
        return not (pattern.is_decided or pattern.endorsed or named.isdisjoint(gone))

    @property
    def notes(self) -> dict[str, str]:
        """By entry. A pattern's note is that of its representative entry."""
        return {id_: outdated_note(found) for id_, found in self.by_entry.items()}


class _Known(msgspec.Struct):
    """What is cached. What a commit held never changes, so each question is put to git once."""

    searched: Searched = msgspec.field(default_factory=Searched)
    at_arrival: dict[str, str] = {}  # by `_question`: a file that had the name, or ""
    presumed: dict[str, str] = {}  # the same, where only an earlier note tells
    moved: dict[str, str | None] = {}  # the new name of each such file, if it has one
    # What git could not answer is asked again only when there is more history.
    unanswered: set[str] = set()
    history: str = ""


# A command asks several times about the same memory.
_last: WeakKeyDictionary[PendingState, tuple[Memory, Citations]] = WeakKeyDictionary()


def broken_citations(pending: PendingState) -> Citations:
    """Fetches nothing, and says nothing where the clone cannot tell."""
    if pending not in _last or _last[pending][0] is not pending.memory:
        try:
            found = _check(pending)
        except GitError:
            found = Citations()
        _last[pending] = pending.memory, found
    return _last[pending][1]


def citations_in_force(pending: PendingState) -> list[Citation]:
    """Of every lesson that an agent may be shown, those in MEMORY.md first."""
    citations = broken_citations(pending)
    lessons = (p for p in pending.memory.lessons if citations.of(p) and not p.expired)
    in_force = [p for p in lessons if not p.retired and p.status != "flagged"]
    in_force.sort(key=lambda pattern: (not pattern.promoted, pattern.id))
    return [cited for pattern in in_force for cited in citations.of(pattern)]


def _check(pending: PendingState) -> Citations:
    workspace, patterns = pending.context.workspace, pending.memory.lessons
    cited = {entry.id: _cited(p, entry) for p in patterns for entry in p.entries}
    folder = workspace.git.folder if any(cited.values()) else None
    if not folder:
        return Citations()
    result = Citations(stamps=stamps(str(folder / name) for name in ("HEAD", "logs/HEAD")))
    head = workspace.git.local.head()
    if not head:
        return result
    mentions = [(e, name) for p in patterns for e in p.entries for name in cited[e.id]]
    history = f"{head} {stamps([str(folder / 'shallow')])}"
    answers = Cache(workspace.cache / "citations", _Known)
    known = answers.update(
        "", lambda last: _ask(pending, mentions, head, history, last or _Known())
    )
    answers.save()
    files = known.presumed | known.at_arrival
    for pattern in patterns if files else ():
        result.by_entry.update(_broken_in(pattern, cited, files, known.moved))
    return result


def _ask(
    pending: PendingState,
    mentions: list[tuple[Entry, Cited]],
    head: str,
    history: str,
    last: _Known,
) -> _Known:
    """About the names that are absent now. Gives `last` itself if git tells nothing new."""
    git = pending.context.workspace.git.local
    search = CodeSearch(git, head, _code_filter(pending), last.searched)
    absent = search.absent({name for _, name in mentions})
    asked = [(entry, name) for entry, name in mentions if name in absent]
    skipped = last.unanswered if history == last.history else set()
    worth_asking = [each for each in asked if _question(*each) not in skipped]
    at_arrival = _at_arrival(pending, git, search, worth_asking, last.at_arrival)
    presumed = _as_last_written(pending, asked, at_arrival)
    files = presumed | at_arrival
    paths = {files.get(_question(entry, name), "") for entry, name in asked if name.is_path}
    moved = _moves(git, paths - {""}, last.moved)
    unanswered = {_question(*each) for each in asked} - at_arrival.keys()
    known = _Known(search.searched, at_arrival, presumed, moved, unanswered, history)
    return last if known == last else known


def _broken_in(
    pattern: Pattern,
    cited: Mapping[str, tuple[Cited, ...]],
    files: Mapping[str, str],
    moved: Mapping[str, str | None],
) -> Iterator[tuple[str, list[Citation]]]:
    """By entry. Repeating a lesson after a name has gone does not make the name right again."""
    mentions = ((entry, name) for entry in pattern.entries for name in cited[entry.id])
    gone = {name: file for entry, name in mentions if (file := files.get(_question(entry, name)))}
    for entry in pattern.entries:
        if own := {name: gone[name] for name in cited[entry.id] if name in gone}:
            yield entry.id, _citations(pattern, own, moved)


def _cited(pattern: Pattern, entry: Entry) -> tuple[Cited, ...]:
    written, is_representative = entry.written, entry.id == pattern.representative.id
    # A rewording or a card's rule mends the citation, so the entry's own words no longer count.
    rules = [card.rule for card in entry.cards if card.rule]
    if is_representative and pattern.statement not in (written.statement, *rules):
        rules = [pattern.statement, *rules[1:]]
    why = pattern.why if is_representative else written.fields.why
    texts = rules or (written.statement, written.prose, why, written.fields.evidence)
    return tuple(dict.fromkeys(name for text in texts if text for name in cited_in(text)))


def _code_filter(pending: PendingState) -> Callable[[str], bool]:
    is_work = work_filter(pending)
    return cache(lambda path: is_work(path) and not _CHANGE_LOG.search(path))


def _question(entry: Entry, cited: Cited) -> str:
    return f"{entry.written.key} {'path' if cited.is_path else 'word'} {cited.name}"


def _at_arrival(
    pending: PendingState,
    git: Git,
    search: CodeSearch,
    asked: list[tuple[Entry, Cited]],
    known: Mapping[str, str],
) -> dict[str, str]:
    """The answers that can be had. An entry that is not committed has not arrived yet."""
    answers = {q: known[q] for q in (_question(*each) for each in asked) if q in known}
    new = [each for each in asked if _question(*each) not in answers]
    if not new:
        return answers
    new.sort(key=lambda each: each[0].moment, reverse=True)
    with suppress(GitError):  # history that this clone lacks
        commits = arrival_commits(pending, git, (entry for entry, _ in new))
        cut_off = git.shallow_roots()
        by_commit: dict[str, set[Cited]] = defaultdict(set)
        for entry, name in new:
            if (commit := commits[entry.id]) and commit not in cut_off:
                by_commit[commit].add(name)
        found = search.earlier(by_commit) if by_commit else {}
        found |= _deleted_before(pending, git, [key for key, file in found.items() if not file])
        for entry, name in new:
            if (key := (commits[entry.id] or "", name)) in found:
                answers[_question(entry, name)] = found[key]
    return answers


def _deleted_before(
    pending: PendingState, git: Git, absent: list[tuple[str, Cited]]
) -> dict[tuple[str, Cited], str]:
    """Files that went before a lesson's commit, as when an older branch is squashed onto main."""
    is_code = _code_filter(pending)
    paths = {name.name for _, name in absent if name.is_path and is_code(name.name)}
    once = set(current_names(git, paths))
    once -= git.ignored(once) if once else set()  # such as .env, which only left git
    found = {}
    for commit, name in absent:
        with suppress(GitError):  # a first commit has no parent
            # A lesson that comes with the deletion tells of it.
            if name.name in once and name.name not in files_at(git, f"{commit}^"):
                found[commit, name] = name.name
    return found


def _moves(git: Git, paths: set[str], known: Mapping[str, str | None]) -> dict[str, str | None]:
    kept = {path: known[path] for path in paths & known.keys()}
    moved = {path: new for path, new in kept.items() if not new or (git.root / new).exists()}
    with suppress(GitError):  # history that this clone lacks
        moved |= current_names(git, paths - moved.keys())
    return moved


def _as_last_written(
    pending: PendingState, asked: Iterable[tuple[Entry, Cited]], answers: Mapping[str, str]
) -> dict[str, str]:
    """A clone that lacks the history keeps the notes that a whole one wrote."""
    unknown = [each for each in asked if _question(*each) not in answers]
    paths = (layout.MEMORY, layout.SUMMARY) if unknown else ()
    stored = " ".join(" ".join(map(pending.context.workspace.read_text, paths)).split())
    noted = [(entry, cited) for entry, cited in unknown if is_gone(cited.name) in stored]
    if not noted or pending.context.workspace.git.has_whole_history():
        return {}
    return {_question(entry, cited): cited.name for entry, cited in noted}


def _citations(
    pattern: Pattern, gone: Mapping[Cited, str], moved: Mapping[str, str | None]
) -> list[Citation]:
    """`gone` gives the file that had each name."""
    in_paths = {word for cited in gone if cited.is_path for word in re.findall(r"\w+", cited.name)}
    return [
        Citation(
            pattern=pattern.id,
            statement=pattern.statement,
            path=name,
            # A folder has no one new name.
            moved_to=moved.get(file) if is_path and f"/{file}".endswith(f"/{name}") else None,
            kind="path" if is_path else "identifier",
        )
        for (name, is_path), file in gone.items()
        if is_path or name not in in_paths
    ]
