"""Redact secrets in place."""

from collections.abc import Callable

import msgspec

from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.draft import Draft
from curator.engine.guards import other_files
from curator.engine.leaks import cleaned_json, is_own_json, leaks_in
from curator.engine.plan import memory_text, plan_files
from curator.model import Change, Plan
from curator.results import Report
from curator.screening import Finding, find_personal, find_secrets, redact
from curator.store import archive, cold, layout
from curator.store.facts import Archived, Fact, Scrubbed
from curator.store.files import decode
from curator.text.digest import digest

CRLF, LF = b"\r\n", b"\n"
Finder = Callable[[str], list[Finding]]


@retried
def scrub(context: Context, personal: bool, dry_run: bool) -> Report:
    def find(text: str) -> list[Finding]:
        return find_secrets(text) + (find_personal(text) if personal else [])

    with changing(context, "scrub", dry_run=dry_run, allow_secrets=True) as job:
        return job.apply(_plan(job.draft, find))


def _plan(draft: Draft, find: Finder) -> Plan:
    git = draft.context.workspace.git
    files = {**other_files(draft), **draft.files.contents}
    files[layout.MEMORY] = draft.files.memory_file or b""
    agent_files = {file.path: file for file in draft.files.agent_files}
    changes, notes = [], []
    facts: list[Fact] = []
    for path, before in files.items():
        kinds: set[str] = set()

        # Curator's own records and the agents' files are searched for secrets alone.
        is_record = is_own_json(path) or path in agent_files or path.endswith(".used")
        if is_record and not leaks_in(path, before):
            continue
        search = find_secrets if is_record else find

        def clean(text: str, kinds: set[str] = kinds, find: Finder = search) -> str:
            while found := find(text):  # taking one value out can uncover its neighbour
                kinds.update(finding.kind for finding in found)
                text = redact(text, found)
            return text

        after = _cleaned(path, before, clean)
        if not kinds:
            continue
        if path == layout.MEMORY and _leaks_from_own_bullets(draft):
            # Written anew, or the redaction would be taken for a person's rewording.
            text, rendered = memory_text(draft)
            after = clean(text).encode()
            facts += rendered
        ours = layout.is_generated(path) or layout.is_own_source(path)
        # Another tool's file may hold work that its owner has not committed.
        theirs_to_commit = not ours and git.content(path) != before
        commit = layout.is_generated(path) or not (theirs_to_commit or git.ignored([path]))
        if path.startswith(f"{layout.LEDGER}/"):  # named by its content
            renamed = f"{path.rpartition('-')[0]}-{digest(after.replace(CRLF, LF))}.jsonl"
            changes += [Change(path, before, None), Change(renamed, None, after)]
        else:
            may_grow = path in draft.files.parsed or path.endswith(".used")
            changes.append(Change(path, before, after, may_grow=may_grow, commit=commit))
        facts += [Scrubbed(path, tuple(sorted(kinds))), *_refiled(draft, path, clean)]
        notes.append(f"redacted in {path}: {', '.join(sorted(kinds))}")
    if any(git.content(change.path) == change.before for change in changes):
        draft.warn("The old values are still in git history. Revoke them.")
    return plan_files(draft, changes, notes, facts)


def _leaks_from_own_bullets(draft: Draft) -> bool:
    """As when an earlier version wrote a secret that it did not recognise."""
    leaks = leaks_in(layout.MEMORY, draft.files.memory_file or b"")
    return bool(leaks and draft.owners and not draft.memory_edits)


def _cleaned(path: str, content: bytes, clean: Callable[[str], str]) -> bytes:
    if is_own_json(path):
        return cleaned_json(content.decode(errors="replace"), clean).encode()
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
