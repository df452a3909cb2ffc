from textwrap import indent

import click

from handover.base.text import count, one_line
from handover.cli.common import command
from handover.cli.thread_lists import show_lessons
from handover.document.abridging import abridged, plain_lines_of
from handover.operations.why import Why, why
from handover.system.terminal import say

_SESSIONS_SHOWN = 5


def _show(result: Why) -> None:
    if not (result.commits or result.threads or result.notes):
        what = "no commit holds that line yet" if result.line else "no thread, lesson or note is about it"
        say(f"{result.path}: {what}")
    for one in result.commits:
        request = f", #{one.pull_request}" if one.pull_request else ""
        say(
            (one.commit[:7], "yellow"),
            f" {one.subject}  ",
            (f"({one.author}, {one.date[:10]}{request})", "dim"),
        )
        say(indent(one.body, "  "), ("\n" if one.body else ""))
    for thread in result.threads:
        say((thread.key, "cyan"), f" is {thread.state}: {abridged(plain_lines_of(thread.text), 200)}")
        if thread.about:
            say("  ", ("Was: ", "bold"), abridged(plain_lines_of(thread.about), 200))
        show_lessons(thread.lessons, "  ", 2000)
        say("  ", (thread.command, "dim"))
    for note in result.notes:
        say((f"Note ({note.caution}): " if note.caution else "Note: ", "bold"), one_line(note.description))
        say("  ", (note.command, "dim"))
    if result.sessions:
        say((f"{count(len(result.sessions), 'session')} did that work", "bold"))
    for session in result.sessions[:_SESSIONS_SHOWN]:
        say(f"  {session.command}  ", (f"({session.agent})", "dim"))


@command("why", _show)
@click.argument("place", metavar="PATH[:LINE]", type=click.Path())
def run(place: str) -> Why:
    """Say why a file, or one of its lines, is as it is.

    It gives the threads behind it with their lessons, its notes, and the sessions that did the work. For a
    line, it also gives the commit that last changed it.

    \b
    Examples:
      handover why src/timed.py
      handover why src/timed.py:42
    """
    return why(place)
