"""Find credentials: keys that a provider's format gives away, private keys, and passwords."""

from collections.abc import Iterator

from curator.screening.findings import (
    Finding,
    compiled,
    cued_matches,
    cues_in,
    is_allowed,
    through_escapes,
)
from curator.screening.labels import find_labelled
from curator.screening.passwords import find_passwords

# A key starts a word, or follows an escaped line end or a percent-encoded character.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
_ALNUM = "[A-Za-z0-9]"

# Kind, the cues of which a line must hold one, and the pattern; its last group is the secret.
_PROVIDERS = (
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", rf"(gh[pousr]_{_ALNUM}{{20,}})"),
    ("GitHub token", "github_pat_", r"(github_pat_\w{22,})"),
    (
        "GitLab token",
        "glpat- glrt- gldt- glptt- glcbt-",
        r"(gl(?:pat|rt|dt|ptt|cbt)-[\w-]{20,}(?:\.\w\w\.\w{9})?)",
    ),
    ("Anthropic key", "sk-ant-", r"(sk-ant-[\w-]{20,})"),
    ("OpenRouter key", "sk-or-", r"(sk-or-v1-\w{32,})"),
    ("OpenAI key", "sk-", r"(?<!-)(sk-(?!ant-|or-v1|ecdsa-|ssh-)[\w-]{20,})"),
    ("AWS key id", "AKIA ASIA", r"(A[KS]IA[A-Z0-9]{16})(?![A-Za-z0-9])"),
    (
        "AWS secret key",
        "AKIA ASIA",
        r"A[KS]IA[A-Z0-9]{16}.{0,40}?[\s,:=\"'`]([A-Za-z0-9/+]{40})(?![\w/+])",
    ),
    ("Google key", "AIza", r"(AIza[\w-]{30,})"),
    ("Google token", "ya29. GOCSPX-", r"((?:ya29\.(?:c\.)?|GOCSPX-)[\w-]{20,})"),
    ("Slack token", "xox xapp-", r"((?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{9,})"),
    (
        "Slack webhook",
        "hooks.slack.com",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(T\w+/[\w/]{16,})",
    ),
    ("Discord webhook", "/api/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d+/([\w-]{30,})"),
    ("Stripe key", "k_live_ k_test_", rf"([sr]k_(?:live|test)_{_ALNUM}{{16,}})"),
    ("Stripe key", "whsec_", r"(whsec_[A-Za-z0-9+/=]{24,})"),
    ("npm token", "npm_", rf"(npm_{_ALNUM}{{30,}})"),
    ("PyPI token", "pypi-Ag", r"(pypi-Ag[\w-]{30,})"),
    ("RubyGems key", "rubygems_", r"(rubygems_[0-9a-f]{48,})"),
    ("Hugging Face token", "hf_", rf"(hf_{_ALNUM}{{30,}})"),
    ("SendGrid key", "SG.", r"(SG\.[\w-]{16,}+\.[\w-]{16,})"),
    ("Twilio key", "SK", r"(SK[0-9a-f]{32})(?![A-Za-z0-9])"),
    ("Mailgun key", "key-", r"(?<![_-])(key-[0-9a-f]{32})(?![A-Za-z0-9])"),
    ("Azure key", "AccountKey= AccessKey=", r"(?:Account|SharedAccess)Key=([A-Za-z0-9+/]{30,}=*)"),
    ("Azure secret", "Q~", r"([\w~.]{3}\dQ~[\w~.-]{31,34})"),
    ("Docker token", "dckr_", r"(dckr_[po]at_[\w-]{20,})"),
    ("DigitalOcean token", "_v1_", r"(do[por]_v1_[0-9a-f]{64})"),
    ("Shopify token", "shp", r"(shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32,})"),
    ("Databricks token", "dapi", r"(dapi[0-9a-f]{32,})"),
    ("Vault token", "hvs. hvb.", r"(hv[sb]\.[\w-]{24,})"),
    ("Groq key", "gsk_", rf"(gsk_{_ALNUM}{{40,}})"),
    ("xAI key", "xai-", rf"(xai-{_ALNUM}{{40,}})"),
    ("Linear key", "lin_api_", rf"(lin_api_{_ALNUM}{{32,}})"),
    ("Notion token", "ntn_", rf"(ntn_{_ALNUM}{{40,}})"),
    ("Supabase key", "sbp_ sb_secret_", r"((?:sbp|sb_secret)_[\w-]{30,})"),
    ("Atlassian token", "ATATT3", r"(ATATT3[\w=-]{40,})"),
    ("Grafana token", "glsa_", r"(glsa_\w{32,})"),
    ("Sentry token", "sntry", r"(sntry[su]_[\w+/=]{40,})"),
    ("Telegram token", ":AA", r"(?:bot)?(\d{8,10}:AA[\w-]{32,})"),
    ("age key", "AGE-SECRET-KEY-", r"(AGE-SECRET-KEY-1[A-Z0-9]{50,})"),
    ("JWT", "eyJ", r"(?<![_-])(eyJ[\w-]{8,}+\.e[wy][\w-]{4,}+\.[\w-]{8,})"),
)
_PROVIDER_CUES = " ".join(cues for _, cues, _ in _PROVIDERS)  # most texts hold none

_KEY_LABEL = r"[A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
# Between the lines of a key: line ends, real or escaped, and the marks of quotes and comments.
_KEY_GAP = r"(?:[\s>\"'#]|\\+[nr]){0,80}+"
_KEY_HEADER = r"(?:Proc-Type|DEK-Info|Version|Comment): [^\r\n\\]{0,100}+"
_BASE64 = "[A-Za-z0-9+/=]"
_PRIVATE_KEY = (
    rf"-----BEGIN {_KEY_LABEL}(?:{_KEY_GAP}{_KEY_HEADER}){{0,4}}+"
    rf"(?:(?:{_KEY_GAP}{_BASE64}{{16,}}+(?:\.\.\.)?)++"
    rf"(?:(?:{_KEY_GAP}[A-Za-z0-9+/=.]++){{0,3}}{_KEY_GAP}-----END {_KEY_LABEL}"
    rf"|{_KEY_GAP}[A-Za-z0-9+/]{{1,15}}+=++)?"
    rf"|{_KEY_GAP}(?:MI[IGH]|MHc|b3Bl)[A-Za-z0-9+/=.]*+{_KEY_GAP}-----END {_KEY_LABEL})"
)
# Editors curl quotation marks. One character stands for one, so places stay the same.
_STRAIGHT_QUOTES = str.maketrans("“”„«»‘’", '"""""' + "''")


def find_credentials(text: str) -> list[Finding]:
    """The keys and passwords in `text`, in order and without overlap."""
    found = through_escapes(text, _secrets)
    return [finding for finding in found if not is_allowed(text[finding.start : finding.end])]


def _secrets(text: str) -> Iterator[Finding]:
    if not text.isascii():
        text = text.translate(_STRAIGHT_QUOTES)
    if "PRIVATE KEY" in text:
        for match in compiled(_PRIVATE_KEY).finditer(text):
            yield Finding(*match.span(), "private key")
    for kind, cues, pattern in _PROVIDERS if cues_in(_PROVIDER_CUES, text) else ():
        present = cues_in(cues, text)
        for match in cued_matches(_START + pattern, text, present) if present else ():
            if not _is_stand_in(match[1]) and not _is_hash_beside_key(kind, match[1]):
                yield Finding(*match.span(1), kind)
    yield from find_passwords(text)
    yield from find_labelled(text)


def _is_stand_in(key: str) -> bool:
    """Manuals write a key's prefix and then a row of x, or words such as your-key-here."""
    return bool(
        compiled(r"[xX*]{12}$|REDACTED|[-_](?:your|YOUR)[-_]").search(key)
        or compiled(r"(?:[a-z]{1,15}\d{0,2}[-_])+[a-z]{1,15}\d{0,2}").fullmatch(key)
    )


def _is_hash_beside_key(kind: str, value: str) -> bool:
    """A commit hash is as long as an AWS secret key, but has no capitals."""
    return kind == "AWS secret key" and value == value.lower()
