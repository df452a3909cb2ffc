"""A thread is as urgent as any that waits for it."""

from collections import defaultdict
from typing import NamedTuple, TypeVar

from handover.chain.threads import Threads
from handover.chain.waits import awaited
from handover.document.items import Items

_Measure = TypeVar("_Measure", str, int)

_PLACE_OF = {"high": 0, None: 1, "low": 2}
NEVER = "~"


class Urgency(NamedTuple):
    """In each, less is more urgent."""

    priority: int
    due: str


class Waits:
    def __init__(self, threads: Threads) -> None:
        entries = ((key, threads.entry_of(key)) for key in (*threads.open, *threads.pending))
        waits = (
            (key, awaited(key, threads.awaited_entry_of)) for key, entry in entries if entry and entry.items
        )
        # For each thread that waits, the unfinished ones that hold it back.
        self.blockers = {key: others for key, others in waits if others}
        self._waiters: dict[str, list[str]] = defaultdict(list)
        for key, others in self.blockers.items():
            for other in others:
                self._waiters[other].append(key)
        own = {key: _own_urgency(threads.items_of(key)) for key in self.blockers}
        self._priorities = self._passed_down({key: urgency.priority for key, urgency in own.items()})
        self._dues = self._passed_down({key: urgency.due for key, urgency in own.items()})

    def urgency_of(self, key: str, items: Items) -> Urgency:
        own = _own_urgency(items)
        if key not in self._dues:
            return own
        return Urgency(min(own.priority, self._priorities[key][0]), min(own.due, self._dues[key][0]))

    def held_back_by(self, key: str) -> list[str]:
        """Any thread that makes this one urgent, and those that wait for it directly."""
        if key not in self._dues:
            return []
        (due, soonest), (priority, highest) = self._dues[key], self._priorities[key]
        urgent = ([soonest] if due != NEVER else []) + ([highest] if priority == _PLACE_OF["high"] else [])
        return [other for other in dict.fromkeys([*urgent, *self._waiters[key]]) if other != key]

    def _passed_down(self, measures: dict[str, _Measure]) -> dict[str, tuple[_Measure, str]]:
        """For each thread that is waited for, the least measure above it, and whose that is."""
        found: dict[str, tuple[_Measure, str]] = {}
        for source in sorted(measures, key=measures.__getitem__):
            stack = list(self.blockers[source])
            while stack:
                if (key := stack.pop()) not in found:
                    found[key] = measures[source], source
                    stack += self.blockers.get(key, ())
        return found


def _own_urgency(items: Items) -> Urgency:
    return Urgency(_PLACE_OF[items.priority], items.due or NEVER)
