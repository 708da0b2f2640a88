"""Judge a card that an agent proposes. Each reason says how to mend it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from curator.cards.check import applies, violations
from curator.cards.expressions import compiled, covers, encoded
from curator.cards.globs import path_patterns
from curator.cards.match import has_topic, task_text
from curator.cards.proof import disproved
from curator.errors import RefusedError
from curator.git.diff import Anchor, Patch
from curator.model import Card
from curator.screening import find_secrets, hazard, redact
from curator.text.phrases import printable, shorten

FEWEST_COMMITS = 20
_MOST_SHARE = 0.3  # of recent commits, for a trigger
_MOST_SHARE_WRONG = 0.5  # for a check, since a common mistake is common


def screened(card: Card) -> Card:
    """With personal data taken out. Raises `RefusedError` if it is not safe to keep."""
    for key, text in _texts(card):
        if secrets := find_secrets(text):
            reason = f"`{key}` holds a secret ({secrets[0].kind}). Leave the value out."
            raise RefusedError(reason, field=key)
        if printable(text) != text:
            reason = f"`{key}` holds control or invisible characters. Remove them."
            if "\b" in text:
                reason = f"`{key}` holds a backspace. In JSON, write a word boundary as `\\\\b`."
            raise RefusedError(reason, field=key)
    if danger := hazard(card.rule):
        reason = f"`rule` {danger}. Say only what the entry teaches, or give no rule."
        raise RefusedError(reason, field="rule")
    for key in ("code", "wrong", "unless"):
        for expression in getattr(card, key):
            if compiled(expression).search(b""):
                raise RefusedError(
                    f"`{key}` has `{expression}`, which matches where there is no code at all. "
                    "Make it need at least one name.",
                    field=key,
                )
    commands, errors = (tuple(map(redact, texts)) for texts in (card.commands, card.errors))
    return replace(card, rule=redact(card.rule), commands=commands, errors=errors)


def _texts(card: Card) -> Iterator[tuple[str, str]]:
    yield "rule", card.rule
    yield from (("topics", " ".join(words)) for words in card.topics)
    for key in ("files", "code", "commands", "errors", "wrong", "unless"):
        yield from ((key, item) for item in getattr(card, key))


def unfounded(quoted: Sequence[str]) -> str:
    """The reason to refuse a rule that quotes these."""
    listed = ", ".join(f"`{each}`" for each in quoted)
    return (
        f"`rule` quotes what is in neither the entry nor the repository: {listed}. "
        "Use the entry's own names, paths and numbers."
    )


class Trial:
    """Tries triggers on recent commits: one that fires on many of them would be noise."""

    def __init__(self, commits: Sequence[Anchor]) -> None:
        self._tasks = [task_text(commit.subject) for commit in commits]
        self._added = [
            (number, change.path, encoded(change.added))
            for number, commit in enumerate(commits)
            for change in commit.changes
        ]
        self._all_code = b"\n".join(code for _, _, code in self._added)

    def narrowed(self, card: Card, fix: Sequence[Patch] = ()) -> tuple[Card, list[str]]:
        """The card without such triggers or checks that blame its `fix`, and a reason for each."""
        total, blaming = len(self._tasks), dict(disproved(card, fix))
        reasons = [
            f"`wrong` has `{expression}`, which fires on what the lesson's own commit wrote "
            f"(`{shorten(redact(line), 100)}`). Match the mistake alone, or give `unless`."
            for expression, line in blaming.items()
        ]

        def is_narrow(key: str, shown: Iterable[str], fired: int) -> bool:
            share = _MOST_SHARE_WRONG if key == "wrong" else _MOST_SHARE
            if total < FEWEST_COMMITS or fired <= total * share:
                return True
            trigger = f"`{key}` has `{' '.join(shown)}`"
            reasons.append(f"{trigger}, which fires on {fired} of {total} recent commits.")
            return False

        fired = partial(self._fired, card.files)
        code = tuple(e for e in card.code if is_narrow("code", [e], fired(e)))
        wrong = tuple(e for e in card.wrong if e not in blaming)
        wrong = tuple(e for e in wrong if is_narrow("wrong", [e], fired(e, card.unless)))
        topics = tuple(t for t in card.topics if is_narrow("topics", t, self._tasks_with(t)))
        if card.code or card.wrong:
            # Left alone, the globs that limited them would fire on every edit.
            keeps_files = bool(code or wrong)
        else:
            keeps_files = not card.files or is_narrow("files", card.files, fired(""))
        files, unless = card.files if keeps_files else (), card.unless if wrong else ()
        kept = replace(card, files=files, code=code, topics=topics, wrong=wrong, unless=unless)
        return kept, reasons

    def _tasks_with(self, topic: Sequence[str]) -> int:
        beginnings = " ".join(topic).casefold().split()
        return sum(has_topic(beginnings, task) for task in self._tasks)

    def _fired(
        self, globs: Sequence[str], expression: str, unless: Sequence[str] | None = None
    ) -> int:
        """With `unless`, even an empty one, it is judged as a check."""
        search = compiled(expression).search
        if not search(self._all_code):  # as most do not, which saves a search for each file
            return 0
        patterns = path_patterns(globs)
        commits = set[int]()
        for number, path, code in self._added:
            if number in commits or not search(code):
                continue
            if unless is None:
                fires = covers(patterns, path)
            else:
                fires = applies(patterns, path) and bool(violations([expression], unless, code))
            commits.update([number] if fires else ())
        return len(commits)
