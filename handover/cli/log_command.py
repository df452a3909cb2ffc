from handover.base.text import one_line
from handover.cli.common import command
from handover.operations.handovers import Log, log
from handover.system.terminal import say


def _show(result: Log) -> None:
    if not result.handovers:
        say("No handover yet. Write the first with: handover new")
    for handover in result.handovers:
        document = handover.document
        closed = sum(not entry.is_open for entry in document.entries.values())
        facts = [f"{len(document.entries) - closed} open", f"{closed} closed"]
        marks = {"head": handover.id in result.heads, "join": document.is_join, "has faults": document.faults}
        facts += [mark for mark, holds in marks.items() if holds]
        say((handover.id, "yellow"), f"  {one_line(handover.title, 60)}  ", (f"({', '.join(facts)})", "dim"))


@command("log", _show)
def run() -> Log:
    """List the chain, newest first.

    \b
    Example:
      handover log | head
    """
    return log()
