"""`handover note purge`."""

import click

from handover.base.text import count, one_line
from handover.cli.common import command
from handover.operations.notes import purge as operation
from handover.operations.notes.purge import Purge
from handover.system.terminal import say, show_findings


def _show(result: Purge) -> None:
    for match in [] if result.purged else result.matches:
        caution = f" ({match.caution})" if match.caution else ""
        say((f"{match.path}:{match.line}", "cyan"), caution, f": {one_line(match.text, 160)}")
    show_findings(result.findings)
    places = count(len(result.matches), "place")
    say(f"purged {places}" if result.purged else f"{places}. To purge them, add --yes")
    commits, handovers, sessions, others = result.remains
    say("A purge does not reach:")
    say(f"  git history, in every clone: {count(commits, 'commit')} with it in notes, handovers or messages")
    say(f"  handovers: {', '.join(handovers) or 'none has it'}")
    say(f"  transcripts, which `handover transcript rm ID` erases: {', '.join(sessions) or 'none has it'}")
    if others:
        say(f"  files that are no notes, or can't be read as such: {', '.join(others)}")


@command("purge", _show)
@click.argument("text", metavar="TERM", required=False)
@click.option("--again", is_flag=True, help="In place of TERM, the terms that were purged before.")
@click.option("--yes", is_flag=True, help="Really remove it.")
def purge(text: str | None, again: bool, yes: bool) -> Purge:
    """List where a term stands in the notes, or take it out.

    \b
    Example:
      handover note purge 'Jo Example' --yes
    """
    if again == (text is not None):
        raise click.UsageError("give either TERM or --again", click.get_current_context())
    return operation.purge(text, remove=yes)
