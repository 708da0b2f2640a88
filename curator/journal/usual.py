"""Which files hold lessons, going by their paths alone."""

import re
from collections.abc import Sequence

from curator.agents.loading import kind_of
from curator.text.lazy import regex

# Somebody else's text, samples, and lessons that are taught rather than learnt.
_NOT_OURS = regex(
    r"node-modules|bower-components|site-packages|\.?venv|vendor(?:ed|s)?|(?:third|3rd)-?party"
    r"|externals?|deps|dist|build|target|\.?cache|\.?worktrees|(?:.*[-.])?templates?|boilerplates?"
    r"|scaffolds?|skeletons?|examples?|samples?|demos?|tests?|test-?data|fixtures?|snapshots"
    r"|courses?|curriculum|tutorials?|exercises?|chapters?|blogs?|posts|i18n|locales?|translations"
)
# Below a folder of lessons, or above an instruction file, these name a subject.
_SUBJECT = regex(r"tests?|build|cache|i18n")
# Put aside by their authors, or the manual of a tool: named to the user, but not read unasked.
_ASIDE = regex(
    r"\.?(?:archived?|archives|backups?|old|deprecated|drafts?)|references?|commands|prompts"
    r"|content|lessons|rules"
)
_OWNER = (
    r"(?:agents?|ai|llm|claude|codex|copilot|cursor|gemini|project|repo|team|dev|development"
    r"|engineering|technical|session|my|our|common|known|key|past|shared|global|\d+)"
)
_LESSON_FILE = regex(
    rf"(?:{_OWNER}-)*(?:lessons|mistakes|pitfalls|footguns|napkin|learned|learning-log|til)"
    r"(?:-log|-[\d-]+)?\.md"
    r"|(?:\w+-){0,2}(?:learnings|gotchas|lessons?-?learn(?:ed|t))(?:-\w+|-[\d-]+)?\.md"
    r"|(?:learnings|lessons-learn(?:ed|t))\.(?:txt|jsonl)|progress\.txt"
)
_LESSON_FOLDER = regex(
    r"(?:^|/)(?:(?:\.jules|\.?memory-bank|\.[\w-]+/(?:memory|notepads))$"
    # These may have a folder for each subject below them.
    r"|(?:\.?learnings|\.lessons|\.?lessons-learn(?:ed|t)|gotchas|(?:\.[\w-]+|tasks|memory)/lessons"
    r"|docs/solutions|\.claude/(?:agent-)?memory)(?=/|$))"
)
# What stands beside the lessons in such a folder: its manual, and the state of the work.
_NO_LESSONS = regex(
    r"(?:readme|index|changelog|constitution|todo|tasks?|plan|progress|project-?brief"
    r"|(?:active|product|tech)-?context|skill|agents|claude)\.md|.*\b(?:template|example)\b.*"
)
_DAILY_LOG = regex(r"\d{4}-\d\d-\d\d.*\.md")
_LIKELY = regex(
    r"\b(?:lessons|learnings|learn(?:ed|t)|gotchas?|pitfalls|mistakes|napkin|journal|notepads?"
    r"|retros?|retrospectives?|post-?mortems?|insights|troubleshooting|known-issues|quirks"
    r"|scratchpad|memories|corrections|anti-?patterns)\b"
)
# Such a file may be called "lessons", but it was written to measure a program.
_DATA = regex(r"bench(?:marks?)?|evals?|evaluations?|data(?:sets?)?|corpus|corpora")
# In a project's manual, these are pages for its users.
_FOR_USERS = regex(r"(?:^|/)(?:docs?|documentation|website)/.*\b(?:troubleshooting|known-issues)\b")


def is_usual(path: str) -> bool:
    """Whether people and agents keep lessons under such a name, in any project or sub-project."""
    if found := kind_of(path):
        return _are_subjects(_names(found[0]))
    *folders, name = _names(path)
    if not could_be_ours(path):
        return False
    folder = "/".join(folders)
    in_lesson_folder = _LESSON_FOLDER.search(folder)
    if any(map(_ASIDE.fullmatch, _LESSON_FOLDER.sub("", folder).split("/"))):
        return False
    if _LESSON_FILE.fullmatch(name.removeprefix(".")):
        return True
    if in_lesson_folder:
        return name.endswith(".md") and not _NO_LESSONS.fullmatch(name)
    return _is_a_tools_journal(folders, name)


def is_likely(path: str) -> bool:
    """Whether its name only hints at lessons."""
    return bool(_LIKELY.search("/".join(_names(path)[-3:]))) and could_be_ours(path)


def is_worth_suggesting(path: str) -> bool:
    """Whether it lies outside all that `could_be_ours` rules out, data sets and help pages."""
    names = _names(path)
    is_other = any(map(_DATA.fullmatch, names[:-1])) or _FOR_USERS.search("/".join(names))
    return could_be_ours(path) and not is_other


def could_be_ours(path: str) -> bool:
    """Whether a file lies outside dependencies, samples and teaching material."""
    folders = _names(path)[:-1]
    # Below a tool's own folder, "build" or "tests" is the subject of the lessons.
    own = next((n for n, name in enumerate(folders) if name in ("solutions", "notepads")), None)
    above, *below = _LESSON_FOLDER.split("/".join(folders[:own]))
    is_ours = not any(map(_NOT_OURS.fullmatch, above.split("/")))
    return is_ours and _are_subjects("".join(below).split("/"))


def _are_subjects(folders: Sequence[str]) -> bool:
    return all(_SUBJECT.fullmatch(name) or not _NOT_OURS.fullmatch(name) for name in folders)


def _is_a_tools_journal(folders: Sequence[str], name: str) -> bool:
    parent = folders[-1] if folders else ""
    in_tool_folder = bool(folders) and folders[0].startswith(".")
    if name == "memory.md":  # elsewhere, as in docs/, it is about the other kind of memory
        return not folders or in_tool_folder
    if name == "journal.md":
        return in_tool_folder
    if "ralph" in parent:
        return bool(re.fullmatch(r"(?:.+-)?progress(?:-.+)?\.(?:txt|md)|guardrails\.md", name))
    return parent == "memory" and bool(_DAILY_LOG.fullmatch(name))


def _names(path: str) -> list[str]:
    """`Lessons_Learned.md` and `lessons learned.md` are one name."""
    return [name.strip("-") for name in re.sub(r"[_ ]+", "-", path.lower()).split("/")]
