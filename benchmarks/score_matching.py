"""Score the matcher, and the usual rules, on labelled corpora. docs/figures.md has the figures."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from pathlib import Path

import numpy as np
from corpora import CACHE, HELD_OUT, Corpus, Lessons, load

from curator.matching import Matcher, Relations, relations, trigram_similarity
from curator.matching.models import EMBEDDER, Embedder
from curator.matching.near_copies import tokenize

Outcome = tuple[dict[str, str], Relations]  # each entry's pattern, and the links between patterns


def joined(groups: Mapping[str, str], joins: Iterable[Iterable[str]]) -> dict[str, str]:
    groups = dict(groups)
    for patterns in joins:
        names = {groups[pattern] for pattern in patterns}
        groups.update({entry: min(names) for entry, name in groups.items() if name in names})
    return groups


def matched(corpus: Corpus, matcher: Matcher, nights: int = 1) -> Outcome:
    groups, verdicts = {}, {}
    for night in range(1, nights + 1):
        items = corpus.items[: len(corpus.items) * night // nights]
        new = {item.id: item.id for item in items if item.id not in groups}
        matches = matcher.match(items, groups | new, new, verdicts)
        groups = joined(groups | new, matches.joins)
        verdicts |= matches.verdicts
    return groups, relations(groups, verdicts, needed=3)


def by_rule(corpus: Corpus, alike: Callable[[str, str], bool]) -> Outcome:
    pairs = combinations(corpus.items, 2)
    joins = [(a.id, b.id) for a, b in pairs if alike(a.statement, b.statement)]
    return joined({item.id: item.id for item in corpus.items}, joins), Relations({}, {})


def usual_rules(corpus: Corpus) -> dict[str, Outcome]:
    texts = [item.statement for item in corpus.items]
    embedded = Embedder(EMBEDDER, None, CACHE, lambda *_: None).vectors(texts)
    vectors = dict(zip(texts, embedded, strict=True))
    rules = {
        "exact text": lambda a, b: tokenize(a) == tokenize(b),
        "trigram 0.8": lambda a, b: trigram_similarity(a, b) >= 0.8,
        "cosine 0.85": lambda a, b: np.dot(vectors[a], vectors[b]) >= 0.85,
        "cosine 0.7": lambda a, b: np.dot(vectors[a], vectors[b]) >= 0.7,
    }
    return {name: by_rule(corpus, alike) for name, alike in rules.items()}


def tally(corpus: Corpus, groups: Mapping[str, str], links: Relations) -> Counter[str]:
    patterns = _lessons_by_pattern(corpus, groups)
    main = {name: lessons.most_common(1)[0][0] for name, lessons in patterns.items()}
    accepted = [pair for pair in links.similar if main[pair[0]] == main[pair[1]]]
    large = [name for name, lessons in patterns.items() if lessons.total() >= 3]
    together = {Lessons(two) for lessons in patterns.values() for two in combinations(lessons, 2)}
    reported = {Lessons(main[name] for name in pair) for pair in links.conflicts} - corpus.unsure

    def is_sound(name: str) -> bool:
        pairs = [Lessons((main[name], lesson)) for lesson in patterns[name].elements()]
        agreeing = sum(len(pair) == 1 or pair in corpus.unsure for pair in pairs)
        return agreeing >= max(3, 0.75 * len(pairs)) and corpus.opposes.isdisjoint(pairs)

    return Counter(
        entries=len(groups),
        recurring=sum(count >= 3 for count in Counter(corpus.lessons.values()).values()),
        found=_found(patterns),
        reviewed=_found(_lessons_by_pattern(corpus, joined(groups, accepted))),
        suggestions=len(links.similar),
        large=len(large),
        sound=sum(map(is_sound, large)),
        opposites=len(corpus.opposes),
        merged=len(together & corpus.opposes),
        reported=len(reported),
        conflicts=len(reported & corpus.opposes),
    )


def _lessons_by_pattern(corpus: Corpus, groups: Mapping[str, str]) -> dict[str, Counter[str]]:
    patterns = defaultdict(Counter)
    for entry, name in groups.items():
        patterns[name][corpus.lessons[entry]] += 1
    return patterns


def _found(patterns: dict[str, Counter[str]]) -> int:
    tops = (lessons.most_common(1)[0] for lessons in patterns.values())
    return len({lesson for lesson, count in tops if count >= 3})


def describe(counts: Counter[str]) -> str:
    return (
        "found {found}/{recurring}, sound {sound}/{large}, opposites merged {merged}/{opposites}, "
        "conflicts {conflicts}/{opposites} in {reported} reported, "
        "after review {reviewed}/{recurring} from {suggestions} suggestions on {entries} entries"
    ).format_map(counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", nargs="*", type=Path, help="summed; by default the held-out two")
    parser.add_argument("--nights", type=int, default=1, help="feed each corpus in this many runs")
    parser.add_argument(
        "--matcher", choices=["models", "multilingual", "lexical"], default="models"
    )
    parser.add_argument("--embedder", help="another embedding model")
    parser.add_argument("--rules", action="store_true", help="score the usual rules too")
    options = parser.parse_args()
    matcher = Matcher(options.matcher, CACHE, embedder=options.embedder)
    for paths in [options.corpora] if options.corpora else [[path] for path in HELD_OUT]:
        totals = defaultdict(Counter)
        for corpus in map(load, paths):
            outcomes = usual_rules(corpus) if options.rules else {}
            outcomes[matcher.name] = matched(corpus, matcher, options.nights)
            for method, outcome in outcomes.items():
                totals[method].update(tally(corpus, *outcome))
        print(", ".join(path.stem for path in paths))
        for method, counts in totals.items():
            print(f"  {method}: {describe(counts)}")


if __name__ == "__main__":
    main()
