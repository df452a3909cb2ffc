"""What someone changed in a handover by hand, as changes to its threads."""

from collections.abc import Iterator, Mapping

from handover.base.formatting import reads_alike
from handover.chain.change import CLOSE, DRAFT, WAS, Change, between
from handover.chain.ledger import Ledger
from handover.document.entry import Entry
from handover.document.items import ItemChange
from handover.document.reading import Document


def edits(before: Mapping[str, Entry], after: Mapping[str, Entry]) -> Iterator[Change]:
    for key, listed in after.items():
        entry, old = listed.carried(), before[key].carried() if key in before else None
        if entry == old:
            continue
        if entry.is_open:
            change = between(old if old and old.is_open else None, entry)
        else:
            clear = (WAS,) if old and old.was and not entry.was else ()
            change = Change(
                CLOSE, key, entry.markdown, items=ItemChange(clear, entry.items), day=entry.closed_on
            )
        yield change.made_on(old)._replace(source=DRAFT)


def starting_point(draft: Document, ledger: Ledger) -> dict[str, Entry]:
    """For a draft that `new` did not write here: its entries as they would be if nobody had changed any.

    `ledger` is the state without it.
    """
    handovers = ledger.handovers
    followed = next(
        (handovers[name].entries for name in draft.front.follows if name in handovers.paths), None
    )
    start = {key: entry for key, entry in (followed or ledger.open).items() if entry.is_open}
    for key, entry in draft.entries.items():
        request = ledger.requests.get(key)
        if request and not entry.is_open and not entry.was and reads_alike(entry.text, request.subject):
            start[key] = entry
        elif (key in ledger.pending or key in ledger.closed_and_named_again) and (
            carried := ledger.next_entry_of(key)
        ):
            start[key] = carried
    return start
