import click

from handover.git.repository import Repository
from handover.install.hooks import uninstall_hooks
from handover.terminal import say


@click.command("uninstall")
def command() -> None:
    """Remove the hooks, and put back those that were there.

    The configuration and the handovers stay.

    \b
    Example:
      handover uninstall
    """
    removed = uninstall_hooks(Repository())
    say(f"removed {', '.join(removed)}" if removed else "no hook of handover's is installed")
