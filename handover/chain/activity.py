"""What each handover did to each thread, and when a thread last advanced."""

import datetime
from functools import lru_cache
from typing import NamedTuple

from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import CLOSED, Ledger
from handover.document.entry import Entry
from handover.document.items import REOPENED, Items

DAY = 86400


class Step(NamedTuple):
    """One handover's place in time, and its entries that are more than carried."""

    handover: str
    adder: Commit
    time: int
    changes: list[tuple[str, Entry]]


@lru_cache(maxsize=1)
def steps(ledger: Ledger) -> list[Step]:
    handovers = ledger.handovers
    found = []
    for name in handovers.recent:
        adders = ledger.ancestry.adders(name)
        if not adders:
            continue
        document = handovers[name]
        before = [handovers[other].entries for other in document.front.follows if other in handovers.paths]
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


def last_advanced(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Carrying it is no advance."""
    advanced = dict(ledger.snapshot.checkpoint.advanced)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            if commit.time > advanced.get(key, -1) and commit.sha != UNCOMMITTED:
                advanced[key] = commit.time
    for step in steps(ledger):
        for _, entry in step.changes:
            advanced[entry.key] = max(step.time, advanced.get(entry.key, 0))
    return advanced


class ThreadStatus(NamedTuple):
    key: str
    state: str
    text: str
    items: Items
    idle_days: int
    overdue: bool
    stale: bool

    @property
    def urgency(self) -> tuple[bool, str, bool]:
        return (not self.overdue, (self.overdue and self.items.due) or "", not self.stale)


def thread_statuses(ledger: Ledger, now: float, keys: list[str]) -> list[ThreadStatus]:
    """Overdue threads first, then stale ones, and otherwise in the order of `keys`."""
    advanced = last_advanced(ledger)
    today = datetime.date.fromtimestamp(now).isoformat()
    ledger.handovers.load(
        [name for key in keys if key not in ledger.open for name in ledger.handovers.closings.get(key, ())]
    )
    found = []
    for key in keys:
        state = ledger.state(key) or CLOSED
        entry = ledger.pending[key].lost if key in ledger.pending else ledger.open.get(key)
        text, items = ledger.text_of(key), entry.known if entry else Items()
        idle = max(0, int(now - advanced.get(key, now)) // DAY)
        stale = state != CLOSED and idle > ledger.config.stale_after_days
        overdue = state != CLOSED and items.due is not None and items.due < today
        found.append(ThreadStatus(key, state, text, items, idle, overdue, stale))
    return sorted(found, key=lambda status: status.urgency)
