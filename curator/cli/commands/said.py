"""`curator said`: word or drop the rules that people stated in past sessions."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Judge, app, command
from curator.cli.terminal import say
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import SaidRuleInfo, SettledRule

said = typer.Typer(help="Word or drop the rules found in past sessions.", no_args_is_help=True)
app.add_typer(said, name="said")

Rule = Annotated[str, typer.Argument(metavar="ID", help="As `said list` gives it.")]
Wording = Annotated[str, typer.Argument(metavar="WORDING", help="The rule, in quotes.")]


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


def _list(curator: "Curator") -> "list[SaidRuleInfo]":
    """List them, those said in the most sessions first."""
    return curator.said_rules()


_list.__name__ = "list"  # the command's name, which here would hide Python's own
command(print_said_rules, group=said)(_list)


@command(lambda rule: print_settled([rule]), uses_matcher=True, group=said)
def word(curator: "Curator", rule: Rule, text: Wording, dry_run: DryRun = False) -> "SettledRule":
    """Make one a confirmed lesson, in your words. For people."""
    return curator.word_rule(rule, text, dry_run=dry_run)


@command(lambda rule: print_settled([rule]), group=said)
def report(curator: "Curator", rule: Rule, text: Wording, dry_run: DryRun = False) -> "SettledRule":
    """Record one as a reported correction. For agents."""
    return curator.report_rule(rule, text, dry_run=dry_run)


@command(print_settled, group=said)
def drop(
    curator: "Curator",
    rules: Annotated[list[str], typer.Argument(metavar="ID", help="As `said list` gives it.")],
    dry_run: DryRun = False,
) -> "list[SettledRule]":
    """Take these off the list for good."""
    return curator.drop_rules(*rules, dry_run=dry_run)


@command(print_settled, group=said)
def judge(curator: "Curator", judge: Judge = None, dry_run: DryRun = False) -> "list[SettledRule]":
    """Send the first 50 to an outside judge, which reports or drops each."""
    return curator.judge_rules(judge, dry_run=dry_run)
