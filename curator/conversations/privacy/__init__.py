"""Replace the personal data and secrets in a conversation with stable placeholders."""

from curator.conversations.privacy.policy import Policy, load_policy
from curator.conversations.privacy.scrubbing import Event, Scrubbed, scrub

__all__ = ["Event", "Policy", "Scrubbed", "load_policy", "scrub"]
