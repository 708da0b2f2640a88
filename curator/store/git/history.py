"""Questions about past commits."""

import datetime as dt
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from curator.errors import RefusedError
from curator.store.git.line_history import Origin
from curator.store.git.run import Git, GitError, literal


class Commit(NamedTuple):
    id: str  # abbreviated
    day: dt.date
    author: str
    message: str


def commits(git: Git, revisions: str | None) -> Iterator[Commit]:
    """One commit, or a range oldest first. Merges are left out."""
    walk = [] if ".." in (revisions or "") else ["--no-walk"]
    options = ("-z", "--reverse", "--no-merges", "--no-show-signature", "--format=%h%n%as%n%aN%n%B")
    try:
        log = git.run("log", *options, *walk, "--end-of-options", revisions or "HEAD", "--")
    except GitError as error:
        raise RefusedError(f"{error}\nGive a commit, or a range such as main..HEAD.") from error
    for record in filter(None, log.decode(errors="replace").split("\0")):
        id_, day, author, message = record.split("\n", 3)
        yield Commit(id_, dt.date.fromisoformat(day), author, message)


def last_removals(git: Git, path: str, mark: re.Pattern[str], ids: set[str]) -> dict[str, set[str]]:
    """The ids that were last taken out of a file, not put in, by the commit that did it."""
    history = ("--full-history", "--no-merges", "--topo-order", "--no-show-signature")
    patches = ("-p", "-U0", "--text", "--no-color", "--no-ext-diff", "--format=%x00%H")
    found, unseen = {}, set(ids)
    for record in git.names("log", *history, *patches, "--", *literal([path])):
        commit, *lines = record.split("\n")
        added, removed = (
            {id_ for line in lines if line.startswith(sign) for id_ in mark.findall(line)}
            for sign in "+-"
        )
        gone = unseen & (removed - added)
        if gone:
            found[commit] = gone
        unseen -= added ^ removed
    return found


def additions(git: Git, folder: str) -> Iterator[tuple[str, str, list[str]]]:
    """The commits that added files to a folder, newest first: id, subject and those files."""
    if not git.head():
        return
    order = ("--topo-order", "--root", "--no-show-signature", "--format=%x00%H %s")
    # With -c a merge shows only the files that neither parent had.
    added = ("-c", "--relative", "--name-only", "--no-renames", "--diff-filter=A")
    for record in git.names("log", *order, *added, "--", folder):
        title, *paths = record.split("\n")
        commit, _, subject = title.partition(" ")
        yield commit, subject, [path for path in paths if path]


def first_day(git: Git) -> dt.date | None:
    """Of the repository's first commit, if this clone has it."""
    days = git.ask("log", "--max-parents=0", "--no-show-signature", "--format=%as", "HEAD", "--")
    return dt.date.fromisoformat(min(days.split())) if days and not git.is_shallow() else None


def first_additions(git: Git, folders: Collection[str]) -> dict[str, Origin]:
    """The commit that first added each file that these folders have had. Nothing is fetched."""
    order = ("--topo-order", "--root", "--no-show-signature", "--format=%x00%H %as %aN")
    added = ("--relative", "--name-only", "--no-renames", "--diff-filter=A")
    found = {}
    for record in git.local.names("log", *order, *added, "--", *literal(folders)):
        title, *paths = record.split("\n")
        commit, day, author = title.split(" ", 2)
        origin = Origin(dt.date.fromisoformat(day), author, commit, first=True)
        found.update(dict.fromkeys(filter(None, paths), origin))
    return found


def first_addition_of(git: Git, blob: str) -> Origin | None:
    """The oldest commit that gave a file this content. Nothing is fetched."""
    options = ("--reverse", "--no-renames", "--no-patch", "--no-show-signature")
    log = git.local.ask("log", *options, "--format=%H %as %aN", f"--find-object={blob}")
    if not log:
        return None
    commit, day, author = log.partition("\n")[0].split(" ", 2)
    return Origin(dt.date.fromisoformat(day), author, commit)


def added_since(git: Git, commit: str, folder: str) -> set[str]:
    options = ("-z", "--relative", "--name-only", "--no-renames", "--diff-filter=A")
    return set(git.names("diff", *options, commit, "HEAD", "--", folder))


def any_message_has(git: Git, text: str, revisions: str) -> bool:
    return bool(git.ask("rev-list", "-F", f"--grep={text}", revisions))


def current_branch(git: Git) -> str:
    """Empty on a detached HEAD."""
    return git.ask("branch", "--show-current") or ""


def recent_changes(git: Git, path: str, most: int) -> list[tuple[str, list[str]]]:
    """The last commits that changed a file, newest first, each with its parents."""
    options = (f"-{most}", "--topo-order", "--no-show-signature", "--format=%H %P")
    rows = map(str.split, (git.ask("log", *options, "--", *literal([path])) or "").splitlines())
    return [(commit, parents) for commit, *parents in rows]
