"""Which entries of an agent's instruction file are lessons, and not commands, maps or prose.

Only the headings above an entry and its own shape decide. `refine` settles what gets through.
"""

from curator.journal.headings import headings_of, negation_of, takes_a_side
from curator.journal.names import section_kind
from curator.journal.parts import SEE_ENTRY
from curator.journal.usual import is_likely
from curator.model import ParsedEntry
from curator.text.advice import is_advice, length
from curator.text.lazy import regex
from curator.text.markup import CODE_SPAN
from curator.text.negations import has_negation
from curator.text.sentences import sentences

_BULLET = regex(r"\s*[-*+•] (?!\[[ xX]\] )")
# A name or a command beside what it is for, in either order.
_GLOSS = regex(r"`[^`]+`(?: \([^()]*\))?(?::| [-–—→#]) |[^`.]{1,40}(?::| [-–—→]) `[^`]+`\.?$")
_FEWEST_WORDS = 3  # outside its code; fewer only name a command or a tool
_FEWEST_IN_A_FINDING = 6  # fewer are a fact such as "Python version: 3.13"
_LONGEST_PARAGRAPH = 600  # characters. Outside a section of lessons, more is an essay


def is_lesson(written: ParsedEntry) -> bool:
    if written.fields.type not in ("lesson", "decision"):
        return False
    statement, said = written.statement, sentences(written.prose[:_LONGEST_PARAGRAPH])
    if not said or statement.endswith((":", "：", f": {SEE_ENTRY}")):
        return False  # it only leads to a block of code or a table
    is_named, is_listed = _is_named(written), _is_listed(written)
    # Each may follow a label, as in "Money: never use floats".
    if any(takes_a_side(s) or takes_a_side(s.partition(": ")[2]) for s in (statement, *said)):
        return is_listed or is_named or len(written.text) <= _LONGEST_PARAGRAPH
    words = length(CODE_SPAN.sub("", statement))
    if is_advice(said[0]):
        return words >= _FEWEST_WORDS and (is_named or is_listed)
    is_finding = words >= _FEWEST_IN_A_FINDING or has_negation(statement)
    return is_named and is_finding and not _GLOSS.match(statement)


def _is_listed(written: ParsedEntry) -> bool:
    """A bullet; a numbered item or a check box is a step of some procedure."""
    return bool(_BULLET.match(written.text))


def _is_named(written: ParsedEntry) -> bool:
    """Whether its file's name, or one of the two nearest headings, says that it is a lesson."""
    # A title such as "Repository Guidelines" stands above the commands and the maps too.
    lines = written.context.lstrip("\ufeff").splitlines()
    kept = (each for each in lines if each[:2] != "# " or section_kind(each) != "topic")
    headings = headings_of("\n".join(kept))
    kinds = [section_kind(heading) for heading in headings[:2]]
    is_headed = bool({"lessons", "topic", "rollup"}.intersection(kinds))
    name = written.source.rpartition("/")[2]
    return is_headed or any(map(negation_of, headings[:2])) or is_likely(name)
