"""Take a person's edits of the summary and of the agents' regions as that person's decisions."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from curator.errors import RefusedError
from curator.git.history import recent_changes
from curator.memory import listing_edits
from curator.memory.agent_files import FRAME
from curator.memory.guards import written_versions
from curator.memory.listing_edits import Edits, Listing, as_rule, lines_of, read_listing, typed
from curator.memory.outline import Bullet
from curator.memory.ownership import Fingerprints
from curator.memory.report import quoted
from curator.memory.rule_files import is_rule_file
from curator.memory.scoped import hidden_mark
from curator.memory.state import PendingState
from curator.memory.summary import UNSETTLED, scoped_lessons, summary_lines
from curator.memory.summary_file import Line, has_footer, mark_of
from curator.screening import redact
from curator.store import layout
from curator.store.records import Confirm, Decision, Mute, Reject, Reword
from curator.text import escape
from curator.text.markup import inline, normal_form
from curator.text.regions import region_of

_MOST_COMMITS = 30
_QUALIFIERS = re.compile(r"(?<=\)) (?=\()")


def read_listing_edits(pending: PendingState) -> None:
    """Record the decisions, and amend the pending MEMORY.md for what is written there by hand."""
    files = {file.path: file.content for file in pending.region_files}
    summary = pending.context.workspace.read(layout.SUMMARY) or b""
    if has_footer(summary.decode(errors="replace")):
        files[layout.SUMMARY] = summary
    every = (_File(pending, path, content) for path, content in files.items())
    edited = [file for file in every if not file.is_as_written()]
    decisions = _Decisions(pending, {m for f in edited if f.base for m in f.now.marks - {*f.base}})
    for file in edited:
        decisions.take(file)
    decisions.record()


class _File:
    """A file with a listing, and what the ledger and git know of its earlier versions."""

    def __init__(self, pending: PendingState, path: str, content: bytes | None) -> None:
        self.pending, self.path, self.content = pending, path, content
        self.workspace, self.known = pending.context.workspace, pending.ledger.listings
        self.now = self._read(content)
        self.base = self.known.lines(self.now.stamp)

    def is_as_written(self) -> bool:
        now = self.now
        if not now.bullets and not now.other and len(self.base) != 1:
            return True
        if not self.base:
            return self._was_logged(self.content)
        plain = not now.other and not any(bullet.parts for bullet in now.bullets)
        return plain and now.marks == self.base.keys()

    def is_new(self, mark: str) -> bool:
        """Whether the line came with this version."""
        earlier = self.known.after.get((self.path, self.now.stamp or ""), ())
        return any(mark not in self.known.lines(stamp) for stamp in earlier)

    def returned(self) -> list[Bullet]:
        """Lines of an earlier version that no merge accounts for."""
        stamps = (self.now.stamp, *self.known.latest[self.path])
        old = self.known.lesson_of.keys() - {mark for s in stamps for mark in self.known.lines(s)}
        found = [bullet for bullet in self.now.bullets if bullet.mark in old]
        return found if found and self.base and not (self.now.in_conflict or self._merges) else []

    def is_private(self) -> bool:
        """Whether its text is kept out of git."""
        file = next((f for f in self.pending.region_files if f.path == self.path), None)
        is_tracked = self.workspace.git.content(self.path) is not None
        return bool(file and not is_tracked and not file.is_ours_to_commit(self.workspace))

    @cached_property
    def last_written(self) -> Listing | None:
        """For a listing without a stamp, as older releases wrote: the logs tell their versions."""
        versions = (self.workspace.committed(self.path, commit) for commit, _ in self._history)
        return next((self._read(each) for each in versions if self._was_logged(each)), None)

    def is_deleted_by_hand(self, mark: str, has_newer_lines: bool) -> bool:
        """Not if taking one side of a merge, or of a part of it, explains that the line is gone."""
        if self.now.in_conflict:
            return False
        if not self.base:
            return not has_newer_lines and not self._merges
        if len(self.base) == 1 and not self.now.bullets and "#" not in self._text(self.content):
            return False  # emptied down to the stamp
        for result, sides in self._merges:
            if mark not in result.marks and any(
                mark not in self.known.lines(s.stamp) for s in sides
            ):
                return False
        if all(mark in self.known.lines(stamp) for stamp in self.known.latest[self.path]):
            return True
        # Branches differ on it, and a squash leaves no merge to ask. It must have gone by itself.
        earlier = (self._at(commit) for commit, _ in self._history)
        return not has_newer_lines and any(
            each.stamp == self.now.stamp and mark in each.marks for each in earlier
        )

    @cached_property
    def _history(self) -> list[tuple[str, list[str]]]:
        real = self.workspace.real_path(self.path)
        return recent_changes(self.workspace.git, real, _MOST_COMMITS)

    @cached_property
    def _merges(self) -> list[tuple[Listing, list[Listing]]]:
        """The result and the sides of each merge since curator wrote the listing."""
        merges = []
        if self.workspace.git.resolve("MERGE_HEAD"):
            merges.append((self.now, [self._at("HEAD"), self._at("MERGE_HEAD")]))
        for commit, parents in self._history:
            content = self.workspace.committed(self.path, commit)
            if self._was_logged(content):
                break
            if len(parents) > 1:
                merges.append((self._read(content), list(map(self._at, parents))))
        return merges

    @cached_property
    def _logged(self) -> set[str | None]:
        return set(written_versions(self.workspace, self.path)) - {None}

    def _was_logged(self, content: bytes | None) -> bool:
        with suppress(RefusedError):  # an old version with broken markers
            return Fingerprints(self.workspace).of(self.path, content) in self._logged
        return False

    def _at(self, revision: str) -> Listing:
        return self._read(self.workspace.committed(self.path, revision))

    def _read(self, content: bytes | None) -> Listing:
        return read_listing(self._text(content), FRAME)

    def _text(self, content: bytes | None) -> str:
        text = (content or b"").decode("utf-8-sig", "replace")
        if self.path == layout.SUMMARY:
            return text
        with suppress(RefusedError):
            return region_of(self.path, text)
        return ""


class _Decisions:
    """What the edits of all the files come to. The same edit in several files counts once."""

    def __init__(self, pending: PendingState, pasted: set[str]) -> None:
        """`pasted` has the marks of the lines that stand where curator did not write them."""
        self.pending, self.written, self.pasted = pending, pending.files.outline, pasted
        self.decisions: list[Decision] = []
        self.changed: dict[int, str] = {}  # lines of MEMORY.md
        self.added: list[str] = []
        # The new wording of each lesson that has been decided on; empty if it was deleted.
        self.decided = {r.pattern: r.statement for r in pending.records if isinstance(r, Reword)}

    def take(self, file: _File) -> None:
        base, other = file.base, file.now.other
        if not base and (last := file.last_written):
            base = {bullet.mark: self._lesson_in(bullet) or "" for bullet in last.bullets}
            other = [block for block in other if block not in last.other]
        generated = self._generated(file, base.values())
        texts = {mark: self._statement(mark, lesson) for mark, lesson in base.items()}
        edits = listing_edits.compare(file.now, texts, generated)
        self._take_deletions(file, edits, base, generated - base.keys())
        if edits == Edits():
            edits.added += self._put_back(file)
        blocks = [*map(typed, edits.added), *map(as_rule, other)]
        notes = list(self._notes(file, edits, {*base, *generated}))
        if (blocks or notes or edits.reworded) and file.is_private():
            blocks += (*map(typed, edits.reworded.values()), *notes)
            self.pending.kept_out_of_git[file.path] = "\n".join(blocks)
            self._say(file.path, "Moved the added text below the region, as git lacks the file.")
            return
        for mark, bullet in edits.reworded.items():
            if mark in self._further:
                self._hide(file.path, base[mark], mark)
                blocks.append(typed(bullet))
            else:
                self._reword(file.path, base[mark], texts[mark], bullet)
        if is_rule_file(file.path) and (blocks or notes):
            self.pending.kept_out_of_git[file.path] = "\n".join((*blocks, *notes))
            self._say(file.path, "Moved the added text below the region, where it keeps its globs.")
            return
        for block in (*blocks, *notes):
            self._add(file.path, block)

    def _take_deletions(
        self, file: _File, edits: Edits, base: Mapping[str, str], newer: set[str]
    ) -> None:
        # `scrub`, or a replacement throughout the repository, changes an entry and its line alike.
        restated = {line.pattern for line in self._wanted if mark_of(line.text) in newer}
        for mark in edits.deleted:
            text = self._statement(mark, base[mark])
            if not text or self.pending.ledger.resolve(base[mark]) in restated:
                continue
            # A rebase or a squash leaves just this where the other side of a conflict was taken.
            is_outvoted = mark in edits.displaced and file.is_new(mark)
            if is_rule_file(file.path) and mark in self.pasted:
                self._say(file.path, f"Put back {quoted(text)}: its card's `files` place it.")
            elif is_outvoted or not file.is_deleted_by_hand(mark, bool(newer)):
                self._say(file.path, f"Put back {quoted(text)}: a merge rejects nothing.")
            elif mark in self._further:
                self._hide(file.path, base[mark], mark)
            else:
                self._delete(file.path, base[mark], text)

    def _hide(self, path: str, lesson: str, mark: str) -> None:
        id_, rule = self.pending.ledger.resolve(lesson), self._further[mark]
        if (decision := Mute(id_, hidden_mark(rule), review=True)) not in self.decisions:
            self.decisions.append(decision)
            self._say(path, f"{quoted(rule)} stays out. Delete its card to stop its recall too.")

    def record(self) -> None:
        self.pending.record(self.decisions)
        if self.changed or self.added:
            self.pending.amend(listing_edits.amended(self.written, self.changed, self.added))

    def _generated(self, file: _File, listed: Collection[str]) -> set[str]:
        """The marks of the file's lines that curator wrote, in whichever version."""
        known = {*self.pending.ledger.listings.lesson_of, *(mark_of(w.text) for w in self._wanted)}
        marks = file.now.marks & known
        if not file.base:  # no stamp says what was written, so any lesson's words may have been
            lessons = {bullet.mark: self._lesson_in(bullet) for bullet in file.now.bullets}
            marks |= {m for m, id_ in lessons.items() if id_ is not None and id_ not in listed}
        return marks

    def _put_back(self, file: _File) -> Iterator[Bullet]:
        """Confirm each rejected lesson whose line is back, and give the lines that have none."""
        state, memory = self.pending.ledger, self.pending.memory
        for bullet in file.returned():
            id_ = state.resolve(state.listings.lesson_of[bullet.mark])
            if id_ not in memory.patterns:
                yield bullet
            elif memory.patterns[id_].status == "rejected" and id_ not in self.decided:
                self.decided[id_] = bullet.statement
                self.decisions.append(Confirm(id_, review=True))
                self._say(file.path, "A line was put back, which confirms its lesson.")

    @cached_property
    def _wanted(self) -> list[Line]:
        scoped = (each.line for each in scoped_lessons(self.pending).rules)
        return [*scoped, *summary_lines(self.pending, self.written)]

    @cached_property
    def _further(self) -> dict[str, str]:
        """The further rules of long write-ups, by mark. Editing one leaves its lesson as it is."""
        patterns, rules = self.pending.memory.patterns, scoped_lessons(self.pending).rules
        further = (r for r in rules if r.rule != patterns[r.line.pattern or ""].statement)
        return {mark_of(each.line.text): each.rule for each in further}

    @cached_property
    def _ever_said(self) -> dict[str, str]:
        """Each wording that a lesson has had, in normal form, with the lesson's id."""
        said = {text: "" for _, _, text in self.written.prose} | self.pending.wordings()
        said |= {lesson.statement: lesson.id for lesson in self.pending.memory.lessons}
        return {normal_form(inline(escape.block(text))): id_ for text, id_ in said.items()}

    def _lesson_in(self, bullet: Bullet) -> str | None:
        """The lesson that a line states, with nothing after it but remarks in brackets."""
        text = bullet.statement.removeprefix(UNSETTLED)
        ends = [len(text), *(found.start() for found in re.finditer(r" \(", text))]
        starts = (normal_form(text[:end]) for end in ends if end == len(text) or text[-1] == ")")
        return next((self._ever_said[s] for s in starts if s in self._ever_said), None)

    def _statement(self, mark: str, lesson: str) -> str:
        """What a line's lesson says now; empty if it is gone."""
        if mark in self._further:
            return self._further[mark]
        memory, id_ = self.pending.memory, self.pending.ledger.resolve(lesson)
        if found := memory.patterns.get(id_) or memory.by_hand.get(lesson):
            return found.statement
        return next((text for _, _, text in self.written.prose if mark_of(text) == mark), "")

    def _delete(self, path: str, lesson: str, statement: str) -> None:
        id_ = self.pending.ledger.resolve(lesson)
        pattern = self.pending.memory.patterns.get(id_)
        if (pattern and pattern.retired) or (id_ or statement) in self.decided:
            return
        self.decided[id_ or statement] = ""
        if pattern:
            self.decisions.append(Reject(id_, review=True))
            self._say(path, f"A line was deleted. `curator confirm {id_}` brings it back.")
            return
        for lines in lines_of(self.written, statement):
            self.changed |= dict.fromkeys(lines, "")
        self._say(path, f"Took {quoted(statement)} out of MEMORY.md, as its line was deleted.")

    def _reword(self, path: str, lesson: str, old: str, bullet: Bullet) -> None:
        id_ = self.pending.ledger.resolve(lesson)
        new = self._without_qualifiers(bullet.statement, id_, old)
        if normal_form(redact(new)) == normal_form(old) or self.decided.get(id_ or old) == new:
            return
        pattern = self.pending.memory.patterns.get(id_)
        if (id_ or old) in self.decided or (pattern and pattern.retired):
            self._add(path, f"- {escape.block(new)}\n")  # neither person's words may be lost
            return
        self.decided[id_ or old] = new
        if pattern:
            self.decisions.append(Reword(id_, redact(new), review=True))
        else:
            heads = {each.start: len(each.head.lines) for each in self.written.bullets}
            for lines in lines_of(self.written, old):
                self.changed |= dict.fromkeys(lines[: heads.get(lines.start)], "")
                self.changed[lines.start] = f"- {escape.block(new)}\n"
        self._say(path, f"Took {quoted(new)} as a rewording of {quoted(old)}.")

    def _without_qualifiers(self, text: str, id_: str, statement: str) -> str:
        """Without what curator put around the statement, since it will put that there again."""
        lines = (line.text for line in self._wanted if line.pattern == id_)
        line = next((line for line in lines if statement in line), statement)
        before, _, after = line.partition(statement)
        for qualifier in _QUALIFIERS.split(after.strip()):
            text = text.replace(qualifier, "")
        return " ".join(text.removeprefix(before).split())

    def _notes(self, file: _File, edits: Edits, ours: set[str]) -> Iterator[str]:
        """What was written below one of curator's lines, as rules that name that line."""
        for bullet in (bullet for bullet in file.now.bullets if bullet not in edits.added):
            for part in bullet.parts:
                if part.text and mark_of(inline(part.text)) not in ours:
                    yield as_rule(f"{part.text} (about: {bullet.head.text})")

    def _add(self, path: str, block: str) -> None:
        kept = [*(typed(bullet) for bullet in self.written.bullets), *self.added]
        is_kept = normal_form(block) in map(normal_form, kept)
        if not is_kept and f"\n{block}" not in "".join(self.written.lines).replace("\r\n", "\n"):
            self.added.append(block)
            words = quoted(" ".join(block.removeprefix("- ").split()))
            self._say(path, f"Kept {words} in MEMORY.md, as written by hand.")

    def _say(self, path: str, sentence: str) -> None:
        self.pending.decisions.append(redact(f"{path}: {sentence}"))
