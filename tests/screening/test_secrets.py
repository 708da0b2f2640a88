"""Secrets are built from pieces, so that no scanner flags this file."""

import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.screening import find_personal, find_secrets, redact

HEX = "0123456789abcdef"


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def values(text):
    return [text[start:end] for start, end, _ in find_secrets(text)]


KEYS = [
    ("GitHub token", "ghp" + "_" + noise(36)),
    ("GitHub token", "github" + "_pat_" + noise(22) + "_" + noise(59)),
    ("GitLab token", "glpat" + "-" + noise(20)),
    ("OpenAI key", "sk" + "-proj-" + noise(40) + "_" + noise(30)),
    ("Anthropic key", "sk" + "-ant-api03-" + noise(90)),
    ("AWS key id", "AK" + "IA" + noise(16, string.ascii_uppercase + "234567")),
    ("Google key", "AI" + "za" + noise(35)),
    ("Slack token", "xox" + "b-1234567890-9876543210-" + noise(24)),
    ("Stripe key", "sk" + "_live_" + noise(24)),
    ("npm token", "npm" + "_" + noise(36)),
    ("PyPI token", "pypi" + "-AgEIcHlwaS5vcmc" + noise(60)),
    ("Hugging Face token", "hf" + "_" + noise(34, string.ascii_letters)),
    ("SendGrid key", "SG" + "." + noise(22) + "." + noise(43)),
    ("Twilio key", "S" + "K" + noise(32, HEX)),
    ("JWT", "ey" + "J" + noise(20) + ".ey" + "J" + noise(40) + "." + noise(43)),
]
PLACED = [
    ("postgres://app:{}@db.internal:5432/shop", "hunter2"),
    ("redis://:{}@cache:6379", "s3cr3t"),
    ("https://deploy:{}@example.com/repo.git", "p@ss-w0rd!"),
    ("amqp://svc:{}@mq", "swordfish"),
    ("export DB_PASSWORD={}", "swordfish"),
    ("PGPASSWORD={} psql -h db", "Tr0ub4dor&3"),
    ('{{"password": "{}", "user": "a"}}', "correcthorse"),
    ("db:\r\n  password: {}\r\n", "hunter2"),
    ("**Password:** {}", "Winter2024!"),
    ("The staging password is {}.", "Winter2024"),
    ("The admin password is `{}` for now", "hunter2"),
    ("She wrote “the admin password is {}”.", "Winter2024"),
    ("The admin password is ‘{}’ for now", "hunter2"),
    ("Run `tool --password {}` first", "s3cr3t"),
    ("tool --api-key={} --verbose", noise(24)),
    ("mysql -u root -p{} shop", "s3cr3t"),
    ("curl -u bot:{} https://example.com", "s3cr3t"),
    ("aws_secret_access_key = {}", noise(20) + "/" + noise(19)),
    ("https://example.com/v1?access_token={}&page=2", noise(32, HEX)),
    ("const apiKey = '{}';", noise(28)),
    ("JWT_SECRET={}", "swordfishes"),
    ("client_secret: {}", noise(30)),
    ("-H 'Authorization: Bearer {}'", noise(40)),
    ("Authorization: Basic {}", "dXNlcjpo" + "dW50ZXIy"),
    ("Server=db;Uid=sa;Pwd={};", "Sup3rS3cret"),
    ("AccountName=a;AccountKey={};Suffix=x", noise(86) + "=="),
    ("https://hooks.slack.com/services/{}", "T0123ABCD/B0123ABCD/" + noise(24)),
    ("İİ //registry.example.com/:_authToken={}", noise(36)),
]
HARMLESS = [
    f"Fixed in {noise(40, HEX)}; clone git@github.com:org/repo or ssh://git@example.com:22/r",
    f"Pin python@sha256:{noise(64, HEX)}",
    "Request token: 123e4567-e89b-12d3-a456-426614174000",
    "https://user:password@host and https://x-access-token:${TOKEN}@github.com/o/r",
    "postgres://postgres:postgres@localhost/test",
    "password=$DB_PASSWORD token=<token> api_key=YOUR_API_KEY",
    "password = os.environ['DB_PASSWORD']; token = get_token(); secret = settings.s3_secret",
    "password: must be hashed",
    "max_tokens: 4096, token: 128000",
    "token: ${{ secrets.GITHUB_TOKEN }}",
    "The password is argon2id-hashed, and the token is base64url-encoded.",
    "connect(password=db_password, token=oauth2_token)",
    "password_hash = bcrypt.hashpw(password, salt)",
    "token: expires_in_3600s",
    "secret: tls-cert-v2",
    "fetch(url, {credentials: 'same-origin'})",
    "Use Bearer authentication with sk-learn-compatible-estimators.",
    "Set it to ghp" + "_" + "x" * 36,
    f"next_page_token={noise(30)}",
    "docker run --name mysql -p3306:3306 mysql",
    "Use --password-stdin, and keep private_key: ~/.ssh/id_ed25519",
    "Keys start with -----BEGIN RSA PRIVATE" + " KEY----- and must stay out of logs.",
]
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
BODY = [noise(64), noise(63) + "+", "Ab3="]


@pytest.mark.parametrize("frame", ["{}", "Use `{}`.", 'token="{}"', "é ({})\r\n"])
@pytest.mark.parametrize(("kind", "key"), KEYS, ids=[kind for kind, _ in KEYS])
def test_a_providers_key_is_found_exactly_even_when_escaped(kind, key, frame):
    for written in (key, key.replace("_", "\\_")):
        text = "a\\_b " + frame.format(written)
        assert [(text[a:b], name) for a, b, name in find_secrets(text)] == [(written, kind)]


@pytest.mark.parametrize(("frame", "value"), PLACED, ids=[frame for frame, _ in PLACED])
def test_a_secret_is_known_by_its_place(frame, value):
    assert values(frame.format(value)) == [value]
    assert find_secrets(redact(frame.format(value))) == []


@pytest.mark.parametrize("text", HARMLESS)
def test_ordinary_developer_text_is_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize("gap", ["\n", "\r\n", "\\n", "\n    ", "\n> ", " "])
@pytest.mark.parametrize("ending", [[END], []])
def test_a_private_key_is_found_whole_and_the_text_after_it_survives(gap, ending):
    key = gap.join([BEGIN, *BODY, *ending])
    text = f"Before\n{key}\n\nRotate it."
    assert values(text) == [key]
    clean = redact(text)
    assert clean.endswith("REDACTED-private-key\n\nRotate it.")
    assert (clean.count("\n"), clean.count("\r")) == (text.count("\n"), text.count("\r"))


def test_only_the_given_findings_are_redacted():
    text = f"ops@example.com has {KEYS[0][1]}"
    assert redact(text, find_secrets(text)) == "ops@example.com has REDACTED-github-token"
    assert redact(text, []) == text


PIECES = [key for _, key in KEYS] + [frame.format(value) for frame, value in PLACED]
PIECES += [BEGIN, END, *BODY, "a@example.com", "+44 20 7946 0958", "password=", *'\n\r :@"\\_İ']


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_findings_are_ordered_and_redaction_is_final(text):
    for findings in (find_secrets(text), find_personal(text)):
        edges = [edge for start, end, _ in findings for edge in (start, end)]
        assert edges == sorted(edges)
    clean = redact(text)
    assert find_secrets(clean) == find_personal(clean) == []
    assert [c for c in clean if c in "\r\n"] == [c for c in text if c in "\r\n"]
