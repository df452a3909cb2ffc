"""What can be worked on now, best first, and what is held back."""

from typing import NamedTuple

from handover.base.text import today
from handover.chain.view import View
from handover.stories.elsewhere.work import Elsewhere, KeyedWork
from handover.stories.summary import Summary, summaries


class Agenda(NamedTuple):
    ready: list[Summary]
    held: list[Summary]
    elsewhere: list[KeyedWork]


def agenda(view: View, elsewhere: Elsewhere, owner: str | None = None) -> Agenda:
    day, threads = today(), summaries(view, [*view.open, *view.pending], elsewhere, owner)
    threads.sort(key=lambda t: (bool(t.closed_ahead), t.urgency.due >= day, *t.urgency, -t.advanced))
    ready, held = [t for t in threads if not t.hold], [t for t in threads if t.hold]
    return Agenda(ready, held, elsewhere.only_there)
