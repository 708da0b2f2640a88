"""Short, stable hashes for ids and file names."""

import hashlib


def digest(content: str | bytes, length: int = 12) -> str:
    data = content.encode("utf-8", "surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:length]
