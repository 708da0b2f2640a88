"""The entries in a section that have no heading of their own: bullets, paragraphs, rows, blocks."""

import re
from collections.abc import Sequence
from dataclasses import replace

from curator.journal.collector import Collector, SectionContext
from curator.journal.fields import Values
from curator.journal.headed_entries import (
    TEACHING,
    adds_to_title,
    bold_title,
    is_title_alone,
    label_roles,
    stands_alone,
)
from curator.journal.headings import CONDITION_IN_TEXT, is_field_line
from curator.journal.lines import Block
from curator.journal.names import CONTENT, names_many_lessons, role_of, section_kind
from curator.journal.pairs import DECISIVE, json_pairs
from curator.journal.parts import (
    CALLOUT,
    Part,
    Piece,
    is_metadata,
    lead_label,
    lead_text,
    pair_parts,
    parts_of,
    without_number,
)
from curator.journal.titles import Title, heading_title, lead_title
from curator.text.advice import is_advice, is_claim, is_imperative, is_report, length, teaches
from curator.text.dates import BadValueError
from curator.text.filler import why_no_lesson
from curator.text.lazy import regex
from curator.text.markup import inline
from curator.text.sentences import sentences

_WORDS_IN_A_SENTENCE = 4
LOOSE_PROSE = "prose outside any section"
_NOT_WRITTEN_HERE = {"own": "curator's own output", "echo": "copied from an agent's context"}

_LAST_LABEL = regex(r"\s\*\*([^*]{1,60})(?::\*\*|\*\*:)$")
_LESSON_TAGS = (
    "keep|improve|fix|insight|avoid|lesson|learning|learned|til|gotcha|tip|pattern|rule|hard rule"
    "|important|note|warning|remember|mistake|bug|decision"
)
_LEAD = regex(r"(.{1,48}?)(?: ?[:：]| [-–—]+(?= ))\s*")
_LINK_TO_NOTE = regex(r"\**(?:\[[^\]]+\]\((?:#[^)]*|[^)]+\.md)\)|\[\[[^\]]+\]\])\**(?:\s*[-–—:]|$)")
_ABOUT_THE_FILE = regex(
    r"\b(?:this (?:file|log|journal|document|page)|here|below|entry|entries|append\w*|lessons?"
    r"|learnings?|add one|read (?:this|before)|format|template|shape|example)\b",
    re.I,
)
_THIS_FILE = regex(
    r"(?i)\bth(?:is|ese) (?:file|log|journal|document|page|list|notes?|lessons|learnings|entries)\b"
)


def is_lesson_label(block: Block) -> bool:
    """Whether a block starts with a label such as "Learnings for future iterations:"."""
    name = re.split("[:：]", inline(lead_text(block)[:200]), maxsplit=1)[0]
    return length(name) < 6 and section_kind(name) in ("lessons", "topic") and not is_claim(name)


class ListReader:
    """Reads the blocks of one section into a collector."""

    def __init__(self, found: Collector) -> None:
        self.found = found

    def read(
        self, blocks: list[Block], section: SectionContext, *, preamble: bool = False
    ) -> SectionContext:
        """Give the context as the section's own date and session lines leave it."""
        here, index, conditions = section, 0, _conditions_beside(blocks)
        while index < len(blocks):
            block, end = blocks[index], index + 1
            try:
                if block.kind in ("rule", "marker"):
                    here = section
                elif block.kind in _NOT_WRITTEN_HERE:
                    self.found.skip(_NOT_WRITTEN_HERE[block.kind])
                elif _states_facts(block):
                    section = self.stamped(section, [block])
                    here = section
                elif (titled := _titled_end(blocks, index, here)) > end:
                    end = titled
                    self._titled_entry(blocks[index:end], here)
                elif name := _bare_label(block, blocks[end : end + 1]):
                    self._group(block, name, section if block.kind == "paragraph" else here)
                    if block.kind == "paragraph" or len(block.children) == 1:
                        here = section.entered(name, self._written(block))
                elif name := _closing_label(block, here):
                    here = section.entered(name, self._written(block))
                else:
                    end = _run_end(blocks, index)
                    run, fields = blocks[index:end], _field_lines(blocks, end, here)
                    end += len(fields)
                    self._listed(run, fields, here, conditions, preamble and here is section)
            except BadValueError as error:
                self.found.warn(block.start, error)
            index = end
        return section

    def stamped(
        self, section: SectionContext, blocks: list[Block], parts: list[Part] | None = None
    ) -> SectionContext:
        """The context with the date, session and feedback that these blocks give to all below."""
        context = section.context + self.found.lines.written(blocks[0].start, blocks[-1].end) + "\n"
        try:
            parts = parts_of(blocks) if parts is None else parts
            values = Values([part for part in parts if part.role in DECISIVE])
        except BadValueError as error:
            self.found.warn(blocks[0].start, error)
            return replace(section, unsound=True)
        return replace(
            section,
            context=context,
            date=values.date or section.date,
            session=values.session or section.session,
            feedback=values.feedback or section.feedback,
            category=next((p.text for p in parts if p.role == "category"), section.category),
        )

    def _written(self, block: Block) -> str:
        lead = block.children[0] if block.kind == "item" else block
        written = self.found.lines.written(block.start, lead.end)
        # A paragraph needs a blank line after it, or it would run into the entry below.
        return f"{written}\n" if lead is block else written

    def _group(self, block: Block, name: str, section: SectionContext) -> None:
        if block.children[1:]:
            title = lead_title(name)
            section = replace(section, date=title.date or section.date)
            self.read(block.children[1:], section.entered(title.text, self._written(block)))

    def _listed(
        self,
        run: list[Block],
        fields: list[Block],
        section: SectionContext,
        conditions: dict[int, Block],
        preamble: bool,
    ) -> None:
        if len(run) == 1 and any(run[0] is each for each in conditions.values()):
            return self.found.skip("field line")
        beside = conditions.get(run[0].start)
        if beside and beside not in fields:
            section = replace(
                section, context=f"{section.context}- {inline(lead_text(beside))}\n\n"
            )
        return self._entry(run, section, preamble=preamble, fields=fields)

    def _entry(
        self,
        run: list[Block],
        section: SectionContext,
        *,
        preamble: bool,
        fields: Sequence[Block] = (),
    ) -> None:
        block, span = run[0], (run[0].start, run[-1].end)
        if block.kind == "table":
            return self._table(block, section)
        if block.kind == "code" and not (stands_alone(block) and is_metadata(block, first=True)):
            return None
        if (block.kind == "quote" and section.expects != "lessons") or self.found.too_large(*span):
            return None
        if block.kind == "json":
            parts = pair_parts(json_pairs(block.text))
            if not any(part.role in CONTENT for part in parts):
                raise BadValueError("no key of this line holds a lesson; name one `lesson`")
            return self.found.add(span, Title(""), parts, section)
        parts = parts_of(run)
        if block.kind in ("yaml", "code"):
            return self.found.add(span, Title(""), parts, section)
        return self._prose_entry(run, parts, fields, section, preamble=preamble)

    def _prose_entry(
        self,
        run: list[Block],
        parts: list[Part],
        fields: Sequence[Block],
        section: SectionContext,
        *,
        preamble: bool,
    ) -> None:
        block, span = run[0], (run[0].start, run[-1].end)
        title, marked = _take_lead(parts)
        said = [
            s for p in parts if p.role in CONTENT or p.role == "body" for s in sentences(p.text)
        ]
        if block.kind != "item" and preamble and not (marked or title.date):
            if _ABOUT_THE_FILE.search(" ".join(said)):
                return self.found.skip("introduction")
            if not any(map(teaches, said)):
                return self.found.skip(LOOSE_PROSE)
        if reason := _why_skipped(block, said, section, marked=marked):
            return self.found.skip(reason)
        if parts and parts[0].label.lower() == "decision":
            section = replace(section, type="decision")
        for line in fields:
            name, value = re.split("[:：]", inline(lead_text(line)), maxsplit=1)
            parts.append(Part(role_of(name) or "other", name, [Piece("text", value.strip())]))
        return self.found.add(span, title, parts, section, fields_end=(fields or run)[-1].end)

    def _titled_entry(self, run: list[Block], section: SectionContext) -> None:
        span = (run[0].start, run[-1].end)
        if not is_title_alone(run[0]):
            self._entry(run, section, preamble=False)
        elif not self.found.too_large(*span):
            title = heading_title(bold_title(run[0]))
            title.date = title.date or lead_title(inline(lead_text(run[1]))).date
            self.found.add(span, title, parts_of(run[1:]), section)

    def _table(self, table: Block, section: SectionContext) -> None:
        head, *rows = table.children
        names = [inline(cell.text) for cell in head.children]
        roles: list[str] = []
        if section.type not in ("asset", "project", "stack"):
            if TEACHING.isdisjoint(map(role_of, names)):
                roles = _guessed_roles(names, rows) if _is_for_lessons(section) else []
                if not roles:
                    return
            if section.expects == "nothing":
                return
        elif "title" not in map(role_of, names):
            names = ["name", *(name if role_of(name) else "purpose" for name in names[1:])]
        header = self.found.lines.written(head.start, head.end + 1)
        section = replace(section, context=section.context + header)
        roles = roles or [role_of(name) or "other" for name in names]
        for row in rows:
            cells = zip(roles, names, (inline(cell.text) for cell in row.children), strict=False)
            parts = [Part(role, name, [Piece("text", text)]) for role, name, text in cells if text]
            try:
                if not self.found.too_large(row.start, row.end):
                    self.found.add((row.start, row.end), Title(""), parts, section)
            except BadValueError as error:
                self.found.warn(row.start, error)


def _states_facts(block: Block) -> bool:
    if block.kind == "yaml":
        return not stands_alone(block)
    roles = label_roles(block)
    names = lead_label(block).lower() not in ("added", "day", "feedback")
    only_facts = bool(lead_label(block)) and CONTENT.isdisjoint(roles) and names
    return only_facts and len(block.children) < 2 and any(r in DECISIVE for r in roles)


def _bare_label(block: Block, following: list[Block]) -> str | None:
    """The name of a line that does a heading's job for the list below it."""
    markdown = lead_text(block)
    if not markdown or len(markdown) > 80:
        return None
    text = inline(markdown)
    name = text.rstrip(":： ")
    marked = name != text or re.fullmatch(r"\*\*[^*]+\*\*", markdown)
    below = block.children[1:] or following
    known = section_kind(name) not in (None, "topic") and length(name) > 0
    if ": " in name or not (marked or (known and block.children[1:])):
        return None
    if known:
        return name if role_of(name) not in TEACHING or name.endswith(("s", "ed")) else None
    return name if _names_a_topic(name, block, below) else None


def _names_a_topic(name: str, block: Block, below: list[Block]) -> bool:
    if role_of(name) in CONTENT or is_claim(name) or length(name) > 4:
        return False
    if block.kind == "item" and len(block.children) == 1:
        return False
    return not (below and (lead_label(below[0]) or below[0].kind == "code"))


def _conditions_beside(blocks: list[Block]) -> dict[int, Block]:
    """A "When:" line that is a block of its own, by the first line of the advice it goes with."""
    leads = {n: inline(lead_text(b)) for n, b in enumerate(blocks) if ":" in lead_text(b)[:30]}
    found = {n: text for n, text in leads.items() if CONDITION_IN_TEXT.match(text)}
    advice = {n for n in leads if found and role_of(lead_label(blocks[n])) in TEACHING}
    found = {n: text for n, text in found.items() if TEACHING.isdisjoint(label_roles(blocks[n]))}
    if not found or not advice:
        return {}
    step = -1 if min(found) - 1 in advice else 1  # a list keeps to one order
    return {blocks[n + step].start: blocks[n] for n in found if n + step in advice}


def _field_lines(blocks: list[Block], start: int, section: SectionContext) -> list[Block]:
    """The bullets from `start` on that only tell of the bullet before them."""
    end = start
    if blocks[start - 1].kind == "item" and section.type not in ("asset", "project", "stack"):
        while end < len(blocks) and _is_field_item(blocks[end]):
            end += 1
    return blocks[start:end]


def _is_field_item(block: Block) -> bool:
    if block.kind != "item" or len(block.children) != 1 or ":" not in lead_text(block)[:32]:
        return False
    text = inline(lead_text(block))
    # A date or a session counts in a key, and a trigger may lead into the next bullet.
    is_more = {*DECISIVE, *CONTENT} & {*label_roles(block)} or text.lower().startswith("trigger")
    return is_field_line(text) and not is_more


def _closing_label(block: Block, section: SectionContext) -> str | None:
    """The "Learnings:" that ends a paragraph of a work log and heads the list below it."""
    found = _LAST_LABEL.search(block.text) if section.expects in ("log", "diary") else None
    return found[1] if found and section_kind(found[1]) == "lessons" else None


def _guessed_roles(names: list[str], rows: list[Block]) -> list[str]:
    """In any language, a table of lessons tells what went wrong and then what to do.

    So the last column of sentences is the lesson. A table with only one such column is a list
    of reference, and gets no roles, unless an earlier column is named as the problem.
    """
    roles = [role_of(name) or "other" for name in names]
    wordy = [
        column
        for column, role in enumerate(roles)
        if role == "problem" or (role == "other" and _holds_sentences(rows, column))
    ]
    if len(wordy) < 2 or roles[wordy[-1]] == "problem":
        return []
    for column in wordy:
        roles[column] = "lesson" if column == wordy[-1] else "problem"
    return roles


def _holds_sentences(rows: list[Block], column: int) -> bool:
    return any(length(row.children[column].text) >= _WORDS_IN_A_SENTENCE for row in rows)


def _is_for_lessons(section: SectionContext) -> bool:
    """Whether the nearest heading says so, or there is none but the file's title."""
    return section.expects == "lessons" or (section.expects == "notes" and not section.category)


def _titled_end(blocks: list[Block], index: int, section: SectionContext) -> int:
    """The end of the entry whose bold title is at `index`, or `index` if there is none."""
    if section.expects not in ("lessons", "notes") or not bold_title(blocks[index]):
        return index
    end = index + 1
    while end < len(blocks):
        block = blocks[end]
        is_code = block.kind in ("code", "unclosed") and not stands_alone(block)
        if bold_title(block) or not (is_code or adds_to_title(block, blocks[end - 1])):
            break
        end += 1
    return end


def _run_end(blocks: list[Block], index: int) -> int:
    """The end of the blocks that make one entry with the block at `index`."""
    first = blocks[index]
    if first.kind not in ("paragraph", "item", "yaml", "code"):
        return index + 1
    if first.kind == "code" and not stands_alone(first):
        return index + 1
    seen = set(label_roles(first))
    end = index + 1
    while end < len(blocks):
        block, before = blocks[end], blocks[end - 1]
        role = role_of(lead_label(block))
        if block.kind == "code":
            belongs = not stands_alone(block)
        elif role:
            belongs = role not in seen and _continues(first, block, seen)
        elif block.kind == "item" and first.kind == "paragraph":
            leads = before.kind == "paragraph" and inline(before.text).endswith((":", "："))
            belongs = before.kind == "item" or (leads and bool(seen or is_advice(first.text)))
        else:
            belongs = block.kind == "unclosed"
        if not belongs:
            break
        seen.update(label_roles(block))
        end += 1
    return end


def _continues(first: Block, block: Block, seen: set[str]) -> bool:
    """Whether a block with a new label adds to the entry that `first` began."""
    label = lead_label(block)
    role, opening = role_of(label), role_of(lead_label(first))
    if role == "problem" and seen & TEACHING:
        return False
    if names_many_lessons(label):
        return False
    if first.kind != "item":
        return bool(opening) or role not in ("problem", "lesson", "date")
    if block.kind != "item" or label.isupper() or not opening:
        return False
    return role == "action" or role not in TEACHING or opening not in TEACHING


def _take_lead(parts: list[Part]) -> tuple[Title, bool]:
    """Take the date and tag off an entry's first words; also tell if it is marked as a lesson."""
    marked = any(part.role in TEACHING - {"summary", "fix"} for part in parts)
    if not parts or not parts[0].pieces or parts[0].pieces[0].kind == "code":
        return Title(""), marked
    part = parts[0]
    title = lead_title(part.pieces[0].text)
    text, title.text = title.text, ""
    if part.role == "body" and (lead := _LEAD.match(text)):
        tag = lead[1].strip()
        known = re.fullmatch(_LESSON_TAGS, tag, re.I) or section_kind(tag) == "lessons"
        if known and tag.lower() not in ("avoid", "do", "don't", "what to avoid", "mistake"):
            text = text[lead.end() :]
        marked = marked or bool(known and tag.lower() not in ("note", "bug", "fix"))
    elif len(parts) == 1 and part.role in ("notes", "problem", "fix", "details"):
        part.role = "body"
    part.pieces[:1] = [Piece("text", without_number(text))] if text else []
    return title, marked or any(tag.lower() in _LESSON_TAGS.split("|") for tag in title.tags)


def _why_skipped(
    block: Block, said: list[str], section: SectionContext, *, marked: bool
) -> str | None:
    markdown = lead_text(block)
    if _LINK_TO_NOTE.match(markdown) and section.type != "asset":
        return "index line"
    if re.match(r"\[[ xX]\] ", markdown) and section.expects != "lessons":
        return "status line"
    if _describes_file(block, said):
        return "introduction"
    reason = why_no_lesson(said, vouched=marked or section.expects == "lessons")
    if section.type in ("asset", "project", "stack"):
        return reason if reason == "placeholder" and said else None
    if reason or marked:
        return reason
    if section.expects in ("nothing", "diary"):
        return "outside a lessons section"
    return "status line" if section.expects == "log" and _is_chatter(block, said, section) else None


def _describes_file(block: Block, said: list[str]) -> bool:
    """Whether it is a callout about the file in which it stands."""
    callout = (
        CALLOUT.match(block.children[0].text) if block.kind == "quote" and block.children else None
    )
    if not callout:
        return False
    is_aside = callout[1].lower() in ("info", "abstract", "summary", "tldr", "todo")
    return bool(
        _THIS_FILE.search(" ".join(said))
        or (callout[2] and section_kind(callout[2]) == "noise")
        or (is_aside and _ABOUT_THE_FILE.search(" ".join(said)) and not any(map(teaches, said)))
    )


def _is_chatter(block: Block, said: list[str], section: SectionContext) -> bool:
    """Whether an unmarked line of a work log only tells how the work stands."""
    # A loop script appends the agent's last words below a heading that counts the rounds.
    if re.match(r"(?i)iteration|run", section.label or "") and block.kind == "paragraph":
        return not any(map(is_imperative, said))
    is_finding = is_claim(said[0]) and length(said[0]) > 6 and not any(map(is_report, said))
    return not (is_finding or any(map(teaches, said)))
