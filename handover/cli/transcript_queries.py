"""`transcript search` and `transcript stats`."""

import click

from handover.base.errors import Malformed
from handover.base.text import count
from handover.cli.common import emit, json_option, read_input
from handover.git.repository import Repository
from handover.progress import progress
from handover.terminal import note, say, show_table
from handover.transcripts import precision
from handover.transcripts.archive import Archive
from handover.transcripts.search import Query, matches, pick
from handover.transcripts.shapes import ROLES
from handover.transcripts.stats import columns, weekly

_role = click.option(
    "--role", "roles", multiple=True, type=click.Choice(ROLES), help="Match only these messages."
)
_ignore_case = click.option("-i", "--ignore-case", is_flag=True, help="Match in any letter case.")


@click.command()
@click.argument("pattern")
@_ignore_case
@_role
@click.option(
    "--limit", type=click.IntRange(min=0), default=200, metavar="N", help="Show the last N; 200 unless told."
)
@click.option("--sample", type=click.IntRange(min=1), metavar="N", help="Print N at random, as CSV to label.")
@click.option("--seed", type=int, default=0, help="Draw another sample.")
@click.option(
    "--labels",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    help="Give the precision of a labelled sample.",
)
@json_option
def search(
    pattern: str,
    ignore_case: bool,
    roles: tuple[str, ...],
    limit: int,
    sample: int | None,
    seed: int,
    labels: str | None,
    as_json: bool,
) -> None:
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
    query = Query.of(pattern, roles, ignore_case=ignore_case)
    if labels:
        _give_precision(query, labels, as_json)
        return
    with progress("searching transcripts"):
        shown, total = pick(
            matches(Archive(Repository()).sessions(), query), sample or limit, seed if sample else None
        )
    if as_json:
        emit(total=total, matches=[match._asdict() for match in shown])
    elif sample:
        say(precision.sample_sheet(shown))
        note(f"{len(shown)} of {total}. Write y or n under `label`, then search again with --labels FILE")
    else:
        for match in shown:
            say(
                (match.session[:8], "cyan"),
                f" {match.time[:10]} ",
                (f"[{match.role}]", "yellow"),
                f" {match.text}",
            )
        say(
            count(total, "matching message"),
            f"; the last {len(shown)} are shown" if len(shown) < total else "",
        )


def _give_precision(query: Query, path: str, as_json: bool) -> None:
    data, source = read_input(path)
    try:
        with progress("searching transcripts"):
            found, total = precision.measure(
                precision.read_labels(data), matches(Archive(Repository()).sessions(), query)
            )
    except Malformed as fault:
        raise fault.in_file(source) from None
    if as_json:
        emit(total=total, matches=[], precision=found._asdict())
        return
    say(
        f"precision {found.precision:.0%} ({found.real} of {found.labelled} labelled), ",
        f"95% interval {found.low:.0%} to {found.high:.0%}",
    )
    say(f"so {found.low * total:.0f} to {found.high * total:.0f} of {total} matches are real")


@click.command()
@click.option("--pattern", metavar="REGEX", help="Also count the messages that match.")
@_ignore_case
@_role
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@json_option
def stats(
    pattern: str | None, ignore_case: bool, roles: tuple[str, ...], as_csv: bool, as_json: bool
) -> None:
    """Count prompts, tool calls and the words that the person had to read, by week.

    \b
    Example:
      handover transcript stats --pattern 'you forgot' --role person --csv
    """
    if as_csv and as_json:
        raise click.UsageError("give only one of --csv and --json")
    if pattern is None and (roles or ignore_case):
        raise click.UsageError("--role and --ignore-case go with --pattern")
    query = None if pattern is None else Query.of(pattern, roles, ignore_case=ignore_case)
    with progress("counting"):
        weeks = weekly(Archive(Repository()).sessions(), query)
    if as_json:
        emit(weeks=weeks)
    elif as_csv:
        say(precision.as_csv([columns(query), *(week.values() for week in weeks)]))
    else:
        heading = [name.replace("_", " ").upper() for name in columns(query)]
        show_table(heading, [[(str(value), "") for value in week.values()] for week in weeks])
