"""What the repository shows for or against a proposed card: its quotations, and recent commits."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress

from curator.cards.verify import FEWEST_COMMITS, Trial
from curator.git.diff import Patch, read_anchors, read_commits
from curator.git.run import Git, GitError, tracked_files
from curator.memory.anchors import anchors_of, work_filter
from curator.memory.code_search import cited_in
from curator.memory.state import PendingState
from curator.model import Card
from curator.store import layout
from curator.text.markup import CODE_SPAN

RECENT = 150  # commits, of which those that change a few of the project's own files count
_MOST_BYTES = 2 << 20  # a larger file is data, or was generated
_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)*")
_THOUSANDS = re.compile(r"(?<=\d)[,_](?=\d{3}(?!\d))")
_PLACEHOLDER = re.compile(r"<[\w -]+>")
_NAME_OR_FLAG = re.compile(r"(?<![\w-])--\w[\w-]*|(?<![\w\\])[A-Za-z_]\w{2,}")
_ADDRESS = re.compile(r"https?://[^\s`<>\"')]*\w")
_SHORTEST_PATH = 5  # "e.g" is none


def recent_commits(git: Git, revisions: str = "HEAD") -> list[str]:
    return git.run("rev-list", "--no-merges", f"-{RECENT}", revisions, "--", ".").decode().split()


def recent_trial(pending: PendingState, cards: Iterable[Card]) -> Trial:
    git = pending.context.workspace.git.local
    if any(card.has_triggers for card in cards):
        with suppress(GitError):  # with no history, there is nothing to judge by
            recent = recent_commits(git)
            if len(recent) >= FEWEST_COMMITS:
                commits = read_anchors(git, recent, work_filter(pending))
                return Trial(list(commits.values()))
    return Trial([])


def fixes_of(pending: PendingState, entries: Collection[str]) -> dict[str, list[Patch]]:
    """The change that taught each of these entries, in full, if it came with one."""
    anchors = anchors_of(pending)[0] if entries else {}
    ids = {entry: anchors[entry].commit for entry in entries if entry in anchors}
    git = pending.context.workspace.git.local
    commits = read_commits(git, set(ids.values()), work_filter(pending))
    return {entry: commits[id_].patches for entry, id_ in ids.items() if id_ in commits}


def invented(pending: PendingState, rules: Sequence[tuple[Card, str]]) -> list[list[str]]:
    """For each card and its entry's text: what its rule quotes from nowhere."""
    left = [_absent(_quotations(card.rule), text) for card, text in rules]
    unknown = set().union(*left)
    for text in _repository_texts(pending) if unknown else ():
        if not (unknown := set(_absent(unknown, text))):
            break
    # A lesson often names what its own commit took out of the code.
    anchors = anchors_of(pending)[0] if unknown else {}
    found = []
    for (card, _), quoted in zip(rules, left, strict=True):
        anchor = anchors.get(card.entry)
        change = [anchor.subject, *map(" ".join, anchor.changes)] if anchor else []
        found.append(_absent([each for each in quoted if each in unknown], " ".join(change)))
    return found


def _quotations(rule: str) -> list[str]:
    """Code counts name by name, since a rule may put known names together in a new example."""
    rule = _PLACEHOLDER.sub(" ", _THOUSANDS.sub("", rule))
    spans = " ".join(span[2] for span in CODE_SPAN.finditer(rule))
    cited = (c.name for c in cited_in(rule) if not c.is_path or len(c.name) >= _SHORTEST_PATH)
    quoted = [*cited, *_NAME_OR_FLAG.findall(spans), *_ADDRESS.findall(rule)]
    return list(dict.fromkeys([*quoted, *_NUMBER.findall(rule)]))


def _absent(quoted: Collection[str], text: str) -> list[str]:
    folded = _THOUSANDS.sub("", text).lower() if quoted else ""
    return [each for each in quoted if not _holds(folded, each.lower())]


def _holds(text: str, quoted: str) -> bool:
    """Whole, though a unit may follow a number: 30 is in `30s`, and not in 300 or 30.5."""
    if quoted not in text:
        return False
    edges = (r"[\d.]", r"\.?\d") if _NUMBER.fullmatch(quoted) else ("[a-z0-9]", "[a-z0-9]")
    escaped = re.escape(quoted)
    # The text comes before the look back, since `re` finds a literal start quickly.
    return bool(re.search(f"{escaped}(?<!{edges[0]}{escaped})(?!{edges[1]})", text))


def _repository_texts(pending: PendingState) -> Iterator[str]:
    """The paths, then each tracked text file. An earlier card or log is no evidence."""
    workspace = pending.context.workspace
    tracked = tracked_files(workspace.git)
    paths = [path for path in tracked if not (layout.is_generated(path) or layout.is_card(path))]
    yield "\n".join(paths)
    for file in (workspace.root / path for path in paths):
        with suppress(OSError):
            if file.is_file() and not file.is_symlink() and file.stat().st_size <= _MOST_BYTES:
                content = file.read_bytes()
                yield "" if b"\0" in content else content.decode(errors="replace")
