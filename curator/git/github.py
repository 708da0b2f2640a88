"""Pull requests, through the `gh` command."""

import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from curator.errors import CuratorError

_SECONDS = 120
_REMOTE = re.compile(
    r"(?:(?P<scheme>[\w+]+)://)?(?:[^/]*@)?(?P<host>\w[\w.-]*)(?(scheme)(?::\d+)?/|:/?)"
    r"(?P<name>[\w.-]+/[\w.-]+?)(?:\.git)?/?"
)
_PERMISSION_HINT = (
    '\nTurn on "Allow GitHub Actions to create and approve pull requests" under '
    "Settings, Actions, General."
)


class PullRequest(msgspec.Struct, rename="camel"):
    number: int
    state: str
    url: str
    body: str = ""
    is_cross_repository: bool = False


def _repository_at(address: str) -> str | None:
    """HOST/OWNER/NAME, without any password. A folder has no such name."""
    found = _REMOTE.fullmatch(address)
    if not found:
        return None
    host = found["host"]
    if "ssh" in (found["scheme"] or "ssh") and shutil.which("ssh"):
        # The host may be an alias. -G prints the settings for it, and connects to nothing.
        settings = subprocess.run(["ssh", "-G", host], capture_output=True).stdout
        if real := re.search(rb"^hostname (\S+)", settings, re.MULTILINE):
            host = real[1].decode().replace("ssh.github.com", "github.com")
    return f"{host}/{found['name']}"


class GitHub:
    def __init__(self, root: Path, address: str) -> None:
        """`address` is the remote that is pushed to. Left alone, `gh` would prefer `upstream`."""
        self._root = root
        name = _repository_at(address)
        self._repository = ("--repo", name) if name else ()

    def is_installed(self) -> bool:
        return bool(shutil.which("gh"))

    def latest(self, branch: str, base: str) -> PullRequest | None:
        """The open pull request from this branch, or else the last one."""
        fields = "number,state,url,body,isCrossRepository"
        options = ("--head", branch, "--base", base, "--state", "all", "--json", fields)
        answer = self._gh("pr list", *self._repository, *options)
        try:
            found = msgspec.json.decode(answer, type=list[PullRequest])
        except msgspec.DecodeError as error:
            raise CuratorError(
                f"`gh pr list` gave an answer that cannot be read: {error}"
            ) from error
        # A fork's branch may have the same name.
        ours = [request for request in found if not request.is_cross_repository]
        return max(
            ours, key=lambda request: (request.state == "OPEN", request.number), default=None
        )

    def create(self, branch: str, base: str, title: str, body: str) -> str:
        options = ("--head", branch, "--base", base, "--title", title, "--body-file", "-")
        answer = self._gh("pr create", *self._repository, *options, stdin=body)
        return answer.strip().rpartition("\n")[2]

    def edit(self, request: PullRequest, title: str, body: str) -> None:
        # Not `gh pr edit`: in older versions it asks for classic Projects, which GitHub refuses.
        address = urlsplit(request.url)
        repository = address.path.rpartition("/pull/")[0]
        endpoint = f"repos{repository}/pulls/{request.number}"
        options = ("--hostname", address.netloc, "--method", "PATCH", "--input", "-")
        changes = msgspec.json.encode({"title": title, "body": body}).decode()
        self._gh("api", endpoint, *options, stdin=changes)

    def _gh(self, command: str, *arguments: str, stdin: str = "") -> str:
        try:
            done = subprocess.run(
                ["gh", *command.split(), *arguments],
                cwd=self._root,
                input=stdin,
                capture_output=True,
                encoding="utf-8",
                timeout=_SECONDS,
            )
        except FileNotFoundError as error:
            raise CuratorError(
                "`gh` was not found. Install GitHub's command line to open pull requests. "
                "`--direct` needs none, but pushes to the default branch without review."
            ) from error
        except subprocess.TimeoutExpired as error:
            raise CuratorError(f"`gh {command}` gave no answer. Try again.") from error
        if done.returncode:
            hint = _PERMISSION_HINT if "not permitted to create" in done.stderr else ""
            raise CuratorError(f"`gh {command}` failed: {done.stderr.strip()}{hint}")
        return done.stdout
