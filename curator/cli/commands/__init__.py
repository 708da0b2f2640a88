"""The commands, a module for each feature. Each parses its options and prints its result."""
