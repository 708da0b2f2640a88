"""A card, IBAN or social security number is treated as a secret."""

import pytest
from support import INBOX, entry

from curator.journal import read_screened
from curator.screening import find_secrets
from curator.screening.findings import value_hash

CARD = "4539 1488 0343 6467"


@pytest.mark.parametrize("value", [CARD, "NL91 ABNA 0417 1643 00", "536-22-8714"])
def test_it_is_refused_found_and_scrubbed_and_ids_stay(repo, value):
    def ids():
        return [e.key for e in read_screened(repo.read(INBOX).encode(), INBOX).reading.entries]

    text = f"Refund {value} by hand when the gateway declines it"
    repo.commit()
    assert repo.call("add", text).code == 2
    repo.write(INBOX, entry(text, "a"))
    before = ids()
    assert (repo.call("run").code, repo.call("check").code) == (2, 1)
    repo.ok("scrub")
    repo.ok("check")
    assert ids() == before and value not in repo.git("log", "-p")


def test_a_person_can_let_one_through(repo):
    repo.commit("curator.toml", f'not_secrets = ["{value_hash(CARD)}"]\n')
    repo.ok("add", f"Pay with {CARD} in the sandbox")
    repo.ok("run")
    repo.ok("check")


@pytest.mark.parametrize(
    "text",
    [
        "Test with 4242 4242 4242 4242, 4111111111111111 or 5555-5555-5555-4444",
        "Card 4000 0025 0000 3155 asks for a code, unlike 378282246310005 and 5105105105105100",
        "The card was drawn at 1739980800128 and has 100000000008 pixels",
        "Order 4539148803436467 took 0.4539148803436467 seconds",
        "Mask an SSN as 000-00-0000, and write to ops@example.com or +44 20 7946 0958",
    ],
)
def test_test_cards_and_ordinary_numbers_are_no_secrets(text):
    assert find_secrets(text) == []
