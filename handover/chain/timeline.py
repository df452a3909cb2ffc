"""The events of every thread, indexed by key."""

import marshal
from array import array
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from handover.chain.commit import REVERTS, UNCOMMITTED, Commit
from handover.chain.ledger import CLOSED, Ledger
from handover.document.entry import Entry
from handover.document.items import Written

COMMIT = "commit"
CARRIED = "carried"
KINDS = (COMMIT, "opened", "updated", CARRIED, "closed", "reopened")


# Sorts events so that each comes after all of its ancestors.
Order = tuple[int, str, int, str]
# The kind of event, and the entry's text, closing date and items.
Change = tuple[str, str, str | None, Written]
# A handover's order, adder and time; its open keys between spaces; its changes; and its author.
Record = tuple[Order, str, int, str, dict[str, Change], str]


class Event(NamedTuple):
    order: Order
    kind: str
    time: int
    commit: str | None
    handover: str | None = None
    # Empty for a commit, whose message is read only when it is shown.
    text: str = ""
    reverts: str | None = None
    # The date in a closing entry, which may not be its handover's.
    closed_on: str | None = None
    items: Written = ()
    # Those of the entry that an update replaced.
    items_before: Written = ()
    # Empty for a commit, like the text.
    author: str = ""


class Timeline:
    """Columns and plain containers, which can be stored and loaded at little cost."""

    def __init__(self, frozen: bytes = b"") -> None:
        ids, ranks, times, named, reverts, records = (
            marshal.loads(frozen) if frozen else (b"", b"", b"", {}, {}, {})
        )
        # One row for each commit; the ids stand end to end.
        self._ids: bytes = ids
        self.ranks = array("q", ranks)
        self.times = array("q", times)
        # These two hold indexes of rows.
        self.named: dict[str, list[int]] = named
        self.reverts: dict[str, list[tuple[int, str]]] = reverts
        self.records: dict[str, Record] = records

    def frozen(self) -> bytes:
        return marshal.dumps(
            (self._ids, self.ranks.tobytes(), self.times.tobytes(), self.named, self.reverts, self.records)
        )

    @staticmethod
    @lru_cache(maxsize=1)
    def of(ledger: Ledger) -> "Timeline":
        timeline = Timeline(ledger.snapshot.checkpoint.timeline())
        timeline._add_commits(
            [c for c in ledger.snapshot.commits if c.sha != UNCOMMITTED and not c.is_checkpointed]
        )
        timeline._add_handovers(ledger)
        return timeline

    def sha(self, index: int) -> str:
        width = len(self._ids) // len(self.ranks)
        return self._ids[index * width : (index + 1) * width].hex()

    def _add_handovers(self, ledger: Ledger) -> None:
        handovers = ledger.handovers
        found = {step.handover: step for step in ledger.handovers.recent_steps}
        for name in (name for name in handovers.recent_in_order if name in found):
            step, document = found[name], handovers[name]
            order = (step.adder.rank, step.adder.sha, 1, name)
            for earlier in (self.records[n][0] for n in document.front.follows if n in self.records):
                order = max(order, (*earlier[:2], earlier[2] + 1, name))
            changes = {entry.key: _change(kind, entry) for kind, entry in step.changes}
            if document.is_join:  # which side a text came from can't be told later
                changes = {
                    key: (CARRIED, entry.text, None, entry.items) for key, entry in document.entries.items()
                } | changes
            self.records[name] = (
                order,
                step.adder.sha,
                step.time,
                f" {' '.join(document.entries)} ",
                changes,
                document.front.author or step.adder.author,
            )

    def _add_commits(self, commits: list[Commit]) -> None:
        named = defaultdict(list, self.named)
        for index, commit in enumerate(commits, len(self.ranks)):
            for key in commit.keys:
                named[key].append(index)
            if REVERTS in commit.message:
                for sha in commit.reverted_ids:
                    self.reverts.setdefault(sha[:7], []).append((index, sha))
        self.named = dict(named)
        self._ids += bytes.fromhex("".join([commit.sha for commit in commits]))
        self.ranks.extend([commit.rank for commit in commits])
        self.times.extend([commit.time for commit in commits])

    def events(self, ledger: Ledger, keys: list[str]) -> dict[str, list[Event]]:
        """For each key, oldest first."""
        listing: dict[str, list[str]] = {key: [] for key in keys}
        sought = f" {keys[0]} " if len(keys) == 1 else " "
        for name, record in self.records.items():
            for key in record[3].split() if sought in record[3] else ():
                if key in listing:
                    listing[key].append(name)
        found = {key: self._entry_events(ledger, key, names) for key, names in listing.items()}
        for name, entry, _, appeared in ledger.erased:
            if entry.key in found:
                kind = "closed" if not entry.is_open else "updated" if found[entry.key] else "opened"
                order = (appeared.rank, appeared.sha, 1, name)
                event = Event(order, kind, appeared.time, appeared.sha, name, author=appeared.author)
                before = found[entry.key][-1].items if found[entry.key] else ()
                found[entry.key].append(_with_entry(event, entry, before))
        for key, events in found.items():
            commits = {index: self._commit_event(index) for index in self.named.get(key, ())}
            undone = [event.commit for event in (*commits.values(), *events) if event.kind != CARRIED]
            for sha in undone:
                for index, written in self.reverts.get((sha or "")[:7], ()):
                    if sha and sha.startswith(written) and not (index in commits and commits[index].reverts):
                        commits[index] = self._commit_event(index)._replace(reverts=sha)
                        undone.append(self.sha(index))
            found[key] = sorted([*events, *commits.values()], key=lambda event: event.order)
            if key in ledger.unwritten:
                found[key].append(_unwritten_event(ledger, key))
        return found

    def texts(self) -> Iterator[tuple[str, str]]:
        """Each key with each text that a handover gave it."""
        for record in self.records.values():
            for key, change in record[4].items():
                yield key, change[1]

    def _commit_event(self, index: int) -> Event:
        return Event((self.ranks[index], self.sha(index), 0, ""), COMMIT, self.times[index], self.sha(index))

    def _entry_events(self, ledger: Ledger, key: str, names: list[str]) -> list[Event]:
        chain = ledger.handovers.chain
        events: dict[str, Event] = {}
        for name in sorted(names, key=lambda name: self.records[name][0]):
            order, sha, time, _, changes, author = self.records[name]
            before = next((events[other] for other in chain.follows[name] if other in events), None)
            text, items = (before.text, before.items) if before else ("", ())
            kind, text, closed_on, items = changes.get(key, (CARRIED, text, None, items))
            if kind == "opened":  # unless it was dropped, and this brings it back
                before = next((events[n] for n in reversed(events) if chain.leads_to(n, name)), None)
                if before:
                    kind = (
                        "reopened"
                        if before.kind == "closed"
                        else CARRIED
                        if (before.text, before.items) == (text, items)
                        else "updated"
                    )
            earlier = before.items if before else ()
            events[name] = Event(
                order, kind, time, sha or None, name, text, None, closed_on, items, earlier, author
            )
        return list(events.values())


def _change(kind: str, entry: Entry) -> Change:
    return kind, entry.text, entry.closed_on, entry.carried().items


def _with_entry(event: Event, entry: Entry, items_before: Written) -> Event:
    _, text, closed_on, items = _change(event.kind, entry)
    return event._replace(text=text, closed_on=closed_on, items=items, items_before=items_before)


def _unwritten_event(ledger: Ledger, key: str) -> Event:
    """It comes last, and has neither a commit nor a handover."""
    entry, written = ledger.unwritten[key], ledger.written
    before = written.entry_of(key)
    if not entry.is_open:
        kind = "closed"
    elif before and written.state(key) != CLOSED and before.is_open:
        kind = "updated"
    else:
        kind = "reopened" if key in written.handovers.closings else "opened"
    event = Event((0, "", 0, ""), kind, ledger.unwritten_times[key], None)
    return _with_entry(event, entry, before.carried().items if before else ())
