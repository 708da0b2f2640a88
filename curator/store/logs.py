"""A YAML file for each run."""

import io
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator.model import Change
from curator.store import layout
from curator.store.files import write_atomically
from curator.store.workspace import Workspace

if TYPE_CHECKING:
    from ruamel.yaml import YAML

FORMAT = 1


def new_log(content: Mapping[str, Any]) -> Change:
    stream = io.BytesIO()
    new_yaml().dump({**content, "format": FORMAT}, stream)
    day = content["timestamp"][:10]
    path = f"{layout.LOGS}/{day[:4]}/{day}-{content['run']}-curation.log"
    return Change(path, None, stream.getvalue())


def keep_failure(workspace: Workspace, log: Change, in_work_tree: bool) -> None:
    """Save a failed run's log for the next run to commit. The disk may be what failed."""
    name = log.path.rpartition("/")[2]
    file = workspace.locate(log.path) if in_work_tree else workspace.private / "failed" / name
    with suppress(OSError):
        write_atomically(file, log.after or b"")


def log_files(workspace: Workspace) -> list[Path]:
    """Newest first, those of failed runs included."""
    paths = workspace.find_generated([f"{layout.LOGS}/*/*-curation.log"])
    files = [workspace.locate(path) for path in paths]
    files += (workspace.private / "failed").glob("*-curation.log")
    return sorted(files, key=lambda file: file.name, reverse=True)


def parse_log(content: bytes) -> object:
    """None if it is not YAML."""
    from ruamel.yaml.error import YAMLError

    try:
        return new_yaml("safe").load(content)
    except (YAMLError, ValueError):
        return None


def new_yaml(kind: str = "rt") -> "YAML":
    """YAML 1.1's scalars, so that text such as `no` is quoted, and is text to every reader."""
    from ruamel.yaml import YAML  # slow to import, and many commands need none
    from ruamel.yaml.resolver import VersionedResolver

    class CautiousResolver(VersionedResolver):
        @property
        def processing_version(self) -> tuple[int, int]:
            return (1, 1)

    yaml = YAML(typ=kind, pure=True)
    yaml.Resolver = CautiousResolver
    yaml.width = 2**20
    return yaml
