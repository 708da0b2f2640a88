"""Read all that a workspace holds: its ledger, sources, archive and instruction files."""

import datetime as dt
import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from curator.agents import INSTRUCTION_FILES
from curator.agents.loading import RULE_FOLDERS, is_instruction_file
from curator.cards.card import is_as_answered
from curator.errors import RefusedError
from curator.journal import Secret, Segment, read_screened, secrets_in, with_hazard
from curator.journal.lines import MAX_FILE_BYTES, check_text
from curator.journal.places import usual_files
from curator.journal.reader import NO_ENTRY, read_one
from curator.journal.scope import folder_of, in_folder, scoped, with_copies_joined
from curator.memory.agent_files import AgentFile, read_agent_files
from curator.memory.card_files import CARD_FILES, read_cards
from curator.memory.context import Context
from curator.memory.leaks import without_secrets
from curator.memory.outline import Outline, outline
from curator.memory.ownership import ARCHIVE, archive_files, may_archive_from, own_archive
from curator.memory.private import (
    copied_entries,
    private_paths,
    without_unpromoted,
)
from curator.memory.reconcile import LocatedEntry
from curator.memory.sessions import misnamed_logs
from curator.model import Card, Entry, Instruction, Location, ParsedEntry, ParsedFile, Problem, Use
from curator.screening import redact
from curator.screening.findings import allow, allowed
from curator.store import archive, cold, layout
from curator.store.archive import log_day, log_id
from curator.store.cache import Cache
from curator.store.files import decode
from curator.store.globs import find, is_excluded
from curator.store.inbox import USES, parse_uses
from curator.store.ledger import Page, read_ledger
from curator.store.records import Archived, Restored, Seen
from curator.store.workspace import Workspace


@dataclass(frozen=True)
class WorkspaceFiles:
    """What was on disk when a command began."""

    context: Context
    pages: list[Page]  # of the ledger
    contents: dict[str, bytes]  # of sources, archive files and records of use
    parsed: dict[str, ParsedFile]  # the sources alone
    found: list[LocatedEntry]  # in sources and in the archive
    records: list[tuple[str, archive.ArchivedItem]]  # of the archive, with their files
    secrets: dict[str, tuple[Secret, ...]]
    daily_log_of: dict[str, str]  # the id of an archived entry's daily log, by the entry's key
    restored_from_cold: set[str]  # a cold file is never rewritten, so it still has them
    uses: list[Use]
    cards: dict[str, Card]  # the sound ones, by file
    left_out_cards: set[str]  # those of them that are private, and do not count in this reading
    problems: list[Problem]
    memory_file: bytes | None
    outline: Outline  # of MEMORY.md
    agent_files: list[AgentFile]
    segments: Cache[Segment]
    private: set[str]  # the sources and cards outside git, whether or not this reading has them
    private_agent_files: set[str]
    copied: dict[str, Seen]  # the entries that an earlier release took from private files
    unreadable: dict[str, Problem]  # skipped sources, whose entries are not known to be deleted

    @cached_property
    def archivable_sources(self) -> set[str]:
        """Git is asked on first use, because most commands never need to know."""
        paths = [path for path in self.parsed if may_archive_from(path, self.context.settings)]
        # The archive is committed, so a file that is kept out of git must not feed it;
        # nor may it spread a secret.
        ignored = self.context.workspace.git.ignored(paths)
        return set(paths) - self.secrets.keys() - self.private - ignored

    @cached_property
    def misnamed_logs(self) -> dict[str, dt.date]:
        context = self.context
        days = context.settings.archive_days
        return misnamed_logs(context.workspace.git, self.parsed, context.today, days)

    @cached_property
    def instructions(self) -> dict[str, Instruction]:
        """What people wrote by hand in the instruction files. The first file to say it wins."""
        files = (f for f in reversed(self.agent_files) if f.path not in self.private_agent_files)
        return {id_: rule for file in files for id_, rule in file.instructions.items()}

    @property
    def skipped(self) -> dict[str, int]:
        return dict(sum((Counter(file.skipped) for file in self.parsed.values()), Counter()))

    def parse(self, path: str, data: bytes) -> ParsedFile:
        """Another version of a source. The parts that have not changed are not parsed again."""
        known = {w.key for w in self.parsed.get(path, ParsedFile()).entries}
        reading = read_screened(data, path, self.segments.get, known).reading
        return scoped(reading, self.context.workspace.root, path)

    def is_source(self, path: str) -> bool:
        """Or was one: an instruction file with no lesson left is not read."""
        is_emptied = is_instruction_file(path) and self.context.workspace.is_taken(path)
        return path in self.parsed or is_emptied

    def text(self, path: str) -> str:
        return _searchable_text(path, self.contents[path])

    def item_of(self, entry: Entry) -> str:
        """The archive's name for a stored entry: its own id, or its daily log's."""
        return self.daily_log_of.get(entry.written.key, entry.id)


def load_workspace(
    context: Context,
    named: Sequence[str] = (),
    agents: Collection[str] = (),
    without: Collection[str] = (),
    with_private: bool = False,
) -> WorkspaceFiles:
    """`named` are further sources, and `agents` further instruction files.

    Undo leaves out the ledger pages in `without`, to see the memory as it was before them.
    Only a reading that is never written may be `with_private`, and hold the files outside git.
    """
    workspace = context.workspace
    allow(context.settings.not_secrets)
    ledger = read_ledger(workspace)
    pages = without_secrets(workspace, [page for page in ledger if page.path not in without])
    agent_files, used = read_agent_files(workspace, agents), workspace.find([USES])
    regions = [file.path for file in agent_files]
    remembered, restored = _remembered_sources(pages), _restored_items(pages)
    paths = _source_paths(context, remembered, named, past_bad_links=with_private)
    cards, damaged_cards = read_cards(workspace)
    card_paths = [*cards, *(problem.source for problem in damaged_cards)]
    outside = private_paths(workspace, [*paths, *used, *regions, *card_paths], remembered, regions)
    outside -= _added_cards(workspace, cards, outside)
    left_out = set() if with_private else outside

    read = _Reader(workspace, _instruction_keys(pages))
    read.add_sources((path for path in paths if path not in left_out), named, outside)
    read.add_archive(archive_files(ledger), restored)
    read.add_uses(path for path in used if path not in left_out)
    memory_file = workspace.read(layout.MEMORY)
    copied = copied_entries(pages, outside, {w.key for w, _ in read.found if not w.private})
    return WorkspaceFiles(
        context=context,
        pages=pages if with_private else without_unpromoted(pages, copied),
        contents=read.contents,
        parsed=read.parsed,
        found=read.found,
        records=read.records,
        secrets={path: each for path, each in read.secrets.items() if each},
        daily_log_of=read.daily_log_of,
        restored_from_cold=restored,
        uses=[use for use in read.uses if isinstance(use, Use)],
        cards=cards,
        left_out_cards=left_out.intersection(cards),
        problems=[*read.problems(), *(p for p in damaged_cards if p.source not in left_out)],
        memory_file=memory_file,
        outline=outline(decode(layout.MEMORY, memory_file)),
        agent_files=agent_files,
        segments=read.segments,
        private=outside.intersection([*paths, *card_paths])
        - _without_lessons(read, left_out.intersection(paths)),
        private_agent_files=outside.intersection(regions),
        copied=copied,
        unreadable=read.unreadable,
    )


class _Reader:
    """Gathers the fields of `WorkspaceFiles` that several kinds of file add to."""

    def __init__(self, workspace: Workspace, known: Collection[str] = ()) -> None:
        self.workspace, self.known = workspace, known
        self.without_lessons: set[str] = set()  # instruction files, which are then no sources
        self.segments = Cache(workspace.cache / "sources", Segment)
        self.contents: dict[str, bytes] = {}
        self.parsed: dict[str, ParsedFile] = {}
        self.secrets: dict[str, tuple[Secret, ...]] = {}
        self.found: list[LocatedEntry] = []
        self.unreadable: dict[str, Problem] = {}
        self.records: list[tuple[str, archive.ArchivedItem]] = []
        self.daily_log_of: dict[str, str] = {}
        self.uses: list[Use | Problem] = []

    def add_sources(self, paths: Iterable[str], named: Sequence[str], private: set[str]) -> None:
        # Private files come last, so that a text which git has too is not taken for private.
        # And a journal keeps the entries that a person has copied into an instruction file.
        for path in sorted(paths, key=lambda path: (path in private, is_instruction_file(path))):
            data = _read_text_file(self.workspace, path)
            if isinstance(data, Problem):
                if path in named:
                    raise RefusedError(data.message, path=data.source, line=data.line)
                self.unreadable[path] = data
            elif data is not None:
                screened = read_screened(data, path, self.segments.get, self.known)
                reading = scoped(screened.reading, self.workspace.root, path)
                if not reading.entries and is_instruction_file(path) and path not in named:
                    self.without_lessons.add(path)
                    continue
                reading = _marked_private(reading) if path in private else reading
                self.contents[path], self.secrets[path] = data, screened.secrets
                self.parsed[path] = reading
        entries = [written for file in self.parsed.values() for written in file.entries]
        self.found += ((written, "live") for written in with_copies_joined(entries))
        self.segments.save()

    def add_archive(self, archived: set[str], restored: set[str]) -> None:
        files = Cache(self.workspace.cache / "archive", _ArchiveFile)
        for path, data in own_archive(self.workspace, archived):
            stored = files.get(f"{path} {allowed()}", data, partial(_parse_archive, path, data))
            self.contents[path], self.secrets[path] = data, stored.secrets
            location: Location = "cold" if cold.holds_items(path) else "archived"
            sources = {record.source for record, _ in stored.records}
            folders = {source: folder_of(self.workspace.root, source) for source in sources}
            for record, entries in stored.records:
                self.records.append((path, record))
                if location == "archived" or record.id not in restored:
                    self.found += (
                        (in_folder(w, folders[record.source]), location) for w in entries
                    )
                if record.is_daily_log:
                    self.daily_log_of |= {written.key: record.id for written in entries}
        files.save()

    def add_uses(self, paths: Iterable[str]) -> None:
        for path in paths:
            data = _read_text_file(self.workspace, path) or b""
            if isinstance(data, Problem):
                self.unreadable[path] = data
            else:
                self.contents[path] = data
                self.uses += parse_uses(path, data)

    def problems(self) -> list[Problem]:
        emptied = {record.source for _, record in self.records}  # their entries are in the archive
        in_sources = (problem for file in self.parsed.values() for problem in file.problems)
        return [
            *self.unreadable.values(),
            *(p for p in in_sources if p.message != NO_ENTRY or p.source not in emptied),
            *(use for use in self.uses if isinstance(use, Problem)),
        ]


def _source_paths(
    context: Context, remembered: set[str], named: Sequence[str], past_bad_links: bool
) -> list[str]:
    """The usual places, what the settings add, and any file that an earlier run was given."""
    workspace, settings = context.workspace, context.settings

    def real_path(path: str) -> str:
        try:
            return workspace.real_path(path)
        except RefusedError:
            if past_bad_links:
                return path  # which is then skipped as unreadable
            raise

    found = workspace.find(_source_globs(context))
    found = sorted([*found, *usual_files(workspace, besides=found)])
    found += sorted(p for p in remembered.difference(found) if (workspace.root / p).is_file())
    kept = [path for path in found if not is_excluded(path, settings.exclude)]
    real = dict.fromkeys(map(real_path, [*kept, *named]))
    shared = {workspace.real_path(path) for path in (layout.MEMORY, layout.SUMMARY)}
    return [path for path in real if not layout.is_generated(path) and path not in shared]


def _source_globs(context: Context) -> list[str]:
    return [*layout.USUAL_SOURCES, *context.settings.all_sources]


def _remembered_sources(pages: Sequence[Page]) -> set[str]:
    latest = {r.entry: r.source for page in pages for r in page.records if isinstance(r, Seen)}
    return set(latest.values())


def _instruction_keys(pages: Sequence[Page]) -> set[str]:
    """What was once an entry stays one, as when a run was given the whole file."""
    seen = (r for page in pages for r in page.records if isinstance(r, Seen))
    is_instructions = cache(is_instruction_file)
    return {r.key or r.entry for r in seen if is_instructions(r.source)}


def _added_cards(workspace: Workspace, cards: dict[str, Card], outside: set[str]) -> set[str]:
    """Those that `add` left for the next run to commit, as it does the inbox."""
    added = {path for path in outside.intersection(cards) if is_as_answered(path, cards[path])}
    return added - workspace.git.ignored(added) if added else added


def _without_lessons(read: _Reader, left_out: Iterable[str]) -> set[str]:
    """Nobody need hear that git lacks an instruction file, unless it holds a lesson."""
    rest = _Reader(read.workspace)
    if unread := list(filter(is_instruction_file, left_out)):
        rest.segments = read.segments
        rest.add_sources(unread, (), set())
    return read.without_lessons | rest.without_lessons


def _marked_private(reading: ParsedFile) -> ParsedFile:
    return replace(reading, entries=tuple(replace(w, private=True) for w in reading.entries))


def _read_text_file(workspace: Workspace, path: str) -> bytes | Problem | None:
    """Its content, or why it is skipped. One bad file must not silence the others."""
    shown = os.fsencode(path).decode(errors="replace")
    if shown != path:  # the ledger is UTF-8, so it could not say where the entries came from
        return Problem(shown, 1, "not read, because its name is not UTF-8. Rename it.")
    try:
        # One byte past the limit is enough to refuse the file.
        data = workspace.read(path, MAX_FILE_BYTES + 1)
        check_text(data or b"", path)
    except RefusedError as error:
        return Problem(path, error.line or 1, f"not read, because {error.reason.rstrip('.')}.")
    return data


@dataclass(frozen=True)
class _ArchiveFile:
    records: list[tuple[archive.ArchivedItem, tuple[ParsedEntry, ...]]]
    secrets: tuple[Secret, ...]


def _restored_items(pages: Sequence[Page]) -> set[str]:
    """The items that were restored and not archived again."""
    items: set[str] = set()
    for record in (record for page in pages for record in page.records):
        if isinstance(record, Restored):
            items.add(record.item)
        elif isinstance(record, Archived):
            items.discard(record.item)
    return items


def _searchable_text(path: str, data: bytes) -> str:
    return cold.text_of(path, data) if cold.holds_items(path) else decode(path, data)


def _parse_archive(path: str, data: bytes) -> _ArchiveFile:
    text = _searchable_text(path, data)
    if cold.holds_items(path):
        filed = [(record, 1) for record in cold.parse(path, data)]
    elif archive.holds_items(path):
        filed = [(each.item, each.line) for each in archive.parse(path, data)]
    else:
        source = f"context/daily/{path.rpartition('/')[2]}"
        day = log_day(source) or dt.date.min
        filed = [(archive.ArchivedItem(log_id(source), source, day, day, "a daily log", text), 1)]
    return _ArchiveFile([(r, _entries_of(r, path, line)) for r, line in filed], secrets_in(text))


def _entries_of(record: archive.ArchivedItem, path: str, line: int) -> tuple[ParsedEntry, ...]:
    if record.is_rest:
        return ()
    if record.is_daily_log:
        entries = read_screened(record.text.encode(), record.source).reading.entries
        return tuple(replace(written, source=path) for written in entries)
    written = replace(
        read_one(redact(record.text), record.source, record.context),
        key=record.id,
        text=record.text,
        source=path,
        line=line,
        date=record.date,
        session=record.session,
        label=record.label,
        feedback=record.feedback,
    )
    return (with_hazard(written),)


def watched_paths(context: Context) -> list[str]:
    """Every file and folder that a reading depends on, bar sources that a run was given."""
    root, sources = context.workspace.root, _source_globs(context)
    ledger = f"{layout.LEDGER}/**/*.jsonl"
    others = [*ARCHIVE, USES, CARD_FILES, layout.MEMORY, layout.SUMMARY, ledger]
    instructions = [file.path for file in INSTRUCTION_FILES.values()]
    instructions += (f"{rules.path}/**/*{rules.suffix}" for rules in RULE_FOLDERS.values())
    folders: set[str] = set()
    found = find(
        root, [*sources, *others, *instructions, "curator.toml", "pyproject.toml"], folders
    )
    usual = usual_files(context.workspace, besides=found)
    folders.update(os.path.dirname(path) for path in usual)  # noqa: PTH120
    return [f"{root}/{path}" for path in (*found, *usual, *folders)]


def named_files(context: Context, names: Iterable[str | Path]) -> list[Path]:
    """The files that a person named, a folder standing for the Markdown in it."""
    files = []
    for name in names:
        path = Path(os.path.realpath(context.start / name))
        if not path.is_dir() and not path.is_file():
            raise RefusedError(
                "there is no such file. Check the name and the folder.", path=str(name)
            )
        files += sorted(path.rglob("*.md")) if path.is_dir() else [path]
    return files


def named_sources(context: Context, names: Iterable[str | Path]) -> list[str]:
    """The same, as paths within the workspace."""
    root, files = context.workspace.root, named_files(context, names)
    for path in files:
        if not path.is_relative_to(root):
            raise RefusedError(
                f"{path} is outside {root}, so other clones could not read it. Copy it into the "
                "repository, or look at it with `curator entries FILE`."
            )
    return [path.relative_to(root).as_posix() for path in files]
