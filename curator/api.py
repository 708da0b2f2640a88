"""The public Python API. The commands and the servers are built on it."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from curator.agents.headless import respondent_for
from curator.capture import add, texts
from curator.capture.inbox import Details
from curator.memory.context import Context, deadline_in, open_context
from curator.recall import ask, search
from curator.recall.catalogue import Catalogues
from curator.recall.checks import lint
from curator.recall.search import Filters
from curator.results import (
    Added,
    ArchiveCandidates,
    Capture,
    CardPreview,
    Compression,
    Defrag,
    DiffLesson,
    Enforcement,
    EntryInfo,
    Explanation,
    Health,
    Hit,
    InitReport,
    LintFinding,
    LogRecord,
    Night,
    Overview,
    Page,
    PastChange,
    PatternInfo,
    Pending,
    Questions,
    RecalledLesson,
    RecallLog,
    Refinement,
    Replay,
    Report,
    Shrinkage,
    TranscriptCapture,
    UninstallReport,
    Used,
    Verification,
)
from curator.store import layout
from curator.upkeep import (
    archive,
    card_edits,
    check,
    decisions,
    defrag,
    enforce,
    health,
    lists,
    merges,
    pending,
    pull_request,
    refine,
    refine_headless,
    run,
    scrub,
    show,
    undo,
)
from curator.upkeep.defrag import Keep
from curator.upkeep.past_runs import history, recent_changes
from curator.upkeep.setup import init
from curator.upkeep.setup.hooks import install_hooks
from curator.upkeep.setup.instructions import install_agents, install_rules
from curator.upkeep.setup.uninstall import uninstall
from curator.upkeep.setup.workflow import install_workflow


class Curator:
    """One workspace. Every call reads its files and settings afresh, so it can be kept.

    Methods raise `CuratorError`, or its subclass `RefusedError` for input that they turn down.
    A decision that is given the `seen` of a result is refused if what that showed has changed.
    """

    def __init__(
        self,
        folder: str | Path = ".",
        *,
        today: dt.date | None = None,
        matcher: str | None = None,
        models: str | Path | None = None,
        progress: Callable[[str, int, int], None] | None = None,
        warn: Callable[[str], None] | None = None,
    ) -> None:
        self._watchers = [progress] if progress else []
        self._opened = open_context(folder, today, matcher, models, self._tell_watchers, warn)
        self._catalogues = Catalogues(self._opened)
        self._matched_catalogues = Catalogues(self._opened, by_meaning=True)

    @property
    def _context(self) -> Context:
        self._opened.reread_settings()
        return self._opened

    def watch(self, progress: Callable[[str, int, int], None]) -> None:
        """Tell this function, too, of a long step's name, how much is done, and its total."""
        self._watchers.append(progress)

    def _tell_watchers(self, step: str, done: int, total: int) -> None:
        for watcher in self._watchers:
            watcher(step, done, total)

    @property
    def root(self) -> Path:
        """The workspace's folder."""
        return self._opened.workspace.root

    def init(
        self,
        *,
        dry_run: bool = False,
        commit: bool = True,
        agents: bool | Sequence[str] = True,
        command: str | None = None,
    ) -> InitReport:
        """Create the inbox, report the lessons that the repository has, and set up recall.

        `agents` names those to set it up for. True means those in use here, and False none.
        `command` is how their hooks start curator.
        """
        return init.init(self._context, dry_run, commit, agents, command)

    def run(
        self,
        *files: str | Path,
        dry_run: bool = False,
        commit: bool = True,
        timeout: float | None = None,
        rematch: bool = False,
    ) -> Report:
        """Match, promote, summarise, archive, log and commit.

        While git has stopped on conflicts, it settles those in its own text and commits nothing.
        """
        if merges.is_stopped(self._context):
            return merges.settle_conflicts(self._context, dry_run)
        return run.run(
            self._context,
            files,
            dry_run=dry_run,
            commit=commit,
            deadline=deadline_in(timeout),
            rematch=rematch,
        )

    def questions(self, *, limit: int | None = None) -> Questions:
        """The next batch of questions for an agent, with the prompt. Changes nothing."""
        return refine.questions(self._context, limit)

    def answer(
        self, answers: str | Sequence[Mapping[str, object]], *, dry_run: bool = False
    ) -> Refinement:
        """Verify answers, given as JSON Lines or as mappings, and commit them. Loads no model."""
        return refine.submit(self._context, answers, dry_run=dry_run)

    def refine(
        self,
        *,
        agent: str | None = None,
        command: str | None = None,
        limit: int | None = None,
        timeout: float | None = None,
        dry_run: bool = False,
    ) -> Refinement:
        """Have an agent's program, or a command, answer what waits. A dry run sends nothing."""
        respondent = respondent_for(agent, command, self._context.start, timeout)
        return refine_headless.ask(self._context, respondent, limit, dry_run)

    def entries(self, *files: str | Path) -> list[EntryInfo]:
        """The entries of these files, or all of them, archived ones too. Loads no model."""
        return lists.entries(self._context, files)

    def patterns(self) -> list[PatternInfo]:
        """Every pattern, as the next run would leave it."""
        return lists.patterns(self._context)

    def pending(self, *, everything: bool = False) -> Pending:
        """What is near promotion or waits for a decision."""
        return pending.pending(self._context, everything)

    def archive_candidates(self) -> ArchiveCandidates:
        """What the next run archives, what is stale, and what stays though it is old."""
        return lists.archive_candidates(self._context)

    def history(self, *, limit: int | None = None) -> list[LogRecord]:
        """Past runs and decisions, newest first."""
        return history(self._context, limit)

    def health(self) -> Health:
        """Figures and alerts. Loads no model."""
        return health.health(self._context)

    def show(self, reference: str, *, full: bool = False, scope: str | None = None) -> Explanation:
        """A pattern or an entry, with its evidence and the reasons for where it stands.

        The same words have the same id in every scope. Without `scope`, the narrowest is shown.
        """
        return show.show(self._context, reference, full, scope)

    def search(
        self,
        query: str,
        *,
        scope: str | None = None,
        confidence: str | None = None,
        tag: str | None = None,
        tier: str | None = None,
        everything: bool = False,
        limit: int = 10,
        budget: int | None = None,
    ) -> list[Hit]:
        """The best lessons of every tier and scope, within `budget` tokens. Counts as a read."""
        filters = Filters(scope, confidence, tag, tier, everything)
        return search.search(self._context, self._catalogues, query, filters, limit, budget)

    def recall(
        self,
        *,
        task: str = "",
        files: Sequence[str | Path] = (),
        code: str = "",
        command: str = "",
        error: str = "",
    ) -> list[RecalledLesson]:
        """At most three lessons that fit what is being done, or none. Loads no model."""
        return ask.recall(self._context, task, files, code, command, error)

    def recall_diff(self, revisions: str | None = None) -> list[DiffLesson]:
        """The lessons that a commit, a range or, by default, uncommitted work runs into."""
        return ask.recall_diff(self._context, revisions)

    def lint(
        self,
        paths: Sequence[str | Path] = (),
        *,
        diff: str | None = None,
        uncommitted: bool = False,
    ) -> list[LintFinding]:
        """Where code repeats a lesson's mistake: anywhere, or in what a change adds."""
        return lint.lint(self._context, paths, diff, uncommitted)

    def recall_replay(self, count: int) -> Replay:
        """What agents would have been told on the last commits, and which lessons come most."""
        return ask.replay(self._context, count)

    def recall_log(self, *, limit: int | None = 20) -> RecallLog:
        """What hooks have shown on this machine and why, and the tokens that it took."""
        return ask.recall_log(self._context, limit)

    def browse(
        self,
        query: str = "",
        *,
        scope: str | None = None,
        confidence: str | None = None,
        tag: str | None = None,
        tier: str | None = None,
        status: str | None = None,
        everything: bool = False,
        offset: int = 0,
        limit: int = 50,
        count_as_read: bool = False,
        matched: bool = False,
        patterns: Sequence[str] = (),
    ) -> Page:
        """A page of what `search` would find, with the total. An empty query lists all.

        New entries join their near copies. `matched` groups them as a run would, with the models.
        `patterns` keeps only the lessons with those ids.
        """
        catalogues = self._matched_catalogues if matched else self._catalogues
        everything = everything or bool(status)
        filters = Filters(scope, confidence, tag, tier, everything, status, frozenset(patterns))
        paging = offset, limit, count_as_read
        return search.browse(self._context, catalogues, query, filters, *paging)

    def overview(self) -> Overview:
        """The figures at the top of the dashboard, with new entries grouped as a run would."""
        return health.overview(self._context, self._matched_catalogues)

    def summary(self) -> str:
        """MEMORY_SUMMARY.md as the last run left it."""
        return self._context.workspace.read_text(layout.SUMMARY)

    def add(
        self,
        text: str,
        *,
        session: str | None = None,
        scope: str = "project",
        to: str = "session",
        dry_run: bool = False,
        why: str | None = None,
        tags: Sequence[str] = (),
        category: str | None = None,
        type: str | None = None,
        feedback: str | None = None,
        notes: str | None = None,
        evidence: str | None = None,
        importance: int | None = None,
        pinned: bool = False,
        confidence: str | None = None,
        version: str | None = None,
        source: str | None = None,
        same_as: str | None = None,
        supersedes: str | None = None,
        related: Sequence[str] = (),
        expires: dt.date | None = None,
        last_verified: dt.date | None = None,
        files: Sequence[str] = (),
        commands: Sequence[str] = (),
        errors: Sequence[str] = (),
        correction: bool = False,
        rule: str | None = None,
        always: bool = False,
        code: Sequence[str] = (),
        topics: Sequence[Sequence[str]] = (),
        wrong: Sequence[str] = (),
        unless: Sequence[str] = (),
    ) -> Added:
        """Record a lesson. From `why` on come an entry's fields, and from `rule` on its card's."""
        details = Details(
            why=why,
            tags=tags,
            category=category,
            type=type,
            feedback=feedback,
            notes=notes,
            evidence=evidence,
            importance=importance,
            pinned=pinned,
            confidence=confidence,
            version=version,
            source=source,
            same_as=same_as,
            supersedes=supersedes,
            related=related,
            expires=expires,
            last_verified=last_verified,
            files=files,
            commands=commands,
            errors=errors,
            correction=correction,
        )
        where = session, scope, to
        triggers = {"code": code, "topics": topics, "wrong": wrong, "unless": unless}
        card = {"rule": rule, "always": always, **triggers}
        return add.add(self._context, self._catalogues, text, *where, details, card, dry_run)

    def capture_commits(self, revisions: str | None = None, *, dry_run: bool = False) -> Capture:
        """Draw lessons from the messages of a range of commits, or of the last one."""
        return texts.commits(self._context, revisions, dry_run)

    def capture_text(
        self,
        text: str,
        *,
        source: str = "pr-review",
        session: str | None = None,
        dry_run: bool = False,
    ) -> Capture:
        """Draw lessons from a pull request's text; with source "ci", from a test report."""
        return texts.text(self._context, text, source, session, dry_run)

    def capture_transcripts(self, *paths: str | Path, dry_run: bool = False) -> TranscriptCapture:
        """Queue questions from these transcripts or folders, or from this repository's sessions."""
        from curator.capture.transcripts import capture_transcripts

        return capture_transcripts(self._context, paths, dry_run)

    def compress(
        self,
        thread: str | Path,
        out: str | Path,
        *,
        budget: int = 1200,
        facts: str | Path | None = None,
        policy: str | Path | None = None,
        resume: str | Path | None = None,
        learn: bool = False,
        abstractive: bool = False,
        judge: str | None = None,
        dry_run: bool = False,
    ) -> Compression:
        """Write a conversation's memory into `out`. A failed recall test is in `status`."""
        from curator.compress import command as compress

        options = compress.Options(
            budget=budget,
            facts=Path(facts) if facts else None,
            policy=Path(policy) if policy else None,
            resume=Path(resume) if resume else None,
            learn=learn,
            abstractive=abstractive,
            judge=judge,
            dry_run=dry_run,
        )
        return compress.compress(self._context, Path(thread), Path(out), options)

    def used(self, reference: str, *, session: str | None = None, dry_run: bool = False) -> Used:
        """Record real use beside the session's inbox entries."""
        return add.used(self._context, reference, session, dry_run)

    def archive(
        self, *references: str, stale: bool = False, cold: bool = False, dry_run: bool = False
    ) -> Report:
        """Move entries, or all the stale ones, to the archive or its cold tier."""
        return archive.archive(self._context, references, stale, cold, dry_run)

    def restore(self, *references: str, dry_run: bool = False) -> Report:
        """Bring entries back from any tier, byte for byte."""
        return archive.restore(self._context, references, dry_run)

    def restorable(self) -> list[EntryInfo]:
        """The archived entries, newest first. Loads no model."""
        return lists.restorable(self._context)

    def shrink(self, *files: str | Path, tokens: int = 1500, dry_run: bool = False) -> Shrinkage:
        """Bring journals (default: all) within `tokens` each. What is cut goes to the archive.

        A named instruction file loses only the lessons whose cards say when they apply.
        """
        return archive.shrink(self._context, files, tokens, dry_run)

    def recover(self, *ids: str, everything: bool = False, dry_run: bool = False) -> Report:
        """List as `lost` what only git history holds, and archive the lessons that are picked."""
        return archive.recover(self._context, ids, everything, dry_run)

    def defrag(
        self, *steps: str, strategy: Keep = "combine", apply: bool = False, dry_run: bool = False
    ) -> Defrag:
        """Report "duplicates", "quality", "links" and "stale" (default: all); `apply` tidies."""
        return defrag.defragment(self._context, steps, strategy, apply, dry_run)

    def confirm(
        self, *patterns: str, wording: str = "", seen: str = "", dry_run: bool = False
    ) -> Report:
        """Promote now, or take a rejection back. Name each by id or by a few of its words.

        With `wording`, one lesson is reworded and confirmed in the same commit.
        """
        return decisions.rule(self._context, decisions.confirm, seen, dry_run, patterns, wording)

    def reject(self, *patterns: str, seen: str = "", dry_run: bool = False) -> Report:
        """Keep these out of the memory, however often they recur."""
        return decisions.rule(self._context, decisions.reject, seen, dry_run, patterns)

    def reword(
        self, pattern: str, statement: str, *, seen: str = "", dry_run: bool = False
    ) -> Report:
        """Show a pattern in these words from now on."""
        return decisions.rule(self._context, decisions.reword, seen, dry_run, pattern, statement)

    def pin(
        self, *patterns: str, remove: bool = False, seen: str = "", dry_run: bool = False
    ) -> Report:
        """Make these standing rules, first in the summary; `remove` takes the pin off."""
        return decisions.rule(self._context, decisions.pin, seen, dry_run, patterns, not remove)

    def mute(
        self,
        pattern: str,
        *,
        files: Sequence[str] = (),
        remove: bool = False,
        seen: str = "",
        dry_run: bool = False,
    ) -> Report:
        """Keep a lesson out of recall, in these globs or everywhere; `remove` takes that back."""
        return decisions.rule(self._context, decisions.mute, seen, dry_run, pattern, files, remove)

    def enforce(
        self,
        pattern: str,
        *,
        checks: Sequence[str] = (),
        remove: bool = False,
        seen: str = "",
        dry_run: bool = False,
    ) -> Enforcement:
        """Make a lesson's checks, or those with these ids, block; `remove` takes that back."""
        return enforce.enforce(self._context, pattern, checks, remove, seen, dry_run)

    def preview_card(self, pattern: str, text: str | None = None, *, card: str = "") -> CardPreview:
        """What a lesson would do lately and in the tree, with this `edit_card` or as it is."""
        return card_edits.preview_card(self._context, pattern, text, card)

    def edit_card(
        self, pattern: str, text: str, *, card: str = "", seen: str = "", dry_run: bool = False
    ) -> Report:
        """Commit `text` as the file of the lesson's card with this id, or else of a new one."""
        return card_edits.edit_card(self._context, pattern, text, card, seen, dry_run)

    def merge(self, *patterns: str, seen: str = "", dry_run: bool = False) -> Report:
        """Make these one pattern. The ids that go keep resolving."""
        return decisions.rule(self._context, decisions.merge, seen, dry_run, patterns)

    def split(self, first: str, *others: str, seen: str = "", dry_run: bool = False) -> Report:
        """Move entries of one pattern into a new one, or keep several patterns apart."""
        return decisions.rule(self._context, decisions.split, seen, dry_run, (first, *others))

    def resolve(
        self,
        conflict: str,
        *,
        keep: Mapping[str, str] | None = None,
        deprecate: str | None = None,
        reword: Mapping[str, str] | None = None,
        dismiss: bool = False,
        seen: str = "",
        dry_run: bool = False,
    ) -> Report:
        """Settle a conflict. `keep` and `reword` map a side to its context or wording."""
        way = keep or {}, deprecate, reword or {}, dismiss
        return decisions.rule(self._context, decisions.resolve, seen, dry_run, conflict, *way)

    def recent_changes(self, *, limit: int = 20) -> list[PastChange]:
        """The runs and decisions that changed the memory, in the order that `undo` takes them."""
        return recent_changes(self._context.workspace, limit)

    def undo(self, *, run: str | None = None, dry_run: bool = False) -> Report:
        """Revert the last run or decision, which must be `run` if given. Later entries stay."""
        return undo.undo(self._context, run, dry_run)

    def check(self) -> Verification:
        """Verify the archive, the ledger and the summary, and look for secrets. Loads no model."""
        return check.check(self._context)

    def scrub(self, *, personal: bool = False, dry_run: bool = False) -> Report:
        """Redact secrets in place, and personal data too if asked."""
        return scrub.scrub(self._context, personal, dry_run)

    def pr(
        self,
        *,
        direct: bool = False,
        timeout: float | None = None,
        agent: str | None = None,
        dry_run: bool = False,
    ) -> Night:
        """Curate the remote's default branch, and open or update the one pull request."""
        return pull_request.night(self._context, direct, timeout, agent, dry_run)

    def install_agents(
        self, *others: str, uninstall: bool = False, dry_run: bool = False
    ) -> Report:
        """Keep the summary in AGENTS.md, and for "claude", "cursor", "copilot" or "gemini"."""
        return install_agents(self._context, others, uninstall, dry_run)

    def install_rules(self, *agents: str, uninstall: bool = False, dry_run: bool = False) -> Report:
        """Keep confirmed lessons in the rule files of "claude", "cursor" or "copilot"."""
        return install_rules(self._context, agents, uninstall, dry_run)

    def install_workflow(
        self,
        *,
        source: str | None = None,
        direct: bool = False,
        agent: str | None = None,
        uninstall: bool = False,
        dry_run: bool = False,
    ) -> Report:
        """Write the nightly GitHub Actions workflow."""
        return install_workflow(self._context, source, direct, agent, uninstall, dry_run)

    def install_hooks(
        self,
        *names: str,
        command: str | None = None,
        capture_sessions: bool | None = None,
        uninstall: bool = False,
        dry_run: bool = False,
    ) -> Report:
        """Set up the "git", "claude" and "mcp" hooks (default: all), keeping what is there."""
        return install_hooks(self._context, names, command, uninstall, dry_run, capture_sessions)

    def uninstall(self, *, dry_run: bool = False) -> UninstallReport:
        """Remove all that was installed in one commit, and give shrunk files their lessons back."""
        return uninstall(self._context, dry_run)
