"""Read negation in English: whether a text has one, and what a piece of advice is against."""

from curator.text.lazy import regex

# Words that turn advice into its opposite. Those that end in "n't" do too.
NEGATIONS = frozenset(
    """not no never avoid without stop cannot none nothing nobody neither nor
    dont doesnt didnt isnt arent cant wont""".split()  # noqa: SIM905
)
# For a larger pattern that ignores letter case.
NEGATION_PATTERN = rf"(?:{'|'.join(sorted(NEGATIONS))}|\w+n['’]t)"
PROHIBITION_PATTERN = r"(?:do not|don['’]t|never|avoid|stop|must not|should not|no longer)"
# Any negation, or a phrase that rejects what follows it.
NEGATION = regex(rf"(?i)\b(?:{NEGATION_PATTERN}|instead of|rather than)(?![\w'’])")

_CLAUSE_END = regex(r"(?<=[.;!?])\s+|\s+[—–]\s+|:\s+|,?\s+but\s+|,\s+and\s+")
_CONDITION = regex(r"^(?:when|whenever|if|for|in|on|while|inside|with)\b.*?,\s")
_REASON = regex(
    r"\s(?:because|since|so|otherwise|unless|when|if|as it|as they|which"
    r"|to (?:avoid|prevent|reduce|eliminate|keep|ensure|save|improve|skip))\b.*"
)
_PROHIBITION = regex(rf"\b{PROHIBITION_PATTERN}\b")
# The remedy after a comma or dash, unless it is one more item in a list of what not to do.
_REMEDY = regex(r"(?:,|\s-)\s(?=(?:always|use|prefer)\s(?!or\b|and\b|.*,\sor\b))")
_REPLACE = regex(r"\b(?:replac|swap)\w*(.*?)\s(?:with|for|by)\s(.*)")
_INSTEAD_FIRST = regex(r"^(?:instead of|rather than)\s(.*?),\s(.*)")
_INSTEAD = regex(r"\s(?:instead of|rather than|in place of)\s|,\s(?:not|never)\s")
_PREFER = regex(r"\b(?:prefer|favou?r|choose|use)\b(.*?)\sover\s(.*)")
_LONGEST = 600  # characters; the advice comes first


def is_negation(word: str) -> bool:
    """In any letter case, and with either apostrophe."""
    word = word.lower()
    return word in NEGATIONS or word.endswith(("n't", "n’t"))


def has_negation(text: str) -> bool:
    return bool(NEGATION.search(text))


def sides(advice: str) -> tuple[str, str]:
    """The words, in lower case, that say what to do, and those that say what not to do.

    "Prefer A over B" and "Do not replace A with B" both put A first. Conditions and reasons are
    on neither side.
    """
    clauses = _CLAUSE_END.split(advice[:_LONGEST].lower().replace("’", "'"))
    found = [_clause_sides(_REASON.sub("", _CONDITION.sub("", clause))) for clause in clauses]
    return " ".join(wanted for wanted, _ in found), " ".join(unwanted for _, unwanted in found)


def _clause_sides(clause: str) -> tuple[str, str]:
    if turned := _INSTEAD_FIRST.match(clause):
        return turned[2], turned[1]
    prohibition = _PROHIBITION.search(clause)
    if not prohibition:
        return _choice(clause) or (clause, "")
    before, after = clause[: prohibition.start()], clause[prohibition.end() :]
    if remedy := _REMEDY.search(after):
        wanted, unwanted = _clause_sides(clause[: prohibition.end() + remedy.start()])
        instead, passed_over = _clause_sides(after[remedy.end() :])
        return f"{wanted} {instead}", f"{unwanted} {passed_over}"
    choice = _choice(after)
    return (f"{before} {choice[1]}", choice[0]) if choice else (before, after)


def _choice(clause: str) -> tuple[str, str] | None:
    """What a clause chooses, and what it passes over."""
    if replaced := _REPLACE.search(clause):
        return replaced[2], replaced[1]
    if preferred := _PREFER.search(clause):
        return preferred[1], preferred[2]
    parts = _INSTEAD.split(clause, maxsplit=1)
    return (parts[0], parts[1]) if len(parts) == 2 else None
