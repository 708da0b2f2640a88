"""The unit that a file is cut into before its entries are found."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Block:
    """A piece of a document, on the lines from `start` up to `end`.

    Its kind is heading, paragraph, item, quote, table, row, rule, code, yaml (between `---` lines),
    json, unclosed (a fence), marker (a comment of ours), own (our output) or echo (text that was
    copied from an agent's context).
    """

    kind: str
    start: int
    end: int
    text: str = ""
    level: int = 0
    language: str = ""
    number: int = 0  # of an item in a numbered list
    children: list["Block"] = field(default_factory=list)
