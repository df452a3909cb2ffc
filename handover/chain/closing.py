"""`Closes-Thread:` requests: which stand, and why the others have lapsed. No rule depends on them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from handover.base.config import handover_id
from handover.chain.commit import REVERTS, UNCOMMITTED, Commit
from handover.chain.steps import Step
from handover.message.reading import Message

REVERTED = "it was reverted"
UNSEEN = "other work on the thread is not among its ancestors"
LATER = "other work on the thread was authored after it"


class Request(NamedTuple):
    """The latest commit that asks to close a key. Any earlier one lapsed when this named the key."""

    commit: str
    subject: str
    time: int
    rank: int
    # What a revert would know it by: subjects, its id, and the ids of the merges that brought it in.
    subjects: set[str]
    ids: list[str]
    # The first thing that made it lapse, if any: a rank, why, and a commit's or handover's id.
    lapses: list[tuple[int, str, str]]
    # Whether a handover that didn't come before it has closed the key.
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
    """`commits` and `steps` came after `base`. Of older work, there is only when each key `advanced`."""

    def __init__(self, commits: list[Commit], steps: list[Step], base: str, advanced: dict[str, int]) -> None:
        self._commits = [
            commit for commit in commits if commit.sha != UNCOMMITTED and not commit.is_checkpointed
        ]
        self._steps = steps
        self._base = base
        self._advanced = advanced

    def latest(self, earlier: dict[str, Request], live: set[str]) -> dict[str, Request]:
        """`earlier` are those that were made before `base`."""
        found = {key: request for key, request in earlier.items() if key in live}
        for commit in [commit for commit in self._commits if not live.isdisjoint(commit.keys)]:
            for key, subjects in asks_to_close(commit).items():
                if key in live and not (key in found and found[key].rank > commit.rank):
                    lapses = [(commit.rank, LATER, commit.sha)] * (self._advanced.get(key, 0) > commit.time)
                    reason = commit.reason_to_close(key)
                    found[key] = Request(
                        commit.sha, reason, commit.time, commit.rank, subjects, [commit.sha], lapses
                    )
        return self._brought_up_to_date(found) if found else {}

    def _brought_up_to_date(self, requests: dict[str, Request]) -> dict[str, Request]:
        bits = {key: 1 << index for index, key in enumerate(requests)}
        own: dict[str, int] = {}
        for key, request in requests.items():
            own[request.commit] = own.get(request.commit, 0) | bits[key]
        # For each commit, the requests that it is an ancestor of.
        seen_by = dict(own)
        for commit in reversed(self._commits):
            if mask := seen_by.get(commit.sha):
                for parent in commit.parents:
                    seen_by[parent] = seen_by.get(parent, 0) | mask
        # And for each handover, which a pick or a squash may have added more than once.
        for commit in self._commits:
            for name in (handover_id(path) for path, _ in commit.changed_handovers):
                seen_by[name] = seen_by.get(name, 0) | seen_by.get(commit.sha, 0)
        merges = dict(self._merges_that_brought_in(own))
        ids = {
            key: [*r.ids, *(sha for sha, mask in merges.items() if mask & bits[key])]
            for key, r in requests.items()
        }
        lapses = {key: list(request.lapses) for key, request in requests.items()}
        met = {key for key, request in requests.items() if request.is_met}

        def weigh(key: str, by: Commit, time: int, name: str) -> None:
            if not seen_by.get(name, 0) & bits[key]:
                lapses[key].append((by.rank, UNSEEN, name))
            elif time > requests[key].time:
                lapses[key].append((requests[key].rank, LATER, requests[key].commit))

        for commit in self._commits:
            for key in commit.keys:
                if key in requests:
                    weigh(key, commit, commit.time, commit.sha)
            for key in _reverted_by(commit, requests, ids):
                if not seen_by.get(commit.sha, 0) & bits[key]:
                    lapses[key].append((commit.rank, REVERTED, commit.sha))
        for step in self._steps:
            for key, entry in ((entry.key, entry) for _, entry in step.changes if entry.key in requests):
                weigh(key, step.adder, step.time, step.handover)
                is_before = (
                    seen_by.get(step.adder.sha, 0) & bits[key] and step.adder.sha != requests[key].commit
                )
                met.update([] if entry.is_open or is_before else [key])
        return {
            key: request._replace(ids=ids[key], lapses=sorted(lapses[key])[:1], is_met=key in met)
            for key, request in requests.items()
        }

    def _merges_that_brought_in(self, own: dict[str, int]) -> Iterator[tuple[str, int]]:
        recent = {commit.sha for commit in self._commits}
        holds = {self._base: sum(mask for sha, mask in own.items() if sha not in recent)}
        for commit in self._commits:
            inherited = [holds.get(parent, 0) for parent in commit.parents] or [0]
            holds[commit.sha] = inherited[0] | own.get(commit.sha, 0)
            for mask in inherited[1:]:
                holds[commit.sha] |= mask
            if len(inherited) > 1:
                yield commit.sha, holds[commit.sha] & ~inherited[0]


def _reverted_by(commit: Commit, requests: dict[str, Request], ids: dict[str, list[str]]) -> Iterable[str]:
    if REVERTS not in commit.message and 'Revert "' not in commit.message:
        return ()
    subjects, named = Message(commit.message).reverted_subjects(), tuple(commit.reverted_ids)
    return [
        key
        for key in requests
        if subjects & requests[key].subjects or any(sha.startswith(named) for sha in ids[key])
    ]
