"""Read a conversation from the file that a chat API or a coding agent wrote."""

from curator.threads.transcripts.reader import MAX_THREAD_BYTES, read_thread

__all__ = ["MAX_THREAD_BYTES", "read_thread"]
