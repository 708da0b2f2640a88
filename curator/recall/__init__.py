"""Find the lessons that fit a query or a moment."""
