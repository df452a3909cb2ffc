"""What import finds in a document."""

from dataclasses import dataclass, field
from typing import NamedTuple

from handover.importer.receipts import Receipt

# The doubt about an item for which nothing speaks but that it is not ruled out.
UNJUDGED = "has no sign of being open or done"


class Item(NamedTuple):
    text: str
    lines: range
    # Why it may be no open work. None if it plainly is.
    doubt: str | None = None
    # Whether its lines hold other words too, and so stay in the prose.
    shares_lines: bool = False


class Taken(NamedTuple):
    """An item that is, or is to be, in a thread or a note."""

    item: Item
    receipt: Receipt


@dataclass(eq=False)
class Part:
    """A section, or a label such as `Next steps:` that stands for one. Lines count from 1."""

    heading: str
    line: int
    # Whether it is a place for open work, though it may hold none.
    is_open: bool
    items: list[Item] = field(default_factory=list)
