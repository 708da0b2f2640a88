"""A conversation within a token budget."""
