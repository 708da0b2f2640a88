"""Files, the ledger, the archive, the transaction and git."""
