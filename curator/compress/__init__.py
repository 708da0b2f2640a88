"""Fit a conversation into a token budget.

`compressor` runs the steps: `cleaning`, `reading`, a layout's weighing, `reversals`, the layout's
choice of what fills the `page`, and `verification`. The layouts are `handoff`, for a coding
session, and `tiers`, for any other conversation.
"""
