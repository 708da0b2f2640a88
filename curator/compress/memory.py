"""What has been chosen for the memory, and memory.md as its text."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from curator.agents.conversation import Turn
from curator.compress import phrasing
from curator.compress.analysis import Analysis
from curator.compress.analysis.model import Kind, Phrase, Sentence, Topic
from curator.compress.layout import Part, latest_turns, section, title
from curator.text.escape import block, code
from curator.text.phrases import counted


@dataclass(frozen=True, slots=True)
class Fuller:
    """A topic is told in its own clauses, or in whole sentences, rather than in bare phrases."""

    topic: int
    style: Literal["clauses", "sentences"]


# A value, a whole sentence, a turn word for word, a topic's bare title, or a file that was changed.
Item = Phrase | Sentence | Turn | Topic | Fuller | str

_SECTIONS: dict[Kind, str] = {
    "constraint": "Constraints",
    "decision": "Decisions",
    "preference": "Preferences",
    "person": "People",
    "task": "Open tasks",
}


@dataclass(frozen=True)
class Memory:
    thread: str
    analysis: Analysis
    items: tuple[Item, ...]
    open_tasks: int
    terse: bool = False  # even free talk is cut down to its phrases
    written_summary: tuple[Part, ...] | None = None  # by an outside judge

    @cached_property
    def statements(self) -> list[Sentence]:
        found = (i for i in self.items if isinstance(i, Sentence) and i.kind != "detail")
        return sorted(found, key=lambda sentence: sentence.order)

    @cached_property
    def recent(self) -> list[Turn]:
        return sorted((i for i in self.items if isinstance(i, Turn)), key=lambda turn: turn.index)

    @cached_property
    def files(self) -> list[str]:
        return sorted(item for item in self.items if isinstance(item, str))

    @cached_property
    def details(self) -> dict[int, dict[Sentence, list[Phrase] | None]]:
        """By topic, the phrases chosen from each sentence; None where it is given whole."""
        found: defaultdict[int, dict[Sentence, list[Phrase] | None]] = defaultdict(dict)
        for item in self.items:
            if isinstance(item, Phrase):
                phrases = found[item.sentence.topic].setdefault(item.sentence, [])
                if phrases is not None:
                    phrases.append(item)
            elif isinstance(item, Sentence) and item.kind == "detail":
                found[item.topic][item] = None
        return dict(sorted(found.items()))

    @cached_property
    def summary(self) -> list[Part]:
        if self.written_summary is not None:
            return list(self.written_summary)
        topics = self.analysis.topics
        styles = {item.topic: item.style for item in self.items if isinstance(item, Fuller)}
        parts = []
        for number, chosen in self.details.items():
            # The values of a request explain themselves; free talk needs its own words.
            if topics[number].is_request:
                least = "phrases"
            else:
                least = "clauses" if self.terse else "passages"
            parts.append(_part(topics[number], chosen, styles.get(number, least)))
        told = {part.first for part in parts}
        bare = [i for i in self.items if isinstance(i, Topic) and i.turns[0].index not in told]
        if bare:
            bare.sort(key=lambda topic: topic.turns[0].index)
            titles = ", ".join(dict.fromkeys(topic.title.lower() for topic in bare))
            span = bare[0].turns[0].index, bare[-1].turns[-1].index
            parts.insert(0, Part(*span, f"Also discussed: {titles}"))
        return parts

    def worded(self, sentence: Sentence) -> str:
        topic = self.analysis.topics[sentence.topic]
        one_of_many = topic.is_request and self.analysis.topics[-1].work_began > 0
        return phrasing.statement(sentence, topic.title if one_of_many else "")

    @cached_property
    def text(self) -> str:
        return "\n".join(self._blocks())

    def _blocks(self) -> Iterator[str]:
        yield title("Memory", self.thread, self.analysis.turns)
        for kind, heading in _SECTIONS.items():
            lines = [block(self.worded(s)) for s in self.statements if s.kind == kind]
            if kind == "task" and self.open_tasks > len(lines):
                lines.append(
                    f"({counted(self.open_tasks - len(lines), 'more open task')} left out)"
                )
            yield from section(heading, lines)
        if self.files:
            yield from section("Files changed", [", ".join(map(code, self.files))])
        yield from section("Summary, oldest first", [block(part.text) for part in self.summary])
        yield from latest_turns(self.recent)


def _part(topic: Topic, chosen: dict[Sentence, list[Phrase] | None], style: str) -> Part:
    title = topic.request_title[:1].upper() + topic.request_title[1:]
    text, speaker = "", "user"
    for sentence in sorted(chosen, key=lambda sentence: sentence.order):
        phrases = chosen[sentence]
        role = sentence.turn.role if style in ("sentences", "passages") or not phrases else ""
        if not phrases or (style == "sentences" and phrasing.is_current(sentence)):
            words = phrasing.whole(sentence)
        elif style == "phrases":
            words = phrasing.telegram(phrases, title)
        elif style == "passages":
            words = phrasing.passage(phrases)
        else:
            words = phrasing.excerpt(phrases)
        if text:
            text += " " if text[-1] in ".!?" else "; "
        if role and role != speaker:
            text += f"{role}: "
            speaker = role
        text += words
    if title:
        text = f"{title} ({topic.outcome}): {text}" if topic.outcome else f"{title}: {text}"
    return Part(topic.turns[0].index, topic.turns[-1].index, text)
