"""The rules that people stated in past sessions, for someone to word or drop.

What is on it is a person's raw words. None of it is promoted, recalled or committed.
"""

import datetime as dt
import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from curator.agents import INSTRUCTION_FILES
from curator.agents.conversation import Conversation
from curator.agents.process import JudgeError
from curator.capture.inbox import Details, compose, record, session_and_stem
from curator.capture.past_sessions import (
    DROPPED,
    PastSession,
    Said,
    add_sessions,
    distinct,
    private,
    read_sessions,
    read_settled,
    reduced,
    session_label,
    settle,
    without_forks,
)
from curator.errors import NotFoundError, RefusedError
from curator.matching.near_copies import differ_in_a_name, plain_opposites, tokenize
from curator.memory.agent_files import instructions_in
from curator.memory.context import Context
from curator.memory.lookup import complete_id
from curator.model import Instruction
from curator.refine.judge import BATCH, ask_about_rules
from curator.results import SaidRuleInfo, SettledRule, TranscriptLesson
from curator.screening import hazard
from curator.store.inbox import session_file
from curator.store.workspace import Workspace
from curator.text.negations import NEGATIONS
from curator.text.phrases import printable, shorten
from curator.text.words import ROUTINE, words

_ENOUGH = 0.45  # lower joined more different rules than equal ones on public sessions
_CLAUSE_END = re.compile(r"(?i)[,;:.!?](?:\s|$)|\s[-–—]+\s|\b(?:but|because|since|so|just)\b")
_NEGATION = re.compile(
    rf"(?i)\b(?:{'|'.join(sorted(NEGATIONS))}|cannot|dont|instead of|rather than)\b|n['’]t\b"
)
Weigh = Callable[[str], dict[str, float]]  # a text's stems, each with how much it tells
_MOST_QUOTES = 3
_MOST_CHARACTERS = 1_000
Confirm = Callable[[str, str], None]  # is given the entry's id and its statement


class _Rule(NamedTuple):
    text: str
    weights: dict[str, float]
    forbidden: set[str]  # the stems that it has only after a negation
    wanted: set[str]


class RuleIndex:
    def __init__(self, texts: Iterable[str], weigh: Weigh) -> None:
        self._weigh = weigh
        self._rules: list[_Rule] = []
        self._having: dict[str, list[int]] = defaultdict(list)
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        rule = self._read(text)
        for stem in rule.weights or [""]:
            self._having[stem].append(len(self._rules))
        self._rules.append(rule)

    def same_as(self, text: str) -> Sequence[int]:
        """The positions of the texts that state this rule, closest first."""
        rule = self._read(text)
        near = {n for stem in rule.weights or [""] for n in self._having.get(stem, ())}
        scores = {n: _similarity(rule, self._rules[n]) for n in sorted(near)}
        return sorted((n for n in scores if scores[n] >= _ENOUGH), key=lambda n: -scores[n])

    def _read(self, text: str) -> _Rule:
        forbidden: set[str] = set()
        wanted: set[str] = set()
        for clause in _CLAUSE_END.split(text):
            before, *negated = _NEGATION.split(clause)
            wanted.update(self._weigh(before))
            if len(negated) == 1:  # "never commit without tests" forbids neither
                forbidden.update(self._weigh(negated[0]))
        weights = self._weigh(text)
        length = math.hypot(*weights.values())
        unit = {stem: weight / length for stem, weight in weights.items()}
        return _Rule(text, unit, forbidden - wanted, wanted - forbidden)


def _similarity(a: _Rule, b: _Rule) -> float:
    shared = a.weights.keys() & b.weights.keys()
    if len(shared) < 2:
        is_alike = a.weights.keys() == b.weights.keys() and tokenize(a.text) == tokenize(b.text)
        return float(is_alike)
    cosine = sum(a.weights[stem] * b.weights[stem] for stem in shared)
    return 0 if cosine < _ENOUGH or _are_opposed(a, b) else cosine


def _are_opposed(a: _Rule, b: _Rule) -> bool:
    turned = (a.forbidden & b.wanted) | (b.forbidden & a.wanted)
    # If both forbid something, a word that they merely place differently is no dispute.
    if len(turned) > len(a.forbidden & b.forbidden):
        return True
    return plain_opposites(a.text, b.text) or differ_in_a_name(a.text, b.text)


class Saying(NamedTuple):
    key: str
    said: Said
    session: PastSession


@dataclass
class Group:
    """The times that one rule was said, oldest first."""

    sayings: list[Saying] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"r-{self.sayings[0].key}"

    @property
    def best(self) -> Said:
        return max((saying.said for saying in self.sayings), key=lambda said: said.score)

    @property
    def sessions(self) -> int:
        return len(distinct(saying.session for saying in self.sayings))

    def outcomes(self, settled: Mapping[str, str]) -> set[str]:
        return {settled[saying.key] for saying in self.sayings if saying.key in settled}


def rule_index(texts: Iterable[str]) -> RuleIndex:
    return RuleIndex(texts, lambda text: {s: 0.5 if s in ROUTINE else 1 for s in words(text)})


def grouped(sessions: Iterable[PastSession]) -> list[Group]:
    """Those said in the most sessions first. The sessions have been through `without_forks`."""
    sayings = [Saying(k, said, s) for s in distinct(sessions) for k, said in s.rules.items()]
    # Oldest first, so that a rule keeps its id when it is said again.
    sayings.sort(key=lambda s: (s.session.day or dt.date.max, s.said.place.time or 0, s.key))
    index, homes = rule_index(()), list[Group]()
    for saying in sayings:
        alike = index.same_as(saying.said.statement)
        homes.append(homes[alike[0]] if alike else Group())
        homes[-1].sayings.append(saying)
        index.add(saying.said.statement)
    groups = {group.id: group for group in homes}.values()
    return sorted(groups, key=lambda group: (-group.sessions, -group.best.score))


def waiting(workspace: Workspace, new: Iterable[tuple[str, PastSession]] = ()) -> list[Group]:
    """Those that nobody has worded or dropped. `new` counts as if it were stored."""
    sessions, settled = read_sessions(workspace), read_settled(workspace)
    for id_, session in new:
        sessions.setdefault(id_, PastSession()).absorb(session)
    groups = grouped(without_forks(sessions).values())
    return [group for group in groups if not group.outcomes(settled)]


class Gathered:
    """What one `capture transcripts` has read. Only what is needed of each session is held."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._sessions: list[tuple[str, PastSession]] = []
        self._first_seen: dict[str, tuple[str, Path]] = {}

    def add(self, path: Path, conversation: Conversation) -> None:
        session = reduced(conversation)
        self._sessions.append((conversation.id, session))
        for key in session.rules:
            self._first_seen.setdefault(key, (session_label(conversation), path))

    def rows(self) -> list[TranscriptLesson]:
        """One for each turn that was read now and still waits, in the shortlist's order."""
        groups = waiting(self._workspace, self._sessions) if self._first_seen else []
        return [
            TranscriptLesson(
                kind="rule",
                statement=said.statement,
                quote=said.quote,
                session=self._first_seen[key][0],
                transcript=str(self._first_seen[key][1]),
            )
            for group in groups
            for key, said, _ in group.sayings
            if key in self._first_seen
        ]

    def save(self) -> None:
        if self._sessions:
            add_sessions(self._workspace, self._sessions)


def find(groups: Iterable[Group], reference: str) -> Group:
    by_key = {f"e-{saying.key}": group for group in groups for saying in group.sayings}
    with suppress(RefusedError):  # too short to tell
        if key := complete_id(reference.strip().lower().removeprefix("r-"), by_key):
            return by_key[key]
    raise NotFoundError(
        f"`{shorten(reference, 80)}` is not the id of one rule that waits. "
        "`curator said list` gives the ids."
    )


def hand_written(workspace: Workspace) -> Iterator[Instruction]:
    """What the agents' instruction files say, whether or not curator keeps a region in them."""
    for path in dict.fromkeys(file.path for file in INSTRUCTION_FILES.values()):
        with suppress(RefusedError):  # `check` and `run` report a file that cannot be read
            yield from instructions_in(workspace.real_path(path), workspace.read_text(path))


def shortlist(workspace: Workspace) -> list[SaidRuleInfo]:
    groups = waiting(workspace)
    instructions = list(hand_written(workspace)) if groups else []
    index = rule_index(instruction.statement for instruction in instructions)

    def info(group: Group) -> SaidRuleInfo:
        said = sorted((saying.said for saying in group.sayings), key=lambda each: -each.score)
        quotes = list(dict.fromkeys(each.quote for each in said))[:_MOST_QUOTES]
        there = next((instructions[n] for s in said for n in index.same_as(s.statement)), None)
        return SaidRuleInfo(
            id=group.id,
            statement=group.best.statement,
            quotes=quotes,
            session_count=group.sessions,
            last_said=max(filter(None, (s.session.day for s in group.sayings)), default=None),
            already_in=f"{there.source}:{there.line}" if there else None,
            held=next(filter(None, map(hazard, [group.best.statement, *quotes])), None),
        )

    return [info(group) for group in groups]


def said_rules(context: Context) -> list[SaidRuleInfo]:
    return shortlist(context.workspace)


def word(
    context: Context, reference: str, text: str, dry_run: bool, confirm: Confirm | None = None
) -> SettledRule:
    """Only a person's wording comes with `confirm`."""
    group = find(waiting(context.workspace), reference)
    return _word(context, group, text, "transcript", dry_run, confirm)


def drop(context: Context, references: Sequence[str], dry_run: bool) -> list[SettledRule]:
    open_groups = waiting(context.workspace)
    groups = {g.id: g for g in (find(open_groups, each) for each in references)}
    return [_drop(context, group, dry_run) for group in groups.values()]


def judge(context: Context, command: str | None, dry_run: bool) -> list[SettledRule]:
    command = command or context.settings.judge
    if not command:
        raise RefusedError("There is no judge. Name one, as in `--judge 'claude -p'`.")
    groups = {group.id: group for group in waiting(context.workspace)}
    # One that an instruction file holds needs a person's rewording there, not a second copy.
    rules = [r for r in said_rules(context) if r.id in groups and not (r.held or r.already_in)]
    if not rules:
        return []
    try:
        verdicts = ask_about_rules(rules[:BATCH], command, context.settings.judge_timeout)
    except JudgeError as error:
        raise JudgeError(f"The judge settled nothing: {error}. The rules still wait.") from error
    settled = []
    for rule, answer in verdicts:
        try:
            if answer.verdict == "drop":
                settled.append(_drop(context, groups[rule.id], dry_run))
            elif answer.verdict == "rule":
                wording = answer.wording or ""
                settled.append(_word(context, groups[rule.id], wording, "judge", dry_run))
        except RefusedError as error:
            context.warn([f"The judge's wording of {rule.id} was passed over. {error}"])
    return settled


def _word(
    context: Context,
    group: Group,
    text: str,
    source: str,
    dry_run: bool,
    confirm: Confirm | None = None,
) -> SettledRule:
    line = " ".join(text.split())
    if not 0 < len(line) <= _MOST_CHARACTERS or printable(line) != line:
        raise RefusedError(f"Give a wording of 1 to {_MOST_CHARACTERS:,} printable characters.")
    session, _ = session_and_stem(context, None)
    path = session_file(f"said-{context.today}-{group.id}", ".md")
    details = Details(correction=True, source=source)
    entry = compose(
        private(line, str(context.workspace.root)), session, context.today, details, path
    )
    written = record(context, path, entry, (), dry_run) or entry.written
    if not dry_run:
        if confirm:  # first: if it fails, the rule still waits and can be worded again
            confirm(written.key, written.statement)
        settle(context.workspace, {saying.key: written.key for saying in group.sayings})
    return SettledRule(
        id=group.id,
        outcome="confirmed" if confirm else "reported",
        statement=written.statement,
        entry=written.key,
        dry_run=dry_run,
    )


def _drop(context: Context, group: Group, dry_run: bool) -> SettledRule:
    if not dry_run:
        settle(context.workspace, {saying.key: DROPPED for saying in group.sayings})
    statement = group.best.statement
    return SettledRule(id=group.id, outcome="dropped", statement=statement, dry_run=dry_run)
