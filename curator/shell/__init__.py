"""The one model of a shell line: what it runs, the files it touches, and whether it failed."""
