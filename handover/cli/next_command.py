import click

from handover.base.text import one_line
from handover.chain.activity import ThreadStatus
from handover.cli.common import command
from handover.operations.next import Next, next_threads
from handover.terminal import say


def _show(result: Next) -> None:
    width = max(
        (len(thread.key) for thread in (*result.ready, *(held.thread for held in result.held))), default=0
    )
    say(("Ready", "bold") if result.ready else "Nothing is ready." if result.held else "No thread is open.")
    for thread in result.ready:
        _show_thread(thread, width, thread.marks)
    if result.held:
        say("\n", ("Held", "bold"))
    for thread, why, detail in result.held:
        said = (why, *detail.split(", "))
        _show_thread(thread, width, [detail, *(mark for mark in thread.marks if mark not in said)])


def _show_thread(thread: ThreadStatus, width: int, marks: list[str]) -> None:
    brackets = (f"[{', '.join(marks)}] " if marks else "", "red" if thread.overdue else "dim")
    say("  ", (thread.key.ljust(width), "cyan"), "  ", brackets, one_line(thread.text, 200))


@command("next", _show)
@click.option("--owner", metavar="NAME", help="Hold back the threads that someone else owns.")
def run(owner: str | None) -> Next:
    """List what can be worked on now, best first; then what is held, and why.

    \b
    Examples:
      handover next
      handover next --owner kim
    """
    return next_threads(owner)
