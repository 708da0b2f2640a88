"""Postal addresses. Every person and address here is made up."""

import json
from pathlib import Path

import pytest

from curator.compress.privacy import Policy, scrub

CONVERSATIONS = Path(__file__).parents[1] / "compress/conversations"


def scrubbed(*turns, use_model=False, models_dir=None, **policy):
    pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
    return scrub(pairs, Policy(**policy), models_dir, use_model).texts


@pytest.mark.parametrize(
    ("sentence", "address"),
    [
        ("Use {} from now on.", "12 Oak Street"),
        ("Use {} from now on.", "221B Larch Rd., Springfield, IL 62704-1234"),
        ("Use {} from now on.", "350 W 42nd St Apt. 9C, New York, NY 10036"),
        ("Use {}.", "9 May Avenue, Portland, OR 97201, USA"),
        ("Use {}, please.", "Flat 2, 14 Elm Road, Newcastle upon Tyne NE1 4ST"),
        ("Use {}.", "77 Maple Crescent, Ottawa, ON K1A 0B1"),
        ("Use {}.", "Lindenstraße 5, 10969 Berlin, Germany"),
        ("Use {}.", "Berliner Allee 12, 40212 Düsseldorf"),
        ("Use {}.", "Tulpengracht 18, 1015 CJ Amsterdam"),
        ("Use {}.", "8 rue de la Paix, 75002 Paris"),
        ("Use {}.", "Calle del Olmo 14, Madrid"),
        ("Use {}.", "ul. Lipowa 7, 00-950 Warszawa"),
        ("Use {}.", "P.O. Box 4410, Reno, NV 89505"),
        ("Use {}.", "PSC 1200, Box 77\nAPO AE 09012"),
        ("Use {}.", "USS Heron\nFPO AP 96601"),
        ("Wait on {} for me.", "the corner of 5th Avenue and Pine Street"),
        ("Send it to {} by Friday.", "Via Verdi 10, 20121 Milano"),
        ("I live at {} with my cat.", "45 Mission"),
        ("I live on {}.", "Larch Street"),
        ("Address:\n{}\nPhone: none", "410 Οδός Ερμού 12\n Suite 3\n ΛΑΡΙΣΑ\n Greece 41221"),
        ("> {}\n\nThanks", "88 Kowhai Grove\r\n> Apt. 4\r\n> Nelson\r\n> New Zealand 7010"),
        ("{}\n\nBest wishes", "3 Fern Close\nLeeds\nLS1 4AB"),
        ("my address is {}. thanks", "12 oak lane\nlittle marsh\n41234"),
        ("ship it to {} please", "90 birch avenue apt 3"),
        ("Use {}, Tuesday is fine.", "12 Oak Street"),
        ("Use {}, Dana will sign.", "12 Oak Street"),
        ("Bring to {} 300 chairs.", "12 Oak Street"),
    ],
)
def test_an_address_goes_whole_and_alone(sentence, address):
    assert scrubbed(sentence.format(address)) == [sentence.format("[ADDRESS_1]")]


@pytest.mark.parametrize(
    "text",
    [
        "Move to Python 3.12, stay on Node 20 and use port 8080.",
        "Upgrade to Node 20, port 5432",
        "Commit 9f3c2ab fixed order 48213 for $1,290.50 on 12 March 2026.",
        "I need 3 tickets on Monday at 7 PM.",
        "Send it to 3 people by 5 May.",
        "The server's address is 10.0.0.12:8080.",
        "The IP address is 192.168.1.20 and the memory address is 0x7ffe1234.",
        "The address is 8 bytes long.",
        "We should address 3 Pull Requests and address Issue 42.",
        "The config lives at src/app/2 Main/config.py, line 12.",
        "It is a 20 minute drive down a 2 way street.",
        "I shared 2 Google Drive folders.",
        "We live on 2 salaries and I live with 2 cats.",
        "Run the 12 Integration Test Suite 2 times.",
        "Take the intersection of users and groups.",
        "Put it in the corner of the page and save.",
        "It returns 404 Not Found, then 500 Internal Server Error.",
        "Meet me at 10 tomorrow.",
    ],
)
def test_other_numbers_stay_without_asking_the_model(text, tmp_path):
    assert scrubbed(text, use_model=True, models_dir=tmp_path) == [text]


@pytest.mark.parametrize(("name", "count"), [("coding-api", 0), ("coding-app", 0), ("errands", 1)])
def test_the_conversations_raise_no_false_alarm(name, count, tmp_path):
    turns = json.loads((CONVERSATIONS / f"{name}.json").read_bytes())["turns"]
    result = scrub([(turn["role"], turn["text"]) for turn in turns], Policy(), tmp_path)
    assert len({e.placeholder for e in result.events if e.kind == "address"}) == count


@pytest.mark.parametrize(
    "turns",
    [
        [("assistant", "Their address is {}.")],
        ["I need a cab to {}.", ("assistant", "A cab to {}, then.")],
        ["The restaurant is located at {}."],
        [("assistant", "Where are you going?"), "{}"],
        [("assistant", "There is a hotel at {}."), "{} sounds good."],
    ],
)
def test_a_venue_is_kept_unless_the_policy_says_otherwise(turns):
    pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
    written = [(role, text.format("40 Pier Road")) for role, text in pairs]
    assert scrubbed(*written) == [text for _, text in written]
    masked = [text.format("[VENUE_ADDRESS_1]") for _, text in pairs]
    assert scrubbed(*written, venue_address="mask") == masked


@pytest.mark.parametrize(
    "turns",
    [
        ["It is {}.", ("assistant", "The hotel is near {}.")],
        ["I need a cab to my sister's at {}."],
        ["I need a cab to {}, which is my home."],
        [("assistant", "We have your address as {}.")],
        [("assistant", "I will send the parcel to {}.")],
        ["Where does Dana live?", ("assistant", "At {}.")],
        [("assistant", "Is it {}?"), "Yes, I live at {}."],
        [("tool", "customer: {}"), ("assistant", "I found {}.")],
    ],
)
def test_a_home_is_masked_whoever_says_it(turns):
    pairs = [("user", turn) if isinstance(turn, str) else turn for turn in turns]
    written = [(role, text.format("40 Pier Road")) for role, text in pairs]
    assert scrubbed(*written) == [text.format("[ADDRESS_1]") for _, text in pairs]


def test_a_home_stays_one_when_it_is_repeated_in_another_spelling():
    first, second = scrubbed("Use 40 Pier Road, Hull.", ("assistant", "Noted: 40 pier rd"))
    assert first == "Use [ADDRESS_1]."
    assert second.startswith("Noted: [ADDRESS_")


def test_the_question_before_is_a_cue():
    question = ("assistant", "What is your address?")
    assert scrubbed(question, "45 Mission")[1] == "[ADDRESS_1]"
    assert scrubbed(("assistant", "Which bus?"), "45 Mission")[1] == "45 Mission"


DOUBTFUL = ["Send it to 12 Kensington.", "Send it to 20 Worker Threads.", "I am at 80 Bishopsgate."]


def test_without_the_model_the_patterns_guess():
    assert scrubbed(*DOUBTFUL) == [
        "Send it to [ADDRESS_1].",
        "Send it to [ADDRESS_2].",
        DOUBTFUL[2],
    ]


def test_the_model_settles_doubts(real_models):
    expected = ["Send it to [ADDRESS_1].", DOUBTFUL[1], "I am at [ADDRESS_2]."]
    assert scrubbed(*DOUBTFUL, use_model=True) == expected


def test_a_doubt_that_changes_nothing_needs_no_model(tmp_path):
    assert scrubbed(*DOUBTFUL, use_model=True, models_dir=tmp_path, address="keep") == DOUBTFUL


@pytest.mark.parametrize("filler", ["1 ", "Aa ", "a", "\n", "corner of ", "a-"])
def test_an_address_is_found_after_a_long_run_of_near_misses(filler):
    text = filler * (30_000 // len(filler))
    assert scrubbed(f"{text}; use 12 Oak Street.") == [f"{text}; use [ADDRESS_1]."]
