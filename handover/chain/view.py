"""A ledger as people see it: with the unwritten changes applied. No rule reads it."""

import copy

from handover.chain.applying import Applied
from handover.chain.change import Change
from handover.chain.ledger import Ledger, Pending


def with_unwritten(ledger: Ledger, applied: Applied, changes: list[Change], remarks: list[str]) -> Ledger:
    """`applied` has these changes, after those of the draft."""
    view = copy.copy(ledger)
    view.unwritten_times = {change.key: change.time for change in changes}
    entries = {key: entry for key, entry in applied.entries.items() if key in view.unwritten_times}
    view.unwritten, view.unwritten_changes, view.unwritten_remarks = entries, changes, remarks
    view.open = {key: entry for key, entry in (entries | ledger.open | entries).items() if entry.is_open}
    view.pending = {key: pending for key, pending in ledger.pending.items() if key not in entries}
    view.closing = {
        key: request
        for key, request in ledger.closing.items()
        if not (key in entries and key in applied.overruled) and (key in view.open or key in view.pending)
    }
    view.known = ledger.known | entries.keys()
    view.closed = sorted(view.known - view.open.keys() - view.pending.keys())
    return view


def with_recovered(ledger: Ledger, recovered: dict[str, Pending]) -> Ledger:
    """With the keys that only a landed branch knows."""
    if not recovered:
        return ledger
    view = copy.copy(ledger)
    view.pending, view.known = ledger.pending | recovered, ledger.known | recovered.keys()
    return view
