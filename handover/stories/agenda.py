"""What can be worked on now, best first, and what is held back."""

from typing import NamedTuple

from handover.base.text import today
from handover.chain.ledger import Ledger
from handover.stories.elsewhere.work import Elsewhere, KeyedWork
from handover.stories.summary import Summary, summaries


class Agenda(NamedTuple):
    ready: list[Summary]
    held: list[Summary]
    elsewhere: list[KeyedWork]


def agenda(ledger: Ledger, elsewhere: Elsewhere, owner: str | None = None) -> Agenda:
    day, threads = today(), summaries(ledger, [*ledger.open, *ledger.pending], elsewhere, owner)
    threads.sort(key=lambda thread: (thread.urgency.due >= day, *thread.urgency, -thread.advanced))
    ready, held = [t for t in threads if not t.hold], [t for t in threads if t.hold]
    return Agenda(ready, held, elsewhere.only_there)
