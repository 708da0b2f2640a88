"""Small helpers for text, with no state."""
