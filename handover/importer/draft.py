"""What one import asks of the next handover and of the notes. Items, a plan and pins all add to it."""

from typing import NamedTuple

from handover.author.changes import Requested
from handover.document.receipts import THREAD, Receipt
from handover.importer.earlier import Earlier
from handover.importer.outline import Node
from handover.importer.source import Source


class Item(NamedTuple):
    # Empty for lines that a plan or a pin chose.
    text: str
    lines: range
    # Whether its thread has other words, so that the lines stay in the prose.
    stays: bool = False


class Taken(NamedTuple):
    """An item that is, or is to be, in a thread or a note."""

    item: Item
    receipt: Receipt


class NewNote(NamedTuple):
    slug: str
    type: str
    description: str
    text: str
    pin: bool


class Draft:
    def __init__(self, source: Source, root: Node, earlier: Earlier) -> None:
        self.source, self.root, self.earlier = source, root, earlier
        self.changes = Requested()
        self.notes: list[NewNote] = []
        self.taken = [Taken(Item("", lines), receipt) for lines, receipt in earlier.planned(source)]
        # The items that are not taken though they look open, each with a free key and the reason.
        self.left: list[tuple[Item, str, str]] = []
        # The marks of the boxes that are left out now, and the items that were left out before.
        self.refused: list[str] = []
        self.refused_before: list[Item] = []
        self.remarks: list[str] = []

    @property
    def covered(self) -> set[int]:
        return {line for one in self.taken for line in one.item.lines}

    def open(self, item: Item, key: str, mark: str) -> None:
        self.changes.add("open", key, item.text)
        self.taken.append(Taken(item, (THREAD, key, mark)))

    def take(self, lead: str, name: str, places: list[range], *, stays: bool = False) -> None:
        for lines in places:
            self.taken.append(Taken(Item("", lines, stays), (lead, name, self.source.mark_of(lines))))

    def redone(self, earlier: Earlier) -> "Draft | None":
        """As one import, for a chain without the last import's draft. None if that would lose a thread."""
        draft = Draft(self.source, self.root, earlier)
        draft.notes, draft.left, draft.remarks = self.notes, self.left, self.remarks
        draft.refused_before = self.refused_before
        for item, (lead, key, mark) in self.taken:
            if item.text and mark not in earlier.names:
                draft.open(item, key, mark)
            else:
                draft.taken.append(Taken(item, (lead, key, mark)))
        is_whole = self.earlier.used - earlier.used <= draft.changes.texts.keys()
        return draft if is_whole and self.earlier.refused == earlier.refused else None
