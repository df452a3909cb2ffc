from handover.boot.load import Boot
from handover.cli.common import command
from handover.operations.boot import boot
from handover.system.terminal import say


@command("boot", lambda result: say(result.text))
def run() -> Boot:
    """Print what a session should read first, within boot.max_chars.

    \b
    Example:
      handover boot
    """
    return boot()
