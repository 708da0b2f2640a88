"""What an agent is shown of an entry. The stored text is always whole."""

from curator.choices import Tier
from curator.model import ParsedEntry
from curator.screening import redact
from curator.text.extracts import bullets_of, summary_of


def shown_text(written: ParsedEntry, tier: Tier) -> str:
    text = redact(written.text).replace("\r\n", "\n").strip()
    if tier == "recent":
        return text
    return (summary_of if tier == "active" else bullets_of)(written.statement, text)
