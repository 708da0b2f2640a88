"""A program for `refine --command`. Each call takes the next word of the file `script`."""

import json
import os
import signal
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
behaviour, *rest = (folder / "script").read_text().split() or ["good"]
(folder / "script").write_text(" ".join(rest))
prompt = sys.stdin.read()
with (folder / "prompts").open("a") as prompts:
    print(json.dumps(prompt), file=prompts)
questions = [json.loads(line) for line in prompt.split("\n") if line.startswith('{"')]
ids = [question["entry"] for question in questions if "entry" in question]
answers = [{"entry": id_, "code": [id_], "same_as": []} for id_ in ids]
answers += [{"excerpt": q["excerpt"], "rule": q["text"]} for q in questions if "excerpt" in q]
if behaviour == "bad":
    answers[0]["code"] = ["(unclosed"]
elif behaviour == "meddling":
    answers += [{"entry": id_, "lesson": False} for id_ in rest]
elif behaviour == "logged-out":
    sys.exit("Please log in")
elif behaviour == "interrupted":
    os.kill(os.getppid(), signal.SIGINT)
if behaviour in ("slow", "interrupted"):
    time.sleep(60)
text = "\n".join(map(json.dumps, answers))
if behaviour == "prose":
    print("I would be glad to help.")
elif behaviour == "half":
    print(text[: len(text) // 2])
else:
    print(f"Here they are:\n```json\n{text}\n```")
