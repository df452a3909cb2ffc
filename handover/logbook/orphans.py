"""What deleted branches and removed worktrees left behind, by thread, and how a thread takes that in."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator
from textwrap import indent
from typing import NamedTuple

from handover.base.formatting import reads_alike
from handover.base.results import Key, Nullable, TextOnly
from handover.base.text import iso_date, one_line
from handover.chain.change import CLOSE, OPEN, Change, as_one, in_runs
from handover.chain.threads import CLOSED, Threads
from handover.document.abridging import abridged, plain_lines_of
from handover.document.entry import Entry, as_markdown, as_text
from handover.document.items import ItemChange, ItemTexts, name_of
from handover.document.lessons import items_in, lessons_in, without_lessons
from handover.document.next_step import NEXT, bare, step_of, without_any_steps
from handover.logbook.live import ThreadTrailer
from handover.logbook.places import PUSHED, Orphaned

WHAT_TO_DO = (
    "If its thread is open here, `handover new` adds each of these to it. "
    "Otherwise, keep it with `handover update KEY --append WHY`, "
    "or dismiss it with `handover close KEY WHY`."
)


class Orphan(NamedTuple):
    """All that one branch left of one thread."""

    key: Key
    # None if HEAD was detached.
    branch: Nullable[str]
    date: str
    text: str
    next: str | None
    # Why it was closed there.
    closed: str | None
    cause: TextOnly[str]
    time: TextOnly[int]
    ids: TextOnly[tuple[str, ...]]
    changes: TextOnly[tuple[Change, ...]]
    is_stale: TextOnly[bool] = False
    # Only where several projects are shown.
    project: str | None = None

    @property
    def origin(self) -> str:
        where = f"`{self.branch}`" if self.branch else "a detached HEAD"
        return f"From {where}, {self.cause} ({datetime.date.fromtimestamp(self.time)})"

    @property
    def body(self) -> str:
        parts = (
            self.text,
            self.next and f"Next there: {self.next}",
            self.closed and f"Closed there: {self.closed}",
        )
        items = ", ".join(self.items_for(self.changes[0].seen_items if self.changes else ()).add)
        return " ".join(filter(None, (items and f"({items})", *parts)))

    @property
    def told(self) -> str:
        return f"`{self.key}`. {self.origin}: {self.body}"

    def line(self, limit: int) -> str:
        """For a list. Its lessons are cut last."""
        parts = [
            abridged(plain_lines_of(self.text), limit),
            *(one_line(one.told, limit) for one in lessons_in(self.text)),
        ]
        brief = self._replace(
            text=" ".join(filter(None, parts)), next=self.next and one_line(self.next, limit)
        )
        body = brief._replace(closed=self.closed and one_line(self.closed, limit)).body
        return f"{self.origin}: {body}" + (
            " It may have been merged: git fetch" if self.cause == PUSHED else ""
        )

    def items_for(self, now: ItemTexts) -> ItemChange:
        """Its changes to items, less any item that has changed since, its owner and its next step."""
        before, items = self.changes[0].seen_items if self.changes else (), None
        for change in (change for change in self.changes if change.verb != CLOSE):
            items = change.items.applied_to(before if items is None else items)
        changed = {name_of(item) for item in set(now) ^ set(before)} | {"owner", NEXT}
        made = ItemChange.between(before, before if items is None else items)
        return ItemChange(*(tuple(item for item in part if name_of(item) not in changed) for part in made))

    def as_change(self, now: Entry | None) -> Change:
        """For the thread's open entry, or to open it."""
        lines = list(filter(None, map(bare, now.markdown.split("\n")))) if now else []
        known = " ".join(lines)

        def is_new(line: str) -> bool:
            return f" {bare(line)} " not in f" {known} "

        markdown, has = as_markdown(self.text), lessons_in(now.markdown) if now else []
        text, lessons = (
            without_lessons(markdown),
            [item for one, item in items_in(markdown).items() if one not in has],
        )
        if lines:  # the orphan may be the entry's first line, with words added by hand
            text = text.removeprefix(f"{lines[0]} ")
        parts = ["\n".join(filter(is_new, filter(None, text.split("\n"))))]
        if self.next and not (now and reads_alike(self.next, step_of(now.text) or "")):
            parts.append(f"Next there: {as_markdown(self.next)}")
        if self.closed:
            parts.append(f"Closed there: {as_markdown(self.closed)}")
        body = " ".join(filter(None, parts))
        origin = as_markdown(self.origin)
        gap = "\n" if body.startswith("- ") else " "
        told = f"{origin}:{gap}{body}" if body else f"{origin}."
        change = Change(OPEN, self.key, items=self.items_for(now.items if now else ()), is_fresh=True)
        if now is None:
            return change._replace(text="\n".join([told, *lessons]))
        item = (
            [f"- {indent(told, '  ').lstrip()}"]
            if (body or lessons) and is_new(told.partition("\n")[0])
            else []
        )
        return change._replace(append="\n".join([*item, *lessons]) or None)

    def is_spent(self, threads: Threads) -> bool:
        """Whether its thread has closed since, or has all that it says."""
        if threads.state(self.key) != CLOSED:
            now = threads.next_entry_of(self.key)
            return self.key in threads.closing or (now is not None and self.as_change(now).is_empty)
        if self.key not in threads.handovers.closings:
            return True
        closer, closing = threads.handovers.latest_closing(self.key)
        has_reopened = any(change.closed_in == closer for change in self.changes)
        return not (has_reopened and threads.closing_of(self.key) == closing)


def by_thread(orphaned: Iterable[Orphaned]) -> Iterator[Orphan]:
    groups: dict[tuple[str, str | None], list[Orphaned]] = defaultdict(list)
    for one in orphaned:
        if not isinstance(one.record, ThreadTrailer) and one.record.change.is_empty:
            continue
        key = one.record.key if isinstance(one.record, ThreadTrailer) else one.record.change.key
        groups[key, one.branch].append(one)
    for (key, branch), group in groups.items():
        records = [one.record for one in group]
        lines = [record for record in records if isinstance(record, ThreadTrailer)]
        changes = [record.change for record in records if not isinstance(record, ThreadTrailer)]
        entry, closed = Entry(key, ""), None
        for change in map(as_one, in_runs(changes)):
            closed = change.text if change.verb == CLOSE else None
            entry = entry if change.verb == CLOSE else change.applied_to(entry)
        text, closed = without_any_steps(entry.text).strip("\n"), closed and as_text(closed)
        if lines and not text and not lines[-1].closes:
            text = lines[-1].commit.summary_for(key)
        if lines and lines[-1].closes and not closed:
            closed = lines[-1].commit.reason_to_close(key)
        time = max([*(line.time for line in lines), *(change.time for change in changes)])
        ids, cause = tuple(record.id for record in records), group[-1].cause
        yield Orphan(
            key, branch, iso_date(time), text, step_of(entry.text), closed, cause, time, ids, tuple(changes)
        )
