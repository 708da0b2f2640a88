"""Redact secrets in place."""

from collections.abc import Callable

import msgspec

from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.plan import plan_files
from curator.model import Change, Plan
from curator.results import Report
from curator.screening import Finding, find_personal, find_secrets, redact
from curator.store import archive, cold, layout
from curator.store.facts import Archived, Fact, Scrubbed
from curator.store.files import decode


@retried
def scrub(context: Context, personal: bool, dry_run: bool) -> Report:
    def find(text: str) -> list[Finding]:
        return find_secrets(text) + (find_personal(text) if personal else [])

    with changing(context, "scrub", dry_run=dry_run, allow_secrets=True) as job:
        return job.apply(_plan(job.draft, find))


def _plan(draft: Draft, find: Callable[[str], list[Finding]]) -> Plan:
    git = draft.context.workspace.git
    files = {**draft.files.contents, layout.MEMORY: draft.files.memory_file or b""}
    changes, notes = [], []
    facts: list[Fact] = []
    for path, before in files.items():
        kinds: set[str] = set()

        def clean(text: str, kinds: set[str] = kinds) -> str:
            while found := find(text):  # taking one value out can uncover its neighbour
                kinds.update(finding.kind for finding in found)
                text = redact(text, found)
            return text

        after = _cleaned(path, before, clean)
        if not kinds:
            continue
        ours = layout.is_generated(path) or layout.is_own_source(path)
        # Another tool's file may hold work that its owner has not committed.
        theirs_to_commit = not ours and git.content(path) != before
        commit = layout.is_generated(path) or not (theirs_to_commit or git.ignored([path]))
        changes.append(
            Change(path, before, after, may_grow=path in draft.files.parsed, commit=commit)
        )
        facts += [Scrubbed(path, tuple(sorted(kinds))), *_refiled(draft, path, clean)]
        notes.append(f"redacted in {path}: {', '.join(sorted(kinds))}")
    if any(git.content(change.path) == change.before for change in changes):
        draft.warn("The old values are still in git history. Revoke them.")
    return plan_files(draft, changes, notes, facts)


def _cleaned(path: str, content: bytes, clean: Callable[[str], str]) -> bytes:
    if cold.holds_records(path):
        return cold.compose([archive.changed(r, clean) for r in cold.parse(path, content)])
    if archive.holds_records(path):
        return archive.rewritten(path, content, clean)
    return clean(decode(path, content)).encode()


def _refiled(draft: Draft, path: str, clean: Callable[[str], str]) -> list[Archived]:
    """`check` compares archived words with the ledger, which must hear of the new ones."""
    facts = []
    for file, record in draft.files.records:
        filed = (
            draft.state.archived.get(record.id, {}).get((file, archive.fingerprint(record.text)))
            if file == path
            else None
        )
        text = clean(record.text) if filed else record.text
        if filed and text != record.text:
            fact = filed[0]
            facts.append(
                msgspec.structs.replace(
                    fact, words=archive.fingerprint(text), was=fact.words, at=(), left=None
                )
            )
    return facts
