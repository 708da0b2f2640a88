"""Commands, errors and paths: the moments that are matched exactly, not by likeness."""
