"""A ledger as people see it: with the unwritten changes applied. No rule reads it."""

import copy

from handover.chain.ledger import Ledger
from handover.chain.unwritten import Applied, Change, NamedByOthers


def with_unwritten(ledger: Ledger, changes: list[Change], named_by_others: NamedByOthers) -> Ledger:
    if not changes:
        return ledger
    applied = Applied(changes, ledger, ledger.next_entry_of, named_by_others)
    entries = applied.entries
    view = copy.copy(ledger)
    view.unwritten, view.unwritten_remarks = entries, applied.remarks
    view.unwritten_times = {change.key: change.time for change in changes}
    view.open = {key: entry for key, entry in (entries | ledger.open | entries).items() if entry.is_open}
    view.pending = {key: pending for key, pending in ledger.pending.items() if key not in entries}
    view.closing = {
        key: request
        for key, request in ledger.closing.items()
        if key not in applied.overruled and (key in view.open or key in view.pending)
    }
    view.known = ledger.known | entries.keys()
    view.closed = sorted(view.known - view.open.keys() - view.pending.keys())
    return view
