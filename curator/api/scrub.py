"""Redact secrets in place, and take out what was copied from files that are not in git."""

from collections.abc import Callable

import msgspec

from curator.engine.apply import changing, retried
from curator.engine.context import Context
from curator.engine.copies import without_copies
from curator.engine.draft import Draft
from curator.engine.guards import other_files
from curator.engine.leaks import cleaned_json, is_own_json, leaks_in
from curator.engine.load import load_workspace
from curator.engine.plan import memory_text, plan_files
from curator.model import Change, Plan
from curator.results import Report
from curator.screening import Finding, find_personal, find_secrets, redact
from curator.store import archive, cold, layout
from curator.store.facts import Archived, Scrubbed
from curator.store.files import decode
from curator.text.digest import digest

_COPY = "text from a file that is not in git"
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
    # A secret is taken out of a private file too, but no record may name that file.
    sources = load_workspace(draft.context, with_private=True).contents
    files = {**other_files(draft), **sources, **draft.files.contents}
    files[layout.MEMORY] = draft.files.memory_file or b""
    agent_files = {file.path: file for file in draft.files.agent_files}
    changes, notes = [], []
    uncopied, facts = without_copies(draft)
    for path, before in files.items():
        content = uncopied.get(path, before)
        kinds = {_COPY} if before and content != before else set()

        # Curator's own records and the agents' files are searched for secrets alone.
        is_record = is_own_json(path) or path in agent_files or path.endswith(".used")
        if is_record and not kinds and not leaks_in(path, before):
            continue
        search = find_secrets if is_record else find

        def clean(text: str, kinds: set[str] = kinds, find: Finder = search) -> str:
            while found := find(text):  # taking one value out can uncover its neighbour
                kinds.update(finding.kind for finding in found)
                text = redact(text, found)
            return text

        after = _cleaned(path, content, clean)
        if not kinds:
            continue
        if path in draft.files.private:
            changes.append(Change(path, before, after, may_grow=True, commit=False))
            continue
        if path == layout.MEMORY and path not in uncopied and _leaks_from_own_bullets(draft):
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
    committed = {c.path for c in changes if c.before and git.content(c.path) == c.before}
    if committed & uncopied.keys():
        draft.warn(
            "Git history still holds the text that came from files outside git. If it must not "
            "be seen, rewrite the history, for example with git filter-repo."
        )
    if any(f.file in committed and f.kinds != (_COPY,) for f in facts if isinstance(f, Scrubbed)):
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
