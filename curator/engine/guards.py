"""Keep secrets out of commits, and take them out of files."""

from collections.abc import Collection, Iterator

from curator.engine.draft import Draft
from curator.errors import RefusedError
from curator.model import Problem
from curator.sources import Secret, secrets_in
from curator.store import layout
from curator.store.git.run import literal

_LISTED = 10


def all_secrets(draft: Draft) -> Iterator[tuple[str, str, Secret]]:
    """Each secret in what curator reads, with its file and value."""
    for path, secrets in draft.shelf.secrets.items():
        text = draft.shelf.text(path)
        yield from ((path, text[secret.start : secret.end], secret) for secret in secrets)
    text = (draft.memory_file or b"").decode()
    yield from ((layout.MEMORY, text[s.start : s.end], s) for s in secrets_in(text))


def guard(draft: Draft) -> None:
    """Stop at a secret that a commit would bring into history; warn of any other."""
    found = list(all_secrets(draft))
    if not found:
        return
    git, paths = draft.context.workspace.git, sorted({path for path, _, _ in found})
    history = _history(draft, paths)
    private = git.ignored(path for path in paths if not layout.is_generated(path))
    new = []
    for path, value, secret in found:
        ours = layout.is_own_source(path) or layout.is_generated(path)
        if value.splitlines()[-1 if "\n" not in value else 1].strip().encode() in history:
            remedy = "is already in git history. Revoke it, then run `curator scrub`."
        elif ours and path not in private:
            new.append(Problem(path, secret.line, secret.kind))
            continue
        else:
            remedy = "is not committed yet. Run `curator scrub` before you commit this file."
        draft.problems.append(Problem(path, secret.line, f"a secret ({secret.kind}) {remedy}"))
    if new:
        listed = "".join(f"\n  {problem}" for problem in new[:_LISTED])
        raise RefusedError(
            f"curator will not commit a secret:{listed}\n"
            "Run `curator scrub` to redact in place, then try again. Nothing was changed."
        )


def _history(draft: Draft, paths: Collection[str]) -> bytes:
    git = draft.context.workspace.git
    if not git.folder or not git.head():
        return b""
    places = literal({*paths, *layout.OWN_FOLDERS})
    return git.run("log", "-p", "-U0", "--text", "--format=", "--no-ext-diff", "--", *places)
