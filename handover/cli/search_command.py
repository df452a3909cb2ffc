"""`handover search`."""

from itertools import groupby

import click

from handover.base.text import one_line
from handover.cli.common import ANY_WORDS, all_projects_option, command
from handover.operations.search import Found, Hit, search, search_all_projects
from handover.search.engine import Closeness
from handover.system import terminal
from handover.system.terminal import say

_HEADINGS = {"thread": "Threads", "handover": "Handovers", "commit": "Commits"}


def _show(found: Found) -> None:
    for heading, hits in groupby(found.results, key=_heading):
        say((heading, "bold"))
        for hit in hits:
            _show_hit(hit)
    if not found.results:
        say("Nothing found.", f" The sessions' transcripts may have it: {found.hint}" if found.hint else "")


def _heading(hit: Hit) -> str:
    return _HEADINGS.get(hit.kind, "Notes") + (
        " with some of the words" if hit.closeness >= Closeness.SOME else ""
    )


def _show_hit(hit: Hit) -> None:
    name = hit.key or hit.handover or hit.path or (hit.commit or "")[:7]
    name = f"{hit.project}:{name}" if hit.project else name
    marks = hit.state and f" ({hit.state}{', unwritten' if hit.unwritten else ''})"
    marks = f" ({hit.caution})" if hit.caution else f" (on {hit.branch})" if hit.branch else marks
    text = one_line(hit.text)
    say("  ", (name, "cyan"), marks or (" (not on this branch)" if hit.key else ""), f"  {text}")
    if hit.snippet not in text:
        say(f"    {one_line(hit.snippet, 200)}")


@command("search", _show, context_settings=ANY_WORDS)
@click.argument("words", nargs=-1, required=True)
@click.option(
    "--limit",
    type=click.IntRange(1, 10**6),
    default=5,
    metavar="N",
    help="Show the best N of each kind. By default, 5.",
)
@all_projects_option
def run(words: tuple[str, ...], limit: int, all_projects: bool) -> Found:
    """Search the threads, handovers, commits and notes.

    It finds closed threads too. Any text is a valid query.

    \b
    Example:
      handover search clock skew
    """
    found = (search_all_projects if all_projects else search)(" ".join(words), limit=limit)
    for problem in found.unread or ():
        terminal.tell(f"not searched: {problem}")
    return found
