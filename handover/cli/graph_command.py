import click

from handover.chain.ledger import CLOSED, OPEN, PENDING
from handover.cli.common import emit, json_option, key_completion
from handover.graph import build, drawing
from handover.operations.lookup import find_key
from handover.snapshot.reader import Reader
from handover.terminal import say

_FORMATS = {"mermaid": drawing.as_mermaid, "dot": drawing.as_dot}


@click.command("graph")
@click.argument("key", required=False, shell_complete=key_completion(OPEN, PENDING, CLOSED))
@click.option("--format", "language", type=click.Choice(list(_FORMATS)), default="mermaid", show_default=True)
@click.option(
    "--last", type=click.IntRange(min=1), default=100, metavar="N", help="Boxes to draw; 100 unless told."
)
@json_option
def run(key: str | None, language: str, last: int, as_json: bool) -> None:
    """Draw the chain or, with KEY, one thread.

    \b
    Examples:
      handover graph > chain.mmd
      handover graph flaky-ci --format dot | dot -Tsvg > flaky-ci.svg
    """
    with Reader() as reader:
        ledger = reader.current()
        if key is None:
            graph = build.build(reader, ledger, None, with_messages=False)
            picture = drawing.chain_picture(graph, ledger.handovers.chain.order, last)
        else:
            key = find_key(ledger, key)
            picture = drawing.thread_picture(build.build(reader, ledger, [key]), key, last)
    if as_json:
        emit(nodes=[box._asdict() for box in picture.boxes], edges=picture.arrows)
    else:
        say(_FORMATS[language](picture))
