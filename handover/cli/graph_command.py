import click

from handover.chain.threads import CLOSED, OPEN, PENDING
from handover.cli.common import command, given, key_completion
from handover.graph import drawing
from handover.operations.pictures import graph
from handover.system.terminal import say

_FORMATS = {"mermaid": drawing.as_mermaid, "dot": drawing.as_dot}


@command("graph", lambda picture: say(_FORMATS[given("language")](picture)))
@click.argument("key", required=False, shell_complete=key_completion(OPEN, PENDING, CLOSED))
@click.option(
    "--format",
    "language",
    type=click.Choice(list(_FORMATS)),
    default="mermaid",
    help="The language. By default, mermaid.",
)
@click.option(
    "--last", type=click.IntRange(min=1), default=100, metavar="N", help="Boxes to draw. By default, 100."
)
def run(key: str | None, language: str, last: int) -> drawing.Picture:
    """Draw the chain or, with KEY, one thread.

    \b
    Examples:
      handover graph > chain.mmd
      handover graph flaky-ci --format dot | dot -Tsvg > flaky-ci.svg
    """
    return graph(key, last)
