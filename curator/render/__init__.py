"""Data to Markdown."""
