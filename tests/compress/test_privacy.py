"""The policy, placeholders and names. Every person and value here is made up."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.compress.privacy import Event, Policy, load_policy, scrub
from curator.errors import CuratorError, RefusedError

VALUES = {
    "secret": "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8",
    "email": "dana.reyes@example.org",
    "phone": "+44 20 7946 0958",
    "card": "4111 1111 1111 1111",
    "iban": "GB82 WEST 1234 5698 7654 32",
    "ssn": "219-09-9999",
    "address": "12 Oak Street, Springfield, IL 62704",
}


def said(*texts):
    return [("user", text) for text in texts]


def policy_of(tmp_path, content):
    path = tmp_path / "policy.toml"
    path.write_bytes(content)
    return load_policy(path)


def test_a_policy_file_keeps_masks_and_drops(tmp_path):
    policy = policy_of(tmp_path, b'\xef\xbb\xbfphone = "keep"\r\nEmail = "DROP"\r\n')
    result = scrub(said("{phone}; {email}; {card}".format(**VALUES)), policy, None, False)
    assert result.texts == [f"{VALUES['phone']}; [REMOVED]; [CARD_1]"]
    assert result.events == [
        Event(0, "email", "drop", "[REMOVED]"),
        Event(0, "card", "mask", "[CARD_1]"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'# ours\r\nphone = "keep"\r\nemial = "mask"\r\n', r"toml:3: .*Did you mean `email`"),
        (b'\ncard = "hide"', r'toml:2: `card` must be "keep", "mask" or "drop"'),
        (b'secret = "keep"', r"toml:1: A secret can never be kept"),
        (b"phone = keep", r"line 1.*save it as UTF-8 TOML"),
        (b"\xff\xfe", r"toml:1: this is not UTF-8"),
    ],
)
def test_a_bad_policy_is_refused_with_its_line(tmp_path, content, message):
    with pytest.raises(RefusedError, match=message):
        policy_of(tmp_path, content)


def test_no_policy_file_is_the_default_and_a_missing_one_is_refused(tmp_path):
    assert load_policy(None) == Policy()
    with pytest.raises(RefusedError, match=r"none\.toml: .*Check the name"):
        load_policy(tmp_path / "none.toml")


def test_a_value_keeps_its_placeholder_however_it_is_written():
    turns = said(
        "Write to dana@example.org or lee@example.org, or call +44 20 7946 0958.",
        "LEE@example.org is better, or 020 7946 0958.",
    )
    assert scrub(turns, Policy(), None, False).texts == [
        "Write to [EMAIL_1] or [EMAIL_2], or call [PHONE_1].",
        "[EMAIL_2] is better, or [PHONE_1].",
    ]


def test_a_value_is_masked_before_the_turn_that_gave_it_away():
    turns = said("Try 5550 1234.", "My phone number is 5550 1234.")
    assert scrub(turns, Policy(), None, False).texts[0] == "Try [PHONE_1]."


def test_later_turns_do_not_renumber_earlier_ones():
    turns = said("dana@example.org, 12 Oak Street", "lee@example.org, 9 Elm Road")
    early, whole = (scrub(part, Policy(), None, False).texts for part in (turns[:1], turns))
    assert early == whole[:1] == ["[EMAIL_1], [ADDRESS_1]"]


PLANTED = st.tuples(
    st.sampled_from(["user", "tool"]),
    st.sampled_from(["", "Here: ", "Version 2.1 is out.\n", "(", "Größe — "]),
    st.lists(st.sampled_from(list(VALUES)), min_size=1, max_size=3),
    st.sampled_from([" and ", "; ", "\r\n"]),
    st.sampled_from(["", ".", ") ok", "\n\nThanks", ", I think"]),
)


@settings(max_examples=150)
@given(st.lists(PLANTED, min_size=1, max_size=4), st.sampled_from(["mask", "drop"]))
def test_no_planted_value_survives(planted, action):
    turns = [
        (role, before + gap.join(VALUES[kind] for kind in kinds) + after)
        for role, before, kinds, gap, after in planted
    ]
    turns.append(("assistant", f"Noted: {turns[0][1]}"))
    output = repr(scrub(turns, Policy(**dict.fromkeys(VALUES, action)), None, False))
    assert [value for value in VALUES.values() if value[:6] in output or value[-6:] in output] == []


@pytest.mark.parametrize("kind", ["person", "place"])
def test_names_cannot_be_masked_without_the_model(kind):
    with pytest.raises(RefusedError, match=rf'only the model .* set `{kind}` to "keep"'):
        scrub(said("Hello"), Policy(**{kind: "mask"}), None, False)


def test_the_model_is_looked_for_only_when_it_is_needed(tmp_path):
    turns = said("Dana Reyes lives in Lisbon.")
    assert scrub(turns, Policy(), tmp_path).texts == [turns[0][1]]
    with pytest.raises(CuratorError, match="Cannot get the model dslim/bert-base-NER"):
        scrub(turns, Policy(person="mask"), tmp_path)


def test_people_and_places_follow_the_policy(real_models):
    turns = said("Ask Dana Reyes at Microsoft about New York.", "", "ok, dana reyes said yes")
    assert scrub(turns, Policy(person="mask"), None).texts == [
        "Ask [PERSON_1] at Microsoft about New York.",
        "",
        "ok, [PERSON_1] said yes",
    ]
    dropped = scrub(turns, Policy(place="drop"), None).texts[0]
    assert dropped == "Ask Dana Reyes at Microsoft about [REMOVED]."


def test_a_name_within_another_value_shares_its_fate(real_models):
    turns = [("assistant", "The hotel is at 5 Boston Road. Ask Maria Lopez: Maria@example.org")]
    assert scrub(turns, Policy(person="mask", place="mask"), None).texts == [
        "The hotel is at 5 Boston Road. Ask [PERSON_1]: [EMAIL_1]"
    ]


def test_a_name_is_found_beyond_the_model_s_reach(real_models):
    filler = "the Build ran and then it passed " * 90
    (text,) = scrub(said(f"{filler}. I met José Müller."), Policy(person="mask"), None).texts
    assert text == f"{filler}. I met [PERSON_1]."


def test_a_name_is_masked_at_its_own_offsets_after_odd_words(real_models):
    before = f"🎉 Cafe\u0301 build {'9f3c2ab1' * 8} was signed by "
    turns = said(f"{before}Dana Reyes.")
    assert scrub(turns, Policy(person="mask"), None).texts == [f"{before}[PERSON_1]."]
