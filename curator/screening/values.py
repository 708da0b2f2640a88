"""Tell by its look whether a value is a password, a machine's key, or an ordinary word."""

from curator.screening.findings import compiled

UUID = r"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
CODE = r"[A-Za-z_][\w.:]*[(\[<].*|[A-Za-z_]\w*(?:(?:\??\.|::|->)[A-Za-z_]\w*)+!?"
VARIABLE_NAME = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"

_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(*…/~]|\.\.?/|\$[{(]|%[({s]|%\w+%$|#\{|!(?:ref|vault|secret)|\w+://|arn:)"
    r"|(?-i:^\$(?:[A-Z_][A-Z0-9_]*|[a-z_]+|\d)$)|^\$env:|\$\{|\{\{|\{\w+\}|\.\.\.|…|\*\*\*|xxx|<\w"
    r"|redacted|placeholder|change[_-]?(?:me|it|this)|replace[_-]?me|^your|[_-]here$|^(.)\1*$"
    r"|^(?:dummy|fake|example|sample|test)(?:[_-][a-z_-]+)?$"
)
# Words that stand for a password, defaults that everyone knows, and values of settings.
_NOT_A_PASSWORD = (
    r"(?i)(?:(?:my|the|some|db|new|old|user|app|admin|root|api|access|current)[_-]?)?"
    r"(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|pat)"
    r"|postgres|mysql|redis|root|admin|guest|user|x-oauth-basic|foo|bar|value|string|text"
    r"|true|false|null|none|nil|undefined|empty|required|optional|hidden|masked|include|omit"
    r"|(?:argon|sha|md|pbkdf|base|utf|aes|rsa|[hre]s|oauth|u?int|v|scram-sha)-?\d+(?:id?|d)?"
    r"(?:[-_][a-z]+\d*)*|\d+\+?-?(?:char|bit|byte|digit)[a-z]*|\d{1,3}(?:-\d{1,3})?[a-z]{0,2}"
)
_WORDS = r"(?:[A-Za-z][a-z]+\d{0,2}[-_./:])+[A-Za-z]*(?:\d{1,4}[a-z]{0,2})?"
# Letters and digits that people write for other things than passwords.
_ORDINARY = (
    r"\d[\d.,-]*[+%]?-?[a-z]{1,10}(?:[/-]\d*[a-z]+)*|\d+/[a-z]+"  # a quantity or a rate
    r"|[A-Za-z_-]+[=<>]=?(?:[\d.]+[a-z]{0,3}|[a-z]+)"  # a setting
    r"|(?:[\w-]+@|[a-z]+-?(?=\d+\.\d)|v)[\^~]?\d+(?:\.[\dx]+)*|[\d-]{10}T[\d:.]+Z?"  # version, time
    r"|[\w/.-]+\.[a-z]{1,4}(?::\d+)*|[A-Z]{2,8}-\d+(?:-\d+)?"  # a file, a ticket or a standard
    r"|(?i:1password|(?:rfc|iso|fips|nist|pkcs|fido|ed|ecdsa|p|x\.?|tls|http|ipv)[#-]?\d[\d.-]*"
    r"|(?:sha\d?|utf|aes|blake\d?[bs]?)-?\d+(?:-?[a-z]{1,3})?|(?:min|max)-?\d+-?[a-z]*"
    r"|(?:k8s|i18n|a11y|e2e|s3|ec2|oauth2|auth0)(?:-[a-z]+)*"
    r"|[a-z\d+-]+-(?:based|only|encoded|hashed|encrypted|protected|compliant|backed|style))"
)


def could_be_password(value: str) -> bool:
    return (
        len(value) >= 3
        and not compiled(_PLACEHOLDER).search(value)
        and not compiled(_NOT_A_PASSWORD).fullmatch(value)
    )


def is_mixed(value: str) -> bool:
    """Letters with digits or symbols, as people make passwords up."""
    return bool(
        compiled(r"[!-~]{6,}").fullmatch(value)
        and compiled(r"[A-Za-z]").search(value)
        and compiled(r"\d|[!@#$%^&]\w").search(value)
        and not compiled(r"(?:[a-z]+\d?[-/])+(?:v\d+|[a-z]+)").fullmatch(value)
        and not compiled(_ORDINARY).fullmatch(value)
    )


def is_name(value: str) -> bool:
    """An identifier of several words, such as `reset_form_v2` or `useOAuth2Client`."""
    return bool(
        compiled(
            r"[a-z][a-z\d]*(?:_[a-z\d]+)+|(?:[a-z]+\d{0,2}-){2,}[a-z\d]+|[a-z]+(?:-[a-z]+)*-\d{1,3}"
            r"|[A-Za-z]+\d{1,3}(?:[A-Z][a-z]{2,})+|(?:[A-Z]?[a-z]{2,}){1,8}+V\d"
        ).fullmatch(value)
        or compiled(VARIABLE_NAME).fullmatch(value)
        or compiled(CODE).fullmatch(value)
    )


def is_random(value: str) -> bool:
    """Long enough for a key, and not a name put together from words."""
    if not compiled(r"[\w.~+/=%|:!@#$^&*-]{12,}").fullmatch(value):
        return False
    if compiled(_PLACEHOLDER).search(value) or compiled(VARIABLE_NAME).fullmatch(value):
        return False
    if compiled(_WORDS).fullmatch(value) or not compiled("[A-Za-z]").search(value):
        return False
    if compiled(_ORDINARY).fullmatch(value):
        return False
    case_changes = len(compiled("[a-z][A-Z]").findall(value))
    return bool(compiled(r"\d.*\d").search(value)) or case_changes * 6 > len(value)


def is_surely_random(value: str) -> bool:
    """Stricter than `is_random`, for a value whose label is vague or stands apart from it."""
    if len(value) < 16 or compiled(_PLACEHOLDER).search(value):
        return False
    if compiled(_ORDINARY).fullmatch(value) or not compiled("[A-Za-z0-9]{10}").search(value):
        return False
    in_words = sum(map(len, compiled("[A-Z]?[a-z]{3,}").findall(value))) / len(value)
    digit_changes = len(compiled(r"[A-Za-z](?=\d)|\d(?=[A-Za-z])").findall(value))
    case_changes = len(compiled("[a-z][A-Z]").findall(value))
    if digit_changes >= max(4, len(value) / 6):
        return True
    return in_words < 0.6 and (digit_changes + case_changes) * 5 >= len(value)
