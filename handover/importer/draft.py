"""What one import asks of the next handover and of the notes. A guess, a plan and pins all add to it."""

import os
from bisect import bisect
from typing import NamedTuple

from handover.author.changes import Requested
from handover.base.text import safe
from handover.importer import receipts
from handover.importer.earlier import Earlier
from handover.importer.parts import Item, Part, Taken
from handover.importer.prose import prose
from handover.importer.source import Source


class NewNote(NamedTuple):
    slug: str
    type: str
    description: str
    text: str
    pin: bool


class Draft:
    def __init__(self, source: Source, earlier: Earlier) -> None:
        self.source, self.earlier = source, earlier
        self.changes = Requested()
        self.notes: list[NewNote] = []
        self.taken = earlier.planned(source)
        # The items that are no threads yet, each with its key. Those with a doubt are not taken.
        self.listed: list[tuple[Item, str]] = []
        # The marks of the sure items that are left out now, and the items that were left out before.
        self.refused: list[str] = []
        self.refused_before: list[Item] = []
        self.remarks: list[str] = []

    @property
    def covered(self) -> set[int]:
        return {line for one in self.taken for line in one.item.lines}

    def take(self, lead: str, name: str, places: list[range], *, leaves_lines: bool = False) -> None:
        for lines in places:
            self.taken.append(
                Taken(Item("", lines, None, leaves_lines), (lead, name, self.source.mark_of(lines)))
            )

    def keys_by_part(self, parts: list[Part]) -> dict[Part, list[str]]:
        """What is no item of the guess goes with the last part above it."""
        keys: dict[Part, list[str]] = {part: [] for part in parts}
        homes = {(item.text, item.lines): part for part in parts for item in part.items}
        for item, (lead, key, _) in self.taken if parts else ():
            above = parts[max(bisect(parts, item.lines.start + 1, key=lambda part: part.line) - 1, 0)]
            keys[homes.get((item.text, item.lines), above)] += [key] * (lead == receipts.THREAD)
        return keys

    def finished(self, path: str) -> Requested | None:
        """None if the chain holds it all already."""
        changes, title = self.changes, self.source.title
        left = prose(self.source, list(dict.fromkeys(self.taken)), self.refused_before, self.earlier)
        changes.notes += filter(None, [left, receipts.refusal(self.refused)])
        if not self.earlier.has_draft:
            changes.title = title.heading if title else f"Imported from {safe(os.path.basename(path))}"
        return changes if changes.texts or changes.notes else None
