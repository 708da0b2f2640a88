"""Where a hook or another machine can get the curator that is running now."""

import base64
import hashlib
import io
import json
import os
import shutil
import zipfile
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


def own_wheel() -> tuple[str, bytes]:
    """The name and bytes of a wheel packed, reproducibly, from the installed files."""
    installed, package = distribution(NAME), Path(__file__).parent.parent
    stem = f"{NAME.replace('-', '_')}-{installed.version}"
    files = {
        file.relative_to(package.parent).as_posix(): file.read_bytes()
        for file in sorted(package.rglob("*"))
        if file.is_file() and "__pycache__" not in file.parts
    }
    for name in ("METADATA", "WHEEL", "entry_points.txt"):
        files[f"{stem}.dist-info/{name}"] = (installed.read_text(name) or "").encode()
    record = "".join(f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items())
    files[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return f"{stem}-py3-none-any.whl", packed.getvalue()


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
