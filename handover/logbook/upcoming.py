"""What the next handover in this worktree would say. Every view shows this, and `new` writes it."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from handover.base.config import handover_id
from handover.base.findings import Finding
from handover.branches.clone import Branches
from handover.branches.private import OneChain
from handover.chain.change import CLOSE, Change
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.ledger import Ledger
from handover.chain.missed_edits import MissedEdit, late_edits, removed_updates
from handover.chain.view import Overlay, View
from handover.document.prose import DEFAULT_TITLE
from handover.git import refs
from handover.logbook import drafts
from handover.logbook.book import Logbook
from handover.logbook.fetching import awaiting_fetch
from handover.logbook.finishing import finish
from handover.logbook.lost_trailers import LostTrailers
from handover.logbook.orphans import Orphan, by_thread
from handover.logbook.other_projects import OtherProjects
from handover.logbook.places import PUSHED, UNPULLED, Orphaned, Places
from handover.logbook.records import DISMISSAL, TAKING_IN, ChangeRecord, HandoverRecord, Record, is_a_change
from handover.logbook.restacked import amendments
from handover.snapshot.disposable import without_disposable_joins
from handover.snapshot.reader import Reader
from handover.snapshot.restored import without_restored

if TYPE_CHECKING:  # which a worktree with no unwritten change need not load
    from handover.chain.applying import Applied


def current(reader: Reader) -> View:
    """The one answer to which threads exist, and how each stands."""
    return Upcoming(reader).view


class Upcoming:
    """`read` gives the work tree as it is written, draft and all.

    `unrecorded` count as if the logbook had them.
    """

    def __init__(
        self,
        reader: Reader,
        read: Callable[[], Ledger] | None = None,
        unrecorded: Sequence[Record] = (),
        *,
        stale_keys: bool = False,
        stale_work: bool = False,
    ) -> None:
        self._reader, listing = (
            reader,
            None if reader.project.is_private else refs.branches(reader.repository),
        )
        self.written = written = (read or reader.as_written)()
        self.other_projects = OtherProjects(current)
        self.book = book = Logbook(reader.project)
        self.branches: Branches = (
            Branches(
                reader, written, listing, book.live.commits(), stale_keys=stale_keys, stale_work=stale_work
            )
            if listing
            else OneChain(reader, written)
        )
        self.draft = draft = written.handovers.draft
        self.record = drafts.record_of(book, draft, written.handovers[draft]) if draft else None
        # What `new` has yet to add to the logbook.
        self.unrecorded = [*unrecorded, *(self._edits_in(draft) if draft else ())]
        for record in self.unrecorded:
            book.live.add(record, 0)
        self.places = Places(reader, written, book, self.branches, self.record)
        self.lost_trailers = LostTrailers(reader, self.without_draft, book.live, self.branches)
        self.here, self.lost_drafts = list(self.places.here), self.places.lost_drafts()
        self._awaiting_fetch = awaiting_fetch(book, self.branches)
        finish(reader, book, self.branches, self.places, self._spent)

    def _edits_in(self, draft: str) -> list[Record]:
        handovers, reader = self.written.handovers, self._reader
        if handovers[draft].faults or (
            self.record and self.record.markdown.encode() == reader.store.bytes_of(handovers.blob(draft))
        ):
            return []
        place = (self.branches.checked_out, next(iter(reader.parents), None))
        found = drafts.read_back(self.book, self.record, handovers[draft], self.without_draft, *place)
        return [
            self.with_work(one) if isinstance(one, ChangeRecord) and one.branch == place[0] else one
            for one in found
        ]

    @cached_property
    def without_draft(self) -> Ledger:
        """And without any join that was written for the heads of another branch."""
        written, draft = self.written, self.written.handovers.draft
        ledger = written
        if draft:
            ledger = Ledger(written.snapshot.without(written.handovers.paths[draft]))
        if UNCOMMITTED in written.ancestry.bit:
            ledger = without_restored(self._reader, ledger)
        return without_disposable_joins(self._reader.store, ledger, even_unbroken=False)

    @property
    def drafted_paths(self) -> list[str]:
        """The draft, and any deleted handover that `new` restored with it."""
        paths, store = self.written.handovers.paths, self._reader.store
        restored = [
            paths[name]
            for name, version in self.without_draft.handovers.deleted.items()
            if paths.get(name) in self.written.snapshot.files
            and store.bytes_of(version.blob) == store.bytes_of(self.written.handovers.blob(name))
        ]
        return [paths[self.draft], *restored] if self.draft else []

    @cached_property
    def commits_to_record(self) -> list[Commit] | None:
        """The user's own that no handover records yet, oldest first. None where commits name threads."""
        if not self._reader.project.is_private:
            return None
        from handover.logbook.own_commits import not_recorded

        return not_recorded(self._reader, self.book, self.written.handovers)

    @property
    def warnings(self) -> list[Finding]:
        return [*self.book.warnings, *self.branches.warnings]

    @cached_property
    def _orphaned(self) -> dict[str, Orphaned]:
        lines = [self.places.as_orphan(line, line.branch) for line in self.lost_trailers.orphaned]
        lines += [Orphaned(line, line.branch, UNPULLED) for line in self.lost_trailers.unpulled]
        found = [
            one
            for one in (*self.places.orphaned, *lines)
            if one.record.id not in self.places.committed_changes
        ]
        return {
            one.record.id: one._replace(cause=PUSHED) if one.branch in self._awaiting_fetch else one
            for one in found
        }

    def _orphans_among(self, ids: Iterable[str]) -> list[Orphan]:
        if not (found := [self._orphaned[name] for name in ids if name in self._orphaned]):
            return []
        orphans = (one._replace(is_stale=self.branches.is_stale(one.time)) for one in by_thread(found))
        return sorted(orphans, key=lambda orphan: orphan.time)

    @property
    def has_orphans(self) -> bool:
        return bool(self._orphaned)

    def orphans(self, view: View) -> list[Orphan]:
        """Those that have something to say to these threads, oldest first."""
        dismissals = map(
            self.book.live.typed.__getitem__, self.places.dismissals & self.book.live.typed.keys()
        )
        answered = {name for one in (*self.here, *dismissals) for name in one.orphans}
        unanswered = self._orphans_among(name for name in self._orphaned if name not in answered)
        return [orphan for orphan in unanswered if not orphan.is_spent(view)]

    def _spent(self) -> list[str]:
        """The ids of the orphans and lost trailers that the default branch has made obsolete."""
        branches, ledger = self.branches, self.without_draft
        orphans = [orphan for orphan in self._orphans_among(self._orphaned) if orphan.is_spent(ledger)]
        keys = {name: orphan.key for orphan in orphans for name in orphan.ids} | self.lost_trailers.spent
        is_default = branches.checked_out == branches.default
        empty = [
            one.record.id
            for one in self.places.orphaned
            if isinstance(one.record, ChangeRecord) and one.record.change.is_empty
        ]
        return [*empty, *(name for name, key in keys.items() if is_default or not branches.work_on(key))]

    def applied(self, joined: Ledger | None = None, squashed: Mapping[str, str] | None = None) -> Applied:
        """`joined` is the state without the draft, once `new` has joined its heads."""
        from handover.chain.applying import Applied
        from handover.chain.applying_missed import apply_missed
        from handover.logbook.later_commits import LaterCommits

        ledger = self.without_draft
        named = {key: one.commits[-1].summary_for(key) for key, one in self.lost_trailers.pending.items()}
        later = LaterCommits(self._reader, self._work_in_head)
        applied = Applied(joined or ledger, later, {**named, **(squashed or {})})
        edits = [edit for edit in late_edits(ledger) if edit.commit.sha != UNCOMMITTED]
        for missed in (*self._amendments, *edits, *removed_updates(ledger, ledger.open)):
            apply_missed(missed, applied)
        self._apply(self.here, applied)
        applied.apply(self._lost_closings)
        return applied

    def _work_in_head(self, key: str) -> set[str]:
        work = {sha for one in self.here if one.change.key == key for sha in self.places.work_of(one)}
        return set(filter(None, map(self.branches.in_head, work)))

    @cached_property
    def _amendments(self) -> list[MissedEdit]:
        return list(amendments(self._reader, self.without_draft))

    @property
    def _lost_closings(self) -> list[Change]:
        """Whatever was typed after such a commit overrules it."""
        last = {one.change.key: one.change for one in self.here if not one.change.is_empty}
        return [
            change
            for change in self.lost_trailers.changes
            if change.key not in last
            or (last[change.key].time <= change.time and last[change.key].verb != CLOSE)
        ]

    def add(self, typed: ChangeRecord, applied: Applied) -> None:
        """For a change that is made just now. The caller is to record it."""
        self.book.live.add(typed, 0)
        if typed.role == DISMISSAL:
            self.places.dismissals.add(typed.id)
        else:
            self.here.append(typed)
            self._apply([typed], applied)

    def _apply(self, changes: list[ChangeRecord], applied: Applied) -> None:
        for takes_in, some in groupby(changes, key=lambda typed: bool(typed.orphans)):
            if not takes_in:
                applied.apply(typed.change for typed in some)
                continue
            for typed in some:
                self._apply_with_orphans(typed, applied)

    def _apply_with_orphans(self, typed: ChangeRecord, applied: Applied) -> None:
        """A new text goes first, so that it doesn't overwrite the orphans' words."""
        change = typed.change
        if change.text:
            applied.apply([change])
        for orphan in self._orphans_among(typed.orphans):
            now = applied.entry_of(change.key)
            if now and now.is_open:
                applied.apply([orphan.as_change(now)])
            elif typed.role != TAKING_IN:
                applied.apply([orphan.as_change(None)])
        if not (change.text or change.is_empty):
            applied.apply([change])

    def with_work(self, typed: ChangeRecord) -> ChangeRecord:
        """For any change but a closing, the newest commit stands for those before it."""
        work = self.branches.work_on(typed.change.key)
        return typed._replace(work=tuple(work if typed.change.verb == CLOSE else work[-1:]))

    def unshown_remarks(self, applied: Applied) -> list[str]:
        records: list[ChangeRecord | HandoverRecord] = [*self.here, *filter(None, [self.record])]
        told = {mark for one in records for mark in one.told}
        return [text for text in applied.remarks if checksum_of(text) not in told]

    @cached_property
    def view(self) -> View:
        is_plain = not (
            self.undrafted or self._is_draft_outdated or self.lost_trailers.closings or self._amendments
        )
        view = self.view_of(None if is_plain else self.applied())
        if self._reader.repository.has_work_tree:
            self._reader.remember_keys(view)
        return view

    @property
    def undrafted(self) -> list[ChangeRecord]:
        drafted = {
            *(self.record.took if self.record else ()),
            *(one.id for one in self.unrecorded if isinstance(one, ChangeRecord)),
        }
        return [one for one in self.here if one.id not in drafted and one.role != TAKING_IN]

    @cached_property
    def _is_draft_outdated(self) -> bool:
        """Whether it has a change that was undone, or that waits on another branch."""
        here = {one.id for one in self.here} | self.places.committed_changes | self.places.dismissals
        return any(
            name not in here for name in (self.record.took if self.record else ()) if is_a_change(name)
        )

    def view_of(self, applied: Applied | None) -> View:
        written = self.written
        recovered = {key: one for key, one in self.lost_trailers.pending.items() if key not in written.known}
        remarks = [
            f"{gone(one)}. To drop that: handover new --discard" for one in self.lost_drafts if has_words(one)
        ]
        if applied is None:
            return View(
                written, Overlay(recovered=recovered, remarks=tuple(remarks)), self.other_projects.thread
            )
        # When each thread was last changed by something that no handover has yet.
        times = {one.change.key: one.change.time for one in self.undrafted}
        others = {one.after.key: one.commit.time for one in self._amendments}
        for key, seconds in (others | {change.key: change.time for change in self._lost_closings}).items():
            entry, now = applied.entry_of(key), written.entry_of(key)
            if entry and not (now and entry.reads_as(now.carried())):
                times.setdefault(key, seconds)
        times = {key: seconds for key, seconds in times.items() if key in applied.entries}
        outdated = self.record.keys if self.record and self._is_draft_outdated else ()
        entries = {key: applied.entry_of(key) for key in (*times, *outdated)}
        changed = {*times, *(one.change.key for one in self.undrafted)}
        remarks += [text for text in self.unshown_remarks(applied) if applied.remarks[text].key in changed]
        overruled = frozenset(applied.overruled & entries.keys())
        return View(
            written, Overlay(entries, times, recovered, overruled, tuple(remarks)), self.other_projects.thread
        )


def checksum_of(remark: str) -> int:
    return zlib.crc32(remark.encode())


def has_words(written: HandoverRecord) -> bool:
    return bool(written.took or written.prose or written.title != DEFAULT_TITLE)


def gone(written: HandoverRecord) -> str:
    return f"the file of {handover_id(written.path)} is gone, so its changes will go into the next handover"
