"""The hand-off of a coding session: whole sentences from it, under what a successor will ask."""
