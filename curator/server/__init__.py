"""The MCP server, the HTTP API and the dashboard."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Step:
    name: str
    done: int
    total: int  # 0 if it is not known


class OneAtATime:
    """Calls a method under a lock. Requests are served in threads, and share one `Curator`."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.step: Step | None = None  # of the call under way

    def note(self, name: str, done: int, total: int) -> None:
        self.step = None if 0 < total <= done else Step(name, done, total)

    def __call__(self, method: Callable[..., T], *arguments: Any, **options: Any) -> T:
        with self._lock:
            try:
                return method(*arguments, **options)
            finally:
                self.step = None
