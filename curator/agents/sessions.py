"""The sessions that agents keep on disk."""

from importlib import import_module

from curator.agents import FOLDERS
from curator.agents.registry import AGENTS
from curator.conversations.reader import TranscriptFormat

TRANSCRIPT_FORMATS: list[TranscriptFormat] = [
    import_module(f"curator.agents.{FOLDERS[name]}.transcript")
    for name, agent in AGENTS.items()
    if agent.has_transcripts
]
