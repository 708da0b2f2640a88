"""Read the facts that a user expects the memory to keep."""

import json
from typing import Any

from curator.compress.verification import Expected
from curator.errors import RefusedError

MOST_FACTS = 2_000
_SHAPE = 'Give one fact a line, or a JSON list of texts or of {"forms": ["…"], "turn": 3}.'


def read_expected(text: str, source: str) -> list[Expected]:
    if source.lower().endswith(".json") or text.lstrip().startswith(
        ("{", '["', "[{", "[\n", "[\r")
    ):
        facts = [_fact(item, source, n) for n, item in enumerate(_listed(text, source), 1)]
    else:
        lines = (line.strip().removeprefix("- ").strip() for line in text.splitlines())
        facts = [Expected((line,), None, "given") for line in lines if line and line[:2] != "# "]
    if not 0 < len(facts) <= MOST_FACTS:
        raise RefusedError(f"it must hold 1 to {MOST_FACTS:,} facts. {_SHAPE}", path=source, line=1)
    return facts


def _listed(text: str, source: str) -> list[Any]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise RefusedError(f"not valid JSON. {_SHAPE}", path=source, line=line) from error
    facts = document.get("facts") if isinstance(document, dict) else document
    return facts if isinstance(facts, list) else []


def _fact(item: Any, source: str, number: int) -> Expected:
    record = item if isinstance(item, dict) else {"forms": item}
    forms = next((record[key] for key in ("forms", "value", "text", "fact") if key in record), None)
    forms = forms if isinstance(forms, list) else [forms]
    if not forms or not all(isinstance(f, str | int | float) and str(f).strip() for f in forms):
        raise RefusedError(f"fact {number} has no text. {_SHAPE}", path=source)
    turn = record.get("turn")
    return Expected(tuple(map(str, forms)), turn if isinstance(turn, int) else None, "given")
