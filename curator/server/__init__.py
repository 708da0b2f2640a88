"""The MCP server, the HTTP API and the dashboard."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class OneAtATime:
    """Calls a method under a lock. Requests are served in threads, and share one `Curator`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()

    def __call__(self, method: Callable[..., T], *arguments: Any, **options: Any) -> T:
        with self._lock:
            return method(*arguments, **options)
