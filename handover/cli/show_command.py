import click

from handover.cli.common import command, given
from handover.operations.handovers import Shown, show
from handover.system.terminal import say


@command("show", lambda result: say(result.markdown.rstrip("\n")))
@click.argument("part", metavar="[ID]", required=False)
def run(part: str | None) -> Shown:
    """Print one handover: the head, or the one whose id has ID in it.

    \b
    Examples:
      handover show
      handover show a3f9
    """
    return show(part, even_if_faulty=not given("as_json"))
