"""Small, named questions to git. Paths are relative to the workspace."""

import os
import re
import subprocess
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from curator.errors import CuratorError, RefusedError, TransientError

_OLDEST_VERSION = (2, 31)
# What git keeps in its folder during an operation, that operation, and how to leave it.
_UNFINISHED = {
    "MERGE_HEAD": ("A merge", "merge --abort"),
    "rebase-apply/applying": ("A `git am`", "am --abort"),
    "rebase-merge": ("A rebase", "rebase --abort"),
    "rebase-apply": ("A rebase", "rebase --abort"),
    "CHERRY_PICK_HEAD": ("A cherry-pick", "cherry-pick --abort"),
    "REVERT_HEAD": ("A revert", "revert --abort"),
    "sequencer": ("A cherry-pick or revert", "cherry-pick --quit"),
    "SQUASH_MSG": ("A squash merge", "reset --merge"),
    "BISECT_LOG": ("A bisect", "bisect reset"),
}
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": ""}  # older gits know only the second
# Whatever a person has configured, `log` and `show` must print what is parsed here.
_PLAIN_LOG = ("-c", "log.showSignature=false", "-c", "log.follow=false", "-c", "log.showRoot=true")

if os.name == "nt":
    # Windows looks for a program in the current folder before PATH, so a repository could plant
    # a git.exe or a gh.exe. It reads this switch from the environment of the starting process.
    os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"

_NO_GIT = "git was not found. Install it and put it on PATH."
_Outcome = tuple[int, bytes, str]  # the exit status, the output and the errors


class GitError(CuratorError):
    """Git said no. `output` is what it had printed for programs to read."""

    def __init__(self, message: str, output: str = "") -> None:
        super().__init__(message)
        self.output = output


def literal(paths: Iterable[str]) -> list[str]:
    """File names that git will not take for patterns."""
    return [f":(literal){path}" for path in paths]


def nul_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _start(root: Path, command: list[str], stdin: bytes, env: dict[str, str]) -> _Outcome:
    import shutil
    import tempfile

    if not shutil.which("git"):
        raise CuratorError(_NO_GIT)
    import git

    # Only the command line is used: GitPython's own index code mishandles real repositories.
    with tempfile.TemporaryFile() as source:
        source.write(stdin)
        source.seek(0)
        outcome: _Outcome = git.Git(root).execute(
            command,
            istream=source,
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
            env=env,
        )
    return outcome


def _start_directly(root: Path, command: list[str], stdin: bytes, env: dict[str, str]) -> _Outcome:
    env = {**os.environ, "LANGUAGE": "C", "LC_ALL": "C", **env}  # its messages are read
    command = [command[0], "-C", str(root), *command[1:]]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, check=False, env=env)
    except (FileNotFoundError, PermissionError):
        raise CuratorError(_NO_GIT) from None
    return done.returncode, done.stdout, os.fsdecode(done.stderr)


class Git:
    def __init__(self, root: Path, offline: bool = False) -> None:
        """When `offline`, a question about a blob that a partial clone lacks fails."""
        self.root, self.offline = root, offline

    @property
    def local(self) -> "Git":
        """The same repository, for questions that must fetch nothing."""
        return Git(self.root, offline=True)

    def run(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        plain = _PLAIN_LOG if arguments[0] in ("log", "show") else ()
        command = ["git", "-c", "core.quotePath=false", *plain, *arguments]
        variables = {"GIT_OPTIONAL_LOCKS": "0", **(_OFFLINE if self.offline else {}), **(env or {})}
        # Hooks ask offline, and importing GitPython would double their time.
        start = _start_directly if self.offline and os.name == "posix" else _start
        status, output, errors = start(self.root, command, stdin, variables)
        if status:
            said = (errors or os.fsdecode(output)).strip()
            message = f"`git {arguments[0]}` failed: {said or f'exit status {status}'}"
            if ".lock': File exists" in said:  # git has no other sign of a lock
                raise TransientError(message)
            raise GitError(message, os.fsdecode(output))
        return output

    def ask(self, *arguments: str) -> str | None:
        """One answer, or None where git has none."""
        try:
            return os.fsdecode(self.run(*arguments)).rstrip("\n")
        except GitError:
            return None

    def names(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        output = self.run(*arguments, stdin=stdin)
        return [os.fsdecode(name) for name in output.split(b"\0") if name]

    @cached_property
    def _location(self) -> list[str]:
        return (self.ask("rev-parse", "--absolute-git-dir", "--show-prefix") or "").split("\n")

    @property
    def folder(self) -> Path | None:
        """This work tree's git folder, or None outside a repository."""
        return Path(self._location[0]) if self._location[0] else None

    @property
    def prefix(self) -> str:
        """The workspace's path from the top of the repository."""
        return "".join(self._location[1:])

    def head(self) -> str | None:
        return self.resolve("HEAD")

    def resolve(self, name: str) -> str | None:
        """The commit that has this name, if any does."""
        return self.ask("rev-parse", "--verify", "--quiet", name)

    def is_rebasing(self) -> bool:
        """REBASE_HEAD does not tell: it may outlive its rebase."""
        return self._has_mark("rebase-merge") or self._has_mark("rebase-apply")

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def is_partial(self) -> bool:
        marks = r"^(remote\..*\.promisor|extensions\.partialclone)$"
        return bool(self.ask("config", "--get-regexp", marks))

    def has_whole_history(self) -> bool:
        return not self.is_partial() and not self.is_shallow()

    def shallow_roots(self) -> set[str]:
        """The commits at which a shallow clone's history is cut off."""
        roots = self.ask("rev-list", "--max-parents=0", "HEAD") if self.is_shallow() else None
        return set((roots or "").split())

    @cached_property
    def author(self) -> str:
        identity = self.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
        return identity.partition(" <")[0] if identity else "curator"

    def identity(self) -> dict[str, str]:
        """The environment that lets git commit where no identity is set."""
        stand_in: dict[str, str] = {}
        for role in ("AUTHOR", "COMMITTER"):
            if not self.ask("-c", "user.useConfigOnly=true", "var", f"GIT_{role}_IDENT"):
                stand_in |= {
                    f"GIT_{role}_NAME": "curator",
                    f"GIT_{role}_EMAIL": "curator@localhost",
                }
        return stand_in

    def require_ready(self) -> Path:
        """The git folder, if a commit can be made now."""
        folder = self.require_repository(", or use `curator run --no-commit`")
        self.require_version()
        self.require_no_operation()
        return folder

    def require_repository(self, other_remedy: str = "") -> Path:
        if self.folder:
            return self.folder
        try:
            self.run("rev-parse", "--git-dir")
        except GitError as error:
            if advice := re.search(r"git config --global --add safe\.directory .+", str(error)):
                raise RefusedError(
                    f"{self.root} is in a repository that another user owns, so git will not "
                    f"read it. If you trust it, run `{advice[0]}`."
                ) from error
        raise RefusedError(
            f"{self.root} is not in a git repository. Run `git init` there{other_remedy}."
        )

    def require_no_operation(self) -> None:
        for mark, (operation, way_out) in _UNFINISHED.items():
            if self._has_mark(mark):
                raise RefusedError(
                    f"{operation} is under way. Finish it, or run `git {way_out}`, "
                    "and then try again."
                )

    def _has_mark(self, mark: str) -> bool:
        if not self.folder:
            return False
        if (self.folder / mark).exists():
            # A squash that was unstaged again leaves its message behind.
            return mark != "SQUASH_MSG" or self.ask("diff", "--cached", "--quiet") is None
        # Where refs are kept in a reftable, these are refs and not files.
        is_ref = mark.endswith("_HEAD") and (self.folder / "reftable").is_dir()
        return is_ref and bool(self.resolve(mark))

    def require_version(self) -> None:
        if self._version and self._version < _OLDEST_VERSION:
            found, needed = (".".join(map(str, each)) for each in (self._version, _OLDEST_VERSION))
            raise RefusedError(f"curator needs git {needed} or newer, not {found}. Upgrade git.")

    @cached_property
    def _version(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.ask("version") or "")[:2]))

    def dirty(self, paths: Sequence[str]) -> list[str]:
        """Files under these paths that differ from HEAD, leaving out ignored ones."""
        if not self.folder or not paths:
            return []
        rows = self.names(
            "status", "--porcelain", "-z", "-uall", "--no-renames", "--", *literal(paths)
        )
        return [row[3:].removeprefix(self.prefix) for row in rows]

    def untracked(self, paths: Sequence[str]) -> list[str]:
        """Files under these paths that git does not have, ignored or not."""
        if not self.folder:
            return []
        return self.names("ls-files", "-z", "--others", "--", *literal(paths))

    def ignored(self, paths: Iterable[str]) -> set[str]:
        wanted = nul_separated(paths)
        if not self.folder or not wanted:
            return set()
        try:
            return set(self.names("check-ignore", "-z", "--stdin", stdin=wanted))
        except GitError:  # how it says "none"
            return set()

    def content(self, path: str, revision: str = "HEAD") -> bytes | None:
        """A file as a checkout of that revision would write it."""
        try:
            return self.run("cat-file", "--filters", f"{revision}:{self.prefix}{path}")
        except GitError:
            return None


def is_link(git: Git, path: str) -> bool:
    listed = git.ask("ls-files", "--stage", "--", *literal([path]))
    return bool(listed and listed.startswith("120000 "))


def files_ending_in(git: Git, suffixes: Iterable[str]) -> list[str]:
    """Tracked or not, but neither ignored nor in a submodule. Some may have been deleted."""
    wanted = [f":(icase)*{suffix}" for suffix in suffixes]
    listed = git.names(
        "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *wanted
    )
    return sorted(set(listed))


def worktree_folders(git: Git) -> list[Path]:
    """The workspace's folder in each of the repository's work trees."""
    listed = (git.ask("worktree", "list", "--porcelain") or "").split("\n")
    trees = [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]
    return [Path(tree, git.prefix) for tree in trees]


def lines_with(git: Git, words: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each line of a tracked text file that holds one of these words, after the file's path."""
    options = ("--no-color", "--no-line-number", "--no-column", "--no-full-name", "-IzwE", "-f-")
    # git tries each pattern in turn on every file, so many words share one.
    plain = sorted(re.sub(r"[.\[\\()*+?{|^$]", r"\\\g<0>", word) for word in words)
    patterns = ("|".join(plain[start : start + 500]) for start in range(0, len(plain), 500))
    try:
        found = git.run("grep", *options, stdin="\n".join(patterns).encode()) if words else b""
    except GitError:  # also how git says that there is none
        return
    for row in found.decode(errors="replace").split("\n"):
        path, _, line = row.partition("\0")
        yield path, line


def tracked_files(git: Git) -> list[str]:
    return (
        [path for path in git.names("ls-files", "-z") if path.isprintable()] if git.folder else []
    )
