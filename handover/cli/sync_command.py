import click

from handover.base.text import count
from handover.cli.common import command
from handover.operations.sync import Synced, sync
from handover.system.terminal import say


def _show(result: Synced) -> None:
    say(f"synced with {result.url}, on its branch {result.branch}")
    say(f"received {count(result.received, 'handover')}, and sent {result.sent}")
    for remark in result.remarks:
        say(remark)


@command("sync", _show)
@click.argument("url", required=False)
def run(url: str | None) -> Synced:
    """Exchange a private project's handovers and notes with your own remote.

    It remembers the URL. Another machine needs `init --private` in a clone of the same origin, and then this.

    \b
    Example:
      handover sync git@example.com:kim/handovers.git
    """
    return sync(url)
