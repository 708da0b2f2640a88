"""Wall time of `curator compress` as a conversation grows, start-up included."""

import datetime as dt
import json
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

CONVERSATIONS = Path(__file__).parents[1] / "tests/compress/conversations"


def thread(length: int) -> list[dict[str, str]]:
    """The test conversations, end to end and over again, a minute a turn."""
    files = sorted(path for path in CONVERSATIONS.glob("*.json") if ".facts" not in path.name)
    turns = cycle(turn for path in files for turn in json.loads(path.read_bytes())["turns"])
    start = dt.datetime(2026, 1, 1)
    return [
        {**turn, "timestamp": str(start + dt.timedelta(minutes=number))}
        for number, turn in enumerate(islice(turns, length))
    ]


def main() -> None:
    for length in (200, 500, 1_000, 2_000):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "thread.json").write_text(json.dumps(thread(length)))
            command = [sys.executable, "-m", "curator", "compress", "--json"]
            command += ["--thread", "thread.json", "--out", "out"]
            began = time.perf_counter()
            done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE)
            seconds = time.perf_counter() - began
        print(f"{length:>5} turns: {seconds:.1f} s ({json.loads(done.stdout)['status']})")


if __name__ == "__main__":
    main()
