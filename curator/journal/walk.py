"""Walk a document's headings, and read each as one entry or as a section of entries."""

import re
from dataclasses import replace
from pathlib import PurePosixPath

from curator.agents.loading import is_instruction_file
from curator.journal.collector import Collector, SectionContext
from curator.journal.fields import stated_scope
from curator.journal.headed_entries import (
    begins_entry,
    entry_end,
    has_metadata,
    label_roles,
    own_blocks,
    stands_alone,
)
from curator.journal.lines import Block
from curator.journal.list_entries import ListReader, is_lesson_label
from curator.journal.names import CONTENT, normal, role_of, section_kind
from curator.journal.pairs import front_matter_pairs
from curator.journal.parts import Part, Piece, pair_parts, parts_of
from curator.journal.titles import LEARNING_NUMBER, Title, heading_title, lead_title, native_title
from curator.text.dates import DATE, BadValueError, date_of
from curator.text.lazy import regex
from curator.text.markup import inline

Stack = list[tuple[int, SectionContext]]  # the open headings' levels, and what each passes on

_BULLET = regex(r"\s*(?:[-*+•]|\d+[.)]) ")


def file_section(source: str) -> SectionContext:
    """What a file's name tells: a daily log has a date, and assets.md holds assets."""
    stem = PurePosixPath(source).stem
    if stem.lower() == "assets" or "archive/assets/" in source:
        return SectionContext(expects="lessons", type="asset")
    if found := DATE.fullmatch(stem[:10]):
        folders = PurePosixPath(source.lower()).parts[:-1]
        is_inbox = any("learning" in name or "lesson" in name for name in folders)
        is_daily = not is_inbox and (len(stem) == 10 or bool({"daily", "memory"} & set(folders)))
        try:
            return SectionContext(expects="diary" if is_daily else "notes", date=date_of(found))
        except BadValueError:
            return SectionContext(expects="diary" if is_daily else "notes")
    return SectionContext()


class Walk:
    """Reads the blocks of one file into a collector."""

    def __init__(self, blocks: list[Block], found: Collector) -> None:
        self.blocks = blocks
        self.found = found
        self.list_reader = ListReader(found)
        self.stack: Stack = []

    def resume(self, stack: Stack) -> None:
        """Read a later segment of a file, under the headings that the one before left open."""
        # The first block of a file is special, and this is not that.
        self.blocks, self.stack = [Block("marker", 0, 0), *self.blocks], list(stack)
        self._walk(1)

    def read(self, section: SectionContext) -> None:
        if self.blocks and self.blocks[0].kind == "yaml" and self._has_front_matter():
            head, self.blocks = self.blocks[0], self.blocks[1:]
            try:
                matter = pair_parts(
                    front_matter_pairs(self.found.lines.texts[head.start : head.end])
                )
                section = replace(section, files=stated_scope(matter))
                if section.expects != "diary" and self._is_one_entry(matter):
                    return self._whole_file(head, matter, section)
            except BadValueError as error:
                self.found.warn(head.start, error)
                section = replace(section, unsound=True)
            else:
                section = self.list_reader.stamped(section, [head], matter)
        return self._sections(section)

    def _has_front_matter(self) -> bool:
        head = self.blocks[0]
        if not head.text.partition("\n")[0]:
            return False
        return not stands_alone(head) or (
            "title:" in head.text and any(block.kind == "heading" for block in self.blocks)
        )

    def _is_one_entry(self, matter: list[Part]) -> bool:
        if is_instruction_file(self.found.source) and len(self.blocks) > 1:
            return False  # its `name` and `description` are for the agent's program
        headings = [(n, b) for n, b in enumerate(self.blocks) if b.kind == "heading"]
        if any(self._heads_an_entry(index) for index, _ in headings):
            return False
        roles = {role_of(block.text) for _, block in headings if block.level <= 3}
        if len(roles & (CONTENT - {"title"})) > 1:
            return True
        given = {normal(part.label): part.text for part in matter}
        name = given.get("name") or given.get("title")
        if not name or section_kind(name) in ("lessons", "generic", "rollup"):
            return False
        if "name" in given and ("description" in given or "type" in given):
            return True
        body = [block for block in self.blocks if block.kind != "heading"]
        flat = all(not index for index, _ in headings)
        return flat and (body[0].kind != "item" if body else not headings)

    def _heads_an_entry(self, index: int) -> bool:
        text = self.blocks[index].text
        title = heading_title(inline(text))
        is_stamped = bool(title.id or (title.date and index))
        return is_stamped or has_metadata(text, own_blocks(self.blocks, index))

    def _whole_file(self, head: Block, matter: list[Part], section: SectionContext) -> None:
        own = [block.kind in ("marker", "own") for block in self.blocks]
        end = own.index(True) if True in own else len(own)
        body, self.blocks = self.blocks[:end], self.blocks[end:]
        span = (head.start, body[-1].end if body else head.end)
        if not self.found.too_large(*span):
            title = Title("")
            if body and body[0].level == 1:
                title, body = heading_title(inline(body[0].text)), body[1:]
            native = any(part.role in ("session", "feedback") for part in matter) and any(
                normal(part.label) == "title" for part in matter
            )
            self.found.add(span, title, matter + parts_of(body), section, native=native)
        self._sections(section)

    def _sections(self, top: SectionContext) -> None:
        self.stack = [(0, top)]
        self._walk(0)

    def _walk(self, index: int) -> None:
        blocks, stack = self.blocks, self.stack
        while index < len(blocks):
            block = blocks[index]
            if block.kind != "heading":
                body = own_blocks(blocks, index - 1)
                section = self.list_reader.read(body, stack[-1][1], preamble=not index)
                stack[-1] = (stack[-1][0], section)
                index += len(body)
                continue
            while stack[-1][0] >= block.level:
                stack.pop()
            section, text, body = stack[-1][1], inline(block.text), own_blocks(blocks, index)
            native = bool(LEARNING_NUMBER.match(text)) or has_metadata(text, body)
            title = native_title(text) if native else heading_title(text)
            if native or begins_entry(blocks, index, title, section):
                end = entry_end(blocks, index, native=native)
                self._entry(blocks[index:end], title, section, native=native)
                index = end
                continue
            if role_of(text) == "date" and len(body) == 1 and DATE.match(body[0].text):
                stack[-1] = (stack[-1][0], self.list_reader.stamped(section, [block, *body]))
                index += 2
                continue
            is_title = block.level == 1 and (not index or text.lower().endswith(" log"))
            section = self._entered(block, title, body, is_title=is_title)
            stack.append((block.level, self.list_reader.read(body, section, preamble=is_title)))
            index += 1 + len(body)

    def _entered(
        self, heading: Block, title: Title, body: list[Block], *, is_title: bool
    ) -> SectionContext:
        stack = self.stack
        # "Task 2.2" follows "Task 2.1", whatever their heading levels say.
        while title.label and _series(stack[-1][1].label) == _series(title.label):
            stack.pop()
        outer = stack[-1][1]
        written = self.found.lines.written(heading.start, heading.end).rstrip() + "\n\n"
        if title.fault:
            self.found.warn(heading.start, title.fault)
        section = outer.entered("" if title.label else title.text, written)
        if is_title or title.date or outer.expects == "diary":
            # A file's title and the name of a day's work are not categories.
            section = replace(section, category=outer.category)
        if is_title and section.type == outer.type:
            is_log = bool(re.search(r"(?i)\bprogress\b", title.text)) and outer.expects == "notes"
            section = replace(section, expects="log" if is_log else outer.expects, rollup=False)
        if (title.label or title.date) and outer.expects != "diary":
            section = _day_of_work(section, outer, title, body)
        return replace(
            section,
            date=title.date or section.date,
            label=title.label or section.label,
            session=title.session or section.session,
            unsound=section.unsound or bool(title.fault),
        )

    def _entry(
        self, blocks: list[Block], title: Title, section: SectionContext, *, native: bool
    ) -> None:
        span = (blocks[0].start, blocks[-1].end)
        if self.found.too_large(*span):
            return
        try:
            parts = parts_of(blocks[1:])
            if native:
                self._warn_of_appended_bullet(blocks)
            if not native and parts and parts[0].role == "body":
                _take_dateline(title, parts[0], blocks[1])
            if title.id and re.fullmatch(r"[a-z_]+", title.text) and parts and not native:
                title.tags, title.text = (*title.tags, title.text), ""
            self.found.add(span, title, parts, section, native=native)
        except BadValueError as error:
            self.found.warn(span[0], error)

    def _warn_of_appended_bullet(self, blocks: list[Block]) -> None:
        # Only a warning: an entry whose extent hung on other entries would change as they left.
        kinds = [block.kind for block in blocks[1:3]]
        if kinds != ["code", "item"] or label_roles(blocks[2]):
            return
        if any(_BULLET.match(entry.text) for entry in self.found.entries):
            self.found.warn(
                blocks[2].start,
                "this bullet is read as part of the entry above; if it is a lesson of its own, "
                "put a `---` line before it, and if not, a line such as `Details:`",
            )


def _day_of_work(
    section: SectionContext, outer: SectionContext, title: Title, body: list[Block]
) -> SectionContext:
    """Below a date or a session's label, most lines tell what was done."""
    if any((title.label or len(b.children) > 1) and is_lesson_label(b) for b in body):
        return replace(section, expects="diary")
    if title.label or section.expects == "nothing":
        return replace(section, expects="lessons" if outer.expects == "lessons" else "log")
    return section


def _series(label: str | None) -> str | None:
    return label and re.sub(r"[\W\d].*", "", label).lower()


def _take_dateline(title: Title, part: Part, first: Block) -> None:
    """An entry may open with its date: "**2026-06-08, payment sync.** The job failed"."""
    if not part.pieces or title.date:
        return
    lead = lead_title(part.pieces[0].text)
    if lead.date or lead.fault:
        title.date, title.fault = lead.date, lead.fault
        bold = re.match(r"\*\*[^*]+\*\*", first.text)
        text = part.pieces[0].text.removeprefix(inline(bold[0])).strip() if bold else lead.text
        part.pieces[:1] = [Piece("text", text)] if text else []
