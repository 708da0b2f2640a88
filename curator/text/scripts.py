"""Words in text that is not plain ASCII, with no dictionary. Hooks import it only for such text."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import cache
from itertools import groupby

from curator.text.common_words import COMMON

# Latin letters, and what stands apart from them even where no space does. Ranges as wide as the
# Han characters are slow to compile, so scripts are told apart by comparison.
_RUN = re.compile(r"[0-9A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u024f]+|[\u0e00-\u0eff]+|[^\W\0-\u024f]+")
_OKURIGANA = "きぎしちびみりいえけげせねべめれっ"
_SHORTEST_COMPOUND, _LOANWORD_STEM = 7, 4
_LOANWORD_ENDINGS = ("ション", "ング", "メント")
_KOREAN_ENDING = re.compile(
    r"(?<=..)(?:[하해한할함합했되돼된될됩됐].*|(?:에서|에게|으로|부터|까지|마다|처럼|보다|입니다|이다"
    r"|[을를이가은는의에로도만와과별들용])+)$"
)
_RUSSIAN_ENDING = re.compile(r"(?<=...)(?:[аяыи]ми|[ое]го|[аеоя][мх]|[ое]в|[аеиоуыюяйь]+)$")
_STEM_LENGTH = 5
_LONGEST_COMMON = 4  # characters of a common word in Chinese or Japanese


def pieces(text: str) -> Iterator[str]:
    """The words in order, less grammar and small talk. Routine words come as the English ones.

    Chinese characters come as overlapping pairs, since most words have two and no space ends them.
    """
    runs = list(_runs(text))
    has_kana = any(script in ("hiragana", "katakana") for script, _ in runs)
    for script, run in runs:
        if script == "han":
            # The particles of Chinese are parts of words in Japanese: 在庫, 個人.
            is_chinese = not has_kana and len(run) > _LONGEST_COMMON
            yield from _pairs_between_common_words(run, shortest=1 if is_chinese else 2)
        elif script == "thai":
            yield from _pairs(run)
        elif script == "katakana":
            yield from _loanwords(run)
        elif run.isascii():
            yield run
        elif script != "hiragana":  # which is mostly grammar
            word = _KOREAN_ENDING.sub("", run) if script == "hangul" else run
            common = COMMON.get(run.lower(), _common_stems().get(stem(word)))
            if common or (common is None and len(word) > (1 if script == "hangul" else 2)):
                yield common or word


def stem(word: str) -> str:
    """Of a piece that is not ASCII. Latin letters lose their accents and nothing else."""
    script, word = _script(word[0]), word.casefold()
    if script == "katakana":
        return word.rstrip("ー")[:_LOANWORD_STEM] or word
    if word[0] <= "\u024f":
        return "".join(
            c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c)
        )
    return _RUSSIAN_ENDING.sub("", word.replace("ё", "е"))[:_STEM_LENGTH]


def phrases(pairs: Collection[str], text: str) -> list[str]:
    """The stretches of a text that these pairs cover, since a pair may be half of two words."""
    starts = {n for n in range(len(text)) if text[n : n + 2] in pairs}
    starts |= {m for n in starts for m in (n - 1, n + 1) if COMMON.get(text[m : m + 2])}
    kept = (c if n in starts or n - 1 in starts else " " for n, c in enumerate(text))
    return list(dict.fromkeys("".join(kept).split()))


def _is_unspaced(word: str) -> bool:
    return _script(word[0]) in ("han", "hiragana", "katakana", "thai")


def _script(letter: str) -> str:
    if "\u3400" <= letter <= "\u9fff" or letter == "々":
        return "han"
    if "\u3041" <= letter <= "\u30ff":
        return "hiragana" if letter < "\u30a0" else "katakana"
    if "\u0e00" <= letter <= "\u0eff":
        return "thai"
    return "hangul" if "\uac00" <= letter <= "\ud7a3" else ""


def _runs(text: str) -> Iterator[tuple[str, str]]:
    """Each stretch of one script. 引き当て is read as 引当, which is also how it may be written."""
    for run in _RUN.findall(unicodedata.normalize("NFKC", text)):
        if run.isascii():
            yield "", run
            continue
        parts = [(script, "".join(letters)) for script, letters in groupby(run, _script)]
        yield from parts
        for (_, before), (_, kana), (script, after) in zip(
            parts, parts[1:], parts[2:], strict=False
        ):
            is_joined = len(before) == len(kana) == len(after) == 1 and kana in _OKURIGANA
            if is_joined and script == _script(before) == "han":
                yield "han", before + after


def _pairs_between_common_words(run: str, shortest: int) -> Iterator[str]:
    """A pair may reach into a routine word, which can be part of a telling one: 软删除."""
    start = at = lead = 0
    while at < len(run):
        ends = range(min(at + _LONGEST_COMMON, len(run)), at + shortest - 1, -1)
        end = next((end for end in ends if run[at:end] in COMMON), 0)
        if end:
            english = COMMON[run[at:end]].split()
            if start < at:
                yield from _pairs(run[start - lead : at + len(english)])
            yield from english
            start, lead = end, len(english)
        at = end or at + 1
    yield from _pairs(run[start - lead :])


def _pairs(run: str) -> Iterator[str]:
    return (run[n : n + 2] for n in range(len(run) - 1))


def _loanwords(run: str) -> Iterator[str]:
    """A long one is likely two, so its end counts too: リフレッシュトークン meets トークン."""
    is_compound = len(run) >= _SHORTEST_COMPOUND and not run.endswith(_LOANWORD_ENDINGS)
    for word in (run, run[-_LOANWORD_STEM:]) if is_compound else (run,):
        if len(word) > 1:
            yield from COMMON.get(word, word).split()


@cache
def _common_stems() -> dict[str, str]:
    """For the languages that inflect."""
    return {stem(word): english for word, english in COMMON.items() if not _is_unspaced(word)}
