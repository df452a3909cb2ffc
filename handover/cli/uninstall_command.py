import click

from handover.git.repository import Repository
from handover.install.hooks import CLIENT_HOOKS, uninstall_hooks
from handover.install.managers import find_manager
from handover.terminal import say


@click.command("uninstall")
def command() -> None:
    """Remove the hooks, and put back those that were there.

    The configuration and the handovers stay.

    \b
    Example:
      handover uninstall
    """
    repository = Repository()
    removed = uninstall_hooks(repository)
    if (manager := find_manager(repository)) and any(map(manager.calls, CLIENT_HOOKS)):
        say(f"{manager.name} still calls handover-hook: delete those lines from its settings")
    say(f"removed {', '.join(removed)}" if removed else "no hook of handover's is installed")
