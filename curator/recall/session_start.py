"""What an agent loads by itself, and is told at its start. Every hook imports this."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from curator.agents.events import Hooks
from curator.recall.index import SummaryLine
from curator.store import layout
from curator.store.local import spelling
from curator.text.markers import defused
from curator.text.phrases import printable

_MOST_BYTES = 1 << 20
_MOST_IMPORTED_FILES = 30
_NEW_RULES = "## New standing rules"
# A bullet with the lines that it was wrapped onto, or any other line.
_BLOCK = re.compile(r"^[-*+] .*(?:\n[ \t]+\S.*)*\n?|^.*\n?", re.MULTILINE)
_BULLETS = ("- ", "* ", "+ ")


def loaded_bullets(root: Path, paths: Iterable[str], follows_imports: bool) -> set[str]:
    """The bare words of each bullet that an agent gets from these instruction files."""
    texts = (text for _, text in _loaded_files(root, paths, follows_imports))
    return {bare_words(b) for text in texts for b in _BLOCK.findall(text) if b.startswith(_BULLETS)}


def _loaded_files(
    root: Path, paths: Iterable[str], follows_imports: bool
) -> Iterator[tuple[Path, str]]:
    """These files and those that they import, with their texts."""
    files = [root / path for path in paths]
    for file in files:  # which grows as imports are found
        text = _read_inside(root, file)
        yield file, text
        if follows_imports and "@" in text:
            prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", text)
            for path in re.findall(r"(?:^|\s)@([\w./-]*\w)", prose):
                if file.parent / path not in files and len(files) < _MOST_IMPORTED_FILES:
                    files.append(file.parent / path)


def bare_words(text: str) -> str:
    """The same however a formatter has laid the text out."""
    return " ".join(re.findall(r"[^\W_]+", text.lower()))


def summary(root: Path, corrected: str | None, loaded: set[str]) -> str:
    """Without the bullets that the agent has already; empty if it has them all."""
    file = root / spelling(root, layout.SUMMARY)
    blocks = _BLOCK.findall(printable(corrected or _read_inside(root, file)))
    kept = [b for b in blocks if not (b.startswith(_BULLETS) and bare_words(b) in loaded)]
    if len(kept) < len(blocks) and not any(block.startswith(_BULLETS) for block in kept):
        return ""
    return re.sub(r"(?m)^## .*\n\s*(?=^## |^[_*]Updated |\Z)", "", "".join(kept))  # empty sections


def stored_bullets(root: Path, proven: bool) -> set[str]:
    """Those of the summary that MEMORY.md bears out, or the others, which need the index."""
    memory = bare_words(_read_inside(root, root / spelling(root, layout.MEMORY)))
    blocks = _BLOCK.findall(_read_inside(root, root / spelling(root, layout.SUMMARY)))
    bullets = (block for block in blocks if block.startswith(_BULLETS))
    return {
        bare_words(b) for b in bullets if (bare_words(b.partition(" (")[0]) in memory) == proven
    }


def how_to_record(command: str, session: str) -> str:
    return (
        "When you learn something that a later session should know, record it: "
        f'`{command} add "what to do" --why "the reason"{session_option(session)}`'
    )


def session_option(session: str) -> str:
    name = session_name(session)
    return f" --session {name}" if name else ""


def session_name(session: str) -> str:
    """The agent's id for it, made safe to paste into a command."""
    return re.sub(r"[^A-Za-z0-9_.-]+", "-", session).strip("-.")[:100]


def start_text(summary: str, rules: Sequence[SummaryLine], how: str, most_characters: int) -> str:
    """If there is too much, the summary is cut at the end of a bullet."""
    bullets = "\n".join(f"- {rule.text}" for rule in rules)
    rest = [f"{_NEW_RULES}\n\n{printable(bullets)}" if rules else "", how]
    room = max(0, most_characters - sum(len(part) + 2 for part in rest))
    if len(summary) > room:
        ends = (block.end() for block in _BLOCK.finditer(summary))
        summary = summary[: max((end for end in ends if end <= room), default=0)]
    return defused("\n\n".join(filter(None, [summary.strip(), *rest])))


def _read_inside(root: Path, file: Path) -> str:
    """Empty if it is missing, or a link that leads out of the workspace."""
    real = Path(os.path.realpath(file))
    try:
        if not real.is_relative_to(root) or ".git" in real.relative_to(root).parts:
            return ""
        if not real.is_file():  # opening a named pipe would wait for ever
            return ""
        with real.open("rb") as opened:
            return printable(opened.read(_MOST_BYTES).decode("utf-8-sig", "replace"))
    except OSError:
        return ""


def has_loaded(root: Path, hooks: Hooks, source: str, file: str) -> bool:
    """Whether the agent has loaded, by itself, the instruction file that holds a lesson.

    `file` is one that it has just opened and that the lesson holds for, or empty.
    """
    from curator.agents.loading import NAMED_FILES, kind_of, when_loaded  # few hooks need it

    folder = found[0] if (found := kind_of(source)) else ""
    is_met = bool(file) and file.startswith(folder)
    paths = list(hooks.instruction_files(root))
    # A file that stands beside the lesson's may import it, or be a link to it.
    for path in (source, *(folder + name for name in NAMED_FILES)):
        text = _read_inside(root, root / path)
        when = when_loaded(hooks.agent, path, text, lambda rival: (root / rival).exists())
        if text and (when == "always" or (when and is_met)):
            paths.append(path)
    loaded = (os.path.realpath(f) for f, _ in _loaded_files(root, paths, hooks.follows_imports))
    return os.path.realpath(root / source) in loaded
