"""Where a hook or another machine can get the curator that is running now."""

import json
import os
import shutil
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

NAME = "wisdom-curator"


def public_source() -> str | None:
    """The git address and commit that it was installed from, if a runner could fetch them."""
    origin = json.loads(distribution(NAME).read_text("direct_url.json") or "{}")
    address = urlsplit(origin.get("url", ""))
    if "vcs_info" not in origin or address.scheme != "https" or address.username:
        return None
    folder = f"#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else ""
    return f"git+{address.geturl()}@{origin['vcs_info']['commit_id']}{folder}"


def is_on_lasting_path(program: str) -> bool:
    """`uvx` and `pipx run` put a folder of their cache on PATH, for one command only."""

    def is_cached(folder: str) -> bool:
        # uv tags every environment that it makes, so only a tag further up tells of a cache.
        return any(os.access(above / "CACHEDIR.TAG", os.F_OK) for above in Path(folder).parents[1:])

    lasting = (folder for folder in os.get_exec_path() if not is_cached(folder))
    return bool(shutil.which(program, path=os.pathsep.join(lasting)))
