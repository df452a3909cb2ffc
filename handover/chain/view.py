"""The threads as people see them: with what no handover holds yet. No rule takes this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from handover.chain.closing import Request
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED, Pending, Threads, open_before
from handover.document.entry import Entry

if TYPE_CHECKING:  # which a work tree with no unwritten change need not load
    from handover.chain.applying import Applied
    from handover.chain.change import Change


class View(Threads):
    def __init__(
        self,
        written: Ledger,
        applied: Applied | None = None,
        changes: Sequence[Change] = (),
        remarks: Sequence[str] = (),
    ) -> None:
        """`applied` has these unwritten changes, after those of the draft."""
        self.written = written
        self.config, self.handovers, self.heads = written.config, written.handovers, written.heads
        self.unwritten_changes, self.unwritten_remarks = changes, remarks
        self.unwritten_times = times = {change.key: change.time for change in changes}
        every, overruled = (applied.entries, applied.overruled) if applied else ({}, set())
        self.unwritten = entries = {key: entry for key, entry in every.items() if key in times}
        self.open = {key: entry for key, entry in (entries | written.open | entries).items() if entry.is_open}
        self.pending = {key: pending for key, pending in written.pending.items() if key not in entries}
        self.known = written.known | entries.keys()
        self._overruled = overruled & entries.keys()

    @cached_property
    def closing(self) -> dict[str, Request]:
        standing = self.written.closing.items()
        return {key: one for key, one in standing if key not in self._overruled and self.state(key) != CLOSED}

    def recover(self, recovered: Mapping[str, Pending]) -> None:
        """Adds the keys that only a landed branch knows."""
        self.pending.update(recovered)
        self.known.update(recovered)

    def closing_of(self, key: str) -> Entry | None:
        return self.unwritten.get(key) or self.written.closing_of(key)

    def last_open(self, key: str) -> Entry | None:
        entry = self.unwritten.get(key)
        if entry is None or entry.is_open:
            return super().last_open(key)
        return open_before(entry, self.written.open.get(key) or self.handovers.last_open(key))

    @property
    def folds(self) -> frozenset[tuple[str, str]]:
        unwritten = {(key, into) for key, entry in self.unwritten.items() if (into := entry.folded_into)}
        return self.handovers.folds | unwritten
