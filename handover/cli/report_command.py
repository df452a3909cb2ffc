import click

from handover.base.text import count
from handover.cli.common import command, given
from handover.operations.pictures import Report, report
from handover.system.terminal import say


def _show(result: Report) -> None:
    say(result.page if result.path == "-" else f"wrote {result.path}, with {count(result.threads, 'thread')}")


@command("report", _show)
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, allow_dash=True),
    metavar="FILE|-",
    help="Where to write it.",
)
def run(output: str) -> Report:
    """Write an HTML page of what needs attention and what changed.

    \b
    Example:
      handover report -o threads.html
    """
    if given("as_json") and output == "-":
        raise click.UsageError("the page and the JSON can't both go to standard output")
    return report(output)
