"""File what cards name, guess it for lessons with no card, and match commands and errors."""
