"""Settle the files that both the nightly branch and the default branch changed."""

from curator.agents import INSTRUCTION_FILES
from curator.curation.ownership import may_archive_from
from curator.errors import CuratorError
from curator.render.lines import line_end
from curator.render.memory import LABELS, OPENING
from curator.render.outline import STAMP, outline
from curator.store import layout
from curator.store.git.remote import Clash
from curator.store.globs import matches
from curator.store.settings import Settings


def settle(clash: Clash, settings: Settings) -> bytes | None:
    """The run that follows renders generated files again, and archives what came back."""
    path = layout.usual_spelling(clash.path)
    if path == layout.MEMORY:
        return _memory(clash)
    is_shrunk = matches(path, settings.shrink)
    if is_shrunk or may_archive_from(path, settings):
        base = clash.base or b""
        if clash.default is not None and clash.default.startswith(base):
            return (clash.branch or b"") + clash.default[len(base) :]
        # A merge by lines could tear a shrunk journal's region apart.
        return clash.default if is_shrunk or None in (clash.branch, clash.default) else clash.merged
    if layout.is_generated(path):
        return clash.default if clash.default is not None else clash.branch
    if path in {target.path for target in INSTRUCTION_FILES.values()}:
        return clash.merged if clash.default is not None else None
    raise CuratorError(
        f"{path.lstrip('/')} was changed both in the pull request and on the default branch. "
        "Merge the default branch into the pull request by hand, or close it."
    )


def _memory(clash: Clash) -> bytes:
    """The default branch's file, with what reviewers wrote in the other added to it.

    Under its own stamp its edits are found, and the branch's are in the branch's ledger already.
    A merge by lines would mix the two so that neither could be told.
    """
    base, branch, default = (
        (content or b"").decode(errors="replace")
        for content in (clash.base, clash.branch, clash.default)
    )
    ours, theirs = outline(branch), outline(default)
    known = {line.strip() for line in f"{base}\n{default}".splitlines()}
    end = line_end(default)
    lines = [line if line.endswith("\n") else line + end for line in theirs.lines]
    ends = {bullet.id: bullet.end for bullet in theirs.bullets}
    generated = {start for start, _, _ in ours.headings}
    added = []
    for bullet in (bullet for bullet in ours.bullets if bullet.id):
        generated.update(range(bullet.start, bullet.end))
        remarks = [line for part in bullet.parts if part.label not in LABELS for line in part.lines]
        remarks = [line for line in remarks if line.strip() and line.strip() not in known]
        if remarks and bullet.id in ends:
            lines[ends[bullet.id] - 1] += "".join(remarks)
        elif remarks:  # a bullet that the default branch deleted does not come back with them
            added += remarks if str(bullet.id) in base else ours.lines[bullet.start : bullet.end]
    prose = [
        line
        for number, line in enumerate(ours.lines)
        if number not in generated and line.strip() and line.strip() not in known
        if not STAMP.search(line) and line not in OPENING
    ]
    gap = [end] if prose else []
    return (theirs.bom + "".join(lines + added + gap + prose)).encode()
