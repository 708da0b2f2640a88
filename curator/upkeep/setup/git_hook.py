"""curator's lines in git's post-commit hook, beside whatever is there already."""

import re
import stat
from pathlib import Path

from curator.errors import RefusedError
from curator.model import Change
from curator.store.files import write_atomically
from curator.store.workspace import Workspace

_BLOCK = re.compile(rb"# curator:begin\n.*?# curator:end\n", re.DOTALL)
_OUR_LINE = re.compile(rb"# curator:(?:begin|end)\n|[^\n]* hook post-commit \|\| true\n")
_SHELL = re.compile(rb"#![^\n]*\b(?:ba|da|z|k)?sh\b[^\n]*\n")
_NEW = b"#!/bin/sh\n"
_CHAIN = b'exec "$0.before-curator" "$@"\n'


def hook_file(workspace: Workspace) -> Path:
    git = workspace.git
    git.require_ready()
    folders = git.run(
        "rev-parse",
        "--path-format=absolute",
        "--git-path",
        "hooks",
        "--git-common-dir",
        "--show-toplevel",
    )
    hooks, *own = map(Path, folders.decode().splitlines())
    # Husky writes its `_` folder afresh on every install, and runs the scripts beside it.
    if hooks.name == "_" and (hooks.parent.name == ".husky" or (hooks / "h").is_file()):
        hooks = hooks.parent
    file = (hooks / "post-commit").resolve()
    if file.exists() and not file.is_file():
        raise RefusedError("this is not a regular file. Move it away.", path=str(file))
    if not any(file.is_relative_to(folder.resolve()) for folder in own):
        raise RefusedError(
            f"{file} is shared with other repositories. Add `curator hook post-commit` to it "
            "yourself, and install the rest with `curator install hooks claude mcp`."
        )
    if file.exists() and _earlier(file).exists() and _is_program(file.read_bytes()):
        raise RefusedError(
            f"{file} has replaced curator's hook, which ran {_earlier(file).name}. "
            "Keep one of the two, and try again."
        )
    in_work_tree = not file.is_relative_to(own[0].resolve())
    if in_work_tree and is_installed(file, None) and git.ignored([str(file)]):
        raise RefusedError(
            f"{file} is ignored by git, so a tool probably generates it and would drop curator's "
            "line. Add `curator hook post-commit` to that tool's settings, and install the rest "
            "with `curator install hooks claude mcp`."
        )
    return file


def is_installed(file: Path, line: str | None) -> bool:
    """Whether it holds exactly this line of ours, or for None no line of ours."""
    found = _BLOCK.search(file.read_bytes()) if file.exists() else None
    return (found[0] if found else None) == (_block(line) if line else None)


def install(file: Path, line: str) -> None:
    old = _without_ours(file) if file.exists() else _NEW
    if _is_program(old):
        file.rename(_earlier(file))  # ours runs it afterwards
        old = _NEW + _CHAIN
    # Near the top, because the script may end with `exit` or `exec`.
    shebang = _SHELL.match(old)
    top = shebang.end() if shebang else 0
    _write(file, old[:top] + _block(line) + old[top:])


def uninstall(file: Path) -> None:
    rest = _without_ours(file)
    if rest == _NEW + _CHAIN:
        _earlier(file).replace(file)
    elif rest == _NEW:
        file.unlink()
    else:
        _write(file, rest)


def committed_removal(workspace: Workspace, file: Path) -> Change | None:
    """`uninstall` as a part of a commit, for a hook that git tracks, as Husky's are."""
    if not file.is_relative_to(workspace.root) or _earlier(file).exists():
        return None
    path, before = file.relative_to(workspace.root).as_posix(), file.read_bytes()
    if workspace.git.content(path) != before:
        return None
    rest = _without_ours(file)
    return Change(path, before, None if rest == _NEW else rest)


def _without_ours(file: Path) -> bytes:
    """Lines that a person put between the markers stay."""
    return _BLOCK.sub(lambda block: _OUR_LINE.sub(b"", block[0]), file.read_bytes())


def _is_program(content: bytes) -> bool:
    """As opposed to a shell script, which can take a line of ours."""
    return content.startswith((b"#!", b"\x7fELF")) and not _SHELL.match(content)


def _block(line: str) -> bytes:
    return f"# curator:begin\n{line}\n# curator:end\n".encode()


def _earlier(file: Path) -> Path:
    return file.with_name(f"{file.name}.before-curator")


def _write(file: Path, content: bytes) -> None:
    mode = file.stat().st_mode | stat.S_IXUSR if file.exists() else 0o755
    write_atomically(file, content, mode)
