"""`install agents`, `install hooks` and `install workflow`."""
