"""What shrinking has saved of each journal, and what it would save."""

from collections.abc import Mapping
from functools import partial

from curator.engine.archive import SHRUNK
from curator.engine.draft import Draft
from curator.engine.shrink import budgets_as_set, shrinkable_journals
from curator.render.region import outside_region
from curator.store.cache import Cache
from curator.text.tokens import count_tokens

_USUAL_BUDGET = 1_500


def tokens_before_shrinking(draft: Draft) -> dict[str, int]:
    """Each shrunk journal as it last stood, with every entry that a shrink has taken from it."""
    records = sorted((record for _, record in draft.files.records), key=lambda r: r.archived)
    shrunk = {r.source for r in records if r.reason == SHRUNK} & draft.files.parsed.keys()
    rests = {path: draft.files.contents[path].decode() for path in sorted(shrunk)}
    # Release 0.2.0 cut other text too, and kept it in a record of its own.
    rests |= {r.source: r.text for r in records if r.is_rest and r.source in draft.files.parsed}
    counts = Cache(draft.context.workspace.cache / "unshrunk-tokens", int)
    found = {}
    for path, rest in rests.items():
        taken = (r.text for r in records if r.source == path and r.reason == SHRUNK)
        text = "".join([outside_region(path, rest), *taken]).replace("\r\n", "\n")
        found[path] = counts.get("", text.encode(), partial(count_tokens, text))
    counts.save()
    return found


def tokens_if_shrunk(draft: Draft, tokens: Mapping[str, int]) -> dict[str, int]:
    """The budget of each journal that is over it. Working the real text out would be slow."""
    budgets = dict.fromkeys(shrinkable_journals(draft), _USUAL_BUDGET) | budgets_as_set(draft)
    return {path: budget for path, budget in budgets.items() if tokens[path] > budget}
