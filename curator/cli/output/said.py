"""Print the rules that people stated in past sessions, and what became of them."""

from typing import TYPE_CHECKING

from curator.cli.output.terminal import say
from curator.text.phrases import counted, shorten

if TYPE_CHECKING:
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
