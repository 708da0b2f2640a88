"""Have the installed curator write a small workspace with one of everything that it stores.

The lessons and the conversation are model-written.
"""

import json
import os
import subprocess

import msgspec

from curator import Curator

TODAY = "2026-06-01"
INBOX = "context/learnings.md"
MEMORY = "memory/MEMORY.md"
JOURNAL = "tasks/lessons.md"
# A person chose these wordings, so no later release may improve them.
REWORDED = "Time out every outgoing HTTP call"
EDITED = "Keep each schema migration reversible"
SAID = "Write every changelog line in the past tense"
PINNED = "Reset only your own database"
CORRECTION = "Ask before adding a dependency"
# Only an agent's answer takes these for one lesson.
JUDGED = ("Compress uploaded images before storing them", "Shrink uploaded images before storing")


def git(root, *arguments):
    return subprocess.check_output(["git", *map(str, arguments)], cwd=root)


def set_day(day):
    noon = f"{day}T12:00:00+00:00"
    os.environ.update(CURATOR_TODAY=day, GIT_AUTHOR_DATE=noon, GIT_COMMITTER_DATE=noon)


def report(root):
    """What any later release must also say of the workspace. Derived wording is left out."""
    curator = Curator(root)
    entries, patterns = {}, {}
    for pattern in curator.patterns():
        shown = curator.show(pattern.id)
        patterns[pattern.id] = {
            "status": pattern.status,
            "sessions": sorted(pattern.sessions),
            "entries": sorted(pattern.entries),
            "conflicts": sorted(pattern.conflicts),
            "pinned": pattern.pinned,
            "in_memory": shown.in_memory,
            "rulings": len(shown.rulings),
            "wording": pattern.statement if pattern.statement in (REWORDED, EDITED) else None,
            "tiers": {occurrence.entry.id: occurrence.tier for occurrence in shown.sightings},
        }
    kept = ("text", "source", "date", "day", "session", "feedback", "pattern", "archived")
    for entry in curator.entries():
        entries[entry.id] = {name: getattr(entry, name) for name in kept}
    return json.loads(msgspec.json.encode({"entries": entries, "patterns": patterns}))


def write_workspace(root):
    git(root, "init", "-q", "-b", "main")
    _write_old_lessons(root)
    set_day(TODAY)
    _write_lessons(root)
    _decide(root)
    _write_standing_rules(root)
    _answer_a_question(root)
    curator = Curator(root)
    curator.used("Time out every", session="reader")
    curator.add("Name feature flags after the ticket", session="adder", why="They get removed")
    _commit(root)
    curator.install_agents("claude", "cursor", "copilot", "gemini")
    curator.install_hooks("claude", "mcp", command="curator")
    _shrink_a_journal(root)
    # Two runs that each promote and archive. The second is undone, so the first is next in line.
    for text in ("Rotate the signing keys each quarter", "Vacuum the events table weekly"):
        _record(root, text, 3, "2026-01-20")
        _commit(root)
        curator.run()
    curator.undo()
    curator.install_hooks("git", command="curator")  # last, or it would run on these commits


def write_snapshot(root, folder):
    """Save a conversation, and the snapshot of all but its last two turns."""
    texts = [
        "I am planning a trip to Lisbon. My budget is 900 euros.",
        "Understood. Which dates suit you?",
        "Never book a flight before 9am.",
        "I will look only at later flights.",
        "I prefer a hotel near the river.",
        "There are three by the river.",
        "My booking reference is QX4417.",
        "I have noted it.",
    ]
    turns = [
        {"role": "assistant" if number % 2 else "user", "text": text}
        for number, text in enumerate(texts)
    ]
    thread, out = root.parent / "thread.json", root.parent / "compressed"
    thread.write_text(json.dumps(turns[:-2]), encoding="utf-8")
    Curator(root).compress(thread, out)
    (folder / "memory_snapshot.json").write_bytes((out / "memory_snapshot.json").read_bytes())
    (folder / "thread.json").write_text(json.dumps(turns, indent=1) + "\n", encoding="utf-8")


def _write_old_lessons(root):
    set_day("2025-01-15")
    _record(root, "Store money as integer cents", 3, "2024-09-02", "Why: floats round, even €.")
    _commit(root)
    Curator(root).run()
    Curator(root).archive(cold=True)


def _write_lessons(root):
    _record(root, "Run TypeScript tests with tsx", 3, "2026-01-10", "Why: `node --test` fails.")
    for text, count in {
        "Give every HTTP call a timeout": 3,
        "Make database migrations reversible": 3,
        "Print debug output in handlers": 3,
        "Restart the laptop when builds hang": 3,
        "Always squash commits before merging": 3,
        "Never squash commits before merging": 1,
        "Build the service with Node 18": 1,
        "Build the service with Node 20": 3,
        "Pin the base image by digest": 1,
        "Use pnpm for installs": 2,
        "The lock file belongs to one package manager": 1,
        "Clear the cache after a deploy": 2,
        "Seed random generators in simulations": 2,
    }.items():
        _record(root, text, count, "2026-05-20")
    log = "# 2026-01-12\n\n## Lessons\n\n- Check the queue depth before scaling the workers\n"
    _append(root / "context/daily/2026-01-12.md", log)
    _commit(root)
    Curator(root).run()


def _decide(root):
    curator = Curator(root)
    patterns = curator.patterns()

    def pattern(words):
        (found,) = [p for p in patterns if words in p.statement]
        return found

    curator.confirm(pattern("base image").id)
    curator.reject(pattern("debug output").id)
    curator.reword(pattern("HTTP call").id, REWORDED)
    curator.merge(pattern("pnpm").id, pattern("lock file").id)
    curator.split(pattern("Clear the cache").entries[-1])
    curator.resolve(pattern("Node 18").conflicts[0], deprecate=pattern("Node 18").id)
    # By hand: one bullet reworded, one deleted, and a note of the person's own.
    memory = root / MEMORY
    text = memory.read_text("utf-8").replace("Make database migrations reversible", EDITED)
    lines = text.splitlines(keepends=True)
    start = next(number for number, line in enumerate(lines) if "Restart the laptop" in line)
    del lines[start]
    while start < len(lines) and lines[start].startswith("  "):
        del lines[start]
    memory.write_text("".join(lines) + "\nAsk before you change billing.\n", encoding="utf-8")
    _commit(root)
    curator.run()


def _write_standing_rules(root):
    """A pin of each kind, a correction, and a rule from a transcript that a person confirmed."""
    curator = Curator(root)
    curator.add(PINNED, session="pinner", pinned=True, commands=["prisma migrate reset"])
    curator.add(CORRECTION, session="corrected", correction=True)
    _commit(root)
    curator.run()
    curator.pin("Seed random generators")
    said = "From now on, always write changelog lines in the past tense. I told you that before."
    turns = [("user", said), ("assistant", [{"type": "text", "text": "I will."}])]
    transcript = root.parent / "transcript.jsonl"
    for role, content in turns:
        line = {"type": role, "uuid": role, "sessionId": "talk", "timestamp": f"{TODAY}T09:00:00Z"}
        _append(
            transcript, json.dumps(line | {"message": {"role": role, "content": content}}) + "\n"
        )
    curator.capture_transcripts(transcript)
    (asked,) = (q for q in curator.questions(limit=1000).questions if "excerpt" in q)
    (added,) = curator.answer([{"excerpt": asked["excerpt"], "rule": SAID}]).worded
    curator.confirm(added.id)


def _answer_a_question(root):
    for text in JUDGED:
        _record(root, text, 1, "2026-05-25")
    _commit(root)
    curator = Curator(root)
    first, second = (entry.id for entry in curator.entries() if entry.statement in JUDGED)
    curator.answer([{"entry": first, "same_as": [second]}])
    curator.run()


def _shrink_a_journal(root):
    """The status notes are no entries, so 0.2.0 cuts them into a record of the journal's rest."""
    lessons = [
        "Close each file handle that a worker opens",
        "Quote every shell variable in deploy scripts",
        "Sort the keys before hashing a payload",
        "Keep fixtures free of real customer names",
        "Retry a webhook at most five times",
        "Send dates to the browser in UTC",
    ]
    _append(root / JOURNAL, "# Lessons\n\n")
    for day, lesson in enumerate(lessons, 10):
        status = "".join(f"- Step {step} of day {day} is done\n" for step in range(1, 9))
        heading = f"## 2026-05-{day}\n\n### Status\n\n{status}\n### Lessons\n\n"
        _append(root / JOURNAL, f"{heading}- {lesson}\n\n")
    _commit(root)
    Curator(root).run()
    Curator(root).shrink(root / JOURNAL, tokens=300)


def _record(root, text, sessions, day, body=""):
    for number in range(1, sessions + 1):
        fields = f"date: {day}\nsession: {text.split()[0].lower()}-{number}\n"
        entry = f"### {text}\n\n```yaml\n{fields}```\n\n{body}"
        _append(root / INBOX, entry.rstrip() + "\n\n")


def _append(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab") as stream:
        stream.write(text.encode())


def _commit(root):
    git(root, "add", "-A")
    git(root, "commit", "-q", "-m", "Record lessons")
