"""What can be asked of any thread, whether of the ledger or of a view."""

from functools import cached_property
from typing import Annotated, NamedTuple

from handover.base.config import Config
from handover.base.results import Schema
from handover.base.text import today
from handover.chain.closing import CloseRequest
from handover.chain.commit import Commit
from handover.chain.handovers import Handovers
from handover.document import next_step
from handover.document.entry import Entry, as_markdown
from handover.document.items import Items, known_in
from handover.document.lessons import Lesson, lessons_in

OPEN = "open"
CLOSED = "closed"
PENDING = "pending"
State = Annotated[str, Schema(enum=[OPEN, CLOSED, PENDING])]

_UNDESCRIBED = "Named by a commit."


class Pending(NamedTuple):
    # The commits that no handover covers, oldest first.
    commits: list[Commit]
    # The entry to bring back, if the key was erased or dropped, or its work was reverted.
    lost: Entry | None
    revert: Commit | None = None
    # The branch whose commits these are, if a squash or a fixup has dropped their `Thread:` lines.
    branch: str | None = None

    @property
    def origin(self) -> str:
        return f"from {self.branch}, whose `Thread:` line a squash dropped"


class Threads:
    config: Config
    handovers: Handovers
    heads: list[str]

    @cached_property
    def open(self) -> dict[str, Entry]:
        raise NotImplementedError

    @cached_property
    def pending(self) -> dict[str, Pending]:
        raise NotImplementedError

    @cached_property
    def closing(self) -> dict[str, CloseRequest]:
        """The requests that stand, and that the next `new` will meet."""
        raise NotImplementedError

    def closing_of(self, key: str) -> Entry | None:
        raise NotImplementedError

    @cached_property
    def known(self) -> set[str]:
        return {*self.open, *self.pending, *self.handovers.closings}

    @cached_property
    def closed(self) -> list[str]:
        return sorted(self.known - self.open.keys() - self.pending.keys())

    def every_key(self) -> list[str]:
        return [*self.open, *self.pending, *self.closed]

    def state(self, key: str) -> str | None:
        if key in self.open:
            return OPEN
        if key in self.pending:
            return PENDING
        return CLOSED if key in self.known else None

    def entry_of(self, key: str) -> Entry | None:
        """None for an unknown key, and for one that only commits have named since it was last listed."""
        if key in self.open:
            return self.open[key]
        return self.pending[key].lost if key in self.pending else self.closing_of(key)

    def last_entry_of(self, key: str) -> Entry | None:
        """Like `entry_of`, but a key that commits have named since it was closed has that closing."""
        pending = self.pending.get(key)
        return (
            self.closing_of(key) if pending and (pending.revert or not pending.lost) else self.entry_of(key)
        )

    def next_entry_of(self, key: str) -> Entry | None:
        """The entry that `new` would write, which a pending key has too."""
        if key not in self.pending:
            return self.entry_of(key)
        commits, lost, *_ = self.pending[key]
        if lost:
            return lost.carried()
        markdown = as_markdown(commits[-1].summary_for(key) or _UNDESCRIBED)
        last = self.last_open(key) or Entry(key, "")
        return last._replace(markdown=next_step.with_lessons_of(last.markdown, markdown))

    def awaited_entry_of(self, key: str) -> Entry | None:
        """For a thread that others wait for: its next entry, or a closed one if it is closing."""
        entry = self.next_entry_of(key)
        return Entry(key, "", today()) if entry and key in self.closing else entry

    def last_open(self, key: str) -> Entry | None:
        """What a thread that was closed comes back with: its last open text, and of its items the owner."""
        lost = self.pending[key].lost if key in self.pending else None
        last = self.handovers.last_open(key)
        return last if lost is None or lost.is_open else open_before(lost, last)

    def text_of(self, key: str) -> str:
        entry = self.entry_of(key)
        return entry.text if entry else self.pending[key].commits[-1].subject_for(key) or _UNDESCRIBED

    def step_of(self, key: str) -> str | None:
        entry = self.entry_of(key)
        return next_step.step_of(entry.text) if entry and entry.is_open else None

    def lessons_of(self, key: str) -> list[Lesson]:
        """A closed thread keeps those of its last open text."""
        entry = self.next_entry_of(key)
        last = self.last_open(key) if entry and not entry.is_open else None
        texts = (one.text for one in (last, entry) if one)
        return list(dict.fromkeys(lesson for text in texts for lesson in lessons_in(text)))

    def about(self, key: str) -> str | None:
        """A closed thread's last open text."""
        last = self.last_open(key) if self.state(key) == CLOSED else None
        return (last and last.text) or None

    def items_of(self, key: str) -> Items:
        entry = self.entry_of(key)
        items = entry.items if entry else ()
        # An older version wrote no owner in a closing entry.
        last = None if entry and (entry.is_open or entry.owner_items) else self.last_open(key)
        return known_in((*items, *(last.items if last else ())), self.state)


def open_before(closing: Entry, last: Entry | None) -> Entry:
    """For a closing that no handover holds. `last` is the open entry that one does."""
    return Entry(closing.key, closing.was or (last.markdown if last else ""), None, closing.owner_items)
