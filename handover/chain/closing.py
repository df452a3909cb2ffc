"""`Closes-Thread:` requests: which stand, and why the others have lapsed. No rule depends on them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from handover.base.config import handover_id
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.lineage import Lineage
from handover.chain.steps import Step
from handover.message.forge_shapes import may_land_a_request, pull_request_in
from handover.message.reading import Message

REVERTED = "it was reverted"
UNSEEN = "that commit doesn't include all the work on the thread"
LATER = "other work on the thread was authored after it"

# A rank, why, and a commit's or handover's id.
Lapse = tuple[int, str, str]


class CloseRequest(NamedTuple):
    """The latest commit that asks to close a key. Any earlier one lapsed when this named the key."""

    commit: str
    subject: str
    time: int
    rank: int
    # What a revert may quote, once a squash has taken away the commit that it names.
    subjects: set[str]
    # The first thing that made it lapse, if any.
    lapses: list[Lapse]
    # The first later commit of its own branch. That makes it lapse unless a pull request brought both.
    own_branch_lapses: list[Lapse]
    # Whether a later or a parallel handover has closed the key.
    is_met: bool = False

    @property
    def asker(self) -> str:
        return f"commit {self.commit[:7]}"


def asks_to_close(commit: Commit) -> dict[str, set[str]]:
    return (
        Message(commit.message).closings()
        if commit.keys and "closes-thread:" in commit.message.lower()
        else {}
    )


class Requests:
    """`commits` came after `base`, the checkpoint's commit.

    Of older commits, only the `earlier` requests and the time of each key's last work are kept.
    """

    def __init__(
        self,
        commits: list[Commit],
        base: str,
        earlier: dict[str, CloseRequest],
        last_work_times: dict[str, int],
        default_names: tuple[str, ...],
    ) -> None:
        self.commits = [one for one in commits if one.sha != UNCOMMITTED and not one.is_checkpointed]
        self.base, self._earlier, self._last_work_times, self._default_names = (
            base,
            earlier,
            last_work_times,
            default_names,
        )

    @cached_property
    def landings(self) -> list[Commit]:
        """The merges that take a branch in, as against those that bring one up to date."""
        merges = (commit for commit in self.commits if commit.parents[1:])
        return [merge for merge in merges if may_land_a_request(merge.subject, self._default_names)]

    @property
    def need_the_whole_history(self) -> bool:
        """True if a request or a merge is on a branch that forked before the checkpoint."""
        if not self.base:
            return False
        lineage = Lineage(self.commits, [self.base], self.base)
        beside = [commit for commit in self.commits if not lineage.is_after(commit.sha, self.base)]
        landings = self.landings if self._earlier else []
        return any(map(asks_to_close, beside)) or not all(
            lineage.is_after(merge.parents[0], self.base) for merge in landings
        )

    def latest(self, live: set[str]) -> dict[str, CloseRequest]:
        found = {key: request for key, request in self._earlier.items() if key in live}
        for commit in [commit for commit in self.commits if not live.isdisjoint(commit.keys)]:
            for key, subjects in asks_to_close(commit).items():
                if key in live and not (key in found and found[key].rank > commit.rank):
                    lapses = (
                        [(commit.rank, LATER, commit.sha)]
                        if self._last_work_times.get(key, 0) > commit.time
                        else []
                    )
                    reason = commit.reason_to_close(key)
                    found[key] = CloseRequest(
                        commit.sha, reason, commit.time, commit.rank, subjects, lapses, []
                    )
        return found


class _Work(NamedTuple):
    """A commit that names a thread, or a handover that changes its entry."""

    name: str
    time: int
    commit: Commit
    closes: bool = False


class LapseFinder:
    """`copies` has each commit's backports. `reverts` has the ids of all that each revert takes out."""

    def __init__(
        self,
        history: Requests,
        requests: dict[str, CloseRequest],
        steps: list[Step],
        copies: dict[str, set[str]],
        reverts: Mapping[Commit, set[str]],
    ) -> None:
        self._history, self._requests, self._copies = history, requests, copies
        self._reverts = [
            (revert, targets, Message(revert.message).reverted_subjects())
            for revert, targets in reverts.items()
            if not revert.is_checkpointed
        ]
        self._recent = {commit.sha for commit in history.commits}
        askers = (sha for request in requests.values() for sha in self._with_copies(request.commit))
        self._lineage = Lineage(history.commits, askers, history.base)
        self._work: dict[str, list[_Work]] = defaultdict(list)
        # A pick or a squash may have added a handover more than once.
        self._holders: dict[str, list[str]] = defaultdict(list)
        for commit in history.commits:
            for key in commit.keys:
                if key in requests:
                    self._work[key].append(_Work(commit.sha, commit.time, commit))
            for path, _ in commit.changed_handovers:
                self._holders[handover_id(path)].append(commit.sha)
        for step in steps:
            for _, entry in step.changes:
                self._work[entry.key].append(_Work(step.handover, step.time, step.adder, not entry.is_open))

    def with_lapses(self) -> dict[str, CloseRequest]:
        return {key: self._with_lapses(request, self._work[key]) for key, request in self._requests.items()}

    def _with_lapses(self, request: CloseRequest, work: list[_Work]) -> CloseRequest:
        lapses, own_branch_lapses = (
            [*request.lapses, *self._reverted(request)],
            list(request.own_branch_lapses),
        )
        for one in work:
            if any(self._saw(request, sha) for sha in self._holders.get(one.name, [one.name])):
                lapses += [(request.rank, LATER, request.commit)] if one.time > request.time else []
            elif not (landing := self._landed_together(request, one.name)):
                lapses.append((one.commit.rank, UNSEEN, one.name))
            elif pull_request_in(landing.message, is_merge=True) is None:
                own_branch_lapses.append((one.commit.rank, UNSEEN, one.name))
        closers = (one.commit.sha for one in work if one.closes)
        is_met = request.is_met or any(
            sha == request.commit or not self._saw(request, sha) for sha in closers
        )
        return request._replace(
            lapses=sorted(lapses)[:1], own_branch_lapses=own_branch_lapses[:1], is_met=is_met
        )

    def _reverted(self, request: CloseRequest) -> Iterator[Lapse]:
        for revert, targets, subjects in self._reverts:
            is_its_own = request.commit in targets or subjects & request.subjects
            if is_its_own and not self._saw(request, revert.sha):
                yield revert.rank, REVERTED, revert.sha

    def _with_copies(self, sha: str) -> list[str]:
        return [sha, *self._copies.get(sha, ())]

    def _saw(self, request: CloseRequest, sha: str) -> bool:
        """Whether the request, or a copy of it, came after the commit or after a copy of that."""
        if not self._recent.issuperset(self._copies.get(sha, ())):  # which a checkpoint has weighed already
            return True
        askers = self._with_copies(request.commit)
        return any(self._lineage.is_before(one, asker) for one in self._with_copies(sha) for asker in askers)

    def _landed_together(self, request: CloseRequest, sha: str) -> Commit | None:
        """The merge that first took the request in, if the commit follows it on that branch."""
        landing = self._landings.get(request.commit) if self._lineage.is_after(sha, request.commit) else None
        return landing if landing and self._lineage_of_landings.is_before(sha, landing.sha) else None

    @cached_property
    def _landings(self) -> dict[str, Commit]:
        found: dict[str, Commit] = {}
        is_after = self._lineage.is_after
        for asker in self._recent.intersection(request.commit for request in self._requests.values()):
            bringing = (
                merge
                for merge in self._history.landings
                if is_after(merge.sha, asker) and not is_after(merge.parents[0], asker)
            )
            if first := next(bringing, None):
                found[asker] = first
        return found

    @cached_property
    def _lineage_of_landings(self) -> Lineage:
        history = self._history
        return Lineage(history.commits, (merge.sha for merge in self._landings.values()), history.base)
