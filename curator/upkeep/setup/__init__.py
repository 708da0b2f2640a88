"""`init` and `install`."""
