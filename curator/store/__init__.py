"""Stored formats, settings, the cache and the transaction."""
