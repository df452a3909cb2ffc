"""`handover threads`."""

from collections.abc import Collection
from typing import NamedTuple

from handover.base.results import Inline, TextOnly
from handover.chain.ledger import CLOSED, Ledger
from handover.chain.timeline import COMMIT
from handover.snapshot.reader import Reader
from handover.stories import selection
from handover.stories.gather import Summary, gather


class Row(NamedTuple):
    thread: Inline[Summary]
    # The branches and worktrees that know it, if this one doesn't.
    places: list[str] | None = None


class Threads(NamedTuple):
    threads: list[Row]
    any_known: TextOnly[bool]


def threads(
    *,
    everything: bool = False,
    only: Collection[str] = (),
    touching: str | None = None,
    branches: bool = False,
    owner: str | None = None,
) -> Threads:
    """`only` has any of closed, stale and overdue."""
    with Reader() as reader:
        ledger = reader.current()
        if branches:
            rows = _known_only_elsewhere(reader, ledger)
        else:
            keys = ledger.every_key() if everything or CLOSED in only else [*ledger.open, *ledger.pending]
            stories = gather(reader, ledger, keys, with_messages=False)
            if touching is not None:
                shas = set(selection.commits_touching(reader, touching))
                stories = [
                    s for s in stories if any(e["kind"] == COMMIT and e["commit"] in shas for e in s.events)
                ]
            rows = [Row(story.thread) for story in stories]
        rows = [row for row in rows if owner is None or row.thread.items.is_owned_by(owner)]
        return Threads([row for row in rows if not only or _is_any(row.thread, only)], bool(ledger.known))


def _is_any(thread: Summary, only: Collection[str]) -> bool:
    marks = {CLOSED: thread.state == CLOSED, "stale": thread.stale, "overdue": thread.overdue}
    return any(marks[name] for name in only)


def _known_only_elsewhere(reader: Reader, here: Ledger) -> list[Row]:
    summaries: dict[str, Summary] = {}
    places: dict[str, list[str]] = {}
    for place, other, ledger in selection.elsewhere(reader):
        keys = sorted(ledger.known - here.known)
        for thread, _ in gather(other, ledger, keys, with_messages=False) if keys else ():
            summaries.setdefault(thread.key, thread)
            places.setdefault(thread.key, []).append(place)
    return [Row(thread, places[key]) for key, thread in summaries.items()]
