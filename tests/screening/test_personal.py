import pytest

from curator.screening import find_personal, redact

FOUND = [
    ("email", "Ask {}.", "first.last+ci@example.com"),
    ("email", "<{}>", "josé@mail.example.org"),
    ("email", "[mail](mailto:{})", "on\\_call@example.com"),
    ("email", "For ssh access write to {}", "ops@example.com"),
    ("email", "https://example.com/?to={}&x=1", "ops@example.com"),
    ("phone", "The pager is {}.", "+44 20 7946 0958"),
    ("phone", "On duty ({})", "+14155550123"),
    ("phone", "Support: {}, weekdays", "(415) 555-0123"),
    ("phone", "Try {}", "415.555.0123 ext. 12"),
    ("phone", "Room 12\n{}", "415-555-0123"),
    ("phone", "Tel.: {}", "030 1234567"),
    ("phone", '{{"phone_number": "{}"}}', "4155550123"),
    ("phone", "You can reach me on {} today", "07700 900123"),
    ("phone", "{} (mobile)", "06 12 34 56 78"),
    ("card", "Paid with {}.", "4111 1111 1111 1111"),
    ("card", "{} 12/29", "5555-5555-5555-4444"),
    ("card", "Use {}", "378282246310005"),
    ("card", "card: {}", "4222222222222"),
    ("IBAN", "Send it to {} from here", "BE68 5390 0754 7034"),
    ("IBAN", "iban={}", "de89370400440532013000"),
    ("SSN", "The record of {} leaked", "123-45-6789"),
    ("SSN", "SSN: {}", "123456789"),
]
HARMLESS = [
    "git@github.com:org/repo and git@gitlab.example.com",
    "ssh -i key.pem deploy@build.example.com",
    "scp dump.sql deploy@build.example.com:/tmp",
    "react@18.2.0, @types/node@20.x, icon@2x.png, actions/checkout@v4, getty@tty1.service",
    "Version 10.0.19045.3803 listens on 192.168.100.200:8080",
    "Call on 2026-02-19 10:30, or call 10.20.30.40",
    "Timestamps 1739980800, 1739980800123 and 20260219103000",
    "Run 13412345678 failed; order 415-555-0123; build id 4111111111111111",
    "123e4567-e89b-12d3-a456-426614174000",
    "4111 1111 1111 1112 and DE89370400440532013001 fail their checksums",
    "The offset is +05:30 and the diff +1200 -300, or +1 000 000 rows at +37.7749295",
    "Limit the message size to 10485760 bytes",
    "Limit messages to 1048576",
    "Sizes 128 256 1024",
]


@pytest.mark.parametrize(("kind", "frame", "value"), FOUND)
def test_personal_data_is_found_exactly(kind, frame, value):
    text = frame.format(value)
    assert [(text[a:b], name) for a, b, name in find_personal(text)] == [(value, kind)]
    assert redact(text) == frame.format(f"REDACTED-{kind.lower()}")


@pytest.mark.parametrize("text", HARMLESS)
def test_developer_text_is_not_personal(text):
    assert find_personal(text) == []
