"""The snapshot's first tier: who and what the memory knows of."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from curator.compress import phrasing
from curator.compress.analysis import cues
from curator.compress.analysis.model import Phrase, Sentence, Topic
from curator.compress.memory import Memory
from curator.text.digest import digest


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


def entities_of(memory: Memory) -> list[Entity]:
    """One for each statement, and a task for each topic that the user brought up."""
    topics = {}
    for number, chosen in memory.details.items():
        topic = memory.analysis.topics[number]
        phrases = [p for sentence, some in chosen.items() for p in some or _values(sentence)]
        if topic.title and phrases:
            topics[number] = _of_topic(topic, phrases)
    stated = [(sentence, _of_statement(memory, sentence)) for sentence in memory.statements]
    people = [(s, _of_person(s, entity)) for s, entity in stated if cues.PERSON.search(s.text)]
    stated = [
        (s, entity) for s, entity in stated if s.kind != "person" or not cues.PERSON.search(s.text)
    ] + people
    for sentence, entity in stated:
        if sentence.topic in topics:
            entity.relations.append(Relation("part_of", topics[sentence.topic].id))
    entities = sorted([*topics.values(), *(e for _, e in stated)], key=lambda e: e.source_turn)
    _relate_people(dict(people), entities)
    return entities


def _values(sentence: Sentence) -> list[Phrase]:
    current = (p.latest for p in sentence.phrases if p.sort != "term" and not p.withdrawn)
    return [phrase for phrase in current if sentence.kind != "detail" or phrase.live]


def _of_topic(topic: Topic, phrases: list[Phrase]) -> Entity:
    status = topic.outcome or "discussed"
    return _entity("task", topic.title, status, topic.sentences[0], phrases)


def _of_statement(memory: Memory, sentence: Sentence) -> Entity:
    status = "open" if sentence.kind == "task" else "active"
    return _entity(sentence.kind, memory.worded(sentence), status, sentence, _values(sentence))


def _of_person(sentence: Sentence, statement: Entity) -> Entity:
    """The one whom a statement tells of: someone named in it, or else the user."""
    names = [
        phrase.text for phrase in sentence.phrases if phrase.sort == "name" and not phrase.link
    ]
    identity = f"person-{statement.id.partition('-')[2]}"
    return replace(statement, id=identity, type="person", name=(*names, "user")[0], relations=[])


def _entity(kind: str, name: str, status: str, source: Sentence, phrases: list[Phrase]) -> Entity:
    phrases = sorted(phrases, key=lambda phrase: (phrase.sentence.order, phrase.start))
    sentences = [source, *(phrase.sentence for phrase in phrases)]
    turns = {sentence.turn.index for sentence in sentences}
    identity = f"{source.order} {source.text} {status in ('open', 'active')}"
    return Entity(
        id=f"{kind}-{digest(identity, 8)}",
        type=kind,
        name=name,
        text=name,
        status=status,
        attributes=[
            Attribute(phrasing.name_of(p) or p.sort, p.text, p.sentence.turn.index, p.day, p.unsure)
            for p in phrases
        ],
        source_turn=source.turn.index,
        turns=sorted(turns.union(*(phrase.echoes for phrase in phrases))),
        trust_score=round(source.trust, 3),
        last_updated=max((s.turn.time for s in sentences if s.turn.time), default=None),
    )


def _relate_people(people: dict[Sentence, Entity], entities: Iterable[Entity]) -> None:
    """Link each entity to the people whom it names, and each person to the user."""
    user = next((e for s, e in people.items() if not cues.TIE.search(s.text)), None)
    by_name: defaultdict[str, list[Entity]] = defaultdict(list)
    for sentence, person in people.items():
        if tie := cues.TIE.search(sentence.text):
            if user:
                person.relations.append(Relation(f"{tie[1].lower()}_of", user.id))
            for phrase in sentence.phrases[:3]:
                if phrase.sort == "name":
                    by_name[phrase.text.split()[0]].append(person)
    for entity in entities:
        words = {word.removesuffix("'s") for a in entity.attributes for word in a.value.split()}
        named = {p.id for word in words for p in by_name.get(word, ()) if p is not entity}
        entity.relations.extend(Relation("mentions", target) for target in sorted(named))
