"""The snapshot's first tier: who and what the memory knows of."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from curator.compress.cues import PERSON, TIE
from curator.compress.model import (
    Phrase,
    Sentence,
    Topic,
)
from curator.compress.tiers import phrasing
from curator.compress.verification import Attribute, Entity, Relation


def entities_of(
    statements: dict[Sentence, str],
    topics: Sequence[Topic],
    details: dict[int, dict[Sentence, list[Phrase] | None]],
) -> list[Entity]:
    """One for each statement, and a task for each topic that the user brought up."""
    tasks = {}
    for number, chosen in details.items():
        topic = topics[number]
        phrases = [p for sentence, some in chosen.items() for p in some or _values(sentence)]
        if topic.title and phrases:
            status = topic.outcome or "discussed"
            tasks[number] = _entity(topic.sentences[0], "task", topic.title, status, phrases)
    stated = [
        pair for sentence, text in statements.items() for pair in _of_statement(sentence, text)
    ]
    for sentence, entity in stated:
        if sentence.topic in tasks:
            entity.relations.append(Relation("part_of", tasks[sentence.topic].id))
    entities = sorted([*tasks.values(), *(e for _, e in stated)], key=lambda e: e.source_turn)
    _relate_people({s: entity for s, entity in stated if entity.type == "person"}, entities)
    return entities


def _of_statement(sentence: Sentence, text: str) -> list[tuple[Sentence, Entity]]:
    """The statement, and the one whom it tells of: someone named in it, or else the user."""
    status = "open" if sentence.section == "task" else "active"
    entity = _entity(sentence, sentence.section or "", text, status, _values(sentence))
    if not PERSON.search(sentence.text):
        return [(sentence, entity)]
    name = next((p.text for p in sentence.phrases if p.sort == "name" and not p.link), "user")
    identity = f"person-{entity.id.partition('-')[2]}"
    person = replace(entity, id=identity, type="person", name=name, relations=[])
    return [
        (sentence, each) for each in ([person] if entity.type == "person" else [entity, person])
    ]


def _entity(source: Sentence, kind: str, name: str, status: str, phrases: list[Phrase]) -> Entity:
    phrases = sorted(phrases, key=lambda phrase: (phrase.sentence.place, phrase.start))
    turns = [source.turn, *(phrase.sentence.turn for phrase in phrases)]
    attributes = [
        Attribute(phrasing.name_of(p) or p.sort, p.text, p.sentence.turn.index, p.day, p.unsure)
        for p in phrases
    ]
    return replace(
        Entity.of(source, kind, name, status, attributes),
        turns=sorted({turn.index for turn in turns}.union(*(phrase.echoes for phrase in phrases))),
        last_updated=max((turn.time for turn in turns if turn.time), default=None),
    )


def _values(sentence: Sentence) -> list[Phrase]:
    current = (p.latest for p in sentence.phrases if p.sort != "term" and not p.withdrawn)
    return [phrase for phrase in current if sentence.section != "detail" or phrase.live]


def _relate_people(people: dict[Sentence, Entity], entities: Iterable[Entity]) -> None:
    """Link each entity to the people whom it names, and each person to the user."""
    user = next((e for s, e in people.items() if not TIE.search(s.text)), None)
    by_name: defaultdict[str, list[Entity]] = defaultdict(list)
    for sentence, person in people.items():
        if tie := TIE.search(sentence.text):
            if user:
                person.relations.append(Relation(f"{tie[1].lower()}_of", user.id))
            for phrase in sentence.phrases[:3]:
                if phrase.sort == "name":
                    by_name[phrase.text.split()[0]].append(person)
    for entity in entities:
        words = {word.removesuffix("'s") for a in entity.attributes for word in a.value.split()}
        named = {p.id for word in words for p in by_name.get(word, ()) if p is not entity}
        entity.relations.extend(Relation("mentions", target) for target in sorted(named))
