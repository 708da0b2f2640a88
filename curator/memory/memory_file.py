"""Bring MEMORY.md up to date by splicing: only curator's own lines are ever touched."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from curator.memory import views
from curator.memory.outline import COUNT, STAMP, Bullet, Outline, Part, outline
from curator.model import Pattern
from curator.screening import find_secrets, redact
from curator.store.records import Shown
from curator.text import escape
from curator.text.digest import digest
from curator.text.markup import normal_form
from curator.text.phrases import some
from curator.text.regions import line_end

LABELS = ("Applies", "Why", "Caveat", "Contested", views.LABEL, "Evidence")
_DATED = re.compile(r"(.+) (\d{4}-\d\d-\d\d)")
OPENING = (
    "# Memory\n\n"
    "Lessons confirmed across sessions. Delete a bullet to reject it, or reword or move it: "
    "`curator` keeps your edits.\n"
)
NOTES = "- Notes on a bullet that was removed:"
_GAP = ""  # a blank line, unless there is one already


def render_memory(
    old: Outline,
    patterns: Sequence[Pattern],
    owners: Mapping[int, str],
    ever_shown: Mapping[str, Collection[str]],
    orphans: Collection[str],
    outdated_notes: Mapping[str, str],
) -> tuple[str, dict[str, Shown]]:
    """The new text and what it shows.

    `owners` gives each of our bullets' pattern, by line; `orphans` are the marks of the lines
    that stood under bullets which are now gone. `outdated_notes` are by entry.
    """
    if not "".join(old.lines).strip():
        old, owners = outline(OPENING), {}
    end = line_end("".join(old.lines))
    present = {owners.get(bullet.start): bullet for bullet in reversed(old.bullets)}
    wanted = {
        p.id: _draw(
            _as_typed(p, present.get(p.id)), end, outdated_notes.get(p.representative.id, "")
        )
        for p in patterns
    }
    text = _Splicer(old, end, wanted)
    for bullet in old.bullets:
        owner = owners.get(bullet.start)
        text.update(bullet, owner, ever_shown.get(owner or "", ()), orphans)
    text.add_new_bullets()
    text.drop_empty_headings()
    shown = {
        id_: Shown(text.headings[id_], bullet.mark, tuple(part.mark for part in bullet.parts))
        for id_, bullet in wanted.items()
    }
    if shown or old.stamp:
        text.stamp(f"<!-- curator:render {stamp_of(shown)} -->{end}")
    return text.joined(), shown


class _Splicer:
    """The old text, with what replaces each line and what goes before it."""

    def __init__(self, old: Outline, end: str, wanted: Mapping[str, Bullet]) -> None:
        self.old, self.end, self.wanted = old, end, wanted
        self.rank = {id_: number for number, id_ in enumerate(wanted)}
        self.slots = [[line] for line in old.lines]
        self.before: dict[int, list[str]] = defaultdict(list)
        self.headings: dict[str, str] = {}  # of each pattern that has its place
        self.sections: dict[str, list[tuple[Bullet, str]]] = defaultdict(list)
        self.emptied: set[str] = set()  # headings that have lost a bullet

    def update(
        self, bullet: Bullet, owner: str | None, ours: Collection[str], orphans: Collection[str]
    ) -> None:
        cut = _first_orphan(bullet.parts, ours, orphans)
        own, strays = replace(bullet, parts=bullet.parts[:cut]), bullet.parts[cut:]
        if owner is None and bullet.head.lines[0][0].isspace() and bullet.head.mark in orphans:
            lines, strays = [], bullet.parts
            self.emptied.add(bullet.heading)
        elif owner is None:
            lines = _lines(own)
        elif owner in self.wanted and owner not in self.headings:
            new = self.wanted[owner]
            lines = _updated_head(own, new) + _updated_parts(own, new, ours)
            self.headings[owner] = bullet.heading
            self.sections[_key(bullet.heading)].append((bullet, owner))
        else:
            lines = _theirs(own.parts, ours, self.end)
            self.emptied.add(bullet.heading)
        self.slots[bullet.start : bullet.end] = [
            lines + _theirs(strays, orphans, self.end),
            *([] for _ in range(bullet.start + 1, bullet.end)),
        ]

    def add_new_bullets(self) -> None:
        arrivals: dict[str, list[str]] = defaultdict(list)
        for id_ in (id_ for id_ in self.wanted if id_ not in self.headings):
            arrivals[_key(self.wanted[id_].heading)].append(id_)
        titled = {_key(title): (stop, title) for _, stop, title in reversed(self.old.headings)}
        for key, ids in sorted(arrivals.items()):
            title = titled[key][1] if key in titled else self.wanted[ids[0]].heading
            self.headings |= dict.fromkeys(ids, title)
            new = [line for id_ in ids for line in _lines(self.wanted[id_])]
            if key in self.sections:
                self._add_among(self.sections[key], ids)
            elif key in titled:
                self.before[titled[key][0]] += [_GAP, *new, _GAP]
                self.emptied.discard(title)
            else:
                self._add_section(key, title, new)

    def _add_among(self, neighbours: Sequence[tuple[Bullet, str]], ids: Sequence[str]) -> None:
        last = _after(self.old, neighbours[-1][0])
        for id_ in ids:
            later = (b.start for b, owner in neighbours if self.rank[owner] > self.rank[id_])
            self.before[next(later, last)] += _lines(self.wanted[id_])

    def _add_section(self, key: str, title: str, lines: Sequence[str]) -> None:
        keys = ((at, _key(name)) for at, _, name in self.old.headings)
        later = (at for at, other in keys if other in self.sections and other > key)
        heading = _heading(title) + self.end
        self.before[next(later, len(self.slots))] += [_GAP, heading, _GAP, *lines, _GAP]

    def drop_empty_headings(self) -> None:
        old, slots = self.old, self.slots
        stops = [start for start, _, _ in old.headings[1:]] + [len(slots)]
        for (start, end, title), stop in zip(old.headings, stops, strict=False):
            empty = not any(line.strip() for slot in slots[end:stop] for line in slot)
            if empty and title in self.emptied and old.lines[start].strip() == _heading(title):
                slots[start:stop] = [[] for _ in range(start, stop)]

    def stamp(self, line: str) -> None:
        old = self.old
        stamps = [n for n, text in enumerate(old.lines) if STAMP.fullmatch(text.strip())]
        for number in stamps:
            self.slots[number] = [line] if number == stamps[0] else []
        if not stamps:
            titled = bool(old.headings) and not "".join(old.lines[: old.headings[0][0]]).strip()
            at = old.headings[0][1] if titled else len(self.slots)
            self.before[at][:0] = [_GAP, line, _GAP]

    def joined(self) -> str:
        slots = enumerate([*self.slots, []])
        pieces = [piece for n, slot in slots for piece in (*self.before[n], *slot)]
        return self.old.bom + _joined(pieces, self.end)


def stamp_of(shown: Mapping[str, Shown]) -> str:
    rows = (f"{id_} {s.heading} {s.statement} {s.lines}" for id_, s in sorted(shown.items()))
    return digest("\n".join(rows))


def _draw(pattern: Pattern, end: str = "\n", outdated_note: str = "") -> Bullet:
    """The bullet that a pattern should have."""
    details = [
        ("Applies", pattern.context),
        ("Why", pattern.why),
        *(
            ("Caveat", caveat)
            for caveat in pattern.caveats
            if caveat not in pattern.reviewer_caveats
        ),
        *(("Contested", objection) for objection in pattern.objections),
        (views.LABEL, outdated_note),
        ("Evidence", evidence(pattern.sessions)),
    ]
    parts = [Part([f"  - {label}: {escape.inline(text)}{end}"]) for label, text in details if text]
    count = f"(confirmed {len(pattern.sessions)}x)"
    head = f"- **{escape.inline(pattern.statement)}** {count} <!-- {pattern.id} -->{end}"
    kept = [part for part in parts if pattern.hidden_lines.isdisjoint((part.label, part.mark))]
    # The title as the next run will read it, or that run would take the difference for an edit.
    title = outline(_heading(pattern.category)).headings[0][2]
    return Bullet(0, 0, title, Part([head]), kept)


def _heading(title: str) -> str:
    return "## " + re.sub(r"(?<!\S)#+$", r"\\\g<0>", escape.inline(title))


def _as_typed(pattern: Pattern, bullet: Bullet | None) -> Pattern:
    """The ledger has a rewording without its personal data; the person's own line keeps it."""
    if bullet and "REDACTED-" in pattern.statement:
        typed = bullet.statement
        if redact(typed) == pattern.statement and not find_secrets(typed):
            return replace(pattern, statement=typed)
    return pattern


def evidence(sessions: Sequence[str]) -> str:
    """The first few sessions. An author of several days in a row is named once."""
    names, last = [], None
    for session in sessions:
        dated = _DATED.fullmatch(session)
        names.append(dated[2] if dated and dated[1] == last else session)
        last = dated[1] if dated else None
    return some(names)


def _after(old: Outline, bullet: Bullet) -> int:
    """Where the next bullet goes, without parting this one from prose directly below it."""
    following = "".join(old.lines[bullet.end : bullet.end + 1])
    return bullet.start if following.strip() and following[0] not in "#-*" else bullet.end


def _key(heading: str) -> str:
    return normal_form(heading).casefold()


def _lines(bullet: Bullet) -> list[str]:
    return [line for part in (bullet.head, *bullet.parts) for line in part.lines]


def _updated_head(old: Bullet, new: Bullet) -> list[str]:
    """With the same words, it keeps a formatter's or a person's layout."""
    if old.mark != new.mark or old.id != new.id:
        return new.head.lines
    text, count = "".join(old.head.lines), COUNT.findall(new.head.text)[-1]
    found = list(COUNT.finditer(text))
    if found and found[-1][0].split() != count.split():
        text = text[: found[-1].start()] + count + text[found[-1].end() :]
    return [text]


def _updated_parts(old: Bullet, new: Bullet, ours: Collection[str]) -> list[str]:
    present = {part.mark for part in old.parts}
    wanted = {part.mark for part in new.parts}
    missing = [part for part in new.parts if part.mark not in present]
    parts: list[Part] = []
    for part in old.parts:
        if part.mark in wanted or part.mark not in ours:
            parts.append(part)
        elif successor := next((p for p in missing if p.label == part.label), None):
            missing.remove(successor)
            parts.append(successor)
    for part in reversed(missing):
        following = {p.mark for p in new.parts[new.parts.index(part) + 1 :]}
        parts.insert(
            next((n for n, p in enumerate(parts) if p.mark in following), len(parts)), part
        )
    return [line for part in parts for line in part.lines]


def _first_orphan(parts: Sequence[Part], ours: Collection[str], orphans: Collection[str]) -> int:
    """Where the lines of the next bullet begin, if only its first line was deleted."""
    marks = [part.mark for part in parts] if orphans else []
    strays = (n for n, m in enumerate(marks) if m in orphans and (m not in ours or m in marks[:n]))
    return next(strays, len(parts))


def _theirs(parts: Sequence[Part], ours: Collection[str], end: str) -> list[str]:
    """What a person wrote under a bullet outlives it, and must not join the bullet above."""
    lines = [line for part in parts if part.mark not in ours for line in part.lines]
    return [NOTES + end, *lines] if "".join(lines).strip() else []


def _joined(pieces: Sequence[str], end: str) -> str:
    text: list[str] = []
    gap = False
    for piece in pieces:
        if piece == _GAP:
            gap = True
            continue
        if text and not text[-1].endswith("\n"):
            text[-1] += end
        if gap and text and text[-1].strip() and piece.strip():
            text.append(end)
        text.append(piece)
        gap = False
    return "".join(text)
