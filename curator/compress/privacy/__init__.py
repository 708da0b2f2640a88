"""Replace the personal data and secrets in a conversation with stable placeholders."""

from curator.compress.privacy.policy import Policy, load_policy
from curator.compress.privacy.scrubbing import Event, Scrubbed, scrub

__all__ = ["Event", "Policy", "Scrubbed", "load_policy", "scrub"]
