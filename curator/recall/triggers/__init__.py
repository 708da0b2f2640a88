"""Commands, errors and paths: the queries that are matched exactly, not by similarity."""
