"""`Closes-Thread:` requests: which stand, and why the others have lapsed. No rule depends on them."""

from collections.abc import Iterable
from typing import NamedTuple

from handover.base.config import handover_id
from handover.chain.commit import UNCOMMITTED, Commit
from handover.chain.steps import Step
from handover.message.forge_shapes import may_land_a_request, reverted_ids
from handover.message.reading import Message

REVERTED = "it was reverted"
UNSEEN = "other work on the thread came later, or is not among its ancestors"
LATER = "other work on the thread was authored after it"

# A rank, why, and a commit's or handover's id.
Lapse = tuple[int, str, str]


class Request(NamedTuple):
    """The latest commit that asks to close a key. Any earlier one lapsed when this named the key."""

    commit: str
    subject: str
    time: int
    rank: int
    # What a revert would know it by: subjects, its id, and the ids of the merges that brought it in.
    subjects: set[str]
    ids: list[str]
    # The first thing that made it lapse, if any.
    lapses: list[Lapse]
    # Likewise the first later commit of its own pull request, which makes it lapse only without that setting.
    reviews: list[Lapse]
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
                        commit.sha, reason, commit.time, commit.rank, subjects, [commit.sha], lapses, []
                    )
        return found

    def brought_up_to_date(
        self, requests: dict[str, Request], copies: dict[str, set[str]], default_names: tuple[str, ...]
    ) -> dict[str, Request]:
        bits = {key: 1 << index for index, key in enumerate(requests)}
        own: dict[str, int] = {}
        for key, request in requests.items():
            own[request.commit] = own.get(request.commit, 0) | bits[key]
        seen_by, holds = self._seen_by(own, copies), self._holders(own)
        merges = {c: holds[c.sha] & ~holds.get(c.parents[0], 0) for c in self._commits if c.parents[1:]}
        landings, landed = {}, holds[self._base]
        for merge, mask in merges.items():
            if mask & ~landed and may_land_a_request(merge.subject, default_names):
                landings[merge.sha], landed = mask & ~landed, landed | mask
        landed_with = self._to_ancestors(landings)
        ids = {
            key: [*r.ids, *(merge.sha for merge, mask in merges.items() if mask & bits[key])]
            for key, r in requests.items()
        }
        lapses = {key: list(request.lapses) for key, request in requests.items()}
        reviews = {key: list(request.reviews) for key, request in requests.items()}
        met = {key for key, request in requests.items() if request.is_met}

        def weigh(key: str, by: Commit, time: int, name: str) -> None:
            if not seen_by.get(name, 0) & bits[key]:
                is_review = holds.get(name, 0) & landed_with.get(name, 0) & bits[key]
                (reviews if is_review else lapses)[key].append((by.rank, UNSEEN, name))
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
            key: request._replace(
                ids=ids[key], lapses=sorted(lapses[key])[:1], reviews=reviews[key][:1], is_met=key in met
            )
            for key, request in requests.items()
        }

    def _seen_by(self, own: dict[str, int], copies: dict[str, set[str]]) -> dict[str, int]:
        """For each commit and handover, the requests that came after it, or after a copy of it."""
        seeds = dict(own)
        for sha, mask in own.items():
            seeds |= {twin: seeds.get(twin, 0) | mask for twin in copies.get(sha, ())}
        direct, recent = self._to_ancestors(seeds), {commit.sha for commit in self._commits}
        seen_by = dict(direct)
        for sha, twins in copies.items():
            for twin in twins:  # one that is older than `base` has been weighed already
                seen_by[sha] = seen_by.get(sha, 0) | (direct.get(twin, 0) if twin in recent else -1)
        # A pick or a squash may have added a handover more than once.
        for commit in self._commits:
            for name in (handover_id(path) for path, _ in commit.changed_handovers):
                seen_by[name] = seen_by.get(name, 0) | seen_by.get(commit.sha, 0)
        return seen_by

    def _to_ancestors(self, seeds: dict[str, int]) -> dict[str, int]:
        masks = dict(seeds)
        for commit in reversed(self._commits) if seeds else ():
            if mask := masks.get(commit.sha):
                for parent in commit.parents:
                    masks[parent] = masks.get(parent, 0) | mask
        return masks

    def _holders(self, own: dict[str, int]) -> dict[str, int]:
        """For each commit, the requests that it makes or comes after."""
        recent = {commit.sha for commit in self._commits}
        holds = {self._base: sum(mask for sha, mask in own.items() if sha not in recent)}
        for commit in self._commits:
            holds[commit.sha] = own.get(commit.sha, 0)
            for parent in commit.parents:
                holds[commit.sha] |= holds.get(parent, 0)
        return holds


def _reverted_by(commit: Commit, requests: dict[str, Request], ids: dict[str, list[str]]) -> Iterable[str]:
    if "evert" not in commit.message:
        return ()
    subjects, named = Message(commit.message).reverted_subjects(), tuple(reverted_ids(commit.message))
    return [
        key
        for key in requests
        if subjects & requests[key].subjects or any(sha.startswith(named) for sha in ids[key])
    ]
