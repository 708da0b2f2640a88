"""Print entries, patterns, search hits and past runs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from curator.cli.report import print_conflict
from curator.cli.terminal import heading, say, status, table
from curator.text.phrases import counted, shorten, some

if TYPE_CHECKING:
    from curator import results
    from curator.results import SaidRuleInfo, SettledRule


def print_said_rules(rules: "list[SaidRuleInfo]", most: int | None = None) -> None:
    for rule in rules[:most]:
        print_said_rule(rule, quotes=not most)
    if most and len(rules) > most:
        say(f"  and {len(rules) - most:,} more; `curator said list` gives them all.")
    if rules:
        say(("`curator pending --review` goes through them.", "cyan"))
    else:
        say("No rule waits. `curator capture transcripts` looks for them.")


def print_said_rule(rule: "SaidRuleInfo", quotes: bool) -> None:
    last = f", last on {rule.last_said}" if rule.last_said else ""
    say("  ", (rule.statement if quotes else shorten(rule.statement, 160), "bold"))
    say((f"      {rule.id}, said in {counted(rule.session_count, 'session')}{last}", "dim"))
    for quote in rule.quotes if quotes else ():
        if (line := " ".join(quote.split())).casefold() != rule.statement.casefold():
            say("      > ", line)
    if rule.already_in:
        advice = "reword it there, or turn it into a check"
        say((f"      already in {rule.already_in}: {advice}", "yellow"))
    if rule.held:
        say((f"      held for a person: it {rule.held}", "yellow"))


def print_settled(rules: "list[SettledRule]") -> None:
    for rule in rules:
        outcome = f"Would be {rule.outcome}" if rule.dry_run else rule.outcome.capitalize()
        say((f"{outcome}: ", "green"), rule.statement, (f"  {rule.entry or rule.id}", "dim"))
    if any(rule.outcome == "reported" for rule in rules):
        say("A reported rule waits in `curator pending` for a person to confirm or reject it.")
    if not rules:
        say("Nothing was settled.")


def print_entries(found: "list[results.EntryInfo]") -> None:
    table(((e.id, "dim"), str(e.day), (f"{e.source}:{e.line}", "dim"), e.statement) for e in found)
    say(f"{counted(len(found), 'entry')}.")


def print_patterns(found: "list[results.PatternInfo]") -> None:
    table(((p.id, "dim"), status(p.status), f"{len(p.sessions)}x", p.statement) for p in found)
    say(f"{counted(len(found), 'pattern')}.")


def match_name(likelihood: float) -> str:
    from curator.matching import LIKELY

    return "likely match" if likelihood >= LIKELY / 100 else "possible match"


def print_pending(found: "results.Pending", review: bool = False) -> None:
    suggested = f"{counted(len(found.matches), 'pair')} that may match"
    if review:
        say(f"Left: {counted(len(found.conflicts), 'conflict')} and {suggested}.")
        if found.said_rules:
            say(f"Also left: {counted(len(found.said_rules), 'rule')} from past sessions.")
        return
    odds = {frozenset(side.id for side in m.sides): m.likelihood for m in found.matches}
    for candidate in found.candidates:
        _candidate(candidate, odds)
    if not found.candidates:
        say("Nothing is near promotion.")
    if found.conflicts:
        heading(f"Conflicts ({len(found.conflicts)})")
    for each in found.conflicts:
        print_conflict(each)
    if found.flagged:
        heading(f"Flagged with feedback c ({len(found.flagged)})")
    for entry in found.flagged:
        say("  ", entry.statement, (f"  {entry.source}:{entry.line}", "dim"))
    if found.said_rules:
        heading(f"Said in past sessions, to word or drop ({len(found.said_rules)})")
        print_said_rules(found.said_rules, most=5)
    say()
    if found.matches:
        say(f"{suggested}; `curator pending --review` goes through them.")
    if found.single_sightings:
        say(f"{counted(found.single_sightings, 'single occurrence')}; `--all` lists them.")


def _candidate(candidate: "results.Candidate", odds: Mapping[frozenset[str], float]) -> None:
    missing = candidate.needed - len(candidate.sessions)
    if candidate.ready:
        state = "ready: the next run promotes it", "green"
    elif candidate.held:
        state = f"held: {candidate.held}", "yellow"
    elif candidate.reported:
        state = "reported by an agent, not yet reviewed", "yellow"
    else:
        state = f"needs {'one' if missing == 1 else missing} more", ""
    say((f"[{len(candidate.sessions)}/{candidate.needed}] ", "bold"), candidate.statement)
    say("      ", state)
    if candidate.shortlisted:
        say("      worth a look: ", candidate.shortlisted)
    say("      sessions: ", some(candidate.sessions, 5))
    for other in candidate.conflicts:
        say("      opposed by: ", other.statement, (f"  {other.source}:{other.line}", "dim"))
    for other in candidate.similar[:3]:
        say(
            f"      {match_name(odds[frozenset((candidate.id, other.id))])}: ",
            other.statement,
            (f"  ({other.note})" if other.note else "", "green"),
        )
        say((f"        curator merge {candidate.id} {other.id}", "cyan"))
    say((f"      {candidate.command}", "cyan"))


def print_explanation(found: "results.Explanation", full: bool = False) -> None:
    from curator.archive.tiers import confidence_name, tier_name, unchopped
    from curator.memory.views import fate
    from curator.upkeep.effects import effect_counts, effect_verdict

    pattern = found.pattern
    say((pattern.statement, "bold"))
    say(
        (f"{pattern.id}  ", "dim"),
        status(pattern.status),
        f", {counted(len(pattern.sessions), 'session')}",
    )
    for label, text in [("Why", found.why), *(("Caveat", caveat) for caveat in found.caveats)]:
        if text:
            say(f"{label}: {text}")
    say(f"Freshness {found.freshness:.2f}; {confidence_name(found.confidence)}.")
    for cited in found.citations:
        say((f"It cites {cited.path}, which {fate(cited)}.", "yellow"))
    say(found.memory_reason)
    say(found.summary_reason)
    if found.effect:
        heading("In the sessions that were read")
        say(effect_counts(found.effect))
        say((effect_verdict(found.effect), "yellow" if found.effect.verdict == "repeats" else ""))
    heading("Evidence")
    for occurrence in found.sightings:
        entry = occurrence.entry
        position = f"{entry.source}:{entry.line}" if entry.line else f"no longer in {entry.source}"
        commit = f", commit {occurrence.commit[:7]}" if occurrence.commit else ""
        say(occurrence.shown if full else unchopped(occurrence.shown))
        say((f"    {entry.id}, {position}, {entry.day}, session {entry.session}{commit}", "dim"))
        say((f"    age tier: {tier_name(occurrence.tier)}; {occurrence.grouped}\n", "dim"))
    if found.conflicts:
        heading("Conflicts")
    for each in found.conflicts:
        print_conflict(each)
    for title, others in (("Possible matches", found.similar), ("Related", found.related)):
        if others:
            heading(title)
        table((((other.id, "dim"), other.statement) for other in others), "  ")
    if found.rulings:
        heading("Rulings")
    for decision in found.rulings:
        say("  ", decision)


def print_archive_candidates(found: "results.ArchiveCandidates") -> None:
    groups = {
        "The next run archives": found.due,
        "Stale: these move only with `curator archive --stale`": found.stale,
        "Old, but staying": found.protected,
    }
    for title, moves in groups.items():
        if moves:
            heading(f"{title} ({len(moves)})")
        table((((m.id, "dim"), m.reason, shorten(m.statement, 100)) for m in moves), "  ")
    if not any(groups.values()):
        say("Nothing to archive.")
    elif found.notes:
        say()
    for note in found.notes:
        say(note)


def print_history(records: "list[results.LogRecord]") -> None:
    def outcome(record: "results.LogRecord") -> str:
        if record.status == "failed":
            return shorten(" ".join(" ".join(record.alerts).split()), 100)
        counts = {"promoted": record.patterns_confirmed, "archived": record.entries_archived}
        done = [f"{count:,} {what}" for what, count in counts.items() if count]
        return shorten(
            "; ".join([*done, *record.rulings, *record.notes]) or "nothing promoted", 140
        )

    table(
        (
            r.timestamp[:16].replace("T", " "),
            r.job,
            status(r.status),
            f"{r.duration:.1f} s",
            outcome(r),
        )
        for r in records
    )
    if not records:
        say("No runs yet. Start with `curator run`.")


def print_hits(found: "list[results.Hit]") -> None:
    from curator.recall.search import hit_text

    for hit in found:
        statement, _, rest = hit_text(hit).partition("\n")
        say((statement, "dim" if hit.stale else "bold"), "\n", rest, "\n")
    if not found:
        say("Nothing found.")


def print_used(found: "results.Used") -> None:
    verb = "Would record" if found.dry_run else "Recorded"
    say(f"{verb if found.new else 'Already recorded'} in {found.file}: ", found.statement)


def print_added(found: "results.Added") -> None:
    if found.status == "skipped":
        verb = "Already in"
    else:
        verb = "Would add to" if found.dry_run else "Added to"
    scope = "" if found.scope == "project" else f" in the {found.scope} memory"
    say(f"{verb} {found.file}{scope}: ", (found.progress, "bold"), (f"  {found.id}", "dim"))
    if found.joins:
        say(f"One more occurrence of {found.joins.id}: ", found.joins.statement)
    if found.opposes:
        say((f"It contradicts {found.opposes.id}: ", "yellow"), found.opposes.statement)
    if found.held:
        say((f"It {found.held}, so it will wait for a person's `confirm`.", "yellow"))
    if found.nearest and not found.joins:
        say("If one of these is the same lesson, add yours again with --same-as ID:")
        table((((m.id, "dim"), f"{len(m.sessions)}x", m.statement) for m in found.nearest), "  ")


def print_capture(done: "results.Capture") -> None:
    table((((entry.id, "dim"), entry.statement) for entry in done.added), "  ")
    known = f"; {done.repeated:,} known already" if done.repeated else ""
    say(f"{'Would add' if done.dry_run else 'Added'} {counted(len(done.added), 'entry')}{known}.")
