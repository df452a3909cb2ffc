from handover.cli.common import command
from handover.operations import uninstall as operation
from handover.operations.uninstall import Removal
from handover.terminal import say


def _show(removal: Removal) -> None:
    if manager := removal.manager_still_calling:
        say(f"{manager} still calls handover-hook: delete those lines from its settings")
    removed = ", ".join(removal.descriptions)
    say(f"removed {removed}" if removed else "no hook of handover's is installed")


@command("uninstall", _show)
def run() -> Removal:
    """Remove git's hooks and the agents', and put back those that were there.

    It also takes the MCP server out of the agents' settings.
    The configuration, the handovers and the private folder stay.

    \b
    Example:
      handover uninstall
    """
    return operation.uninstall()
