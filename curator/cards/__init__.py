"""Define, verify and match a card: what a lesson says, and when it applies."""
