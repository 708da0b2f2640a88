import pytest

from curator.matching.terms import terms_of
from curator.text.negations import has_negation, is_negation, sides
from curator.text.words import split_words, stem, stems, words


@pytest.mark.parametrize(
    "forms",
    ["log Logs logged LOGGING", "query queries queried", "cache caches caching", "café cafe"],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert len({stem(word) for word in forms.split()}) == 1


def test_stems_keep_their_order_and_repeats_but_no_stop_words():
    text = "Log the retryCount, then the logs"
    assert split_words(text) == ["log", "the", "retry", "count", "then", "the", "logs"]
    assert stems(text) == ["log", "retr", "count", "log"]
    assert words(text) == {"log": "log", "retr": "retry", "count": "count"}


def test_a_vowel_sign_does_not_end_a_word():
    assert split_words("तालिका मिटाना") == ["तालिका", "मिटाना"]


@pytest.mark.parametrize(
    ("query", "text"),
    [("github", "Pin GitHub actions"), ("429", "Wait on a 429"), ("锁", "先加锁")],
)
def test_ranking_sees_names_numbers_and_single_characters(query, text):
    assert set() < set(terms_of(query)) <= set(terms_of(text))


@pytest.mark.parametrize("word", ["Never", "don't", "Shouldn’t", "dont", "cannot"])
def test_a_negation_is_read_however_it_is_typed(word):
    assert is_negation(word)
    assert has_negation(f"We {word} push on Fridays")


def test_a_word_that_only_holds_a_negation_is_none():
    assert not has_negation("Note the nonce of each stopwatch")


def test_a_reason_is_on_neither_side():
    assert sides("Use pnpm, not npm because it is slow") == ("use pnpm", "npm")
