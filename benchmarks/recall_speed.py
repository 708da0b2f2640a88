"""Time and peak memory of `recall` and each kind of hook, against the start of bare Python."""

import argparse
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

HERE = Path(__file__).parent
# What the installed `curator` script does.
CURATOR = [sys.executable, "-c", "import re; from curator.cli.main import main; main()"]
TASK = "The checkout test is flaky because it sleeps; make it wait for the request with a timeout"
CODE = """def load_orders(request):
    query = f"SELECT * FROM orders WHERE user = {request.args['user']}"
    for row in database.execute(query).fetchall():
        time.sleep(1)
        cache[row.id] = requests.get(row.url).json()
"""
COMMAND = "npm install left-pad && git push --force origin main"
ERROR = "Traceback (most recent call last):\nsqlite3.OperationalError: database is locked"
FILE = "src/orders.py"


class Case(NamedTuple):
    name: str
    command: list[str]
    event: dict | None = None


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    spoke: bool
    waited: float  # by the clock


def cases(root: Path) -> list[Case]:
    def recall(*options: str) -> Case:
        return Case(f"recall {' '.join(options[::2])}", [*CURATOR, "recall", *options])

    def hook(kind: str, about: str = "", **event: object) -> Case:
        command = [*CURATOR, "hook", kind, "--agent", "claude"]
        return Case(f"hook {kind} {about}", command, {"cwd": str(root), **event})

    shell = {"tool_name": "Bash", "tool_input": {"command": COMMAND}}
    edit = {"tool_name": "Write", "tool_input": {"file_path": str(root / FILE), "content": CODE}}
    return [
        Case("python -c 'import json'", [sys.executable, "-c", "import json"]),
        recall("--task", TASK),
        recall("--file", FILE, "--code", CODE),
        recall("--command", COMMAND, "--error", ERROR),
        hook("session-start", source="startup"),
        hook("subagent-start", agent_id="worker"),
        hook("prompt", prompt=TASK),
        hook("before-tool", "(command)", **shell),
        hook("before-tool", "(edit)", **edit),
        hook("after-tool", "(command)", **shell, tool_response={"stdout": "added 1 package"}),
        hook("after-tool", "(edit)", **edit),
        hook("tool-failed", **shell, error=ERROR),
    ]


def run(case: Case, root: Path) -> Cost:
    """Processor time, which other work on the machine disturbs less than it does wall time."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
        # A new session each time, since a hook has less to do for a lesson that it has shown.
        given.write(json.dumps({"session_id": secrets.token_hex(8), **(case.event or {})}).encode())
        given.seek(0)
        began = time.monotonic()
        process = subprocess.Popen(case.command, cwd=root, stdin=given, stdout=said)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise SystemExit(f"`{case.name}` failed in {root}")
        seconds, waited = usage.ru_utime + usage.ru_stime, time.monotonic() - began
        return Cost(seconds, usage.ru_maxrss / 1024, said.tell() > 0, waited)


def report(root: Path, repeats: int) -> None:
    every = cases(root)
    run(every[1], root)
    # In turns, so that a busy spell does not fall on one case alone.
    rounds = [[run(case, root) for case in every] for _ in range(repeats)]
    costs: list[Sequence[Cost]] = list(zip(*rounds, strict=True))
    bare = min(costs[0]).seconds
    for case, its in zip(every, costs, strict=True):
        best, peak = min(its), max(cost.megabytes for cost in its)
        figures = f"{best.seconds * 1000:6.1f} ms{best.seconds / bare:6.1f} times{peak:5.0f} MB"
        print(f"{case.name:<32}{figures}  {'speaks' if best.spoke else ''}", flush=True)


def changes(root: Path, program: str) -> dict[str, Callable[[], object]]:
    """After each, the lesson about `program` must be told, unless the change is a deletion."""
    lesson = (
        f"\n### Give {program} a timeout\n\n```yaml\ndate: 2026-06-01\ncommands: {program}\n```\n"
    )
    inbox, new = root / "context/learnings.md", root / f"context/learnings/{program}.md"
    before = inbox.read_bytes()
    found: dict[str, Callable[[], object]] = {
        "a new lesson": lambda: inbox.write_bytes(before + lesson.encode()),
        "a deletion": lambda: inbox.write_bytes(before),
        "a new file": lambda: new.write_text(lesson.replace("timeout", "limit"), "utf-8"),
    }
    if card := next(root.glob("memory/**/cards/*.md"), None):
        entry = re.findall(r"entry: .*", card.read_text("utf-8"))[0]
        edited = f"---\n{entry}\ncommands: {program}\n---\n"
        found["an edited card"] = lambda: (new.unlink(True), card.write_text(edited, "utf-8"))
    return found


def report_changes(root: Path) -> None:
    """What it costs to take in a change. Building is timed once, the rest best of three."""
    bare_python, recall, *_ = cases(root)

    def show(name: str, case: Case, change: Callable[[], object] | None = None) -> None:
        costs, bare = [], []
        for _ in range(3 if change else 1):
            if change:
                change()
            bare += (run(bare_python, root).seconds for _ in range(3))
            costs.append(run(case, root))
        cost, times = min(costs), min(costs).seconds / min(bare)
        figures = f"{cost.seconds:6.2f} s{times:6.0f} times{cost.megabytes:5.0f} MB"
        said = f"waited {cost.waited:.2f} s, {'speaks' if cost.spoke else 'silent'}"
        print(f"{name:<32}{figures}  {said}", flush=True)

    shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"]), ignore_errors=True)
    show("A first index", recall)
    program = f"tool{secrets.token_hex(4)}"
    event = {"cwd": str(root), "tool_name": "Bash", "tool_input": {"command": program}}
    hook = Case("hook", [*CURATOR, "hook", "after-tool", "--agent", "claude"], event)
    (index,) = Path(os.environ["XDG_CACHE_HOME"]).rglob("recall.sqlite")
    for name, change in changes(root, program).items():
        with FileLock(index.with_name("rebuild.lock")):  # so that each try meets the same index
            show(f"The hook after {name}", hook, change)
            show("  the next hook", hook, lambda: None)
            time.sleep(2)  # until the rebuilds that the hooks started have given up
        show("  the rebuild", recall)
    add = [*CURATOR, "add", f"Run {program} from the top folder", "--session", f"{program}-add"]
    show(
        "add", Case("add", add), lambda: (root / f"context/learnings/{program}-add.md").unlink(True)
    )


def compare(root: Path, checkout: Path, repeats: int) -> None:
    """Against another checkout, on the same entries with no cards, which it may not know."""
    other = root.with_name(f"{root.name}-other")
    if not other.exists():
        subprocess.run(["git", "clone", "-q", str(root), str(other)], check=True)
    start = f"import sys; sys.path.insert(0, {str(checkout.resolve())!r}); {CURATOR[-1]}"
    theirs = [c._replace(command=[*CURATOR[:2], start, *c.command[3:]]) for c in cases(other)]
    for ours, its in list(zip(cases(root), theirs, strict=True))[1:]:
        rounds = [(run(ours, root), run(its, other)) for _ in range(repeats + 1)]
        new, old = (min(costs).seconds * 1000 for costs in zip(*rounds, strict=True))
        print(
            f"{ours.name:<32}{new:6.1f} ms against{old:6.1f} ms{new / old:6.2f} times", flush=True
        )


def make(root: Path, count: int, with_cards: bool) -> None:
    """In a process of its own, because a child's peak memory starts from its parent's."""
    script = "import sys, pathlib, workspaces as w; root = pathlib.Path(sys.argv[1]); "
    script += "chosen = w.make(root, int(sys.argv[2])); "
    script += "w.write_cards(root)" if with_cards else "w.seed(root, chosen)"
    subprocess.run([sys.executable, "-c", script, str(root), str(count)], cwd=HERE, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[2_400, 24_000])
    parser.add_argument("--repeats", type=int, default=15, help="0 times only the changes")
    parser.add_argument("--keep", type=Path, help="a folder to leave, or find, the workspaces in")
    parser.add_argument("--cards", action="store_true", help="a card for each entry, and no run")
    parser.add_argument("--against", type=Path, help="with --cards: a checkout to compare with")
    given = parser.parse_args()
    for name in ("PYTHONDONTWRITEBYTECODE", "CURATOR_CACHE", "CLAUDE_PROJECT_DIR"):
        os.environ.pop(name, None)  # as for a user: with bytecode, and the cache to be looked up
    with tempfile.TemporaryDirectory() as temporary:
        folder = (given.keep or Path(temporary)).resolve()
        os.environ.update(
            CURATOR_TODAY="2026-06-01",  # the workspaces' last day
            CURATOR_HOME=str(folder / "home"),
            XDG_CACHE_HOME=str(folder / "cache"),
        )
        for count in given.sizes:
            root = folder / f"{'cards' if given.cards else 'workspace'}-{count}"
            if not root.exists():
                make(root, count, given.cards)
            print(f"\n{count:,} entries", flush=True)
            if given.against:
                compare(root, given.against, given.repeats)
            else:
                report_changes(root)
                if given.repeats:
                    report(root, given.repeats)


if __name__ == "__main__":
    main()
