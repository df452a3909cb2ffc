"""The state of every thread, worked out from the commits and the chain."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from handover.base.config import handover_id
from handover.chain import joins
from handover.chain.ancestry import Ancestry, Version
from handover.chain.closing import CloseRequest, LapseFinder
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.copies import copies_of
from handover.chain.deletions import is_moved
from handover.chain.handovers import Handovers
from handover.chain.links import Chain
from handover.chain.notes.history import NoteHistory, NoteStep
from handover.chain.reverts import Reverts
from handover.chain.state import Snapshot, SnapshotKind
from handover.chain.threads import Pending, Threads
from handover.document import next_step
from handover.document.entry import Entry, as_markdown
from handover.document.reading import Document


class Erased(NamedTuple):
    handover: str
    entry: Entry
    # The last version of the handover that held the entry, and the commit that first did.
    version: Version
    appeared: Commit


class _AddedHandover(NamedTuple):
    """A handover, as one commit added it."""

    document: Document
    adder: Commit
    is_moved: bool

    def covers(self, commit: Commit, key: str) -> bool:
        """Whether it accounts for that commit's work on the key. The commit must be its ancestor."""
        entry = self.document.entries.get(key)
        if entry is None or entry.closed_on is None:
            return entry is not None
        if self.document.is_join:
            return False
        written = self.document.front.time if self.is_moved else None
        return written is None or commit is self.adder or commit.time <= written


class Ledger(Threads):
    """Each thread's state, from commits and handovers alone. Rules never see unwritten changes."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.config = snapshot.config
        self.kind = snapshot.kind
        self.is_cut = snapshot.is_cut
        self.ancestry = Ancestry(snapshot.commits)
        self.handovers = Handovers(snapshot, self.ancestry)
        self.heads = self.handovers.heads

    def closing_of(self, key: str) -> Entry | None:
        handovers = self.handovers
        entry = self._head_entries.get(key)
        return entry or (handovers.latest_closing(key)[1] if key in handovers.closings else None)

    @cached_property
    def join(self) -> joins.Join:
        """What `merge` would write."""
        return joins.join(self.handovers, self._not_covered_up_to)

    def _not_covered_up_to(self, head: str) -> dict[str, set[str]]:
        side, ledger = set(self.handovers.chain.behind([head])), self._from_the_fork
        uncovered = ledger.not_covered_by(item for item in ledger.added if item[0] in side)
        return {key: {commit.sha for commit in commits} for key, commits in uncovered.items()}

    @cached_property
    def _from_the_fork(self) -> "Ledger":
        """Commits behind a checkpoint are known only to be covered, not by which side."""
        shared, chain = self.snapshot.checkpoint.paths.keys(), self.handovers.chain
        if self.snapshot.in_full and any(not shared <= set(chain.behind([head])) for head in self.heads):
            return Ledger(self.snapshot.in_full())
        return self

    @cached_property
    def _head_entries(self) -> dict[str, Entry]:
        is_joined = self.config.joins_automatically and len(self.heads) > 1 and self.handovers.is_sound
        return self.join.entries if is_joined else self.handovers.open_in_heads

    @cached_property
    def open(self) -> dict[str, Entry]:
        return {key: entry for key, entry in self._head_entries.items() if entry.is_open}

    @cached_property
    def pending(self) -> dict[str, Pending]:
        lost, reverted = self._entries_to_restore, self._reverted
        return {
            key: Pending(self.uncovered.get(key, []), self._brought_back(key), reverted.get(key))
            for key in sorted(lost.keys() | self.uncovered.keys() | reverted.keys())
            if key not in self.open and key not in self.closed_and_named_again
        }

    def _brought_back(self, key: str) -> Entry | None:
        lost, revert = self._entries_to_restore.get(key), self._reverted.get(key)
        if revert is None:
            return lost
        closing, last = lost or self.handovers.latest_closing(key)[1], self.handovers.last_open(key)
        text = (lost and lost.was) or (last and last.markdown) or closing.disposition
        why = as_markdown(f"Reopened, since {revert.sha[:7]} reverted its work.")
        return Entry(key, next_step.appended(text, why), None, (last or closing).owner_items)

    @cached_property
    def _reverts(self) -> Reverts:
        return Reverts(self.snapshot.commits, self.snapshot.relations)

    @cached_property
    def unanswered_reverts(self) -> dict[str, list[Commit]]:
        """For each key, the reverts of its work that no handover has listed it after."""
        undoing = self._reverts.undoing
        return self.not_covered_by(self.added, undoing) if any(undoing.values()) else {}

    @cached_property
    def _reverted(self) -> dict[str, Commit]:
        return {
            key: reverts[-1]
            for key, reverts in self.unanswered_reverts.items()
            if (
                not self._entries_to_restore[key].is_open
                if key in self._entries_to_restore
                else key in self.handovers.closings
            )
        }

    @cached_property
    def closed_and_named_again(self) -> list[str]:
        """The closed keys that commits name with no new work. The next handover must close them again."""
        keys = self.uncovered.keys() & self.handovers.closings.keys()
        keys -= {*self.open, *self._entries_to_restore, *self._reverted}
        copies = copies_of(self.snapshot, keys)
        named = {key: {commit.sha for commit in self.uncovered[key]} for key in sorted(keys)}

        def is_old_work(sha: str, uncovered: set[str]) -> bool:
            is_copy_of_covered = bool(copies.get(sha, set()) - uncovered)
            return is_copy_of_covered or sha in self._reverts.idle

        return [key for key, shas in named.items() if all(is_old_work(sha, shas) for sha in shas)]

    @cached_property
    def _entries_to_restore(self) -> dict[str, Entry]:
        lost = {key: self.handovers[names[-1]].entries[key] for key, names in self.dropped.items()}
        for erased in self.erased:
            key, seen_by = erased.entry.key, self.ancestry.bit[erased.appeared.sha]
            # A closing is only brought back if it had seen all the work on the key.
            if erased.entry.is_open or all(
                self.ancestry.after[commit.sha] & seen_by for commit in self.uncovered.get(key, ())
            ):
                lost[key] = erased.entry
        lost = {key: entry for key, entry in lost.items() if key not in self._head_entries}
        return {key: self._before_closing(key) for key in self.withdrawn} | lost

    @cached_property
    def withdrawn(self) -> set[str]:
        """The keys that only a deleted handover closed, less those whose work was reverted too."""
        return self.handovers.withdrawn - self.open.keys() - self.unanswered_reverts.keys()

    def _before_closing(self, key: str) -> Entry:
        last = self.handovers.last_open(key) or Entry(key, "")
        markdown = last.markdown or self.handovers.latest_closing(key)[1].disposition
        return Entry(key, markdown, None, self.handovers.items_before_closing(key) or last.items)

    @cached_property
    def added(self) -> list[tuple[str, Commit]]:
        """Each link of the chain, with each commit that added it."""
        names = [name for name in self.ancestry.versions if name in self.handovers.paths]
        self.handovers.load(names)
        return [(name, commit) for name in names for commit in self.ancestry.adders(name)]

    def is_moved(self, name: str, adder: Commit) -> bool:
        return is_moved(self.handovers[name], adder)

    def saw_all_ancestors(self, name: str, adder: Commit) -> bool:
        """Whether a handover's writer could see every ancestor of the commit that added it."""
        document = self.handovers[name]
        may_be_moved = (
            self.config.joins_automatically and document.front.base is None and adder.sha != UNCOMMITTED
        )
        return not (document.is_join or may_be_moved or self.is_moved(name, adder))

    @cached_property
    def avoidable_heads(self) -> list[str]:
        """Those that were written when another head was there to be seen."""
        after, bit = self.ancestry.after, self.ancestry.bit
        adders = [(head, adder) for head in self.heads for adder in self.ancestry.adders(head)]
        return sorted(
            {
                head
                for head, adder in adders
                if self.saw_all_ancestors(head, adder)
                and any(other != head and after[earlier.sha] & bit[adder.sha] for other, earlier in adders)
            }
        )

    @cached_property
    def requests(self) -> dict[str, CloseRequest]:
        """The latest `Closes-Thread:` for each key that isn't closed, whether or not it stands."""
        found = {}
        for key, request in self.committed_requests.items():
            revert = self._reverted.get(key)
            if key not in self.closed_and_named_again and not (
                revert and key in self.pending and revert.rank > request.rank
            ):
                reviews = [] if self.config.pull_requests else request.own_branch_lapses
                found[key] = request._replace(lapses=sorted([*request.lapses, *reviews])[:1])
        return found

    @cached_property
    def committed_requests(self) -> dict[str, CloseRequest]:
        """The requests to close, as far as commits alone decide."""
        history = self.snapshot.requests()
        latest = history.latest({*self.open, *self._entries_to_restore, *self.uncovered, *self._reverted})
        if not latest:
            return {}
        # A draft counts once it is up to date, since `new` has then weighed the requests.
        steps = [
            s.without_closings() if s.handover in self.handovers.deleted else s
            for s in self.handovers.recent_steps
            if (s.adder.sha != UNCOMMITTED or not self.is_moved(s.handover, s.adder))
            # A join only gathers what other handovers did.
            and not self.handovers[s.handover].is_join
        ]
        copies = copies_of(self.snapshot, latest)
        return LapseFinder(history, latest, steps, copies, self._reverts.taken_out).with_lapses()

    @cached_property
    def closing(self) -> dict[str, CloseRequest]:
        return {key: request for key, request in self.requests.items() if not request.lapses}

    @cached_property
    def uncovered(self) -> dict[str, list[Commit]]:
        return self.not_covered_by(self.added)

    def not_covered_by(
        self, added: Iterable[tuple[str, Commit]], keys: dict[Commit, tuple[str, ...]] | None = None
    ) -> dict[str, list[Commit]]:
        """For each key, the commits that name it, or have it in `keys`, and that none of these covers."""
        after, bits = self.ancestry.after, self.ancestry.bit
        lists = [
            _AddedHandover(self.handovers[name], adder, self.is_moved(name, adder)) for name, adder in added
        ]
        by_place = {bits[one.adder.sha].bit_length(): one for one in lists}
        # The very next handover covers nearly every commit, so all are searched only for the rest.
        doubtful = []
        later, first = 0, None
        for commit, mask in zip(self.snapshot.commits, self.ancestry.masks, strict=True):
            if mask is not later:  # neighbours share one object, and comparing long masks is slow
                later = mask
                lowest_bit = later & -later
                first = by_place.get(lowest_bit.bit_length())
            for key in commit.keys if keys is None else keys.get(commit, ()):
                if not (first and first.covers(commit, key)):
                    doubtful.append((commit, key))
        listing: dict[str, list[_AddedHandover]] = {key: [] for commit, key in doubtful if after[commit.sha]}
        if listing:
            for one in reversed(lists):
                for key in one.document.entries.keys() & listing.keys():
                    listing[key].append(one)
        uncovered: dict[str, list[Commit]] = {}
        for commit, key in doubtful:
            later = after[commit.sha]
            if not (
                later and any(later & bits[one.adder.sha] and one.covers(commit, key) for one in listing[key])
            ):
                uncovered.setdefault(key, []).append(commit)
        return uncovered

    @cached_property
    def unlisted(self) -> dict[str, tuple[Commit, str]]:
        """For each key that a handover should have listed, the commit that named it and that handover."""
        committing = self.kind is SnapshotKind.INDEX
        bound: dict[str, str] = {}
        mask = 0
        if self.uncovered:
            for name, adder in self.added:
                is_new = committing and adder.sha == UNCOMMITTED and not self.handovers[name].is_join
                if is_new or self.saw_all_ancestors(name, adder):
                    bound[adder.sha] = name
                    mask |= self.ancestry.bit[adder.sha]
        found = {}
        for key, commits in self.uncovered.items():
            for commit in commits:
                if later := self.ancestry.after[commit.sha] & mask:
                    found[key] = (commit, bound[next(self.ancestry.commits_in(later)).sha])
        return found

    @cached_property
    def dropped(self) -> dict[str, list[str]]:
        """For each key, the handovers that hold a latest entry which is open, and are no head."""
        heads = set(self.heads)
        found = {
            key: [n for n in names if n not in heads] for key, names in self.handovers.latest_open.items()
        }
        return {key: names for key, names in sorted(found.items()) if names}

    @cached_property
    def erased(self) -> list[Erased]:
        """The entries that are gone, and that no handover has listed again. Oldest first."""
        return [erased for erased, is_relisted in self.ever_erased if not is_relisted]

    @cached_property
    def ever_erased(self) -> list[tuple[Erased, bool]]:
        """Every entry that is gone, and whether its key has been listed again."""
        handovers, documents = self.handovers, self.snapshot.documents
        changed = {
            name: versions
            for name, versions in self.ancestry.versions.items()
            if name not in handovers.paths
            or (
                any(version.blob != handovers.blob(name) for version in versions)
                and not handovers[name].faults
            )
        }
        documents.prefetch(version.blob for versions in changed.values() for version in versions)
        gone: dict[tuple[str, str], tuple[Erased, int]] = {}
        follows = dict(handovers.chain.follows) if changed else {}
        for name, versions in changed.items():
            kept = handovers[name].entries if name in handovers.paths else {}
            for version in versions:
                document = documents[version.blob]
                follows[name] = tuple(dict.fromkeys(follows.get(name, ()) + document.front.follows))
                for key in document.entries.keys() - kept.keys():
                    earlier, after = gone.get((name, key), (None, 0))
                    appeared = earlier.appeared if earlier else version.commit
                    erased = Erased(name, document.entries[key], version, appeared)
                    gone[name, key] = (erased, after | self.ancestry.after[version.commit.sha])
        chain = Chain(follows)
        found = [(erased, self._relisted(erased, after, chain)) for erased, after in gone.values()]
        return sorted(
            found, key=lambda f: (f[0].appeared.rank, chain.position[f[0].handover], f[0].entry.key)
        )

    def _relisted(self, erased: Erased, after: int, chain: Chain) -> bool:
        key = erased.entry.key
        return any(
            name in self.handovers.paths
            and key in self.handovers[name].entries
            and commit in self.ancestry.adders(name)
            and not chain.leads_to(name, erased.handover)
            for commit in self.ancestry.commits_in(after)
            for name in (handover_id(path) for path, _ in commit.changed_handovers)
        )

    @cached_property
    def note_steps(self) -> list[NoteStep]:
        recent = [(c.rank, c.sha, c.note_changes) for c in self.snapshot.commits if c.note_changes]
        return sorted(self.snapshot.checkpoint.note_steps + recent, key=lambda step: step[:2])

    @cached_property
    def notes(self) -> NoteHistory | None:
        return NoteHistory(self.note_steps, self.snapshot.notes) if self.snapshot.notes else None

    @cached_property
    def since_head(self) -> list[Commit]:
        """The commits that no handover came after, oldest first."""
        mask = 0
        for _, adder in self.added:
            mask |= self.ancestry.bit[adder.sha]
        return [
            commit
            for commit, later in zip(self.snapshot.commits, self.ancestry.masks, strict=True)
            if not later & mask and commit.sha != UNCOMMITTED and not commit.is_since
        ]
