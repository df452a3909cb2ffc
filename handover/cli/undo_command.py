from handover.cli.common import command
from handover.operations.undo import Undone, undo
from handover.system.terminal import say


def _show(result: Undone) -> None:
    for remark in result.remarks:
        say(remark)


@command("undo", _show)
def run() -> Undone:
    """Take back the last change to threads, and print it.

    It takes the newest command in this worktree that no committed handover holds. Repeat it to go further
    back. A draft that has the change is written again without it.

    \b
    Example:
      handover close flaky-ci --into slow-ci
      handover undo
    """
    return undo()
