"""`handover boot`."""

from handover.boot.load import Boot, boot_load
from handover.snapshot.reader import open_project


def boot(most: int | None = None) -> Boot:
    with open_project() as reader:
        return boot_load(reader, most=most)
