"""`transcript search` and `transcript stats`."""

import click

from handover.agents.shared.records import ROLES
from handover.base.text import count
from handover.cli.common import command, given, read_input
from handover.operations import transcript_queries as operation
from handover.operations.transcript_queries import DEFAULT_LIMIT, MessagesFound, Stats
from handover.system.terminal import say, show_table, tell
from handover.transcripts.precision import as_csv, sample_sheet
from handover.transcripts.stats import Week

_role = click.option(
    "--role", "roles", multiple=True, type=click.Choice(ROLES), help="Match only these messages."
)
_ignore_case = click.option("-i", "--ignore-case", is_flag=True, help="Match in any letter case.")


def _show_found(found: MessagesFound) -> None:
    total, shown, precision = found
    if precision:
        say(
            f"precision {precision.precision:.0%} ({precision.real} of {precision.labelled} labelled), ",
            f"95% interval {precision.low:.0%} to {precision.high:.0%}",
        )
        say(f"so {precision.low * total:.0f} to {precision.high * total:.0f} of {total} matches are real")
    elif given("sample"):
        say(sample_sheet(shown))
        tell(f"{len(shown)} of {total}. Write y or n under `label`, then search again with --labels FILE")
    else:
        for match in shown:
            role = (f"[{match.role}]", "yellow")
            say((match.session[:8], "cyan"), f" {match.time[:10]} ", role, f" {match.text}")
        cut = f"; the last {len(shown)} are shown" if len(shown) < total else ""
        say(count(total, "matching message"), cut)


@command("search", _show_found)
@click.argument("pattern")
@_ignore_case
@_role
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=DEFAULT_LIMIT,
    metavar="N",
    help=f"Show the last N. By default, {DEFAULT_LIMIT}.",
)
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Print N at random, as CSV to label.")
@click.option("--seed", type=int, default=0, help="Draw another sample.")
@click.option(
    "--labels",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    help="Estimate the share of real matches, from a labelled sample.",
)
def search(
    pattern: str,
    ignore_case: bool,
    roles: tuple[str, ...],
    limit: int,
    sample: int | None,
    seed: int,
    labels: str | None,
) -> MessagesFound:
    """Find the messages that match a regular expression.

    A count of matches is a guess until a labelled sample has given its precision.

    \b
    Examples:
      handover transcript search -i 'you forgot' --role person
      handover transcript search -i 'you forgot' --role person --sample 40 > labels.csv
      handover transcript search -i 'you forgot' --role person --labels labels.csv
    """
    if sample and labels:
        raise click.UsageError("draw the sample first, then give it back with --labels alone")
    sheet = read_input(labels) if labels else None
    return operation.search(
        pattern, ignore_case=ignore_case, roles=roles, limit=limit, sample=sample, seed=seed, labels=sheet
    )


def _show_stats(stats: Stats) -> None:
    columns = [name for name in Week._fields if name != "matches" or given("pattern") is not None]
    rows = [[str(getattr(week, name)) for name in columns] for week in stats.weeks]
    if given("csv"):
        say(as_csv([columns, *rows]))
    else:
        heading = [name.replace("_", " ").upper() for name in columns]
        show_table(heading, [[(cell, "") for cell in row] for row in rows])


@command("stats", _show_stats)
@click.option("--pattern", metavar="REGEX", help="Also count the messages that match.")
@_ignore_case
@_role
@click.option("--csv", is_flag=True, help="Print CSV.")
def stats(pattern: str | None, ignore_case: bool, roles: tuple[str, ...], csv: bool) -> Stats:
    """Count prompts, tool calls and words read, by week.

    \b
    Example:
      handover transcript stats --pattern 'you forgot' --role person --csv
    """
    if csv and given("as_json"):
        raise click.UsageError("give only one of --csv and --json")
    if pattern is None and (roles or ignore_case):
        raise click.UsageError("--role and --ignore-case go with --pattern")
    return operation.stats(pattern=pattern, ignore_case=ignore_case, roles=roles)
