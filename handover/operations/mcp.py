"""What `handover mcp` asks, beside the commands that it serves."""

from handover.base.errors import CannotJudge
from handover.snapshot.reader import Reader


def notes_are_on() -> bool:
    """False where the configuration can't be read: each tool then says why."""
    try:
        with Reader() as reader:
            return reader.config.memory is not None
    except (CannotJudge, OSError):
        return False
