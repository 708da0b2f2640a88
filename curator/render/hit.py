"""A search hit as text."""

from curator.render.outdated import LABEL
from curator.render.readable import beyond, confidence_name, tier_name
from curator.results import Hit


def hit_text(hit: Hit) -> str:
    """As it is printed, and as a token budget counts it."""
    facts = (
        f"{hit.id}, {hit.status} {hit.session_count}x, {confidence_name(hit.confidence)}, "
        f"{hit.scope}, age tier: {tier_name(hit.tier)}, "
        f"freshness {hit.freshness:.2f}{' (faded)' if hit.stale else ''}"
    )
    below = [facts, *(f"Contested: {o}" for o in hit.objections)]
    if hit.outdated:
        below.append(f"{LABEL}: {hit.outdated}")
    below += beyond(hit.statement, hit.text)
    return "\n  ".join([hit.statement, *below])
