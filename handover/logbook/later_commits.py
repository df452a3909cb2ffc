"""What has happened in history since a change to a thread was made."""

import datetime
from collections.abc import Callable

from handover.chain.change import Change
from handover.chain.closing import CloseRequest, asks_to_close
from handover.chain.commit import Commit
from handover.chain.reverts import Reverts
from handover.git import refs, walk
from handover.snapshot.reader import Reader


class LaterCommits:
    """`work_on` gives the commits by which HEAD has the work of a thread's changes, as a squash may be."""

    def __init__(self, reader: Reader, work_on: Callable[[str], set[str]]) -> None:
        self._reader, self._work_on = reader, work_on
        self._named_by_others: dict[tuple[str | None, int], set[str]] = {}
        self._apart: dict[str, tuple[list[Commit], list[Commit]]] = {}

    def is_named_by_others(self, change: Change) -> bool:
        """Whether someone else's commit has named the key since."""
        since = (change.base, change.time)
        if since not in self._named_by_others:
            self._named_by_others[since] = {key for commit in self._by_others(*since) for key in commit.keys}
        return change.key in self._named_by_others[since]

    def is_reverted(self, change: Change) -> bool:
        """Whether work on the thread has been reverted since."""
        base = self._reader.objects.commit(change.base) if change.base else None
        if base is None:
            return False
        reverts = Reverts(self._apart_from(base)[0], self._reader.store.relations)
        work = self._work_on(change.key) if reverts.undoing else set()
        return any(
            change.key in keys or reverts.taken_out[revert] & work for revert, keys in reverts.undoing.items()
        )

    def had_seen(self, change: Change, request: CloseRequest) -> bool:
        """Whether its author knew of the request, which an amend, a rebase or a squash may have rewritten."""
        base = self._reader.objects.commit(change.base) if change.base else None
        if base is None:
            return False
        arrived, gone = self._apart_from(base)
        return all(commit.sha != request.commit for commit in arrived) or any(
            commit.time == request.time or commit.subject in request.subjects
            for commit in gone
            if change.key in asks_to_close(commit)
        )

    def day_of(self, request: CloseRequest) -> str:
        """As its author's calendar had it."""
        seconds = request.time + self._reader.objects.authors_offset(request.commit)
        return str(datetime.date(1970, 1, 1) + datetime.timedelta(seconds=seconds))

    def _apart_from(self, base: str) -> tuple[list[Commit], list[Commit]]:
        """The commits that have arrived since `base`, and those of its own that history no longer has."""
        if base not in self._apart:
            repository, parents = self._reader.repository, self._reader.parents
            arrived = [] if parents in ([base], []) else walk.messages(repository, [*parents, f"^{base}"])
            is_kept = base in parents or any(base in commit.parents for commit in arrived)
            gone = [] if is_kept else walk.messages(repository, [base, *(f"^{sha}" for sha in parents)])
            self._apart[base] = arrived, gone
        return self._apart[base]

    def _by_others(self, base: str | None, time: int) -> list[Commit]:
        reader = self._reader
        if base := reader.objects.commit(base) if base else None:
            unseen = self._apart_from(base)[0]
        else:
            commits = reader.work_tree(whole=True).commits[:-1] if time else []
            unseen = [commit for commit in commits if commit.time > time]
        if not unseen:
            return []
        # Agents in several worktrees share one address, so the reflog tells this one's commits from theirs.
        own, email = refs.made_here(reader.repository), reader.repository.author()[1].lower()
        return [c for c in unseen if c.email.lower() != email or (own is not None and c.sha not in own)]
