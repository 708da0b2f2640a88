"""Names for what a pull request proposes. A name changes when the evidence behind it does."""

from curator.text.digest import digest


def promotion(oldest_entry: str, sessions: int) -> str:
    return digest(f"promote {oldest_entry} {sessions}", 8)


def move(item: str, sessions: int) -> str:
    return digest(f"archive {item} {sessions}", 8)


def other(description: str) -> str:
    return digest(description, 8)
