"""Tell a workspace whose lessons are not English that the default matcher cannot read them."""

from collections.abc import Collection, Iterable
from itertools import islice

from curator.engine.draft import Draft
from curator.matching.language import is_other_language
from curator.store.facts import Rematched

_ENOUGH = 3  # fewer could be the detector's mistakes, and are not worth a large download


def tell_of_other_languages(draft: Draft, new: Collection[str]) -> None:
    """Call it once `new` is matched. The ledger shows whether it was said, so in every clone."""
    context, state = draft.context, draft.state
    if context.settings.matcher != "models" or any(isinstance(f, Rematched) for f in draft.facts):
        return
    if not (fresh := _foreign(draft, state.judged.intersection(new))):
        return
    own = (batch for batch in state.batches.values() if batch.by == context.matcher.name)
    earlier = _foreign(draft, {id_ for batch in own for id_ in batch.entries}.difference(new))
    if earlier < _ENOUGH <= earlier + fresh:
        draft.warn(
            "Some lessons are not in English, so only their near copies are joined. To match them "
            "by meaning, run `curator run --rematch --matcher multilingual` (a download of "
            '1.1 GB), and keep it with `matcher = "multilingual"` in curator.toml.'
        )


def _foreign(draft: Draft, ids: Iterable[str]) -> int:
    """How many are plainly not English, counted no further than is needed."""
    statements = (draft.state.seen[id_].statement for id_ in ids if id_ in draft.state.seen)
    return len(list(islice(filter(is_other_language, statements), _ENOUGH)))
