"""What each handover did to each thread."""

from typing import NamedTuple

from handover.chain.commit import Commit
from handover.document.entry import Entry
from handover.document.items import REOPENED
from handover.document.reading import Document


class Step(NamedTuple):
    """One handover's place in time, and its entries that are more than carried."""

    handover: str
    adder: Commit
    time: int
    changes: list[tuple[str, Entry]]


def changes_in(document: Document, followed: list[Document]) -> list[tuple[str, Entry]]:
    before = [other.entries for other in followed]
    first = before[0] if before else {}
    return [
        (kind, entry)
        for key, entry in document.entries.items()
        if first.get(key) is not entry
        and (kind := _kind(entry, [b[key] for b in before if key in b], document.is_join))
    ]


def _kind(entry: Entry, before: list[Entry], is_join: bool) -> str | None:
    if not entry.is_open:
        return None if is_join else "closed"
    for earlier in before:
        if earlier.carried().reads_as(entry.carried()):
            return None
    if REOPENED in entry.items or (before and not any(earlier.is_open for earlier in before)):
        return "reopened"
    return "updated" if before else "opened"
