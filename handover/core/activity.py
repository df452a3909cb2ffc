"""What each handover did to each thread, and when a thread last moved."""

import datetime
from functools import lru_cache
from typing import NamedTuple

from handover.core.entry import REOPENED, Entry
from handover.core.ledger import CLOSED, Ledger
from handover.core.state import UNCOMMITTED, Commit

DAY = 86400


class Step(NamedTuple):
    """One handover's place in time, and its entries that are more than carried."""

    handover: str
    adder: Commit
    time: int
    changes: list[tuple[str, Entry]]


@lru_cache(maxsize=1)
def steps(ledger: Ledger) -> list[Step]:
    shelf = ledger.shelf
    found = []
    for name in shelf.read:
        adders = ledger.ancestry.adders(name)
        if not adders:
            continue
        document = shelf[name]
        before = [shelf[other].entries for other in document.front.follows if other in shelf.paths]
        first = before[0] if before else {}
        changes = [
            (kind, entry)
            for key, entry in document.entries.items()
            if first.get(key) is not entry
            and (kind := _kind(entry, [b[key] for b in before if key in b], document.is_join))
        ]
        found.append(Step(name, adders[0], document.front.time or adders[0].time, changes))
    return found


def _kind(entry: Entry, before: list[Entry], is_join: bool) -> str | None:
    if not entry.is_open:
        return None if is_join else "closed"
    if any(earlier.markdown == entry.markdown and earlier.carried() == entry.carried() for earlier in before):
        return None
    if REOPENED in entry.items or (before and not any(earlier.is_open for earlier in before)):
        return "reopened"
    return "updated" if before else "opened"


def last_moved(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Carrying is no movement."""
    moved = dict(ledger.snapshot.settled.moved)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            if commit.time > moved.get(key, -1) and commit.sha != UNCOMMITTED:
                moved[key] = commit.time
    for step in steps(ledger):
        for _, entry in step.changes:
            moved[entry.key] = max(step.time, moved.get(entry.key, 0))
    return moved


class Standing(NamedTuple):
    key: str
    state: str
    text: str
    due: str | None
    idle_days: int
    overdue: bool
    stale: bool

    @property
    def urgency(self) -> tuple[bool, str, bool]:
        return (not self.overdue, self.due if self.due and self.overdue else "", not self.stale)


def standings(ledger: Ledger, now: float, keys: list[str]) -> list[Standing]:
    """Overdue threads first, then stale ones, and otherwise in the order of `keys`."""
    moved = last_moved(ledger)
    today = datetime.date.fromtimestamp(now).isoformat()
    ledger.shelf.load(
        [name for key in keys if key not in ledger.open for name in ledger.shelf.closings.get(key, ())]
    )
    found = []
    for key in keys:
        state = ledger.state(key) or CLOSED
        entry = ledger.pending[key].lost if key in ledger.pending else ledger.open.get(key)
        text, due = ledger.text_of(key), entry.due if entry else None
        idle = max(0, int(now - moved.get(key, now)) // DAY)
        stale = state != CLOSED and idle > ledger.config.stale_after_days
        found.append(
            Standing(key, state, text, due, idle, state != CLOSED and due is not None and due < today, stale)
        )
    return sorted(found, key=lambda standing: standing.urgency)
