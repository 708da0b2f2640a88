"""Words in text that is not plain ASCII. Apart from terms.py, because these patterns are slow."""

import re
import unicodedata

# Thai, Lao, Japanese and Chinese put no spaces between words.
_UNSPACED = "\u0e00-\u0eff\u3041-\u30ff\u3400-\u9fff"
_RUN = re.compile(rf"([{_UNSPACED}]+)|[^\W\d_{_UNSPACED}]+")
_HIRAGANA = re.compile("[\u3041-\u309f]")  # mostly grammar
_STEM_LENGTH = 5


def other_words(text: str) -> tuple[str, dict[str, str]]:
    """The text's ASCII words, and the stems of the others, as `terms.words` gives them."""
    plain, found = [], dict[str, str]()
    for run in _RUN.finditer(unicodedata.normalize("NFKC", text)):
        word = run[0]
        if word.isascii():
            plain.append(word)
        elif run[1]:
            pairs = (word[n : n + 2] for n in range(len(word) - 1))
            found.update((pair, pair) for pair in pairs if not _HIRAGANA.search(pair))
        elif (
            len(word) > 3 or "\uac00" <= word[0] <= "\ud7a3"
        ):  # short words are grammar, bar Korean
            found.setdefault(word.casefold()[:_STEM_LENGTH], word)
    return " ".join(plain), found
