"""The events of every thread, indexed by key."""

from typing import NamedTuple

from handover.core.activity import steps
from handover.core.ledger import Ledger
from handover.core.state import UNCOMMITTED

COMMIT = "commit"
CARRIED = "carried"


class Event(NamedTuple):
    # Sorts events so that each comes after all of its ancestors.
    order: tuple[int, str, int, str]
    kind: str
    time: int
    commit: str | None
    handover: str | None = None
    # None for a commit, whose message is read only when it is shown.
    text: str | None = None


class Timeline:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._named: dict[str, list[tuple[int, str, int]]] = {}
        for commit in ledger.snapshot.commits:
            for key in commit.keys if commit.sha != UNCOMMITTED else ():
                self._named.setdefault(key, []).append((commit.rank, commit.sha, commit.time))
        self._steps = {step.handover: step for step in steps(ledger)}

    def events(self, key: str) -> list[Event]:
        shelf = self._ledger.shelf
        events = [
            Event((rank, sha, 0, ""), COMMIT, time, sha) for rank, sha, time in self._named.get(key, ())
        ]
        for name, step in self._steps.items():
            if entry := shelf[name].entries.get(key):
                kind = next((kind for kind, changed in step.changes if changed is entry), CARRIED)
                order = (step.adder.rank, step.adder.sha, 1 + shelf.chain.position[name], name)
                events.append(Event(order, kind, step.time, step.adder.sha or None, name, entry.text))
        return sorted(events)
