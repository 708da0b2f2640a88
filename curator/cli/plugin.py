"""When the Claude Code plugin's hooks speak. Unlike a repository's own, they run everywhere."""

from contextlib import closing, suppress
from pathlib import Path

from curator.agents.events import HookEvent
from curator.agents.settings import our_lines
from curator.recall.fresh import fresh_index
from curator.recall.index import RecallIndex, open_index
from curator.store.local import is_set_up


def plugin_speaks(root: Path, event: HookEvent) -> bool:
    return not _has_own_hook(Path(event.project or root), event) and bool(has_memory(root))


def has_memory(root: Path) -> bool | None:
    """Whether curator was set up here, or finds lessons here. None until the index is built."""
    if is_set_up(root):
        return True
    if not (root / ".git").exists():  # a home folder is no place to search for lessons
        return False
    # An old index that has lessons settles it, and the reply brings it up to date.
    return _has_lessons(open_index(root)) or _has_lessons(fresh_index(root, whole=True))


def _has_own_hook(project: Path, event: HookEvent) -> bool:
    """For this event: hooks that an earlier release wrote cover fewer."""
    lines: set[str] = set()
    for name in ("settings.json", "settings.local.json"):
        with suppress(OSError):
            lines |= our_lines((project / ".claude" / name).read_text("utf-8", "replace"))
    return any(f" hook {event.kind} --agent " in line for line in lines)


def _has_lessons(index: RecallIndex | None) -> bool | None:
    if not index:
        return None
    with closing(index):
        return index.size() > 0
