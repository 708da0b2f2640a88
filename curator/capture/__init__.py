"""Bring lessons into the inbox."""
