"""The threads as people see them: with what no handover holds yet. No rule takes this."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from handover.base.keys import is_in_another_project
from handover.base.text import today
from handover.chain.closing import CloseRequest
from handover.chain.ledger import Ledger
from handover.chain.threads import CLOSED, Pending, Threads, open_before
from handover.document.entry import Entry


class Overlay(NamedTuple):
    """How the next `new` would differ from what is written."""

    # None for a key that only the draft has, and that `new` would leave out.
    entries: Mapping[str, Entry | None] = {}
    # When each key with an unwritten change was last changed.
    times: Mapping[str, int] = {}
    # The keys that only a squashed commit named.
    recovered: Mapping[str, Pending] = {}
    # The keys whose `Closes-Thread:` no longer decides.
    overruled: frozenset[str] = frozenset()
    remarks: tuple[str, ...] = ()


class OtherThread(NamedTuple):
    """All that is ever asked of a thread in another project."""

    is_finished: bool
    # Why that can't be told, if it can't. A wait for it then holds.
    doubt: str = ""


class View(Threads):
    def __init__(
        self,
        written: Ledger,
        overlay: Overlay | None = None,
        other_thread: Callable[[str], OtherThread] = lambda _: OtherThread(is_finished=False),
    ) -> None:
        """`other_thread` takes PROJECT:KEY."""
        self._other_thread = other_thread
        entries, times, recovered, self._overruled, self.unwritten_remarks = overlay or Overlay()
        self.written = written
        self.config, self.handovers, self.heads = written.config, written.handovers, written.heads
        self._entries = {key: entry for key, entry in entries.items() if entry}
        self.unwritten = {key: entry for key, entry in self._entries.items() if key in times}
        self.unwritten_times = {key: times[key] for key in self.unwritten}
        merged = {**entries, **written.open, **entries}
        self.open = {key: entry for key, entry in merged.items() if entry and entry.is_open}
        self.pending = {
            key: one for key, one in {**written.pending, **recovered}.items() if key not in entries
        }
        self.known = (written.known - entries.keys()).union(self._entries, self.pending)

    @cached_property
    def closing(self) -> dict[str, CloseRequest]:
        standing = self.written.closing.items()
        return {key: one for key, one in standing if key not in self._overruled and self.state(key) != CLOSED}

    def awaited_entry_of(self, key: str) -> Entry | None:
        if not is_in_another_project(key):
            return super().awaited_entry_of(key)
        return Entry(key, "", today() if self._other_thread(key).is_finished else None)

    def doubt_about(self, wait: str) -> str:
        """In brackets, to follow it. Empty if there is none."""
        doubt = is_in_another_project(wait) and self._other_thread(wait).doubt
        return f" ({doubt})" if doubt else ""

    def closing_of(self, key: str) -> Entry | None:
        return self._entries.get(key) or self.written.closing_of(key)

    def last_open(self, key: str) -> Entry | None:
        entry = self._entries.get(key)
        if entry is None or entry.is_open:
            return super().last_open(key)
        return open_before(entry, self.written.open.get(key) or self.handovers.last_open(key))

    @property
    def folds(self) -> frozenset[tuple[str, str]]:
        unwritten = {(key, into) for key, entry in self.unwritten.items() if (into := entry.folded_into)}
        return self.handovers.folds | unwritten
