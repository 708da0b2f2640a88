"""A conversation's turns, their privacy and their analysis."""
