"""Refit curator/recall/rule_weights.json on the turns in data/turns/. Needs `scikit-learn`."""

import json
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from curator.recall.corrections import WEIGHTS, typed_sentences
from curator.recall.rule_cues import CUES, cues_in

TURNS = Path(__file__).parent / "data" / "turns"


def features(turn: str) -> list[bool]:
    found = {cue for sentence in typed_sentences(turn) for cue in cues_in(sentence)}
    return [cue in found for cue in CUES]


def main() -> None:
    rules, others = (
        (TURNS / name).read_text(encoding="utf-8").splitlines()
        for name in ("rules.txt", "others.txt")
    )
    labels = [1] * len(rules) + [0] * len(others)
    model = LogisticRegression(C=2).fit([features(turn) for turn in rules + others], labels)
    weights = zip(["bias", *CUES], [*model.intercept_, *model.coef_[0]], strict=True)
    rounded = {name: round(float(weight), 2) for name, weight in weights}
    WEIGHTS.write_text(json.dumps(rounded, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
