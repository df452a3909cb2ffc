"""`handover note search`."""

import click

from handover.base.text import one_line
from handover.cli.common import ANY_WORDS, command
from handover.cli.note_command import all_option
from handover.operations.notes import search as operation
from handover.operations.notes.search import NotesFound
from handover.system import terminal
from handover.system.terminal import say


def _show(found: NotesFound) -> None:
    for hit in found.results:
        snippet = hit.snippet and f"\n  {one_line(hit.snippet, 200)}"
        say(
            (hit.path, "cyan"),
            f" ({hit.caution})" if hit.caution else "",
            f"  {one_line(hit.title)}",
            snippet,
        )
    if not found.results:
        say("Nothing found.")


@command("search", _show, context_settings=ANY_WORDS)
@click.argument("words", nargs=-1, required=True)
@all_option
@click.option(
    "--limit", type=click.IntRange(1, 10**6), default=10, metavar="N", help="Show the best N. By default, 10."
)
def search(words: tuple[str, ...], everything: bool, limit: int) -> NotesFound:
    """Search the notes, the journal and the handovers. Any text is a valid query.

    \b
    Example:
      handover note search staging port
    """
    found = operation.search(" ".join(words), limit=limit, everything=everything)
    for problem in found.unread:
        terminal.tell(f"not searched: {problem}")
    return found
