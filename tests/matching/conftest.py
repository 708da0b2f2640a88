from dataclasses import dataclass, field

import pytest

from curator.matching import Matcher, relations
from curator.model import MatchText


@dataclass
class Memory:
    """Keeps entries, patterns and verdicts from night to night, as the ledger does."""

    matcher: Matcher
    items: list = field(default_factory=list)
    groups: dict = field(default_factory=dict)
    verdicts: dict = field(default_factory=dict)
    waiting: set = field(default_factory=set)

    def night(self, *texts, **options):
        """Entries are numbered from "0" in the order they are added."""
        for text in texts:
            statement, prose = (text, text) if isinstance(text, str) else text
            name = str(len(self.items))
            self.items.append(MatchText(name, statement, prose))
            self.groups[name] = name
            self.waiting.add(name)
        found = self.matcher.match(self.items, self.groups, self.waiting, self.verdicts, **options)
        self.waiting -= found.matched
        self.verdicts |= found.verdicts
        names = {name: min(joined, key=int) for joined in found.joins for name in joined}
        self.groups = {entry: names.get(name, name) for entry, name in self.groups.items()}
        return found

    @property
    def patterns(self):
        return [int(name) for name in self.groups.values()]

    @property
    def links(self):
        return relations(self.groups, self.verdicts, needed=3)


@pytest.fixture(scope="session")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("model-outputs")


@pytest.fixture
def remember(model_cache):
    return lambda kind="models", cache=model_cache, **options: Memory(
        Matcher(kind, cache, **options)
    )


@pytest.fixture(params=["models", "lexical"])
def memory(request, remember):
    return remember(request.param)
