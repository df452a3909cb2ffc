"""`handover boot`."""

from handover.boot.load import Boot, boot_load
from handover.snapshot.reader import Reader


def boot(most: int | None = None) -> Boot:
    with Reader() as reader:
        return boot_load(reader, most=most)
