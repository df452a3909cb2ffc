import click

from handover.base.text import one_line
from handover.chain.ledger import Ledger
from handover.cli.common import emit, json_option, present
from handover.snapshot.reader import Reader
from handover.terminal import say


@click.command("log")
@json_option
def run(as_json: bool) -> None:
    """List the chain, newest first.

    \b
    Example:
      handover log | head
    """
    with Reader() as reader:
        ledger = reader.current()
        names = ledger.handovers.chain.order[::-1]
        documents = ledger.handovers.load(names)
        if as_json:
            emit(heads=ledger.heads, handovers=[handover_json(ledger, name) for name in names])
            return
        if not names:
            say("No handover yet. Write the first with: handover new")
        for name, document in zip(names, documents, strict=True):
            closed = sum(not entry.is_open for entry in document.entries.values())
            facts = [f"{len(document.entries) - closed} open", f"{closed} closed"]
            marks = {
                "head": name in ledger.heads,
                "join": document.is_join,
                "has faults": bool(document.faults),
            }
            facts += [mark for mark, holds in marks.items() if holds]
            say((name, "yellow"), f"  {one_line(document.title, 60)}  ", (f"({', '.join(facts)})", "dim"))


def handover_json(ledger: Ledger, name: str) -> dict[str, object]:
    front = ledger.handovers[name].front
    return present(
        id=name,
        path=ledger.handovers.paths[name],
        title=ledger.handovers[name].title,
        follows=front.follows,
        date=front.date,
        author=front.author,
        base=front.base,
        session=front.session,
    )
