"""Show on stderr how far long work has come, and how long it will still take."""

import sys
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

from curator.cli.terminal import say

# In seconds.
_QUICK = 2  # work that is over by then shows nothing
_BETWEEN_LINES = 10
_LEAST_MEASURED = 5  # a pace taken over less is a guess
_LONG = 60


class _Start(NamedTuple):
    time: float
    done: int
    total: int


class ProgressLine:
    """A bar on a terminal; elsewhere a line now and then. `advice` follows a long forecast."""

    def __init__(
        self, verbose: bool = False, advice: str = "", clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._advice, self._clock = advice, clock
        self._due = clock() + (0 if verbose else _QUICK)
        self._starts: dict[str, _Start] = {}
        self._drawn = self._has_forecast = False

    def __call__(self, what: str, done: int, total: int) -> None:
        now = self._clock()
        if not total:
            self._line(f"{what}…", now)
            return
        left = self._seconds_left(what, done, total, now)
        if sys.stderr.isatty():
            if now >= self._due:
                self._draw(what, done, total, left)
        elif what == "Matching" and left > _LONG and not self._has_forecast:
            self._has_forecast = True
            forecast = f"Matching {total:,} entries will take about {_duration(left)} more."
            self._line(f"{forecast} {self._advice}".strip(), now)
        elif now >= self._due:
            self._line(f"{what}: {done:,} of {total:,}", now)

    def clear(self) -> None:
        if self._drawn:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
            self._drawn = False

    def _seconds_left(self, what: str, done: int, total: int, now: float) -> float:
        """0 until it is known. The pace counts from the first report, after the models' loading."""
        start = self._starts.get(what)
        if not start or start.total != total or done <= start.done:
            start = self._starts[what] = _Start(now, done, total)
        if done >= total:
            del self._starts[what]
        spent = now - start.time
        return spent * (total - done) / (done - start.done) if spent >= _LEAST_MEASURED else 0

    def _line(self, text: str, now: float) -> None:
        self.clear()
        say(text, error=True)
        self._due = now + _BETWEEN_LINES

    def _draw(self, what: str, done: int, total: int, left: float) -> None:
        bar = ("━" * (30 * done // total)).ljust(30, "·")
        ending = f", {_duration(left)} left" if left >= 1 else ""
        line = f"\r\x1b[K{what} {bar} {done:,}/{total:,}{ending}"
        print(line, end="", file=sys.stderr, flush=True)
        self._drawn = True
        if done >= total:
            self.clear()


def if_stopped(options: Mapping[str, object]) -> str:
    """What a command with these options can keep of unfinished matching."""
    if "timeout" not in options or options.get("dry_run"):
        return ""
    if options["timeout"] is not None:
        return "At `--timeout` it keeps what is done, and the next run does the rest."
    return (
        "`--timeout SECONDS` keeps what is done by then. If you stop it, "
        "the next run on this machine reuses the models' work."
    )


def _duration(seconds: float) -> str:
    if seconds < _LONG:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"
