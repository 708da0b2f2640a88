"""Which words tell an error from others, and the lessons with no card that describe it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from curator.cards.match import log_of, message_of
from curator.recall.index import RecallIndex
from curator.recall.query import Match
from curator.text.lazy import regex
from curator.text.phrases import word_set
from curator.text.words import STOP_WORDS, content_words, stem, stems

_MOST_LINES, _LONGEST_LINE = 12, 400
_MOST_CANDIDATES, _MOST_LESSONS_WITH_A_WORD = 12, 300
_ENOUGH = 3  # points; with fewer, unrelated lessons answered real errors
_CODE = regex(
    r"[A-Z]{1,6}\d{3,5}|E[A-Z]{4,}|SIG[A-Z]{3,4}|\w*ERR\w*_[A-Z0-9_]+"
    r"|(?:[A-Z]+[a-z0-9]+)+(?:Error|Exception|Warning|Timeout|Denied|Exceeded|NotFound)"
    r"|[A-Z]{2,}(?:Error|Exception|Killed)"
)
_FAILURE = regex(
    r"error|exception|fail|fatal|panic|denied|refus|reject|cannot|can't|could ?n[o']t|unable"
    r"|not found|no such|not exist|missing|invalid|unknown|unexpected|undefined|unsupported"
    r"|timed? ?out|timeout|too (?:many|long|large)|out of|exceed|already|mismatch|crash|abort"
    r"|kill|violat|deadlock|locked|throw|\braises\b|\bhangs?\b|\bdie[sd]?\b|warning|\berr|fault\b"
    r"|\bno \w+ (?:named|left|found)|\bnot (?:a|an|defined|allowed|permitted|supported)\b|expired"
    r"|\bmeans\b|错误|錯誤|报错|失败|失敗|异常|无法|超时|エラー|できません|오류|실패|ошибка|fehler"
)
# Words of everyday errors and of the logs around them. Alone they point at no lesson.
# "Too many open files" and "argument list too long" do.
GENERIC = STOP_WORDS - {"too"} | word_set(
    """error errors err exception warning warn fatal fail fails failed failure failures failing
    exit exited code status command process found find such file files directory module modules
    named name permission denied connection timeout timed time invalid unknown unexpected
    undefined null none nil true false type types object value values key attribute property
    properties read reading open expected expect received got actual assert assertion test tests
    passed skipped line lines call last recent traceback stack syntax token missing required
    argument arguments function method string str int number list index range defined exist exists
    unable run running build request response server internal bad import package script result
    return returned non zero main src app new get set check data id user input output message
    npm node python java go git bash sh make info debug near end operation
    keyerror typeerror valueerror attributeerror indexerror nameerror importerror runtimeerror
    modulenotfounderror assertionerror syntaxerror referenceerror filenotfounderror oserror
    nullpointerexception runtimeexception illegalargumentexception illegalstateexception
    nomethoderror timeouterror deprecationwarning enoent eacces elifecycle
    javascript typescript postgresql couldn t s n x"""
)


def match_errors(index: RecallIndex, error: str, command: str) -> Iterator[Match]:
    """A point for each telling word of one line, and for two of them in the same order."""
    lines = [line[:_LONGEST_LINE] for line in dict.fromkeys(error.splitlines()) if line.strip()]
    lines = lines if len(lines) < 4 else list(filter(tells_of_failure, lines))[-_MOST_LINES:]
    in_command = _telling(command[:_LONGEST_LINE])
    numbers = log_of(error).numbers
    for line in (" ".join(log_of(line).words) for line in lines):
        telling = _telling(line)
        postings = index.postings(telling).values()
        rare = (p.rows for p in postings if len(p.rows) <= _MOST_LESSONS_WITH_A_WORD)
        counts = Counter(row for rows in rare for row in rows)
        for row, count in counts.most_common(_MOST_CANDIDATES):
            symptoms = index.triggers([f"symptom {index.lesson(row).origin}"])
            statement = " ".join([index.lesson(row).statement, *(text for *_, text in symptoms)])
            pairs = set(pairwise(stems(line))) & set(pairwise(stems(statement)))
            # "Foreign key" tells as much as two words, if the lesson speaks of a failure.
            is_symptom = tells_of_failure(statement)
            is_phrase = any(len(telling & set(pair)) + is_symptom > 1 for pair in pairs)
            points = max(count, 2) + 1 if is_phrase else count
            points += bool(in_command & _telling(statement) - telling)
            # A lesson that gives another port or status is about another fault.
            if points >= _ENOUGH and numbers >= set(message_of(statement).numbers):
                yield Match(row, min(points / _ENOUGH, 2.5), "describes such an error")


def _telling(text: str) -> set[str]:
    return {stem(word) for word in content_words(text) if word not in GENERIC}


def is_code(word: str) -> bool:
    """TS2589, EMFILE, ERR_REQUIRE_ESM, or the name of an exception."""
    return len(word) < 60 and bool(_CODE.fullmatch(word))


def tells_of_failure(text: str) -> bool:
    return bool(_FAILURE.search(text.lower()))  # much quicker than a search in any letter case
