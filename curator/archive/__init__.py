"""Move text out and back: ageing, the cold tier, shrinking and lost lessons."""
