"""What `capture transcripts` prints."""

from collections import defaultdict
from typing import TYPE_CHECKING

from curator.cli.output.terminal import say, table
from curator.text.phrases import counted

if TYPE_CHECKING:
    from curator.results import TranscriptCapture

_MOST_SHOWN = 15
_HEADINGS = {
    "command": "Wrong commands. Each is recalled once you `curator confirm` it:",
    "rule": "Words that may be standing rules. Word or drop them with `curator pending --review`:",
}


def print_transcripts(done: "TranscriptCapture") -> None:
    if not done.read and not done.unchanged:
        say("Found no transcripts. Name a file or folder: `curator capture transcripts PATH`.")
        return
    for kind, heading in _HEADINGS.items():
        sessions = defaultdict(set)
        for lesson in done.lessons:
            if lesson.kind == kind:
                sessions[lesson.statement].add(lesson.session)
        ranked = sorted(sessions, key=lambda statement: -len(sessions[statement]))
        if ranked:
            say(heading)
            table((((f"{len(sessions[s])}x", "dim"), s) for s in ranked[:_MOST_SHOWN]), "  ")
        if ranked[_MOST_SHOWN:]:
            say(f"  and {len(ranked) - _MOST_SHOWN:,} more; --json lists them all")
    unchanged = f"; {done.unchanged:,} had nothing new" if done.unchanged else ""
    verb = "Would add" if done.dry_run else "Added"
    read, added = counted(done.read, "transcript"), counted(len(done.added), "entry")
    say(f"Read {read}{unchanged}. {verb} {added}.")
