from handover.boot.load import Boot
from handover.cli.common import command
from handover.operations.boot import boot
from handover.system.terminal import say


@command("boot", lambda result: say(result.text))
def run() -> Boot:
    """Print what a session should read first.

    It stays within boot.max_chars, and says what it left out.

    \b
    Example:
      handover boot
    """
    return boot()
