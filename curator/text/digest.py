"""Short, stable hashes for ids and file names."""

from importlib import import_module
from sys import version_info

# Python's own, as `random` takes it: hashlib loads OpenSSL, which is a twentieth of a hook's time.
try:
    _sha256 = import_module("_sha2" if version_info >= (3, 12) else "_sha256").sha256
except ImportError:  # a build may leave it out
    _sha256 = import_module("hashlib").sha256


def digest(content: str | bytes, length: int = 12) -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return str(_sha256(data).hexdigest()[:length])
