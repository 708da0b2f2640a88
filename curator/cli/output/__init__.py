"""Print results for a person at a terminal."""
