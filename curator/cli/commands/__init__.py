"""The commands, a module for each feature. Importing one registers its commands."""

from curator.cli.commands import (
    add,
    archive,
    capture,
    compress,
    decisions,
    health,
    init,
    install,
    lists,
    recall,
    run,
    said,
    serve,
)

__all__ = [
    "add",
    "archive",
    "capture",
    "compress",
    "decisions",
    "health",
    "init",
    "install",
    "lists",
    "recall",
    "run",
    "said",
    "serve",
]
