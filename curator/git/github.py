"""Pull requests, through the `gh` command."""

import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import msgspec

from curator.errors import CuratorError

_SECONDS = 120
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


class GitHub:
    def __init__(self, root: Path) -> None:
        self._root = root

    def is_installed(self) -> bool:
        return bool(shutil.which("gh"))

    def latest(self, branch: str, base: str) -> PullRequest | None:
        """The open pull request from this branch, or else the last one."""
        fields = "number,state,url,body,isCrossRepository"
        answer = self._gh(
            "pr list", "--head", branch, "--base", base, "--state", "all", "--json", fields
        )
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
        return self._gh("pr create", *options, stdin=body).strip().rpartition("\n")[2]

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
