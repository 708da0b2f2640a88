"""Find secrets whose label stands apart: in a sentence, a call, a table, XML or a command."""

from collections.abc import Iterator

from curator.screening.findings import Finding, compiled, cued_matches, cues_in, folded
from curator.screening.values import UUID, could_be_password, is_mixed, is_name, is_surely_random

# All patterns are matched against lower-case text.
_PASSWORD = r"(?:pass(?:word|wd|phrase|code)|(?<![a-z])(?:pwd?|(?<=[_.])pass))(?![a-z])"
_LABEL = (
    rf"(?:{_PASSWORD}|(?:key|token|secret|credential)s?(?![a-z])"
    r"|(?<![a-z])(?:pat|auth(?:orization)?|creds|bearer|cookie|pepper|hmac|dsn)(?![a-z]))"
)
_SURE_LABEL = rf"(?:(?:api|access|secret)[ _-]?key|token|secret|{_PASSWORD})"
_UUID_LABEL_BEFORE = r"(?:(?:api|auth|access)[ _-]?(?:key|token)|_key|secret)(?: is| to)?\W+\Z"
_CUES = "pass pw key token secret cred pat auth bearer cookie pepper hmac dsn"
_LONG_VALUE = r"(?<![\w+/.~%-])[a-z0-9][\w+/.~-]{14,2000}+=*+"
_LABEL_BEFORE = rf"{_LABEL}(?P<gap>(?:[^a-z0-9]++[a-z0-9]{{1,20}}+){{0,7}}?[^a-z0-9]++)\Z"
_AS_THE = r"[`\"'*]* (?:as|is|for) (?:the|our|your|my|its|an?) (?:[\w-]+ ){0,3}?[\w-]{0,30}?"
_COMMENT_AFTER = (
    r"[`\"');,]* +(?:#|//|\() ?(?:[a-z]+ ){0,2}(?:api[ _-]?key|token|secret|password)\)?(?![ \w])"
)
# Keys and tokens that find or mark something and open nothing.
_HARMLESS = (
    r"(?:page|next|continuation|sync|cancel|idempotency|design|public|publishable|pub|by|cache"
    r"|primary|foreign|partition|sort|row|object|s3|dedup\w*|lookup|host|gpg|pgp|site|map|lock"
    r"|routing|shard|storage|redis|i18n|translation|project|issue|react|unique|hash)[_ -]?\Z"
)
_IDENTIFIES = (
    r"(?<![a-z])(?:commits?|hash(?:es)?|sha\d*|md5|digest|checksum|fingerprint|u?u?ids?|revision"
    r"|integrity|etag|trace|request|build|version|branch|file|path|name[ds]?|bucket|image|class"
    r"|migration|function|test|in|since|see|at|by|after|from)(?: is| was)?[^a-z]*\Z"
)
# A path, a checksum, an SSH public key, or a name with a hash at its end.
_PATH_OR_NAME = r"[a-z]{2,}/[a-z]{2,}[/.-]|sha\d+-|aaaa[bce]|(?:[a-z]+-){2}[0-9a-f]+\b"

_QUOTE = r"\\?[\"'`]"
_WORD = r"(?P<value>[^\s\"'`<>|,;\\]{4,200}+)"
_QUOTED = r"(?P<value>[^\s\"'`<>\\]{4,200}+)"
_NAME = r"(?:pass(?:word|wd|phrase)|_pass|_pwd|secret(?:_key)?|token|api[_-]?key)"
_NAME_CUES = "passw passp _pass _pwd secret token apikey api_key api-key"
_PASSWORD_CUES = "passw passp passc _pass pw"
_LOGIN_TOOLS = (
    "mongo sqlcmd bcp cqlsh influx ldap login htpasswd keytool openssl unzip zip 7z smbclient"
    " cypher-shell mariadb mosquitto ipmitool rabbitmq"
)
# Cues, pattern, and whether a plain word counts too: the syntax leaves no doubt what the place is.
_PLACES = (
    ("</", rf"<[\w:.-]{{0,40}}{_NAME}(?: [^<>]{{0,80}})?> ?(?:<!\[cdata\[)?{_QUOTED}(?=<|>)", True),
    (_NAME_CUES, rf"{_NAME}[\"']?,? [\"']?value[\"']? ?[=:] ?{_QUOTE}{_QUOTED}", True),
    (_NAME_CUES, rf"\( ?{_QUOTE}[\w.-]{{0,40}}{_NAME}{_QUOTE}, ?{_QUOTE}{_QUOTED}", False),
    ("password", rf"password ?\( ?{_QUOTE}{_QUOTED}", False),
    (_NAME_CUES, rf"{_NAME}[\"'\])]{{0,3}} (?:\|\||\?\?|or) {_QUOTE}{_QUOTED}", False),
    (":-", rf"{_NAME}:-(?P<value>[^\s}}]{{4,200}}+)", False),
    ("identified password", rf"(?:identified (?:with \w+ )?by|with password) '{_QUOTED}'", True),
    (_PASSWORD_CUES, rf"{_PASSWORD}[`* ]*\|[`* ]*{_WORD}", False),
    (
        _PASSWORD_CUES,
        rf"{_PASSWORD}[`*]*(?:(?: (?:for|of|on|in|from)(?: [\w`'.@-]+){{1,5}}?)?"
        r"(?: (?:has|have|must|should|will|been|be|is|was|now|still|always|back|currently"
        r"|set|reset|changed|rotated|defaults?|to|as|remains|stays|becomes|equals|->|→))+:?"
        rf"| (?:for|of|on)(?: [\w`'.@-]+){{1,5}}?:) [`\"'*]*{_WORD}",
        False,
    ),
    ("pw", rf"(?<![a-z$])pwd?[\"']? ?[=:] ?[`\"']?{_WORD}", False),
    (
        "pass: storepass keypass",
        rf"(?:\bpass: ?|(?:store|key)pass[ =]| -pass(?:in|out)? pass:)[`\"']?{_WORD}",
        False,
    ),
    (
        _PASSWORD_CUES,
        rf"(?<![^\s`\"']){_WORD}{_AS_THE}{_PASSWORD}(?= ?[.,;)]|$| (?:for|of|on|in) )",
        False,
    ),
    (
        "log sign cred",
        r"(?:\blog ?in|\bsign in|credentials|creds)(?: [a-z]+){0,4}?:? "
        rf"(?!localhost)[`\"']?[\w.@-]{{2,40}}[`\"']?(?::| ?/ ?)[`\"']?{_WORD}",
        False,
    ),
    (
        "auth( auth=( login(",
        rf"(?:auth=?|login)\( ?{_QUOTE}[\w.@-]+{_QUOTE}, ?{_QUOTE}{_QUOTED}",
        False,
    ),
    (
        _LOGIN_TOOLS,
        rf"\b(?:{'|'.join(_LOGIN_TOOLS.split())})[^\n|;&`]{{0,200}}? -[pw][ =]?[\"']?{_WORD}",
        False,
    ),
    ("-p", rf" (?:-u|--user(?:name)?)[ =]\S{{1,60}} -p ?[\"']?{_WORD}", False),
    (
        _PASSWORD_CUES,
        rf"{_PASSWORD}(?:,| ?\([^()\n]{{1,30}}\):?|'s| [-–—]|(?<=pw)|(?<=pwd)) [`\"'*]*{_WORD}",
        False,
    ),
    ("pass=", rf"(?<![a-z])pass=[`\"']?{_WORD}", False),
    (
        "requirepass masterauth redis",
        rf"(?:requirepass|masterauth|redis.{{0,60}} auth) {_WORD}",
        False,
    ),
    ("securestring", rf"convertto-securestring (?:-string )?{_QUOTE}{_QUOTED}", True),
    ("@tcp( @unix(", r"\w:(?P<value>[^\s:]{4,100}?)@(?:tcp|unix)\(", False),
    ("jdbc: sqlplus", r"(?:thin:|sqlplus )\w{1,40}/(?P<value>\S{4,100})@", False),
    (" -a --auth", rf" (?:-a|--auth)[ =][\w.@-]{{1,60}}:{_WORD}", False),
    ("-stdin", rf"\becho [\"']?{_QUOTED}[\"']? ?\|[^\n|]{{0,120}}--password-stdin", False),
)
_PLACE_CUES = " ".join(cues for cues, _, _ in _PLACES)  # most texts hold none
# A name on one line and its value on the next, as in Kubernetes, XML and wrapped prose.
_NEXT_LINE = (
    rf"{_NAME}(?:[\"']?\r?\n\s{{0,40}}value: ?|(?:[:>]| is| to)[ |>-]{{0,3}}\r?\n[ \t>]{{0,40}})"
    rf"[\"'`]?{_WORD}"
)
_URL_USER = r"://(?P<value>[\w.~%+-]{16,500}+)(?::(?:x-oauth-basic|x)?)?@(?=[\w\[$<{])"
_CURL_USER = r" (?:-u|--user) [\"']?(?P<value>[\w.~+-]{16,500}+):(?![^\s\"'`])"


def find_labelled(text: str) -> Iterator[Finding]:
    """The findings may overlap."""
    lower = folded(text)
    for pattern, cue in ((_URL_USER, "@"), (_CURL_USER, "curl")):
        for match in cued_matches(pattern, lower, [cue]):
            if is_surely_random(text[match.start("value") : match.end("value")]):
                yield Finding(*match.span("value"), "credential")
    for cues, pattern, is_certain in _PLACES if cues_in(_PLACE_CUES, lower) else ():
        present = cues_in(cues, lower)
        for match in cued_matches(pattern, lower, present) if present else ():
            yield from _placed(text, *match.span("value"), is_certain)
    if "\n" in lower and cues_in(_NAME_CUES, lower):
        for match in compiled(_NEXT_LINE).finditer(lower):
            yield from _placed(text, *match.span("value"), is_certain=False)
    yield from _random_values(text, lower)


def _random_values(text: str, lower: str) -> Iterator[Finding]:
    """Those that their sentence calls a key or the like."""
    for match in cued_matches(_LONG_VALUE, lower, _CUES.split()):
        value = text[match.start() : match.end()].rstrip(".")
        if not compiled(r"\d|[A-Z].*[A-Z].*[A-Z]").search(value):  # a quick way past most paths
            continue
        is_uuid = bool(compiled(UUID).fullmatch(value))
        if (is_uuid or is_surely_random(value)) and _is_labelled(lower, *match.span(), is_uuid):
            yield Finding(match.start(), match.start() + len(value), "credential")


def _placed(text: str, start: int, end: int, is_certain: bool) -> Iterator[Finding]:
    value = text[start:end].rstrip(".:?)]}*")
    is_address = compiled(r"[\d.:]+(?:/[a-z]+)?|[\w.-]+:\d+|[\w-]+=.*[^=]|-.*").fullmatch(value)
    if is_address or not could_be_password(value):
        return
    if is_surely_random(value) or (
        not is_name(value) and (is_mixed(value) or (is_certain and len(value) >= 6))
    ):
        yield Finding(start, start + len(value), "credential")


def _is_labelled(lower: str, start: int, end: int, is_uuid: bool) -> bool:
    """Whether its sentence calls this value a key or the like, and not a hash or a name."""
    before = compiled(r"[.!?;] |\n").split(lower[max(0, start - 120) : start])[-1]
    if not is_uuid and compiled(_AS_THE + _LABEL).match(lower, end, end + 80):
        is_secret = compiled(_AS_THE + _SURE_LABEL).match(lower, end, end + 80)
        return bool(is_secret) and not compiled(_IDENTIFIES).search(before)
    if compiled(_COMMENT_AFTER).match(lower, end, end + 80):
        return True
    labels = list(compiled(_LABEL).finditer(before))
    if not labels:
        return False
    nearest = labels[-1].start()
    match = compiled(_LABEL_BEFORE).match(before, nearest)
    if not match or compiled(_HARMLESS).search(before[:nearest]):
        return False
    if is_uuid:  # most name a record
        return bool(compiled(_UUID_LABEL_BEFORE).search(before))
    gap = match["gap"]
    # A commit hash often follows a remark about keys, so it needs a closer label.
    is_hash = compiled(r"[0-9a-f]{40}|[0-9a-f]{64}").fullmatch(lower[start:end].rstrip("."))
    is_close = compiled(r"(?:\W*|\W*(?:to|as)\W*|.*(?:\bis|[=:])\W*)").fullmatch(gap)
    is_path = compiled(_PATH_OR_NAME).match(lower, start)
    is_other = compiled(_IDENTIFIES).search(gap) or gap.endswith("@")
    return not (is_other or is_path or (is_hash and not is_close))
