"""Whether two lessons are the same, opposite or unrelated. Importing this loads no model."""

from curator.matching.matcher import Matcher, Matches
from curator.matching.near_copies import near_copy, trigram_similarity
from curator.matching.relations import LIKELY, Relations, is_opposite, is_same, relations

__all__ = [
    "LIKELY",
    "Matcher",
    "Matches",
    "Relations",
    "is_opposite",
    "is_same",
    "near_copy",
    "relations",
    "trigram_similarity",
]
