"""Turn the lessons that coding agents jot down into a small, trusted memory in git."""
