"""Boiling history down to what can still change a verdict, and telling when that is no longer enough."""

from bisect import bisect_left
from dataclasses import replace

from handover.core.activity import last_moved
from handover.core.config import handover_id
from handover.core.ledger import Ledger
from handover.core.state import Commit, Settled, Snapshot
from handover.core.timeline import Timeline


def settle(ledger: Ledger) -> Settled | None:
    """For the ledger of one commit. None while it has a fault that only the whole history explains."""
    shelf = ledger.shelf
    if shelf.duplicates or shelf.put_back or shelf.adrift or ledger.erased:
        return None
    if any(shelf[name].faults for name in shelf.read):
        return None
    snapshot = ledger.snapshot
    tip = snapshot.commits[-1]
    return Settled(
        tip=tip.sha,
        rank=tip.rank,
        commits=_unfinished(ledger),
        files=snapshot.files,
        paths=shelf.paths,
        follows=dict(shelf.chain.follows),
        retired=snapshot.settled.retired | (ledger.ancestry.versions.keys() - shelf.paths.keys()),
        latest_open=shelf.latest_open,
        closings=shelf.closings,
        moved=last_moved(ledger),
        timeline=Timeline.of(ledger).frozen(),
    )


def _unfinished(ledger: Ledger) -> list[Commit]:
    """The commits that still wait for a handover, and all their descendants, which keep ancestry whole."""
    waiting = [commit for commits in (ledger.since_head, *ledger.uncovered.values()) for commit in commits]
    if not waiting:
        return []
    live = {commit.sha for commit in waiting}
    commits = ledger.snapshot.commits
    oldest = bisect_left(commits, min(commit.rank for commit in waiting), key=lambda commit: commit.rank)
    adds: dict[str, list[tuple[str, str]]] = {}
    for name, adder in ledger.added:
        path = ledger.shelf.paths[name]
        adds.setdefault(adder.sha, []).append((path, ledger.snapshot.files[path]))
    kept = []
    for commit in commits[oldest:]:
        if commit.sha in live or not live.isdisjoint(commit.parents):
            live.add(commit.sha)
            kept.append(
                replace(
                    commit, message=commit.subject, brought=tuple(adds.get(commit.sha, ())), is_settled=True
                )
            )
    return kept


def still_holds(snapshot: Snapshot) -> bool:
    """Whether nothing since has changed, removed, restored or added again a settled handover."""
    files, ids, retired = snapshot.settled.files, snapshot.settled.paths, snapshot.settled.retired
    if not files and not retired:
        return True
    if not files.items() <= snapshot.files.items():
        return False
    brought = [item for commit in snapshot.commits if not commit.is_settled for item in commit.brought]
    brought += [(path, snapshot.files[path]) for path in snapshot.files.keys() - files.keys()]
    if any(handover_id(path) in ids or handover_id(path) in retired for path, _ in brought):
        return False
    if not retired:
        return True
    snapshot.documents.prefetch(blob for _, blob in brought)
    return all(retired.isdisjoint(snapshot.documents[blob].front.follows) for _, blob in brought)
