"""Where each record belongs now: written, in a worktree, on a branch, or nowhere. Commits alone decide."""

import os
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from handover.base.config import handover_id
from handover.branches.clone import Branches
from handover.chain.change import CLOSE, UPDATE, Change
from handover.chain.ledger import Ledger
from handover.document.lessons import items_in
from handover.git import refs, walk
from handover.logbook.book import Logbook
from handover.logbook.drafts import name_of
from handover.logbook.live import ThreadTrailer
from handover.logbook.records import DISMISSAL, ChangeRecord, HandoverRecord
from handover.logbook.worktrees import KnownWorktree
from handover.snapshot.reader import Reader


class Away(NamedTuple):
    """Another worktree's folder, or else a branch."""

    worktree: str | None
    branch: refs.Branch | None


class Orphaned(NamedTuple):
    record: ChangeRecord | ThreadTrailer
    branch: str | None
    # What became of that branch, in a few words.
    cause: str


HERE = Away(None, None)
# What became of a branch that may have been merged, until the default branch has been fetched.
PUSHED = "deleted after it was pushed"
UNPULLED = "merged, which `git pull` will bring"


class Places:
    """`draft` is the record of this worktree's draft."""

    def __init__(
        self, reader: Reader, ledger: Ledger, book: Logbook, branches: Branches, draft: HandoverRecord | None
    ) -> None:
        self._reader, self._ledger, self._book, self._branches = reader, ledger, book, branches
        self._live = live = book.live
        self._draft = draft
        # The ids of the handovers that a commit holds, and of the changes in them.
        self.committed_handovers = {name for name, one in live.written.items() if self._is_committed(one)}
        self.committed_changes = {
            name for held in self.committed_handovers for name in live.written[held].took
        }
        # A draft whose commit was undone has its changes again, though another branch still has that commit.
        self._redrafted = {name for one in self._drafts() for name in self._committed_only_in(one)}
        self.committed_changes -= self._redrafted
        self.committed_changes.update(
            *(live.typed[name].orphans for name in self.committed_changes & live.typed.keys())
        )
        self.dismissals = {one.id for one in live.typed.values() if one.role == DISMISSAL}
        # For each other record, the last handover to take it.
        self._taken_by = {name: one for one in live.written.values() for name in one.took}
        self._deleted: dict[str, bool] = {}
        # Oldest first.
        self.unwritten: dict[Away, list[ChangeRecord]] = defaultdict(list)
        self.orphaned: list[Orphaned] = []
        # The ids of the changes that a later text has left with nothing to say.
        self.replaced: set[str] = set()
        known: dict[object, Away | None] = {}
        for typed in sorted(live.typed.values(), key=lambda one: live.position[one.id]):
            if typed.id in self.committed_changes or typed.role == DISMISSAL:
                continue
            if self._is_replaced(typed):
                typed = typed._replace(change=_without_its_text(typed.change))
                if typed.change.is_empty:
                    self.replaced.add(typed.id)
                    continue
            taker = self._taken_by.get(typed.id)
            facts = (
                typed.worktree,
                typed.branch,
                self.work_of(typed),
                typed.change.verb,
                taker and taker.id,
            )
            if facts not in known:
                known[facts] = self._place_of(typed, facts[2], taker)
            is_redrafted = typed.id in self._redrafted and typed.change.verb != CLOSE
            if place := HERE if is_redrafted else known[facts]:
                self.unwritten[place].append(typed)
            else:
                self.orphaned.append(self.as_orphan(typed, taker.branch if taker else typed.branch))

    def _is_replaced(self, typed: ChangeRecord) -> bool:
        """A handover may be redone while another ref has the first one. Its texts must not return later."""
        later = self._live.replaced_by.get(typed.id)
        return later is not None and (later in self.committed_changes or later not in self._live.typed)

    @property
    def here(self) -> list[ChangeRecord]:
        return self.unwritten.get(HERE, [])

    @property
    def away(self) -> dict[Away, list[ChangeRecord]]:
        return {place: some for place, some in self.unwritten.items() if place != HERE}

    def is_drafted(self, typed: ChangeRecord, top: str) -> bool:
        """Whether a draft in that worktree has the change."""
        taker = self._taken_by.get(typed.id)
        if taker is None or taker.id in self._live.only_in:  # the draft has been rewritten since
            return False
        return os.path.exists(os.path.join(top, taker.path))

    def own_dismissals(self) -> list[str]:
        """Those that no handover has come after. Once one has, `undo` leaves them alone."""
        typed, own = self._live.typed, self._book.worktree
        return [
            name
            for name in self.dismissals - self.committed_changes
            if name in typed and typed[name].worktree == own
        ]

    def lost_drafts(self) -> list[HandoverRecord]:
        """The handovers of this worktree that are gone, though their changes are still here."""
        here, handovers = {one.id for one in self.here}, self._ledger.handovers

        def is_lost(one: HandoverRecord) -> bool:
            if one.id in self.committed_handovers or one.id in self._taken_by or one.id in self._live.only_in:
                return False
            is_gone = name_of(one, handovers) in (None, *handovers.deleted)
            has_changes_here = not here.isdisjoint(one.took)
            has_no_changes = self._live.typed.keys().isdisjoint(one.took)
            return is_gone and (has_changes_here or has_no_changes) and not self.was_deleted(one)

        own = self._book.worktree
        return [one for one in self._live.written.values() if one.worktree == own and is_lost(one)]

    def _drafts(self) -> Iterator[HandoverRecord]:
        """This worktree's draft, and any of this branch that was written after a reset and then lost."""
        place = (self._book.worktree, self._branches.checked_out)
        for one in self._live.written.values():
            is_lost = (
                one.older
                and one.id not in self.committed_handovers
                and not name_of(one, self._ledger.handovers)
            )
            if one is self._draft or (is_lost and (one.worktree, one.branch) == place):
                yield one

    def _committed_only_in(self, draft: HandoverRecord) -> set[str]:
        """Those of its changes that a commit holds in that same handover, and in no other."""
        held = (self._live.written[name] for name in self.committed_handovers)
        others = {name for one in held if one.path != draft.path for name in one.took}
        return self.committed_changes.intersection(draft.took) - others

    def _is_committed(self, written: HandoverRecord) -> bool:
        only, handovers = self._live.only_in.get(written.id), self._ledger.handovers
        # `new` rewrites only the draft. An older uncommitted handover keeps its changes, as if committed.
        if not only and name_of(written, handovers) in set(handovers.uncommitted) - {handovers.draft}:
            return True
        if only:  # it has been rewritten, so only those versions of its file have these changes
            return any(blob in only for blob in self.blobs_of(written))
        return any(blob not in written.older for blob in self.blobs_of(written))

    def blobs_of(self, written: HandoverRecord) -> Iterator[str]:
        """Those of its file on any branch, the likeliest first."""
        ledger, branches = self._ledger, self._branches
        name, checkpoint = (
            name_of(written, ledger.handovers) or handover_id(written.path),
            ledger.snapshot.checkpoint,
        )
        yield from (version.blob for version in ledger.ancestry.versions.get(name, ()) if version.commit.sha)
        if name in checkpoint.paths:
            yield checkpoint.files[checkpoint.paths[name]]
        if name in checkpoint.retired:
            yield ""  # it was committed once, and its blob is not known
        for tip in {
            *branches.default_tips,
            *(one.tip for one in branches.listed if one.name == written.branch),
        }:
            if found := self._reader.objects.get(f"{tip}:{written.path}"):
                yield found.id
        yield from self._handovers_elsewhere.get(name, ())

    @cached_property
    def _handovers_elsewhere(self) -> dict[str, list[str]]:
        branches, found = self._branches, defaultdict(list)
        lists = [one.handovers for one in branches.ahead.values()]
        versions = [*lists, *(branches.by_tip[tip].handovers for tip in branches.kept_tips())]
        for name, blob in (version for some in versions for version in some):
            found[name].append(blob)
        return found

    def was_deleted(self, written: HandoverRecord) -> bool:
        """Whether a handover that no commit holds went with its branch, and wasn't just reset or removed."""
        if written.id not in self._deleted:
            self._deleted[written.id] = self._went_with_its_branch(written)
        return self._deleted[written.id]

    def _went_with_its_branch(self, written: HandoverRecord) -> bool:
        tree = self._book.worktrees.get(written.worktree)
        if tree is None:
            return True
        is_own = written.worktree == self._book.worktree
        if (is_own and name_of(written, self._ledger.handovers)) or os.path.exists(
            f"{tree.top}/{written.path}"
        ):
            return False
        names = [name for name in self._branches.names_of(written.branch) if name in self._branches.local]
        if written.branch and not (names or written.branch == self._branches.checked_out):
            return True
        # A branch of that name may be a new one. A reflog goes with its branch, and HEAD's stays.
        repository = self._reader.repository
        made = refs.commits_made_in(tree.top or tree.git_dir, written.time - 1) or set()
        adders = {sha for sha, changed in walk.changes_of(repository, made).items() if _has(changed, written)}
        return bool(adders) and adders.isdisjoint(refs.former_tips(repository, names))

    @cached_property
    def _named_by_key(self) -> dict[tuple[str, str], list[ThreadTrailer]]:
        found = defaultdict(list)
        for one in self._live.named.values():
            found[one.worktree, one.key].append(one)
        return found

    def work_of(self, typed: ChangeRecord) -> frozenset[str]:
        """The commits of its branch that are about its thread, from before it was typed and after."""
        key, position, branches = typed.change.key, self._live.position, self._branches
        later = [
            one for one in self._named_by_key[typed.worktree, key] if position[one.id] > position[typed.id]
        ]
        if typed.worktree == self._book.worktree and typed.branch == branches.checked_out:
            return frozenset([*typed.work, *(one.sha for one in later if one.branch == typed.branch)])
        names = [typed.branch, *branches.names_of(typed.branch)]
        work = {*typed.work, *(one.sha for one in later if one.branch in names)}
        tip = branches.local.get(names[-1] or "")
        if typed.id in self._redrafted:  # it must not wait for the commit that was undone
            return frozenset(work)
        # No hook has recorded a commit that came from another clone.
        unmerged = branches.by_tip.get(tip) if tip and tip not in branches.default_tips else None
        if unmerged and (typed.worktree in self._book.worktrees or typed.change.base in unmerged.shas):
            work.update(sha for one in unmerged.work if one.key == key for sha in one.shas)
        return frozenset(work)

    def _place_of(
        self, typed: ChangeRecord, work: frozenset[str], taker: HandoverRecord | None
    ) -> Away | None:
        branches, tree = self._branches, self._book.worktrees.get(typed.worktree)
        if taker and self.was_deleted(taker):
            tree = None
        is_own = tree is not None and typed.worktree == self._book.worktree
        if tree and not is_own and self._stays_in(tree, typed, work):
            return Away(tree.top or tree.git_dir, None)
        if (is_own or work) and all(map(self.in_head, work)):
            return HERE
        # After a reset, an opening or an update stays here. A closing stays only with its commits.
        is_uncommitted = is_own and taker in (None, self._draft)
        if (
            is_uncommitted
            and typed.change.verb != CLOSE
            and self._is_on_its_branch(typed, branches.checked_out)
        ):
            return HERE
        unlanded = [sha for sha in work if not any(map(branches.in_default, self._forms_of(sha)))]
        if work and not unlanded:
            return Away(
                None, next((one for one in reversed(branches.listed) if one.name == branches.default), None)
            )
        holders = [
            {one for form in self._forms_of(sha) for one in branches.holders(form)} for sha in unlanded
        ]
        if holding := set.intersection(*holders) if holders else None:
            # The change's own branch is preferred, and then a local one.
            names = branches.names_of(typed.branch)
            return Away(None, min(holding, key=lambda one: (one.name not in names, not one.is_local, one)))
        return None

    def _stays_in(self, tree: KnownWorktree, typed: ChangeRecord, work: frozenset[str]) -> bool:
        branches = self._branches
        listed = (
            one for one in branches.worktrees if os.path.realpath(one.path) == (tree.top or tree.git_dir)
        )
        there = next(listed, None)
        if there is None or self._is_on_its_branch(typed, there.branch):
            return True
        return all(
            any(branches.holds(there.head or "", form) for form in self._forms_of(sha)) for sha in work
        )

    def _is_on_its_branch(self, typed: ChangeRecord, branch: str | None) -> bool:
        return branch is not None and (
            branch == typed.branch or branch in self._branches.names_of(typed.branch)
        )

    def _forms_of(self, sha: str) -> tuple[str, ...]:
        """A rebase can be undone, so the commits that it was made from serve too."""
        return sha, *self._live.earlier.get(sha, ())

    def in_head(self, sha: str) -> bool:
        return any(map(self._branches.in_head, self._forms_of(sha)))

    def as_orphan(self, record: ChangeRecord | ThreadTrailer, branch: str | None) -> Orphaned:
        names = self._branches.names_of(branch)
        if not names:
            return Orphaned(record, None, "left behind")
        if names[-1] not in self._branches.local:
            tips = self._live.tips.get((record.worktree, branch), [])
            was_merged = tips and all(map(self._branches.in_default, tips))
            return Orphaned(record, names[-1], "merged without it" if was_merged else "deleted unmerged")
        is_gone = record.worktree not in self._book.worktrees
        return Orphaned(record, names[-1], "in a worktree that was removed" if is_gone else "reset away")


def _without_its_text(change: Change) -> Change:
    """The text's lessons stay, as they do under any new text."""
    lines = filter(None, (*items_in(change.text or "").values(), change.append))
    return change._replace(verb=UPDATE, text=None, append="\n".join(lines) or None)


def _has(changed: list[walk.FileChange], written: HandoverRecord) -> bool:
    return any(path == written.path and blob not in written.older for path, blob, _ in changed)
