"""Whether an agent has loaded, by itself, the instruction file that holds a lesson."""

import os
from pathlib import Path

from curator.agents.events import Hooks
from curator.agents.loading import NAMED_FILES, kind_of, when_loaded
from curator.recall.session_start import loaded_files, read_inside


def has_loaded(root: Path, hooks: Hooks, source: str, file: str) -> bool:
    """`file` is one that the agent has just opened and that the lesson holds for, or empty."""
    folder = found[0] if (found := kind_of(source)) else ""
    is_met = bool(file) and file.startswith(folder)
    paths = list(hooks.instruction_files(root))
    # A file that stands beside the lesson's may import it, or be a link to it.
    for path in (source, *(folder + name for name in NAMED_FILES)):
        text = read_inside(root, root / path)
        when = when_loaded(hooks.agent, path, text, lambda rival: (root / rival).exists())
        if text and (when == "always" or (when and is_met)):
            paths.append(path)
    loaded = (os.path.realpath(f) for f, _ in loaded_files(root, paths, hooks.follows_imports))
    return os.path.realpath(root / source) in loaded
