"""Wall time and peak memory of the real command at 240, 2,400 and 24,000 entries."""

import argparse
import asyncio
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import baseline
import workspaces
from mcp import Client, StdioServerParameters
from workspaces import TODAY, git

CURATOR = [sys.executable, "-m", "curator"]
QUERIES = ["flaky tests", "cache invalidation", "release signing", "slow queries", "time zones"]


def measure(
    what: str,
    root: Path,
    *commands: list[str],
    against: float | None = None,
    before_each: Callable[[], None] = lambda: None,
) -> float:
    """The median time of these commands, each in a process of its own."""
    times, peak = [], 0
    for command in commands:
        before_each()
        began = time.perf_counter()
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        process = subprocess.Popen(command, cwd=root, **quiet)
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - began)
        peak = max(peak, usage.ru_maxrss)
        if status:
            raise SystemExit(f"`{' '.join(command)}` failed in {root}")
    seconds = statistics.median(times)
    ratio = f"{seconds / against:.3g} times the baseline" if against else ""
    print(f"{what:<44}{seconds:8.2f} s{peak / 1024:7.0f} MB  {ratio}", flush=True)
    return seconds


async def mcp_search(root: Path) -> float:
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "curator", "-C", str(root), "mcp"], env=dict(os.environ)
    )
    times = []
    async with Client(server) as client:
        for query in ["starting up", *(f"{query} again" for query in QUERIES)]:
            began = time.perf_counter()
            assert not (await client.call_tool("search", {"query": query})).is_error
            times.append(time.perf_counter() - began)
    return statistics.median(times[1:])


def commands(root: Path) -> None:
    for arguments in (
        ["--help"],
        ["hook", "session-start", "--agent", "claude"],
        ["health"],
        ["pending"],
    ):
        measure(" ".join(arguments), root, *[[*CURATOR, *arguments]] * 5)
    measure("search", root, *([*CURATOR, "search", query] for query in QUERIES))
    measure("add", root, *([*CURATOR, "add", f"Always write down {query}"] for query in QUERIES))
    print(f"{'MCP search, once started':<44}{asyncio.run(mcp_search(root)):8.3f} s")


def at_size(folder: Path, count: int, seeded: bool) -> None:
    print(f"\n{count:,} entries{', ledger seeded' if seeded else ''}")
    root, run = folder / f"workspace-{count}", [*CURATOR, "run"]
    os.environ["CURATOR_CACHE"] = str(folder / f"cache-{count}")
    chosen = workspaces.make(root, count)
    (folder / "texts.json").write_text(json.dumps([lesson.text for lesson in chosen]))
    base = measure("Baseline", folder, [sys.executable, baseline.__file__, "texts.json"])
    if seeded:
        # In a process of its own, because a child's peak memory starts from its parent's.
        subprocess.run([sys.executable, workspaces.__file__, str(root), str(count)], check=True)
    else:
        measure("First run", root, run, against=base)
    subprocess.run(
        [*CURATOR, "search", "warm the caches"], cwd=root, stdout=subprocess.DEVNULL, check=True
    )
    measure("A night with nothing new", root, run, run, run, against=base)
    arrivals, clone = workspaces.arrivals(60), folder / f"clone-{count}"

    def add_twenty() -> None:
        workspaces.write(root, [arrivals.pop() for _ in range(20)], TODAY, random.Random(2))
        if not clone.exists():
            git(folder, "clone", "-q", str(root), str(clone))

    measure("A night with 20 new entries", root, *[run] * 3, against=base, before_each=add_twenty)
    if count == workspaces.SERVICE:
        commands(root)
    os.environ["CURATOR_CACHE"] = str(folder / f"empty-{count}")
    measure("The first 20 in a fresh clone, no cache", clone, run, against=base)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[240, 2_400, 24_000])
    parser.add_argument(
        "--seeded", action="store_true", help="seed the ledger, and skip the first run"
    )
    parser.add_argument("--keep", type=Path, help="a new folder to leave the workspaces in")
    given = parser.parse_args()
    baseline.files(local=False)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed curator has its bytecode
    with tempfile.TemporaryDirectory() as temporary:
        folder = given.keep or Path(temporary)
        os.environ.update(CURATOR_TODAY=str(TODAY), CURATOR_HOME=temporary)
        for count in given.sizes:
            at_size(folder, count, given.seeded)


if __name__ == "__main__":
    main()
