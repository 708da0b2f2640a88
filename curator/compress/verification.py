"""What a page claims, and the test of that against the original turns."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from curator.agents.conversation import Turn
from curator.compress.model import Sentence
from curator.text.digest import digest

MIN_RECALL = 0.9
MIN_ACCURACY = 0.95
_ESCAPE = re.compile(r"\\(?=[^\w\s]|_)|`")


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    value: str
    turn: int
    date: dt.date | None
    unsure: bool


@dataclass(frozen=True, slots=True)
class Relation:
    type: str
    target: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Entity:
    id: str
    type: str
    name: str
    text: str
    status: str
    attributes: list[Attribute]
    relations: list[Relation] = field(default_factory=list)
    source_turn: int
    turns: list[int]
    trust_score: float
    last_updated: dt.datetime | None

    @classmethod
    def of(
        cls, source: Sentence, kind: str, name: str, status: str, attributes: list[Attribute]
    ) -> "Entity":
        return cls(
            id=f"{kind}-{digest(f'{source.place} {source.text} {status}', 8)}",
            type=kind,
            name=name,
            text=name,
            status=status,
            attributes=attributes,
            source_turn=source.turn.index,
            turns=[source.turn.index],
            trust_score=round(source.trust, 3),
            last_updated=source.turn.time,
        )


@dataclass(frozen=True, slots=True)
class Expected:
    """A fact is kept when any of its forms is in the memory."""

    forms: tuple[str, ...]
    turn: int | None
    kind: str

    def is_in(self, normal_text: str) -> bool:
        return any(mentions(normal_text, form) for form in self.forms)


@dataclass(frozen=True, slots=True)
class Score:
    kept: int
    total: int
    needed: float
    missed: tuple[Expected, ...]

    @property
    def share(self) -> float:
        return self.kept / self.total if self.total else 1.0

    @property
    def passed(self) -> bool:
        return self.share >= self.needed


@dataclass(frozen=True, slots=True)
class Verdict:
    constraints: Score
    given: Score  # the user's own expected facts
    recall: Score
    accuracy: Score

    @property
    def scores(self) -> tuple[Score, ...]:
        return self.constraints, self.given, self.recall, self.accuracy

    @property
    def passed(self) -> bool:
        return all(score.passed for score in self.scores)

    @property
    def rank(self) -> tuple[float, ...]:
        return self.passed, *(score.share for score in self.scores)


def normal(text: str) -> str:
    return " ".join(_ESCAPE.sub("", text).casefold().split())


def mentions(normal_text: str, form: str) -> bool:
    """As whole words: "$1" is not in "$1,290"."""
    form = normal(form)
    pattern = rf"(?<!\w)(?<!\d[:.,]){re.escape(form)}(?!\w|[:.,]\d)"
    return form in normal_text and bool(re.search(pattern, normal_text))


def verify(
    text: str,
    entities: Sequence[Entity],
    turns: Sequence[Turn],
    own: Sequence[Expected],
    given: Sequence[Expected],
) -> Verdict:
    body = normal(text)

    def score(facts: Sequence[Expected], needed: float) -> Score:
        missed = tuple(fact for fact in facts if not fact.is_in(body))
        return Score(len(facts) - len(missed), len(facts), needed, missed)

    wrong = tuple(fault for entity in entities for fault in _unsupported(entity, turns))
    return Verdict(
        constraints=score([fact for fact in own if fact.kind == "constraint"], 1.0),
        given=score(given, MIN_RECALL),
        recall=score(own, MIN_RECALL),
        accuracy=Score(len(entities) - len(wrong), len(entities), MIN_ACCURACY, wrong),
    )


def _unsupported(entity: Entity, turns: Sequence[Turn]) -> Iterator[Expected]:
    """The entity's first value with a word that is not in the turns it is said to come from."""
    said = set(re.findall(r"\w+", " ".join(turns[n].text for n in entity.turns).casefold()))
    for attribute in entity.attributes:
        if not said.issuperset(re.findall(r"\w+", attribute.value.casefold())):
            yield Expected((attribute.value,), attribute.turn, entity.type)
            return
