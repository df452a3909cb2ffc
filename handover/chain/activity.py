"""When each thread last advanced, and how it stands now."""

import datetime
from typing import NamedTuple

from handover.base.results import CommitId, Inline, Key
from handover.base.text import count
from handover.chain.commit import UNCOMMITTED
from handover.chain.ledger import CLOSED, Ledger, State
from handover.document.items import Items

DAY = 86400


def last_advanced(ledger: Ledger) -> dict[str, int]:
    """When a commit last named each key or a handover last changed its entry. Carrying it is no advance."""
    advanced = dict(ledger.snapshot.checkpoint.advanced)
    for commit in ledger.snapshot.commits:
        for key in commit.keys:
            if commit.time > advanced.get(key, -1) and commit.sha != UNCOMMITTED:
                advanced[key] = commit.time
    for step in ledger.handovers.recent_steps:
        for _, entry in step.changes:
            advanced[entry.key] = max(step.time, advanced.get(entry.key, 0))
    return advanced | ledger.unwritten_times


class ThreadStatus(NamedTuple):
    key: Key
    state: State
    text: str
    items: Inline[Items]
    idle_days: int
    overdue: bool
    stale: bool
    # The commit whose request to close it stands.
    closing: CommitId | None
    # Whether it is shown with a change that no handover holds yet.
    unwritten: bool
    # A closed thread's last open text.
    about: str | None

    @property
    def marks(self) -> list[str]:
        """What stands in brackets wherever the thread is shown: its entry's items, and what is true of it."""
        facts = {
            "overdue": self.overdue,
            f"stale for {count(self.idle_days, 'day')}": self.stale,
            "closing": self.closing,
            "unwritten": self.unwritten,
        }
        return [*self.items.items, *(fact for fact, holds in facts.items() if holds)]

    @property
    def urgency(self) -> tuple[bool, str, bool]:
        return (not self.overdue, (self.overdue and self.items.due) or "", not self.stale)


def thread_statuses(ledger: Ledger, now: float, keys: list[str]) -> list[ThreadStatus]:
    """Overdue threads first, then stale ones, and otherwise in the order of `keys`."""
    advanced = last_advanced(ledger)
    today = datetime.date.fromtimestamp(now).isoformat()
    ledger.handovers.load_closings([key for key in keys if key not in ledger.open])
    found = []
    for key in keys:
        state = ledger.state(key) or CLOSED
        text, items = ledger.text_of(key), ledger.items_of(key)
        idle = max(0, int(now - advanced.get(key, now)) // DAY)
        stale = state != CLOSED and idle > ledger.config.stale_after_days and (items.until or "") <= today
        closing = ledger.closing[key].commit if key in ledger.closing else None
        overdue = state != CLOSED and items.due is not None and items.due < today
        is_unwritten, about = key in ledger.unwritten, ledger.about(key)
        found.append(
            ThreadStatus(key, state, text, items, idle, overdue, stale, closing, is_unwritten, about)
        )
    return sorted(found, key=lambda status: status.urgency)
