"""A search hit as text."""

from curator.render.outdated import LABEL
from curator.render.readable import beyond
from curator.results import Hit
from curator.text.phrases import counted


def hit_text(hit: Hit) -> str:
    """As it is printed, and as a token budget counts it."""
    below = [", ".join(_labels(hit)), *(f"Contested: {o}" for o in hit.objections)]
    if hit.outdated:
        below.append(f"{LABEL}: {hit.outdated}")
    below += beyond(hit.statement, hit.text)
    return "\n  ".join([hit.statement, *below])


def _labels(hit: Hit) -> list[str]:
    """Its support, and whatever is unusual about it. `show` and JSON have the rest."""
    support = counted(hit.session_count, "session")
    if hit.status != "candidate":
        support = f"{hit.status} {hit.session_count}x" if hit.session_count else hit.status
    unusual = {
        hit.scope: hit.scope != "project",
        "held": hit.held,
        "expired": hit.expired,
        "faded": hit.stale and not hit.expired,
    }
    return [hit.id, support, *(label for label, applies in unusual.items() if applies)]
