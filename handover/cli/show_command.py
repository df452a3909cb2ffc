import click

from handover.base.errors import Malformed
from handover.base.text import decode
from handover.cli.common import emit, json_option, present
from handover.cli.log_command import handover_json
from handover.operations.lookup import find_handover
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("show")
@click.argument("part", metavar="[ID]", required=False)
@json_option
def run(part: str | None, as_json: bool) -> None:
    """Print one handover: the head, or the one whose id has ID in it.

    \b
    Examples:
      handover show
      handover show a3f9
    """
    with Reader() as reader:
        ledger = reader.current()
        name = find_handover(ledger, part)
        try:
            markdown = decode(reader.store.bytes_of(ledger.handovers.blob(name)))
            if as_json and ledger.handovers[name].faults:
                raise ledger.handovers[name].faults[0]
        except Malformed as fault:
            raise fault.in_file(ledger.handovers.paths[name]) from None
        if not as_json:
            say(markdown.rstrip("\n"))
            return
        entries = ledger.handovers[name].entries.values()
        emit(
            **handover_json(ledger, name),
            open=[
                present(key=entry.key, text=entry.text, due=entry.due) for entry in entries if entry.is_open
            ],
            closed=[{"key": e.key, "date": e.closed_on, "text": e.text} for e in entries if not e.is_open],
            markdown=markdown,
        )
