"""Questions, answers and a first run, with the corpora's labels standing in for the agent."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import baseline
import workspaces

CURATOR = [sys.executable, "-m", "curator"]


def spend(what: str, root: Path, *command: str) -> tuple[float, bytes]:
    """The command's processor time, which other work on the machine sways little, and output."""
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"`{' '.join(command)}` failed in {root}")
    seconds = usage.ru_utime + usage.ru_stime
    print(f"{what:<12}{seconds:8.1f} s{usage.ru_maxrss / 1024:7.0f} MB", flush=True)
    return seconds, output


def answers(questions: list[dict], chosen: list[workspaces.Lesson]) -> str:
    by_ending = {lesson.text[-70:]: lesson for lesson in chosen}
    lessons = {}
    for question in questions:
        text = question["text"].split("\n\n```yaml")[0].removeprefix("### ").rstrip()
        lessons[question["entry"]] = by_ending.get(text[-70:], workspaces.Lesson(text, text, ()))

    def answer(question: dict) -> dict:
        own = lessons[question["entry"]]
        near = {n["entry"]: lessons[n["entry"]] for n in question["near"] if n["entry"] in lessons}
        words = sorted(dict.fromkeys(re.findall("[a-z]+", own.text.lower())), key=len)[-3:]
        return {
            "entry": question["entry"],
            "code": [rf"\b{word}\w*\(" for word in words],
            "topics": [words],
            "same_as": [id_ for id_, other in near.items() if other.name == own.name],
            "opposes": [id_ for id_, other in near.items() if other.name in own.opposes],
        }

    return "".join(json.dumps(answer(question)) + "\n" for question in questions)


def measure(folder: Path, count: int) -> None:
    root, file = folder / "workspace", folder / "answers.jsonl"
    chosen = workspaces.make(root, count)
    (folder / "texts.json").write_text(json.dumps([lesson.text for lesson in chosen]))
    embedding = sys.executable, baseline.__file__, "texts.json", "--one-thread"
    base, _ = spend("Baseline", folder, *embedding)
    asking, asked = spend("Questions", root, *CURATOR, "refine", "--json", f"--limit={2 * count}")
    file.write_text(answers(json.loads(asked)["questions"], chosen))
    filing, filed = spend("Answers", root, *CURATOR, "refine", "--json", f"--answers={file}")
    if refused := json.loads(filed)["refused"]:
        raise SystemExit(f"{len(refused)} answers were refused, such as {refused[0]}")
    running, _ = spend("First run", root, *CURATOR, "run")
    print(f"Together, {(asking + filing + running) / base:.2g} times the baseline")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("entries", nargs="?", type=int, default=workspaces.SERVICE)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the workspace in")
    given = parser.parse_args()
    baseline.files(local=False)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed curator has its bytecode
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.update(
            CURATOR_TODAY=str(workspaces.TODAY), CURATOR_HOME=temporary, CURATOR_CACHE=temporary
        )
        measure(given.keep or Path(temporary), given.entries)


if __name__ == "__main__":
    main()
