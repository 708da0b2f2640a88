"""What a repository holds at one moment, in its work tree, its index and HEAD."""

import subprocess
from dataclasses import dataclass

LINK = "120000"
SUBMODULE = "160000"
# An object's id names its content, so one cache serves every repository.
_blobs = {}


@dataclass(frozen=True)
class Version:
    """A path as the index or a commit has it."""

    mode: str
    blob: str

    @property
    def content(self):
        return _blobs.get(self.blob, b"")


@dataclass(frozen=True)
class Snapshot:
    work: dict  # path: bytes
    index: dict  # path: [Version], several in a conflict
    flags: dict  # path: the letter of `git ls-files -v`
    head: dict  # path: Version
    commit: str
    branch: str

    def layers(self):
        return {
            "the work tree": list(self.work.items()),
            "the index": [(p, v.content) for p, versions in self.index.items() for v in versions],
            "HEAD": [(path, version.content) for path, version in self.head.items()],
        }

    @property
    def has_conflicts(self):
        return any(len(versions) > 1 for versions in self.index.values())

    def committed(self, path):
        return self.head[path].content if path in self.head else b""

    def is_staged(self, path):
        return self.index.get(path) != ([self.head[path]] if path in self.head else None)


def take(root):
    index, flags, head = {}, {}, {}
    for (flag, mode, blob, _stage), path in _rows(root, "ls-files", "-z", "--stage", "-v"):
        index.setdefault(path, []).append(Version(mode, blob))
        flags[path] = flag
    for (mode, _kind, blob), path in _rows(root, "ls-tree", "-z", "-r", "HEAD"):
        head[path] = Version(mode, blob)
    versions = [*head.values(), *(v for versions in index.values() for v in versions)]
    _fetch(root, {v.blob for v in versions if v.mode != SUBMODULE} - _blobs.keys())
    commit, branch = _git(root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD").split()
    return Snapshot(dict(_files(root)), index, flags, head, commit.decode(), branch.decode())


def _files(folder, prefix=""):
    for path in folder.iterdir():
        if path.is_symlink():
            yield prefix + path.name, str(path.readlink()).encode()
        elif path.is_file():
            yield prefix + path.name, path.read_bytes()
        elif path.name != ".git":
            yield from _files(path, f"{prefix}{path.name}/")


def _rows(root, *arguments):
    for row in _git(root, *arguments).decode().split("\0")[:-1]:
        fields, path = row.split("\t", 1)
        yield fields.split(), path


def _fetch(root, blobs):
    rest = _git(root, "cat-file", "--batch", stdin="\n".join(blobs).encode()) if blobs else b""
    while rest:
        header, rest = rest.split(b"\n", 1)
        blob, _kind, size = header.decode().split()
        _blobs[blob], rest = rest[: int(size)], rest[int(size) + 1 :]


def _git(root, *arguments, stdin=b""):
    command = ["git", *arguments]
    return subprocess.run(command, cwd=root, input=stdin, capture_output=True, check=True).stdout
