"""`handover changes`."""

import click

from handover.cli.common import command
from handover.operations.changes import changes
from handover.stories.comparison import Comparison, as_markdown
from handover.system.terminal import say


def _show(result: Comparison) -> None:
    say(as_markdown(result))


@command("changes", _show)
@click.argument("revisions", metavar="[A..B]", required=False)
@click.option("--since", metavar="DATE", help="From the start of that day, as YYYY-MM-DD.")
def run(revisions: str | None, since: str | None) -> Comparison:
    """List what was opened, changed and closed, as Markdown.

    With no argument, it compares this branch with the default one. On the default branch, it gives the last
    handover's own changes and what came since.

    \b
    Examples:
      handover changes
      handover changes v1.0..v1.1
      handover changes --since 2027-01-31
    """
    return changes(revisions, since=since)
