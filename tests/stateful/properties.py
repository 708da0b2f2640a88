"""What must hold across one command. Each function yields a line for each breach."""

import gzip
import json

from stateful.snapshot import LINK
from stateful.user import (
    AGENTS,
    CASE_CLASHES,
    CONFLICT_MARKER,
    FOREIGN,
    IGNORED,
    IN_JOURNAL,
    IN_REGION,
    JOURNAL,
    SETTINGS,
    STAMP,
    UNTRACKED,
)
from support import MEMORY, SUMMARY

_ENTRY_FOLDERS = ("context/", "archive/")


def nothing_is_lost(user, before, after):
    was, now = _texts(user, before), _texts(user, after)
    # In a conflict the index also has the base, with text that a side has deleted since.
    for layer in was.keys() - ({"the index"} if before.has_conflicts else set()):
        for text in was[layer] - now[layer]:
            # The summary is generated: a note in it may go once git's history has it.
            if user.texts[text] == SUMMARY and text in was["HEAD"]:
                continue
            if text not in user.deleted or layer == "the work tree":
                yield f"text of {user.texts[text]} was lost from {layer}: {text.splitlines()[-1]}"
    for path in _changed(before.work, after.work):
        if _is_foreign(path) and path in before.work and not _has_secret(user, before.work[path]):
            yield f"{path} is not curator's, and was changed"


def nothing_foreign_is_committed(user, before, after):
    private = [text for text, path in user.texts.items() if _is_foreign(path)]
    for path in _changed(before.head, after.head):
        old, new = before.committed(path), after.committed(path)
        if _is_foreign(path) and not _has_secret(user, old):
            yield f"{path} is not curator's, and was committed"
        if any(_gained(text, old, new) for text in private):
            yield f"{path} was committed with a foreign file's text"
        if any(_gained(secret, old, new) for secret in user.secrets):
            yield f"{path} was committed with a secret"
        if any(_gained(word, old, new) for word in user.private):
            yield f"{path} was committed with text from outside git"
        if len(CONFLICT_MARKER.findall(new)) > len(CONFLICT_MARKER.findall(old)):
            yield f"{path} was committed with conflict markers"
        if path == AGENTS and any(_gained(t, old, new) for t, p in user.texts.items() if p == path):
            yield f"{path} was committed with the user's unfinished edit"
        if path in before.head and before.head[path].mode == LINK:
            yield f"the link {path} was changed"
        if path not in before.head and path.lower() in map(str.lower, before.head):
            yield f"{path} was committed beside a name that differs only in case"


def nothing_private_is_staged_or_told(user, after, message):
    """What curator stages in a merge is in the person's next commit."""
    for path, content in [*after.layers()["the index"], ("the commit message", message.encode())]:
        if any(word.encode() in _readable(content) for word in user.private):
            yield f"{path} has text from outside git"


def retracted(user, snapshot):
    """The journal's lessons that were deleted, reverted, excluded or rejected."""
    work = snapshot.work
    journal = b"" if SETTINGS in work else work.get(JOURNAL, b"")
    archive = b"".join(_readable(work[p]) for p in work if p.lower().startswith(_ENTRY_FOLDERS))
    for lesson in IN_JOURNAL:
        is_rejected = any(page in work for page in user.rejected.get(lesson, ()))
        is_gone = lesson.encode() not in journal + archive
        if (is_rejected or is_gone) and lesson.encode() not in work.get(MEMORY, b""):
            yield lesson


def nothing_retracted_is_listed(user, after):
    for lesson in retracted(user, after):
        for path in (SUMMARY, AGENTS):
            if lesson.encode() in after.work.get(path, b""):
                yield f"{path} has a lesson that was taken back: {lesson}"


def it_was_done(before, after, commits):
    committed = _changed(before.head, after.head)
    if after.branch != before.branch:
        yield "the branch changed"
    for path in committed:
        if after.is_staged(path) and not before.is_staged(path):
            yield f"the index is behind the commit for {path}"
        if _plain(after.work.get(path, b"")) != _plain(after.committed(path)) and path != AGENTS:
            yield f"the work tree differs from the commit for {path}"
    for path in _changed(before.index, after.index):
        if path not in committed and after.is_staged(path):
            yield f"{path} was staged"
    for path in _changed(before.flags, after.flags):
        if before.flags.get(path, "H") != "H":
            yield f"{path} lost its mark in the index"
    for path in _changed(before.work, after.work) if commits else ():
        is_committed = _plain(after.work.get(path, b"")) == _plain(after.committed(path))
        if path.startswith(("memory/", *_ENTRY_FOLDERS)) and not is_committed:
            yield f"{path} was written and not committed"


def nothing_changed(before, after):
    if (after.commit, after.branch) != (before.commit, before.branch):
        yield "HEAD moved, though the command failed"
    for path in {*_changed(before.index, after.index), *_changed(before.flags, after.flags)}:
        yield f"{path} changed in the index, though the command failed"
    for path in _changed(before.work, after.work):
        is_failure_log = path.startswith("memory/curator/logs/") and path not in before.work
        if not is_failure_log and path != STAMP:
            yield f"{path} changed, though the command failed"


def _is_foreign(path):
    return path in (*FOREIGN, *CASE_CLASHES, IGNORED, UNTRACKED) or path.startswith(
        ("src/", "vendor")
    )


def _has_secret(user, content):
    """`scrub` may redact it wherever it is."""
    return any(secret.encode() in content for secret in user.secrets)


def _changed(before, after):
    return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))


def _gained(text, old, new):
    return text.encode() in _readable(new) and text.encode() not in _readable(old)


def _texts(user, snapshot):
    """For each layer, the user's texts that it has. A quotation in a generated file is no copy."""
    found = {}
    for layer, files in snapshot.layers().items():
        by_place = {}
        for path, content in files:
            by_place[_place(path)] = by_place.get(_place(path), b"") + _readable(content)
        by_place[IN_REGION] = b"".join(by_place.get(p, b"") for p in (AGENTS, SUMMARY, MEMORY))
        found[layer] = {
            text
            for text, path in user.texts.items()
            if text.encode() in by_place.get(_place(path), b"")
        }
    return found


def _place(path):
    """An entry may move between the inbox, the archive and the cold tier. Other text stays put."""
    holds_entries = path.lower().startswith(_ENTRY_FOLDERS) and not _is_foreign(path)
    return "entries" if holds_entries else path


def _readable(content):
    if content.startswith(b"\x1f\x8b"):
        content = "\n".join(_strings(json.loads(gzip.decompress(content)))).encode()
    return _plain(content)


def _strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _plain(content):
    """Git itself changes line ends under core.autocrlf."""
    return content.replace(b"\r\n", b"\n")
