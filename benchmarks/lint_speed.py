"""`lint` with 200 checks on a large tree, beside ripgrep with the same expressions."""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from curator.cards.card import card_of, render_card

CURATOR = [sys.executable, "-m", "curator"]
CHECKS = 200
# The shapes that models give their checks, each with a line that it matches.
SHAPES = {
    r"\b{a}\(\s*\w*({b}|{c})": "{a}({b})",
    r"\.{a}\([^\n]*\b{b}\b": "x.{a}({b})",
    r"(?i)\b{a}\w*\s*=\s*[^\n]{{0,80}}{b}": "{a} = {b}",
    r"^\s*for\s+\w+\s+in\s+[^\n]*{a}[^\n]*\.{b}\(": "for x in {a}.{b}(): pass",
    r"\b({a}|{b})\s*\([^)\n]*{c}\s*=\s*(True|None)": "{a}({c}=True)",
}


def sources() -> Iterator[bytes]:
    """Real code that every machine has: Python's own library, over again if need be."""
    files = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    return (file.read_bytes() for file in cycle(files) if "site-packages" not in file.parts)


def mistakes() -> dict[str, str]:
    """Of names that the code often calls, so that most files hold some of their fixed text."""
    sample = b"".join(code for code, _ in zip(sources(), range(300), strict=False))
    calls = Counter(re.findall(rb"\b([a-z_]{4,})\(", sample))
    names, chance = [name.decode() for name, _ in calls.most_common(CHECKS)], random.Random(0)
    picks = (dict(zip("abc", chance.sample(names, 3), strict=True)) for _ in range(CHECKS))
    shaped = zip(cycle(SHAPES.items()), picks, strict=False)
    return {shape.format(**pick): line.format(**pick) for (shape, line), pick in shaped}


def spend(root: Path, *command: str) -> tuple[float, float, bytes]:
    """Processor time, which other work on the machine sways little; peak megabytes; output."""
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`{' '.join(command[:4])}` failed in {root}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output


def teach(root: Path, checks: list[str]) -> None:
    spend(root, "git", "init", "-q")
    (root / "memory/cards").mkdir(parents=True)
    lessons = (f"- Never call helper_{n} without option_{n}.\n" for n in range(len(checks)))
    (root / "LEARNINGS.md").write_text("".join(lessons))
    entries = json.loads(spend(root, *CURATOR, "entries", "--json")[2])
    for entry, check in zip(entries, checks, strict=True):
        card = card_of({"entry": entry["id"], "files": ["*.py"], "wrong": [check]})
        (root / f"memory/cards/{entry['id']}.md").write_bytes(render_card(card))


def measure(root: Path, sizes: list[int]) -> None:
    checks = mistakes()
    teach(root, list(checks))
    planted = cycle(checks.values())  # one in each file
    # ASCII classes, as RE2 has, and room for its automaton: both make ripgrep faster.
    ripgrep = ["rg", "--no-config", "--no-unicode", "-n", "-g*.py", "--dfa-size-limit=1G"]
    ripgrep += (f"-e{check}" for check in checks)
    lines, files = 0, enumerate(sources())
    for size in sorted(sizes):
        while lines < size:
            number, code = next(files)
            file = root / f"src/{number // 100}/{number}.py"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(code + f"\n{next(planted)}\n".encode())
            lines += code.count(b"\n")
        spend(root, "git", "add", "-A")
        spend(root, "git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm.")
        first, _, _ = spend(root, *CURATOR, "lint", "LEARNINGS.md")  # builds the recall index
        seconds, megabytes, found = spend(root, *CURATOR, "lint", "--json")
        base, _, matched = spend(root, *ripgrep, ".")
        print(
            f"{lines:,} lines: lint {seconds:.1f} s, {megabytes:.0f} MB, "
            f"{len(json.loads(found))} findings (index {first:.1f} s); "
            f"ripgrep {base:.1f} s, {len(matched.splitlines())} lines; "
            f"{seconds / base:.1f} times",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lines", nargs="*", type=int, default=[250_000, 500_000, 1_000_000])
    sizes = parser.parse_args().lines
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed curator has its bytecode
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as root:
        os.environ.update(CURATOR_HOME=home, CURATOR_CACHE=home)
        measure(Path(root), sizes)


if __name__ == "__main__":
    main()
