"""A YAML file for each run."""

import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from curator.model import Change
from curator.store import layout
from curator.store.files import write_atomically
from curator.store.workspace import Workspace

FORMAT = 1


def new_log(record: Mapping[str, Any]) -> Change:
    from ruamel.yaml import YAML
    from ruamel.yaml.resolver import VersionedResolver

    class CautiousResolver(VersionedResolver):
        """Quotes what YAML 1.1 readers would take for a boolean or a number, such as `no`."""

        @property
        def processing_version(self) -> tuple[int, int]:
            return (1, 1)

    writer = YAML()
    writer.Resolver = CautiousResolver
    writer.width = 4096
    stream = io.BytesIO()
    writer.dump({**record, "format": FORMAT}, stream)
    day = record["timestamp"][:10]
    path = f"{layout.LOGS}/{day[:4]}/{day}-{record['run']}-curation.log"
    return Change(path, None, stream.getvalue())


def keep_failure(workspace: Workspace, log: Change, in_work_tree: bool) -> None:
    """Save a failed run's log for the next run to commit. The disk may be what failed."""
    name = log.path.rpartition("/")[2]
    file = workspace.locate(log.path) if in_work_tree else workspace.private / "failed" / name
    with suppress(OSError):
        write_atomically(file, log.after or b"")


def read_logs(workspace: Workspace) -> Iterator[tuple[str, object]]:
    """Each log's name and content, newest first; the content is None if it is not YAML."""
    paths = workspace.find_generated([f"{layout.LOGS}/*/*-curation.log"])
    files = [workspace.locate(path) for path in paths]
    files += (workspace.private / "failed").glob("*-curation.log")
    for file in sorted(files, key=lambda file: file.name, reverse=True):
        yield file.name, parse_log(file.read_bytes())


def parse_log(content: bytes) -> object:
    import yaml

    try:
        return yaml.load(content, yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError):
        return None
