"""English words that turn a piece of advice into its opposite."""

NEGATIONS = frozenset(["not", "no", "never", "avoid", "without", "stop"])
