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
    threads = sorted(summaries(view, [*view.open, *view.pending], elsewhere, owner), key=best_first)
    ready, held = [t for t in threads if not t.hold], [t for t in threads if t.hold]
    return Agenda(ready, held, elsewhere.only_there)


def best_first(thread: Summary) -> tuple[object, ...]:
    return bool(thread.closed_ahead), thread.urgency.due >= today(), *thread.urgency, -thread.advanced
