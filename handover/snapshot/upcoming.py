"""Everything that waits for the next handover in one work tree, as one list of changes."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from handover.base.config import handover_id
from handover.base.errors import CannotJudge
from handover.chain.applying import Applied
from handover.chain.change import CLOSE, Change
from handover.chain.commit import UNCOMMITTED
from handover.chain.drafted import Unshown, changes_in_draft
from handover.chain.hearing import hear
from handover.chain.ledger import Ledger
from handover.chain.unheard import Unheard, late_edits, removed_updates
from handover.chain.view import View
from handover.document.entry import Entry
from handover.document.prose import DEFAULT_TITLE, prose_of
from handover.document.reading import read_document
from handover.git import work_tree
from handover.snapshot import drafts, unwritten
from handover.snapshot.disposable import without_disposable_joins
from handover.snapshot.drafts import Copy
from handover.snapshot.hindsight import Hindsight
from handover.snapshot.unwritten import Unwritten

if TYPE_CHECKING:
    from handover.snapshot.reader import Reader

_IS_LOST = "is gone, and no commit holds it, so what it said is kept"


class Upcoming:
    """`whole` is the work tree as it is written, draft and all. Only `store` and `settle` change the disk."""

    def __init__(self, reader: Reader, whole: Ledger, *, discard: bool = False) -> None:
        self._reader, self._repository, self._whole = reader, reader.repository, whole
        self._stored, self._copies, is_damaged = Unwritten([], []), [], False
        try:
            self._copies = drafts.read(self._repository)
            self._stored = unwritten.read(self._repository.top)
        except CannotJudge:
            if not discard:
                raise
            is_damaged = True
        self._names = {copy.path: copy.name_in(whole) for copy in self._copies}
        # The drafts that are gone, though no commit ever held them.
        self.lost = [
            c for c in self._copies if not (self._names[c.path] or c.was_committed(self._repository))
        ]
        self.remarks = [f"the draft {handover_id(copy.path)} {_IS_LOST}" for copy in self.lost]
        if discard:
            self.remarks = [
                "discarded the unwritten changes, which could not be read" if is_damaged else self._told()
            ]
            self._copies = [copy for copy in self._copies if copy not in self.lost]
            self._stored, self.lost = Unwritten([], []), []

    def _told(self) -> str:
        keys = ", ".join(f"`{key}`" for key in dict.fromkeys(change.key for change in self.unwritten))
        parts = [f"the unwritten changes to {keys}"] * bool(keys)
        parts += [f"what was kept of the draft {handover_id(copy.path)}" for copy in self.lost]
        return f"discarded {' and '.join(parts)}" if parts else "there are no unwritten changes"

    @cached_property
    def without_draft(self) -> Ledger:
        """And without any join that was written for the heads of another branch."""
        whole, draft = self._whole, self._whole.handovers.draft
        ledger = Ledger(whole.snapshot.without(whole.handovers.paths[draft])) if draft else whole
        return without_disposable_joins(self._reader.store, ledger, sound_too=False)

    @property
    def unwritten(self) -> list[Change]:
        return [*self._recovered, *self._stored.changes]

    @property
    def _recovered(self) -> list[Change]:
        """Each lost draft is a source of its own, since each was written with the one before it in view."""
        return [
            change._replace(source=f"the draft {handover_id(copy.path)}")
            for copy in self.lost
            for change in copy.changes
        ]

    @cached_property
    def _unheard(self) -> list[Unheard]:
        ledger = self.without_draft
        edits = [edit for edit in late_edits(ledger) if edit.commit.sha != UNCOMMITTED]
        return [*edits, *removed_updates(ledger, ledger.open)]

    def applied(self, joined: Ledger | None = None, squashed: Mapping[str, str] | None = None) -> Applied:
        """Oldest first. `joined` is the state without the draft, once `new` has joined its heads."""
        applied = Applied(joined or self.without_draft, Hindsight(self._reader), squashed or {})
        draft = self._whole.handovers.draft
        copy = next((copy for copy in self._copies if draft and self._names[copy.path] == draft), None)
        heard = {mark for one in filter(None, [copy, *self.lost]) for mark in one.heard}
        for unheard in self._unheard:
            if unheard.mark not in heard:
                hear(unheard, applied)
        applied.apply(self._recovered)
        if draft:
            document, unshown = self._whole.handovers[draft], copy.unshown if copy else Unshown({}, {})
            applied.apply(changes_in_draft(document, self._followed(draft), applied, unshown))
        applied.apply(self._stored.changes)
        return applied

    def _followed(self, draft: str) -> Mapping[str, Entry]:
        """If the handover that it followed is not here, the head must stand for that."""
        handovers = self._whole.handovers
        for name in handovers[draft].front.follows:
            return handovers[name].entries if name in handovers.paths else self.without_draft.open
        return {}

    def untold(self, applied: Applied) -> dict[str, Change]:
        told = set(self._stored.told)
        return {text: change for text, change in applied.remarks.items() if _mark_of(text) not in told}

    def view(self, applied: Applied | None = None) -> View:
        if not (self.lost or self._stored.changes):
            return View(self._whole)
        applied, changes = applied or self.applied(), self.unwritten
        sources = {change.source for change in changes}
        remarks = [text for text, change in self.untold(applied).items() if change.source in sources]
        lost = [f"{remark}. To drop that: handover new --discard" for remark in self.remarks]
        return View(self._whole, applied, changes, [*lost, *remarks])

    def add(self, changes: list[Change], applied: Applied) -> list[str]:
        """Returns the remarks that they cause. Those are the caller's to tell, and are not told again."""
        before = applied.remarks
        applied.apply(changes)
        remarks = [remark for remark in applied.remarks if remark not in before]
        self._stored = Unwritten(
            [*self._stored.changes, *changes], [*self._stored.told, *map(_mark_of, remarks)]
        )
        return remarks

    def store(self) -> None:
        unwritten.write(self._repository.top, self._stored)
        if (at_risk := self._at_risk()) != self._copies or not (at_risk or self._stored.changes):
            drafts.write(self._repository, at_risk)

    def settle(self, applied: Applied, path: str, data: bytes) -> None:
        """For when a draft with all of `applied` is on disk."""
        name = handover_id(path)
        others = [
            copy for copy in self._at_risk() if copy not in self.lost and self._names[copy.path] != name
        ]
        copy = self._copy_of(applied, path, data)
        is_worth_it = (
            copy.changes or copy.prose or copy.heard or copy.unshown.met or copy.title != DEFAULT_TITLE
        )
        drafts.write(self._repository, [*others, copy] if is_worth_it else others)
        unwritten.write(self._repository.top, Unwritten([], []))

    def _at_risk(self) -> list[Copy]:
        """A rebase may yet be aborted, with the commits that it has made."""
        is_rebasing = (
            bool(self._copies) and work_tree.operation(self._repository, self._reader.objects) == "rebase"
        )
        is_uncommitted = self._whole.handovers.is_uncommitted
        return [
            copy
            for copy in self._copies
            if is_rebasing or copy in self.lost or is_uncommitted(self._names[copy.path] or "")
        ]

    def _copy_of(self, applied: Applied, path: str, data: bytes) -> Copy:
        document, unshown = read_document(data), Unshown.of(applied)
        changes = changes_in_draft(document, applied.ledger.open, applied, unshown)
        # Whatever came from a commit will come from it again, if it is still there.
        typed = [c for c in changes if not c.is_fresh and (c.verb == CLOSE or not c.is_empty)]
        heard = [unheard.mark for unheard in self._unheard]
        return Copy(path, document.front, *prose_of(data), typed, unshown, heard)


def _mark_of(remark: str) -> int:
    return zlib.crc32(remark.encode())
