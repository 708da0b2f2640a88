"""Find the lessons that fit a search, or what an agent is doing."""
