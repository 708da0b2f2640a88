"""Settle a merge's conflicts in curator's own text, on a person's branch or the nightly one."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from curator.curation import merging
from curator.curation.ledger_state import LedgerState
from curator.curation.ownership import archive_files, may_archive_from, wrote
from curator.engine.context import Context
from curator.engine.fingerprints import Fingerprints
from curator.engine.losses import written_versions
from curator.errors import RefusedError
from curator.model import Change
from curator.render.incident import OPEN
from curator.render.lines import split_lines
from curator.render.region import BEGIN, END, find_region
from curator.render.shrunk import without_frame
from curator.store import archive, cold, layout
from curator.store.facts import Archived
from curator.store.files import decode
from curator.store.git import merge
from curator.store.git.merge import Clash
from curator.store.globs import matches
from curator.store.ledger import new_page, read_ledger


class Settlement(NamedTuple):
    changes: list[Change]  # `commit` is false where a conflict between people is still marked
    left: list[str]  # the files that a person must resolve

    @property
    def settled(self) -> list[str]:
        return [change.path for change in self.changes if change.commit]


def plan_settlement(context: Context, keep_both: bool = False) -> Settlement:
    """With `keep_both`, two people's versions of one text both stay, and nothing is marked."""
    git = context.workspace.git
    sides, changes = merge.sides(git), []
    if sides:
        settler = _Settler(context, keep_both)
        for clash in merge.clashes(git, *sides):
            with suppress(RefusedError):  # a version that cannot be read is left to a person
                changes += list(settler.settle(clash))
    settled = {change.path for change in changes if change.commit}
    return Settlement(changes, [path for path in merge.unmerged(git) if path not in settled])


class _Settler:
    def __init__(self, context: Context, keep_both: bool) -> None:
        self.context, self.workspace, self.keep_both = context, context.workspace, keep_both
        self.pages = read_ledger(self.workspace)
        self.prints = Fingerprints(self.workspace)

    def settle(self, clash: Clash) -> Iterator[Change]:
        """Nothing for a file that is not curator's to settle."""
        path, settings = clash.path, self.context.settings
        usual = layout.usual_spelling(path)
        if path == self.workspace.real_path(layout.MEMORY):
            yield from self._memory(clash)
        elif path in self.prints.agent_files or layout.is_incident(path):
            yield from self._around_region(clash)
        elif (
            may_archive_from(path, settings) or matches(path, settings.shrink) or _is_shrunk(clash)
        ):
            yield self._journal(clash)
        elif self._wrote(usual, clash):
            yield from self._generated(usual, clash)

    def _change(self, path: str, content: bytes | None, has_conflict: bool = False) -> Change:
        return Change(path, self.workspace.read(path), content, commit=not has_conflict)

    def _wrote(self, path: str, clash: Clash) -> bool:
        archived = archive_files(self.pages)
        versions = filter(None, (clash.ours, clash.theirs))
        return layout.is_generated(path) and all(wrote(path, v, archived) for v in versions)

    def _memory(self, clash: Clash) -> Iterator[Change]:
        texts, state = _texts(clash), LedgerState(self.pages)
        merged = merging.merge_memory(texts, state, self.keep_both)
        yield self._change(clash.path, merged.text.encode(), merged.has_conflict)
        edits = merging.unrecorded_edits(texts, state)
        if edits:
            yield new_page(state.clock + 1, self.context.today, edits)

    def _journal(self, clash: Clash) -> Change:
        facts = (fact for page in self.pages for fact in page.facts)
        prints = {fact.words for fact in facts if isinstance(fact, Archived)}
        regions = [_region(clash.path, text) for text in _texts(clash)]
        merged = merging.merge_entries(
            clash.path,
            _with_region(_texts(clash), regions, _shrunk_region(*regions)),
            lambda text: archive.fingerprint(text) in prints,
            self.keep_both,
        )
        is_spent = None in (clash.ours, clash.theirs) and not merged.text.strip()
        content = None if is_spent else merged.text.encode()
        return self._change(clash.path, content, merged.has_conflict)

    def _around_region(self, clash: Clash) -> Iterator[Change]:
        """One side's region, whole. The rest is people's text, and is merged as git would."""
        texts = _texts(clash)
        regions = [_region(clash.path, text) for text in texts]
        if not any(regions) and not self.keep_both:
            return
        if clash.ours is None or clash.theirs is None:
            kept = _with_region(texts, regions, "")
            if kept[0].split() == (kept[1] + kept[2]).split():  # only the region was changed
                yield self._change(clash.path, None)
            return
        side = self._side(clash)
        if side is None:
            return
        common = regions[0] or regions[1] or regions[2]
        alike = (text.encode() for text in _with_region(texts, regions, common))
        content, has_conflict = merge.merge_lines(
            self.workspace.git, Clash(clash.path, *alike), self.keep_both
        )
        if not common or content.count(common.encode()) <= 1:
            chosen = regions[side] or common
            content = content.replace(common.encode(), chosen.encode())
            yield self._change(clash.path, content, has_conflict)

    def _generated(self, usual: str, clash: Clash) -> Iterator[Change]:
        path, _, ours, theirs = clash
        if ours is None or theirs is None:
            yield self._change(path, ours or theirs)
        elif usual == layout.SUMMARY:
            if side := self._side(clash):
                yield self._change(path, (ours, theirs)[side - 1])
        elif cold.holds_records(usual):
            yield self._change(path, ours)
            yield self._change(cold.further_name(path, theirs), theirs)
        elif archive.holds_records(usual):
            yield self._change(path, merging.merge_records(usual, _texts(clash)).encode())
        elif layout.is_in_archive(usual):  # a daily log, as each branch had it
            yield self._change(path, merge.merge_lines(self.workspace.git, clash, True)[0])

    def _side(self, clash: Clash) -> int | None:
        """Whose generated text to keep: 1 is ours, 2 theirs, None if people edited both.

        The one that a person edited is kept, since a render can make the other again.
        """
        if layout.is_incident(clash.path):  # a closed one is not rendered again
            return 2 if OPEN.encode() in (clash.ours or b"") else 1
        base, ours, theirs = (self.prints.of(clash.path, content) for content in clash[1:])
        if theirs in (base, ours):
            return 1
        generated = {None, *written_versions(self.workspace, clash.path)}
        if ours == base or (ours in generated and theirs not in generated):
            return 2
        return 1 if theirs in generated else None


def _texts(clash: Clash) -> list[str]:
    return [decode(clash.path, content) for content in clash[1:]]


def _is_shrunk(clash: Clash) -> bool:
    is_marked = any(BEGIN.encode() in (content or b"") for content in clash[1:])
    return (
        is_marked
        and not layout.is_generated(clash.path)
        and any(_region(clash.path, text) for text in _texts(clash))
    )


def _shrunk_region(base: str, ours: str, theirs: str) -> str:
    """With the lines of both. A shrink tells its own from a person's by the ledger."""
    if ours == base or not ours:
        return theirs
    known = set(split_lines(base + ours))
    added = "".join(line for line in split_lines(without_frame(theirs)) if line not in known)
    listed = without_frame(ours)
    if listed and listed in ours:
        return ours.replace(listed, listed + added)
    return ours.replace(END, added + END)


def _region(path: str, text: str) -> str:
    start, stop = find_region(path, text) or (0, 0)
    return text[start:stop]


def _with_region(texts: list[str], regions: list[str], new: str) -> list[str]:
    pairs = zip(texts, regions, strict=True)
    return [text.replace(region, new) if region else text for text, region in pairs]
