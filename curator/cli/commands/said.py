"""`curator said`: word or drop the rules that people stated in past sessions."""

from typing import TYPE_CHECKING, Annotated

import typer

from curator.cli.app import DryRun, Judge, app, command
from curator.cli.lists import print_said_rules, print_settled

if TYPE_CHECKING:
    from curator import Curator
    from curator.results import SaidRuleInfo, SettledRule

said = typer.Typer(help="Word or drop the rules found in past sessions.", no_args_is_help=True)
app.add_typer(said, name="said")

Rule = Annotated[str, typer.Argument(metavar="ID", help="As `said list` gives it.")]
Wording = Annotated[str, typer.Argument(metavar="WORDING", help="The rule, in quotes.")]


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
