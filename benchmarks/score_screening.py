"""Count what the screening misses and what it flags wrongly.

    python benchmarks/score_screening.py benchmarks/data/screening/unseen.txt
    python benchmarks/score_screening.py --journals FILE...

A set has the sections [secret], [no secret], [hazard] and [no hazard], with an example a line.
`⏎` is a line end, and `«key»` and the like stand for values that are made up here.
"""

import argparse
import random
import re
import string
import uuid
from collections.abc import Iterator
from pathlib import Path

from curator.journal import read_screened
from curator.screening import find_secrets, hazard, redact

_ALPHABETS = {
    "key": (string.ascii_letters + string.digits, 32),
    "short": (string.ascii_letters + string.digits, 20),
    "b64": (string.ascii_letters + string.digits + "+/", 43),
    "lower": (string.ascii_lowercase + string.digits, 28),
    "hex": ("0123456789abcdef", 32),
    "sha": ("0123456789abcdef", 40),
}


def made_up(kind: str, chance: random.Random) -> str:
    if kind == "uuid":
        return str(uuid.UUID(int=chance.getrandbits(128)))
    if kind == "password":
        word = chance.choice(["Maple", "otter", "BlueKettle", "w1nd0w", "Gr@vel"])
        return f"{word}{chance.randrange(10, 9999)}{chance.choice(['', '!', '#x'])}"
    alphabet, length = _ALPHABETS[kind]
    return chance.choice(alphabet[:16]) + "".join(chance.choices(alphabet, k=length - 1))


def mistakes(file: Path) -> Iterator[tuple[str, str, bool]]:
    """Each example's section and text, and whether the screening got it wrong."""
    section = ""
    for line in filter(None, file.read_text(encoding="utf-8").split("\n")):
        if re.fullmatch(r"\[[a-z ]+\]", line):
            section = line[1:-1]
            continue
        text, value = line.replace("⏎", "\n"), ""
        for kind in re.findall("«(.+?)»", line):
            value = made_up(kind, random.Random(line))
            text = text.replace(f"«{kind}»", value)
        if section == "secret":
            wrong = value[:6] in redact(text) or value[-6:] in redact(text)
        elif section == "no secret":
            wrong = bool(find_secrets(text))
        else:
            wrong = bool(hazard(text)) != (section == "hazard")
        yield section, text, wrong


def score_set(file: Path, show: bool) -> None:
    counts: dict[str, list[bool]] = {}
    for section, text, wrong in mistakes(file):
        counts.setdefault(section, []).append(wrong)
        if wrong and show:
            print(f"  {section}: {text!r}")
    for section, results in counts.items():
        fault = "false alarms" if section.startswith("no ") else "missed"
        print(f"{section}: {sum(results)} of {len(results)} {fault}")


def score_journals(files: list[Path], show: bool) -> None:
    entries = secrets = held = 0
    for file in files:
        data = file.read_bytes()
        screened = read_screened(data, file.name)
        hazards = [entry for entry in screened.reading.entries if entry.hazard]
        entries += len(screened.reading.entries)
        secrets += len(screened.secrets)
        held += len(hazards)
        if show:
            for secret in screened.secrets:
                print(f"  {file}:{secret.line}: {secret.kind}")
            for entry in hazards:
                print(f"  {file}:{entry.line}: {entry.hazard}")
    print(f"{len(files)} files, {entries} entries: {secrets} secrets, {held} held")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Score the screening.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--journals", action="store_true", help="count findings in lesson files")
    parser.add_argument("--show", action="store_true", help="list each case")
    arguments = parser.parse_args()
    if arguments.journals:
        score_journals(arguments.files, arguments.show)
    else:
        for each in arguments.files:
            score_set(each, arguments.show)
