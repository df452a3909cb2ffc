"""What each handover did to each thread."""

from collections.abc import Sequence
from typing import NamedTuple

from handover.chain.commit import Commit
from handover.document.entry import Entry
from handover.document.items import REOPENED
from handover.document.reading import Document

OPENED, UPDATED, CARRIED, CLOSED = "opened", "updated", "carried", "closed"


class Step(NamedTuple):
    """One handover's place in time, and its entries that are more than carried."""

    handover: str
    adder: Commit
    time: int
    changes: list[tuple[str, Entry]]

    def without_closings(self) -> "Step":
        return self._replace(changes=[(kind, entry) for kind, entry in self.changes if entry.is_open])


def what_happened(before: Sequence[Entry], after: Entry) -> str:
    """The one answer for every view. `before` has the thread's last entries: one for each side of a join."""
    if any(earlier.carried().reads_as(after.carried()) for earlier in before):
        return CARRIED
    if not after.is_open:
        return CLOSED
    if any(earlier.is_open for earlier in before):
        return UPDATED
    return REOPENED if before or REOPENED in after.items else OPENED


def changes_in(document: Document, followed: list[Document]) -> list[tuple[str, Entry]]:
    """A join only gathers the closings of others."""
    before = [other.entries for other in followed]
    first = before[0] if before else {}
    entries = (entry for key, entry in document.entries.items() if first.get(key) is not entry)
    kinds = (
        (what_happened([b[entry.key] for b in before if entry.key in b], entry), entry)
        for entry in entries
        if entry.is_open or not document.is_join
    )
    return [(kind, entry) for kind, entry in kinds if kind != CARRIED or not entry.is_open]
