import click

from handover.cli.common import command
from handover.operations import uninstall as operation
from handover.operations.uninstall import Removal
from handover.system.terminal import say


def _show(removal: Removal) -> None:
    if manager := removal.manager_still_calling:
        say(f"{manager} still calls handover-hook: delete those lines from its settings")
    removed = ", ".join(removal.descriptions)
    if removed or not removal.remarks:
        say(f"removed {removed}" if removed else "no hook of handover's is installed")
    for remark in removal.remarks:
        say(remark)


@command("uninstall", _show)
@click.option("--shared", is_flag=True, help="Also remove hooks that are tracked, or used elsewhere.")
@click.option("--user", is_flag=True, help="Remove only what `install --user` put in your own settings.")
def run(shared: bool, user: bool) -> Removal:
    """Remove the hooks, and put back those that were there.

    It also takes the hooks and the MCP server out of the agents' settings.
    The configuration, the handovers, the logbook and the private folder stay.

    \b
    Example:
      handover uninstall
    """
    return operation.uninstall(shared=shared, user=user)
