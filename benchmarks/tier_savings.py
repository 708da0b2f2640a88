"""The tokens that the active and archived tiers save on long entries."""

from pathlib import Path

from curator.archive.tiers import shown_text
from curator.journal.reader import read
from curator.text.tokens import count_tokens

ENTRIES = Path(__file__).with_name("data") / "long-entries.md"


def main() -> None:
    for entry in read(ENTRIES.read_bytes(), "context/learnings.md").entries:
        whole = count_tokens(entry.text)
        shown = {tier: count_tokens(shown_text(entry, tier)) for tier in ("active", "archived")}
        saved = ", ".join(f"{tier} saves {1 - size / whole:.1%}" for tier, size in shown.items())
        print(f"{len(entry.text.split()):,} words, {whole:,} tokens: {saved}")


if __name__ == "__main__":
    main()
