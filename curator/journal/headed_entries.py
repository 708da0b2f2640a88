"""Decide whether a heading or a bold line begins one entry or a section, and where it ends."""

import re

from curator.journal.collector import SectionContext
from curator.journal.lines import Block
from curator.journal.names import ADVICE, CONTENT, names_many_lessons, normal, role_of, section_kind
from curator.journal.parts import is_metadata, keys_of, labelled, lead_label, lead_text
from curator.journal.titles import Title, heading_title, lead_title
from curator.text.advice import is_advice, is_claim, length
from curator.text.dates import DATE
from curator.text.lazy import regex
from curator.text.markup import inline, mask_code

_BOLD_LINE = regex(r"\*\*((?:(?!\*\*).)+)\*\*\.?[ \\]*(?=\n|\Z)", re.S)
_FIELD = regex(r"\*\*[^*]{1,40}(?:[:：]\*\*|\*\*[:：])")
# A field with one of these roles can carry an entry.
TEACHING = frozenset({*ADVICE, "lesson", "summary", "fix"})
# In a list of tagged remarks each tag is an entry, though it may be spelled like a field.
_TAG = regex(r"[A-Z][A-Z -]+")
_TAGGED = regex(r"\*\*[A-Z][A-Z\s-]+(?::\*\*|\*\*(?::|\s[-–—]))")


def begins_entry(blocks: list[Block], index: int, title: Title, section: SectionContext) -> bool:
    """Whether the heading at `index`, which has no YAML, is the title of one entry."""
    body = own_blocks(blocks, index)
    if title.id or title.announced:
        return True
    kind = section_kind(title.text)
    if kind and kind != "topic" and not (title.date and title.text and kind == "noise"):
        return False
    if section.type == "asset":
        return any(b.kind == "paragraph" or label_roles(b) for b in body) and bool(index)
    if _lists_bold_titles(body, title, is_file_title=_is_file_title(blocks, index)):
        return False
    if _has_fields(body, _field_headings(blocks, index + len(body) + 1, blocks[index]), section):
        return not title.label or any(b.kind == "paragraph" and label_roles(b) for b in body[:1])
    return not title.label and _titles_plain_text(blocks, index, title.text, section)


def _is_file_title(blocks: list[Block], index: int) -> bool:
    return not index and blocks[index].level == 1


def _titles_plain_text(blocks: list[Block], index: int, text: str, section: SectionContext) -> bool:
    """The same for a heading with no fields below it, where its wording must decide."""
    body, is_file_title = own_blocks(blocks, index), _is_file_title(blocks, index)
    if section.expects in ("diary", "nothing"):
        return False
    if body and (_TAGGED.match(lead_text(body[0])) or _is_dated_item(body[0])):
        return False
    after = blocks[index + len(body) + 1 : index + len(body) + 2]
    has_sections = bool(after) and after[0].level > blocks[index].level
    if is_claim(text) and (body or not has_sections or _is_order(text)):
        return (is_advice(text) and not has_sections) if is_file_title else _is_lesson(text, body)
    if section_kind(text) or is_file_title or section.expects == "log":
        return False
    return _titles_prose(blocks[index], text, body)


def _is_lesson(claim: str, body: list[Block]) -> bool:
    """A short claim above a list may be no more than the list's name."""
    listed = bool(body) and body[0].kind == "item"
    return not listed or length(claim) > 4 or (not section_kind(claim) and _is_order(claim))


def _titles_prose(heading: Block, topic: str, body: list[Block]) -> bool:
    prose = [b for b in body if b.kind in ("paragraph", "item") and not _is_fact(b)]
    if not prose or prose[0].kind == "item" or re.fullmatch(r"\*\*[^*]+\*\*:?", prose[0].text):
        return False
    if re.match(r"\d+[.)] ", heading.text):  # one of a numbered series, with its own prose
        return True
    return length(topic) > 3 or all(block.kind == "paragraph" for block in prose)


def entry_end(blocks: list[Block], index: int, *, native: bool) -> int:
    """The index of the first block after the entry whose heading is at `index`."""
    end, has_yaml = index + 1, False
    seen: set[str] = set()
    for at in range(index + 1, len(blocks)):
        block = blocks[at]
        if _is_boundary(blocks, at, index) or (native and _is_dated_item(block)):
            break
        if block.kind in ("yaml", "code"):
            if (has_yaml or not native) and stands_alone(block):
                break
            has_yaml = True
        if not native and block.kind == "paragraph" and (roles := label_roles(block)):
            # A second Learning after the Action is an entry that has lost its heading.
            if roles[0] == "lesson" and {"lesson", "action"} <= seen:
                break
            seen.update(roles)
        if block.kind != "rule":
            end = at + 1
    return end


def _is_boundary(blocks: list[Block], at: int, index: int) -> bool:
    """Whether the block at `at` ends any entry whose heading is at `index`."""
    block = blocks[at]
    if block.kind == "rule":
        return at > index + 1 and not _field_headings(blocks, at + 1, blocks[index], most=1)
    if block.kind == "heading":
        return not _is_subheading(blocks, at, blocks[index])
    if block.kind in ("marker", "own"):
        return True
    return block.number > 1 and _resumes_outer_list(block, blocks[index + 1 : at])


def label_roles(block: Block) -> list[str]:
    """The roles of the known labels in a paragraph or in an item's first paragraph."""
    return [role_of(label) or "other" for label, _ in labelled(lead_text(block)) if label]


def stands_alone(block: Block) -> bool:
    """Whether a YAML block is an entry in itself."""
    if block.kind == "yaml" and not block.text.partition("\n")[0]:
        roles = [role_of(key) for key in re.findall(r"(?<!\S)(\w+):\s", block.text)]
    else:
        roles = keys_of(block)
    dated = "date" in roles or "session" in roles
    teaches = not TEACHING.isdisjoint(roles) or (dated and {"title", "why"} <= set(roles))
    return teaches and (block.kind == "yaml" or dated or "feedback" in roles)


def own_blocks(blocks: list[Block], index: int) -> list[Block]:
    """What stands between the heading at `index` and the next one."""
    end = index + 1
    while end < len(blocks) and blocks[end].kind != "heading":
        end += 1
    return blocks[index + 1 : end]


def has_metadata(text: str, body: list[Block]) -> bool:
    """Whether a heading is followed by the YAML of a native entry."""
    for number, block in enumerate(body[:6]):
        if block.kind == "unclosed" or is_metadata(block, first=not number):
            title = heading_title(text)
            if block.kind == "unclosed" or stands_alone(block) or number:
                named = not section_kind(title.text) and length(title.text) > 3
                return bool(title.id) or is_claim(title.text) or (named and not number)
            return bool(title.id) or section_kind(title.text) not in ("generic", "lessons")
    return False


def bold_title(block: Block) -> str:
    """The bold line that opens a paragraph, unless it only names a field, a section or a topic."""
    if block.kind != "paragraph" or not block.text.startswith("**"):
        return ""
    found = _BOLD_LINE.match(mask_code(block.text))
    title = inline(block.text[: found.end(1) + 2]) if found else ""
    is_label = title.endswith((":", "：")) or role_of(title) or section_kind(title) == "lessons"
    return title if not is_label and (length(title) > 4 or is_claim(title)) else ""


def is_title_alone(block: Block) -> bool:
    return bool(bold_title(block) and _BOLD_LINE.fullmatch(mask_code(block.text)))


def adds_to_title(block: Block, before: Block) -> bool:
    """Whether a block goes on with the entry that a bold title began."""
    if block.kind not in ("paragraph", "item"):
        return block.kind in ("quote", "table", "echo")
    text, label = lead_text(block), lead_label(block)
    if label:
        return not names_many_lessons(label)
    if DATE.match(text.lstrip("*[(")):
        return False
    if block.kind == "item":
        return before.kind == "item" or inline(lead_text(before)).endswith((":", "："))
    # Any other bold opening is the next entry's.
    return not text.startswith("**") or bool(_FIELD.match(text))


def _lists_bold_titles(body: list[Block], title: Title, *, is_file_title: bool) -> bool:
    """Whether the fields below a heading belong to entries with bold titles, and not to it."""
    titles = [number for number, block in enumerate(body) if bold_title(block)]
    if not titles or is_advice(title.text) or any(map(label_roles, body[: titles[0]])):
        return False
    return is_file_title or (len(titles) > 1 and not is_claim(title.text) and not title.date)


def _resumes_outer_list(item: Block, before: list[Block]) -> bool:
    """Whether a rule, appended after a write-up, takes its number from a list above that."""
    if not lead_text(item).startswith("**") or label_roles(item)[:1] == ["problem"]:
        return False
    has_prose = any(block.kind == "paragraph" for block in before)
    return has_prose and all(block.number not in (item.number - 1, item.number) for block in before)


def _is_dated_item(block: Block) -> bool:
    return block.kind == "item" and bool(lead_title(inline(lead_text(block))).date)


def _is_order(text: str) -> bool:
    return bool(re.match(r"(?i)(?:always|never|don['’]t|do not|avoid|prefer|use) ", text))


def _is_fact(block: Block) -> bool:
    roles = label_roles(block)
    return bool(roles and labelled(lead_text(block))[0][0]) and CONTENT.isdisjoint(roles)


def _heading_role(block: Block) -> str | None:
    return role_of(re.sub(r"^\d+[.)] ", "", block.text))


def _field_headings(blocks: list[Block], start: int, parent: Block, most: int = 200) -> list[str]:
    """The roles of the headings directly below `parent` that are named like fields."""
    roles, level = [], 0
    for block in blocks[start : start + most]:
        if block.kind != "heading":
            continue
        level = level or block.level
        if block.level <= parent.level:
            break
        if block.level <= level and (role := _heading_role(block)):
            # A list of lessons is a section of entries, even beside "Context" or "Problem".
            plural = normal(block.text).endswith("s") and section_kind(block.text) == "lessons"
            roles.append("lessons" if plural else role)
        elif block.level <= level and not roles:
            break
    return roles


def _has_fields(body: list[Block], headings: list[str], section: SectionContext) -> bool:
    """Whether the labels and subheadings of a section are the fields of a single entry."""
    listed, written, tagged = _labels_in(body)
    roles = {*listed, *written, *headings}
    several = len(roles & CONTENT) > 1
    if section.expects in ("diary", "nothing"):
        return several and bool(roles & {"rule", "lesson"})
    if not written and any(listed.count(role) > 1 for role in ("problem", "rule", "fix")):
        return False
    if 1 < written.count("problem") == sum(role in TEACHING for role in written):
        return False
    return bool(
        CONTENT.intersection(written) - {"details", "title", "summary"}
        or {"session", "feedback"} <= roles
        or (tagged and roles & {"problem", "why"})
        or (several and roles & TEACHING - {"summary"})
        or ("summary" in headings and len(roles) > 1 and "lessons" not in roles)
    )


def _labels_in(body: list[Block]) -> tuple[list[str], list[str], bool]:
    """The roles of the labels in items and in paragraphs, and whether any label is a tag."""
    listed: list[str] = []
    written: list[str] = []
    tagged = False
    for block in body:
        if not (found := label_roles(block)):
            continue
        label, value = labelled(lead_text(block))[0]
        if _TAG.fullmatch(label) and role_of(label) not in ("problem", "why", *ADVICE):
            tagged = True
        elif value or not names_many_lessons(label):
            (written if block.kind == "paragraph" else listed).extend(found)
    return listed, written, tagged


def _is_subheading(blocks: list[Block], index: int, parent: Block) -> bool:
    """Whether a heading only divides the entry that `parent` began."""
    block = blocks[index]
    if block.level <= parent.level:
        return False
    body, text = own_blocks(blocks, index), inline(block.text)
    if _heading_role(block):
        return not (body and body[0].kind in ("yaml", "code") and "session" in keys_of(body[0]))
    title = heading_title(text)
    if title.id or title.date or title.fault or title.announced or has_metadata(text, body):
        return False
    if any(not TEACHING.isdisjoint(label_roles(b)) for b in body if b.kind == "paragraph"):
        return False
    if any("session" in label_roles(b) for b in body[:3]):
        return False
    nested = block.level > parent.level + 1 or section_kind(title.text) == "noise"
    return nested or not is_claim(title.text)
