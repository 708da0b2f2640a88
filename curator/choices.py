"""The only definitions of these fixed lists. Apart from model.py, so that `--help` stays quick."""

from typing import Literal, get_args

Scope = Literal["project", "team", "global"]
Confidence = Literal["speculative", "auto", "validated"]
EntryType = Literal["lesson", "decision", "project", "stack", "asset"]
Feedback = Literal["a", "b", "c"]  # used as it was; used after small changes; rejected
CaptureSource = Literal["git-hook", "ci", "pr-review"]
Tier = Literal["recent", "active", "archived", "cold"]
Status = Literal["candidate", "confirmed", "contested", "flagged", "rejected", "superseded"]

SCOPES: tuple[Scope, ...] = get_args(Scope)
CONFIDENCES: tuple[Confidence, ...] = get_args(Confidence)
ENTRY_TYPES: tuple[EntryType, ...] = get_args(EntryType)
FEEDBACKS: tuple[Feedback, ...] = get_args(Feedback)
DEFRAG_STEPS = ("duplicates", "quality", "links", "stale")
