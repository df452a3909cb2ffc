"""What can be worked on now, best first, and what is held back."""

import datetime
import time
from typing import NamedTuple

from handover.chain.activity import ThreadStatus, last_advanced, thread_statuses
from handover.chain.ledger import Ledger
from handover.chain.waits import awaited
from handover.snapshot.reader import Reader
from handover.stories.claims import claimed_elsewhere

REASONS = ("after", "until", "waiting", "closing", "owner", "elsewhere")

_PLACE_OF = {"high": 0, None: 1, "low": 2}


class Held(NamedTuple):
    thread: ThreadStatus
    why: str
    # The reason in a few words, such as `after flaky-ci`.
    detail: str


class Agenda(NamedTuple):
    ready: list[ThreadStatus]
    held: list[Held]


def agenda(reader: Reader, ledger: Ledger, owner: str | None = None) -> Agenda:
    now, advanced = time.time(), last_advanced(ledger)
    today = datetime.date.fromtimestamp(now).isoformat()
    threads = thread_statuses(ledger, now, [*ledger.open, *ledger.pending])
    threads.sort(
        key=lambda t: (
            not t.overdue,
            _PLACE_OF[t.items.priority],
            t.items.due or "~",
            -advanced.get(t.key, 0),
        )
    )
    claims = claimed_elsewhere(reader, {thread.key for thread in threads})
    found = Agenda([], [])
    for thread in threads:
        items, first = thread.items, awaited(thread.key, ledger.next_entry_of)
        details = (
            ", ".join(f"after {other}" for other in first),
            (items.until or "") > today and f"until {items.until}",
            items.waiting and "waiting",
            thread.closing and f"closing, as {thread.closing[:7]} asks",
            owner and items.owner and not items.is_owned_by(owner) and f"owner {items.owner}",
            thread.key in claims and f"in hand in {claims[thread.key]}",
        )
        held = (
            Held(thread, why, str(detail)) for why, detail in zip(REASONS, details, strict=True) if detail
        )
        if reason := next(held, None):
            found.held.append(reason)
        else:
            found.ready.append(thread)
    return found
