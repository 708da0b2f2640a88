"""Lessons that cite a file which has since been deleted or renamed."""

import re
from collections.abc import Iterable

from curator.model import Pattern
from curator.results import Citation
from curator.store.git.renames import current_names
from curator.store.workspace import Workspace

_PATH = re.compile(r"(?<![\w./:~-])(?:\./)?(\.?\w[\w-]*(?:[/.][\w-]+)*\.[A-Za-z]\w{0,7})(?![\w/(])")


def broken_citations(workspace: Workspace, patterns: Iterable[Pattern]) -> list[Citation]:
    cited = {(p.id, p.statement, path) for p in patterns for path in _paths(p)}
    missing = {path for _, _, path in cited if not (workspace.root / path).exists()}
    gone = current_names(workspace.git, missing)
    return [
        Citation(pattern=id_, statement=statement, path=path, moved_to=gone[path])
        for id_, statement, path in sorted(cited)
        if path in gone
    ]


def _paths(pattern: Pattern) -> list[str]:
    written = pattern.lead.written
    # A rewording is how a person mends the citation, so the entry's own words then no longer count.
    texts = [pattern.statement]
    if pattern.statement == written.statement:
        texts += [written.prose, pattern.why or "", written.fields.evidence or ""]
    return [path for path in _PATH.findall(" ".join(texts)) if len(path) < 250]
