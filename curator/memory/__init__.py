"""Fold the ledger, promote, summarise, and plan and apply a change."""
